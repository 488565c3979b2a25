package forest_test

import (
	"fmt"
	"math/rand/v2"

	"github.com/reckon/reckon/algorithms/forest"
	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/regress"
)

func ExampleGrow() {
	x := frame.New(frame.Categories("lang", []string{"Go", "C", "Go", "C"}))
	task := regress.NewTask(x, []float64{10, 30, 10, 30}, regress.Logs{})
	tree := forest.Grow(task, 1, rand.New(rand.NewPCG(1, 2)))
	fmt.Println(tree.Leaf([]float64{0}).Intercept, tree.Leaf([]float64{1}).Intercept)
	// Output: 10 30
}
