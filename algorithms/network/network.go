// Package network is a feed-forward network of sigmoid units that sorts rows
// into classes, with one output for each class.
package network

import (
	"errors"
	"math"
	"math/rand/v2"
)

// Layer is a row of units, each fed by every unit of the layer before.
type Layer struct {
	// Weights holds the first unit's weights, then the second's, and so on.
	Weights []float64 `json:"weights"`
	// Biases has one value for each unit; all are 0 in a network without biases.
	Biases []float64 `json:"biases"`
}

// Network is its layers, from the first hidden one to the outputs.
type Network []Layer

// New returns a network with random weights. sizes counts the inputs, then the
// units of each layer.
func New(sizes []int, random *rand.Rand) Network {
	n := zeros(sizes)
	for l, layer := range n {
		// Glorot and Bengio's bound, times four as a sigmoid's slope is a quarter.
		bound := 4 * math.Sqrt(6/float64(sizes[l]+sizes[l+1]))
		for i := range layer.Weights {
			layer.Weights[i] = bound * (2*random.Float64() - 1)
		}
	}
	return n
}

func zeros(sizes []int) Network {
	n := make(Network, len(sizes)-1)
	for l := range n {
		n[l] = Layer{Weights: make([]float64, sizes[l]*sizes[l+1]), Biases: make([]float64, sizes[l+1])}
	}
	return n
}

// Check reports whether n is a whole network with the given inputs and outputs.
func (n Network) Check(inputs, outputs int) error {
	for _, layer := range n {
		if len(layer.Biases) == 0 || len(layer.Weights) != inputs*len(layer.Biases) {
			return errors.New("a network's layers do not fit together")
		}
		inputs = len(layer.Biases)
	}
	if len(n) == 0 || inputs != outputs {
		return errors.New("a network has the wrong number of outputs")
	}
	return nil
}

// Outputs returns the output units' values, each from 0 to 1.
func (n Network) Outputs(inputs []float64) []float64 { return n.forward(inputs, n.units()) }

// units returns a place for the value of every unit.
func (n Network) units() [][]float64 {
	values := make([][]float64, len(n))
	for l, layer := range n {
		values[l] = make([]float64, len(layer.Biases))
	}
	return values
}

func (n Network) forward(in []float64, values [][]float64) []float64 {
	for l, layer := range n {
		out := values[l]
		for j, sum := range layer.Biases {
			weights := layer.Weights[j*len(in):][:len(in)]
			for i, x := range in {
				sum += weights[i] * x
			}
			out[j] = sum
		}
		for j, sum := range out {
			out[j] = 1 / (1 + math.Exp(-sum))
		}
		in = out
	}
	return in
}
