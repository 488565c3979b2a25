package m5p_test

import (
	"context"
	"fmt"
	"log"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/m5p"
	"github.com/reckon/reckon/algorithms/regress"
)

func ExampleDefaults() {
	// Effort rises by 2 a unit up to size 50, and by 10 after that.
	var size, effort []float64
	for x := 1.0; x <= 100; x++ {
		size, effort = append(size, x), append(effort, max(2*x, 10*x-400))
	}
	options := m5p.Defaults()
	options.Smoothing = 0
	data := regress.Data{X: frame.New(frame.Numbers("size", size)), Y: effort, Target: "effort"}
	model, err := regress.Fit(context.Background(), options, data, regress.Settings{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.0f %.0f\n", model.Predict([]float64{20}), model.Predict([]float64{90}))
	// Output: 40 500
}
