package outliers_test

import (
	"context"
	"fmt"
	"log"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/outliers"
)

func ExampleFind() {
	days := frame.Numbers("days", []float64{10, 12, 11, 9, 10, 13, 8, 11, 10, 12, 9, 11, 300})
	scales, err := outliers.Scales(context.Background(), []frame.Column{days}, false)
	if err != nil {
		log.Fatal(err)
	}
	for _, outlier := range outliers.Find(scales, 3) {
		fmt.Println(days.Values[outlier.Row])
	}
	// Output: 300
}
