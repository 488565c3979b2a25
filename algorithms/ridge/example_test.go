package ridge_test

import (
	"context"
	"fmt"
	"log"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/regress"
	"github.com/reckon/reckon/algorithms/ridge"
)

func ExampleFit() {
	x := frame.New(frame.Numbers("size", []float64{1, 2, 3, 4, 5, 6, 7, 8}))
	result, err := ridge.Fit(context.Background(), regress.NewTask(x, []float64{11, 19, 31, 39, 51, 59, 71, 79}, regress.Logs{}))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("slope %.0f\n", result.Equation.Coefficients[0])
	// Output: slope 10
}
