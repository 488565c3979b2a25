package boost_test

import (
	"context"
	"fmt"
	"log"

	"github.com/reckon/reckon/algorithms/boost"
	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/regress"
)

func ExampleOptions() {
	// A task takes 4 hours, or 12 once it touches more than five files.
	var files, hours []float64
	for i := range 200 {
		files, hours = append(files, float64(1+i%10)), append(hours, float64(4+i%10/5*8))
	}
	data := regress.Data{X: frame.New(frame.Numbers("files", files)), Y: hours, Target: "hours"}
	model, err := regress.Fit(context.Background(), boost.Defaults(), data, regress.Settings{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f and %.1f\n", model.Predict([]float64{5}), model.Predict([]float64{6}))
	// Output: 4.0 and 12.0
}
