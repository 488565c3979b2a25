package linear_test

import (
	"context"
	"fmt"
	"log"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/linear"
	"github.com/reckon/reckon/algorithms/regress"
)

func ExampleOptions() {
	data := regress.Data{
		X:      frame.New(frame.Numbers("size", []float64{100, 200, 300, 400})),
		Y:      []float64{250, 450, 650, 850},
		Target: "effort",
	}
	model, err := regress.Fit(context.Background(), linear.Options{Select: true}, data, regress.Settings{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.0f\n", model.Predict([]float64{250}))
	// Output: 550
}
