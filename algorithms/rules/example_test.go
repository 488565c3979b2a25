package rules_test

import (
	"context"
	"fmt"
	"log"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/rules"
)

func ExampleFit() {
	var reviews []float64
	var quality []string
	for i := range 60 {
		reviews, quality = append(reviews, float64(i%6)), append(quality, []string{"poor", "good"}[i%6/3])
	}
	inputs, outcomes := frame.New(frame.Numbers("reviews", reviews)), frame.New(frame.Categories("quality", quality))
	result, err := rules.Fit(context.Background(), inputs, outcomes, rules.Defaults())
	if err != nil {
		log.Fatal(err)
	}
	model := result.Model
	rule := model.Rules[int(model.Predict([]float64{4}))-1]
	fmt.Println(model.Words(rule.Then), "in", rule.N, "of", rule.Applies)
	// Output: quality = good in 30 of 30
}
