package hinges_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/hinges"
	"github.com/reckon/reckon/algorithms/regress"
)

func ExampleFit() {
	// The gap between two numbers is a fold along a diagonal.
	var a, b, gap []float64
	for i := range 1600 {
		x, z := float64(i%40), float64(i/40)
		a, b, gap = append(a, x), append(b, z), append(gap, math.Abs(x-z))
	}
	task := regress.NewTask(frame.New(frame.Numbers("a", a), frame.Numbers("b", b)), gap, regress.Logs{})
	network, err := hinges.Fit(context.Background(), task, task.Folds(frame.Shuffled(len(gap), 1)))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.0f and %.0f\n", network.Predict([]float64{30, 10}), network.Predict([]float64{12, 17}))
	// Output: 20 and 5
}
