package network_test

import (
	"context"
	"fmt"

	"github.com/reckon/reckon/algorithms/network"
)

func ExampleTrain() {
	exclusiveOr := network.Data{Patterns: [][]float64{{0, 0}, {0, 1}, {1, 0}, {1, 1}}, Classes: 2}
	for pattern, class := range []int{0, 1, 1, 0} {
		exclusiveOr.Train = append(exclusiveOr.Train, network.Row{Pattern: pattern, Class: class})
	}
	options := network.Options{Hidden: []int{8}, Bias: true, Epochs: 500, Momentum: 0.9, Rate: 0.2}
	net, epochs, err := network.Train(context.Background(), exclusiveOr, options, nil)
	if err != nil {
		panic(err)
	}
	fmt.Printf("accuracy %v, outputs %.1f\n", epochs[len(epochs)-1].Accuracy, net.Outputs([]float64{1, 0}))
	// Output: accuracy 1, outputs [0.0 1.0]
}
