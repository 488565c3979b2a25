package psp_test

import (
	"context"
	"fmt"
	"math"

	"github.com/reckon/reckon/algorithms/psp"
)

func ExampleFit() {
	plan := psp.Unknown()
	plan.LOC = 120
	past := psp.Project{Plan: plan, Minutes: [...]float64{psp.Analysis: 15, psp.Design: 25, psp.Code: 70, psp.Test: 30, psp.Total: math.NaN()}}
	history, _ := psp.NewHistory([]psp.Project{past, past, past})
	model, err := psp.Fit(context.Background(), history, psp.Options{})
	if err != nil {
		panic(err)
	}
	prediction, _, err := model.Predict(plan, 0.8)
	if err != nil {
		panic(err)
	}
	fmt.Printf("%.1f hours\n", prediction[psp.Total].Minutes/60)
	// Output: 2.6 hours
}
