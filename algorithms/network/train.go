package network

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/reckon/reckon/algorithms/parallel"
)

// Row is an example: the position of its inputs among the patterns, and its class.
type Row struct{ Pattern, Class int }

// Data is what a network learns from. Rows with equal inputs may share a
// pattern, which is then scored once an epoch.
type Data struct {
	Patterns       [][]float64
	Classes        int
	Train, HeldOut []Row
}

// Options say how to train.
type Options struct {
	Hidden   []int   `json:"hidden"`
	Bias     bool    `json:"bias"`
	Epochs   int     `json:"epochs"`
	Momentum float64 `json:"momentum"`
	Rate     float64 `json:"rate"`
	// StopAt ends training at this accuracy on the training rows; 0 never does.
	StopAt float64 `json:"stop_at,omitempty"`
	Seed   uint64  `json:"-"`
}

// Epoch scores the network after one pass. A row counts as accurate when its
// class's output, and no other, is above one half.
type Epoch struct {
	// Error is the mean over training rows of Σ (target − output)².
	Error    float64 `json:"error"`
	Accuracy float64 `json:"accuracy"`
	// HeldOut is the accuracy on the held-out rows, or 0 without any.
	HeldOut float64 `json:"held_out"`
}

// Train fits a network by backpropagation of the cross-entropy, row by row in a
// new random order each epoch:
//
//	w(t+1) = w(t) + rate·δ·z + momentum·(w(t) − w(t−1))
//
// Biases get no momentum. data needs at least one training row. Each epoch
// advances meter, which may be nil.
func Train(ctx context.Context, data Data, o Options, meter *parallel.Meter) (Network, []Epoch, error) {
	random := rand.New(rand.NewPCG(o.Seed, 0x6e6574))
	sizes := slices.Concat([]int{len(data.Patterns[0])}, o.Hidden, []int{data.Classes})
	t := newTrainer(New(sizes, random), sizes, o)
	rows := slices.Clone(data.Train)
	var history []Epoch
	for range o.Epochs {
		random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		for i, row := range rows {
			if i%256 == 0 {
				if err := ctx.Err(); err != nil {
					return nil, nil, err
				}
				t.forgetTinySteps()
			}
			t.learn(data.Patterns[row.Pattern], row.Class)
		}
		epoch := t.score(data)
		history = append(history, epoch)
		meter.Advance(1)
		if o.StopAt > 0 && epoch.Accuracy >= o.StopAt {
			break
		}
	}
	return t.net, history, nil
}

type trainer struct {
	Options
	net, steps     Network // steps holds each weight's last change
	values, deltas [][]float64
}

func newTrainer(net Network, sizes []int, o Options) *trainer {
	return &trainer{Options: o, net: net, steps: zeros(sizes), values: net.units(), deltas: net.units()}
}

// forgetTinySteps keeps the steps of idle weights from decaying into subnormal
// numbers, on which arithmetic is many times slower.
func (t *trainer) forgetTinySteps() {
	for _, layer := range t.steps {
		for i, step := range layer.Weights {
			if step*step < 1e-60 {
				layer.Weights[i] = 0
			}
		}
	}
}

func (t *trainer) learn(inputs []float64, class int) {
	last := len(t.net) - 1
	for j, z := range t.net.forward(inputs, t.values) {
		t.deltas[last][j] = -z
	}
	t.deltas[last][class]++
	for l := last; l > 0; l-- {
		in, back := t.values[l-1], t.deltas[l-1]
		clear(back)
		for j, delta := range t.deltas[l] {
			for i, w := range t.net[l].Weights[j*len(back):][:len(back)] {
				back[i] += delta * w
			}
		}
		for i, z := range in {
			back[i] *= z * (1 - z)
		}
		t.update(l, in)
	}
	t.update(0, inputs)
}

func (t *trainer) update(l int, in []float64) {
	layer, momentum := t.net[l], t.Momentum
	for j, delta := range t.deltas[l] {
		delta *= t.Rate
		weights, steps := layer.Weights[j*len(in):][:len(in)], t.steps[l].Weights[j*len(in):][:len(in)]
		for i, z := range in {
			step := delta*z + momentum*steps[i]
			steps[i] = step
			weights[i] += step
		}
		if t.Bias {
			layer.Biases[j] += delta
		}
	}
}

func (t *trainer) score(data Data) Epoch {
	type answer struct {
		outputs []float64
		squares float64
		class   int // -1 unless exactly one output is on
	}
	answers := make([]answer, len(data.Patterns))
	for p, inputs := range data.Patterns {
		a, on := answer{outputs: slices.Clone(t.net.forward(inputs, t.values))}, 0
		for j, z := range a.outputs {
			a.squares += z * z
			if z > 0.5 {
				a.class, on = j, on+1
			}
		}
		if on != 1 {
			a.class = -1
		}
		answers[p] = a
	}
	measure := func(rows []Row) (squares, accuracy float64) {
		for _, row := range rows {
			a := &answers[row.Pattern]
			squares += a.squares + 1 - 2*a.outputs[row.Class]
			if a.class == row.Class {
				accuracy++
			}
		}
		n := float64(max(1, len(rows)))
		return squares / n, accuracy / n
	}
	var e Epoch
	e.Error, e.Accuracy = measure(data.Train)
	_, e.HeldOut = measure(data.HeldOut)
	return e
}
