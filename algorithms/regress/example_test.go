package regress_test

import (
	"context"
	"fmt"
	"log"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/linear"
	"github.com/reckon/reckon/algorithms/regress"
)

func ExampleFit() {
	// Effort is 3 × size², which logarithms make a straight line.
	data := regress.Data{
		X:      frame.New(frame.Numbers("size", []float64{1, 2, 3, 4, 5})),
		Y:      []float64{3, 12, 27, 48, 75},
		Target: "effort",
	}
	settings := regress.Settings{Logs: regress.Logs{Set: true, Target: true, All: true}}
	model, err := regress.Fit(context.Background(), linear.Options{}, data, settings)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", model.Predict([]float64{2.5}))
	// Output: 18.75
}
