package hinges

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/regress"
)

func untrained(t *testing.T) *trainer {
	random := rand.New(rand.NewPCG(1, 1))
	var size, share, y []float64
	var kind []string
	for i := range 200 {
		size, share = append(size, math.Exp(2*random.NormFloat64())), append(share, random.Float64()-0.5)
		kind, y = append(kind, fmt.Sprint("k", i%3)), append(y, 50+9*random.NormFloat64())
	}
	share[3], kind[4] = math.NaN(), ""
	x := frame.New(frame.Numbers("size", size), frame.Numbers("share", share), frame.Categories("kind", kind))
	p, err := newProblem(regress.NewTask(x, y, regress.Logs{}))
	if err != nil {
		t.Fatal(err)
	}
	trainer := newTrainer(p, random)
	for k := range trainer.all {
		trainer.all[k] = float32(random.NormFloat64())
	}
	return trainer
}

func TestTheGradientMatchesFiniteDifferences(t *testing.T) {
	const step = 1e-3
	network := untrained(t)
	x := network.row(0)
	network.forward(x)
	network.backward(x, 1)
	for k, weight := range network.all {
		network.all[k] = weight + step
		above := network.forward(x)
		network.all[k] = weight - step
		want := (above - network.forward(x)) / (2 * step)
		network.all[k] = weight
		if got := network.gradient.all[k]; math.Abs(float64(got-want)) > 0.01 {
			t.Errorf("weight %d: got %v, want %v", k, got, want)
		}
	}
}

func TestTheExportedNetworkPredictsAsTheTrainedOne(t *testing.T) {
	network := untrained(t)
	e, row := network.export([]*trainer{network}), make([]float64, 3)
	for i := range network.y {
		got, want := e.Predict(network.task.X.Row(i, row)), network.centre+network.scale*float64(network.forward(network.row(i)))
		if math.Abs(got-want) > 1e-3 {
			t.Errorf("row %v: got %v, want %v", row, got, want)
		}
	}
}
