package discretize_test

import (
	"fmt"

	"github.com/reckon/reckon/algorithms/discretize"
)

func ExampleWidth() {
	cuts := discretize.Width([]float64{0, 4, 17, 30}, 3)
	fmt.Println(cuts, cuts.Bin(10))
	// Output: [10 20] 1
}
