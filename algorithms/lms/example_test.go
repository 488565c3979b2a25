package lms_test

import (
	"context"
	"fmt"
	"log"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/lms"
	"github.com/reckon/reckon/algorithms/regress"
)

func ExampleOptions() {
	// Effort is 10 × size, but for one mistyped row.
	data := regress.Data{
		X:      frame.New(frame.Numbers("size", []float64{1, 2, 3, 4, 5, 6, 7})),
		Y:      []float64{10, 20, 30, 4000, 50, 60, 70},
		Target: "effort",
	}
	model, err := regress.Fit(context.Background(), lms.Options{Samples: 500}, data, regress.Settings{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.0f\n", model.Predict([]float64{4}))
	// Output: 40
}
