package drift_test

import (
	"fmt"
	"math"

	"github.com/reckon/reckon/algorithms/drift"
	"github.com/reckon/reckon/algorithms/frame"
)

func ExampleInputs() {
	history := frame.Numbers("rework", []float64{3, 0, 5, 2, 8, 1, 0, 4})
	inputs := drift.NewInputs([]frame.Field{history.Field}, []drift.Profile{drift.Describe(history)})
	for range 10 {
		inputs.Add([]float64{math.NaN()})
	}
	check := inputs.Checks()[0][0]
	fmt.Println(check.Measure, check.Value, check.Expected, check.Verdict == drift.Failed)
	// Output: missing 1 0 true
}
