package validate_test

import (
	"context"
	"fmt"
	"log"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/regress"
	"github.com/reckon/reckon/algorithms/validate"
)

func ExamplePlan_Run() {
	// With a fold for each row, each is predicted by the median of the others.
	data := regress.Data{X: frame.New(frame.Numbers("size", []float64{1, 2, 3})), Y: []float64{10, 20, 60}, Target: "effort"}
	estimates, err := validate.Cyclic(frame.Sequence(3), 3).Run(context.Background(), regress.Median{}, data, regress.Settings{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(validate.Values(estimates))
	// Output: [40 35 15]
}
