package frame_test

import (
	"fmt"
	"math"

	"github.com/reckon/reckon/algorithms/frame"
)

func ExampleNew() {
	projects := frame.New(
		frame.Numbers("size", []float64{120, math.NaN(), 300}),
		frame.Categories("lang", []string{"Go", "C", "Go"}),
	)
	fmt.Println(projects.Row(1, make([]float64, 2)), projects.Columns[1].Levels)
	// Output: [NaN 1] [Go C]
}
