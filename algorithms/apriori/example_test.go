package apriori_test

import (
	"context"
	"fmt"
	"log"

	"github.com/reckon/reckon/algorithms/apriori"
)

func ExampleMine() {
	items := []apriori.Item{
		{Name: "deadline", Rows: []int32{0, 1, 2}},
		{Name: "overtime", Rows: []int32{0, 1, 2, 3}},
	}
	result, err := apriori.Mine(context.Background(), 6, items, apriori.Options{MinSupport: 0.5, MinConfidence: 0.9, MaxConsequent: 1})
	if err != nil {
		log.Fatal(err)
	}
	for _, rule := range result.Rules {
		left, right := rule.Sides(nil, nil)
		fmt.Println(result.Items[left[0]].Name, "→", result.Items[right[0]].Name, rule.Confidence(), result.Lift(rule))
	}
	// Output: deadline → overtime 1 1.5
}
