package auto_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"github.com/reckon/reckon/algorithms/auto"
	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/regress"
)

func ExampleOptions() {
	// Effort is 5 × size.
	var size, effort []float64
	for x := 10.0; x <= 400; x += 10 {
		size, effort = append(size, x), append(effort, 5*x)
	}
	data := regress.Data{X: frame.New(frame.Numbers("size", size)), Y: effort, Target: "effort"}
	model, err := regress.Fit(context.Background(), auto.Options{Trees: 75}, data, regress.Settings{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("about", math.Round(model.Predict([]float64{200})/100)*100)
	// Output: about 1000
}
