package network

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func crossEntropy(n Network, inputs []float64, class int) (loss float64) {
	for j, z := range n.Outputs(inputs) {
		if j != class {
			z = 1 - z
		}
		loss -= math.Log(z)
	}
	return loss
}

// parameters points to every weight, and then every bias.
func parameters(n Network) (weights, biases []*float64) {
	for _, layer := range n {
		for i := range layer.Weights {
			weights = append(weights, &layer.Weights[i])
		}
		for i := range layer.Biases {
			biases = append(biases, &layer.Biases[i])
		}
	}
	return weights, biases
}

// Each change must be rate × the slope found by central differences, plus, for
// a weight but not a bias, momentum × its last change.
func TestStepsFollowNumericalGradients(t *testing.T) {
	const rate, momentum, h = 0.1, 0.9, 1e-5
	random := rand.New(rand.NewPCG(1, 2))
	for _, sizes := range [][]int{{12, 25, 25, 10}, {12, 25, 10}, {3, 4, 2, 5, 3}} {
		tr := newTrainer(New(sizes, random), sizes, Options{Bias: true, Rate: rate, Momentum: momentum})
		weights, biases := parameters(tr.net)
		all := slices.Concat(weights, biases)
		last := make([]float64, len(all))
		for class := range 3 {
			inputs, want := make([]float64, sizes[0]), make([]float64, len(all))
			for i := range inputs {
				inputs[i] = random.Float64()
			}
			for i, p := range all {
				before := *p
				*p = before + h
				up := crossEntropy(tr.net, inputs, class)
				*p = before - h
				step := -rate * (up - crossEntropy(tr.net, inputs, class)) / (2 * h)
				if i < len(weights) {
					step += momentum * last[i]
				}
				*p, last[i], want[i] = before, step, before+step
			}
			tr.learn(inputs, class)
			for i, p := range all {
				if math.Abs(*p-want[i]) > 1e-7 {
					t.Fatalf("%v, step %d, parameter %d: got %v, want %v", sizes, class, i, *p, want[i])
				}
			}
		}
	}
}

var exclusiveOr = Data{Patterns: [][]float64{{0, 0}, {0, 1}, {1, 0}, {1, 1}}, Classes: 2, Train: []Row{{0, 0}, {1, 1}, {2, 1}, {3, 0}}}

func TestWithoutBiasesTheyStayZero(t *testing.T) {
	n, _, err := Train(t.Context(), exclusiveOr, Options{Hidden: []int{4}, Epochs: 10, Rate: 0.2}, nil)
	_, biases := parameters(n)
	if err != nil || slices.ContainsFunc(biases, func(b *float64) bool { return *b != 0 }) {
		t.Errorf("got %v, %v", n, err)
	}
}

func TestCancelledTrainingStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := Train(ctx, exclusiveOr, Options{Hidden: []int{4}, Epochs: 10}, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
