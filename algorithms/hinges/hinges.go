// Package hinges is a small neural network with one hidden layer. Each unit is
// an equation in the inputs that counts only where it is above zero. A sum of
// such hinges follows smooth, slanting surfaces that trees can only step along.
package hinges

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/moments"
	"github.com/reckon/reckon/algorithms/parallel"
	"github.com/reckon/reckon/algorithms/regress"
)

const (
	// units is a multiple of four.
	units = 32
	// The networks together visit each row this often, but make at least leastVisits each, and about mostCells of work.
	epochs      = 30
	leastVisits = 60_000
	mostCells   = 12_000_000
	// The rate at its peak.
	peakRate = 0.02
	// Weights decay by the rate times this, over the number of rows. Yes or no says less, and needs more.
	amountDecay = 50
	classDecay  = 200
)

// problem is a task as a network reads it.
type problem struct {
	*inputs
	task *regress.Task
	// y is the target less centre, over scale.
	y             []float32
	centre, scale float64
	// shrinkage is how fast the weights decay.
	shrinkage float64
}

func newProblem(task *regress.Task) (*problem, error) {
	in, err := newInputs(task.X, task.Y)
	if err != nil {
		return nil, err
	}
	p := &problem{inputs: in, task: task, y: make([]float32, len(task.Y)), scale: 1, shrinkage: classDecay / float64(len(task.Y))}
	if !task.Classes {
		mean, squares := moments.Spread(task.Y)
		p.centre, p.scale = mean, cmp.Or(math.Sqrt(squares/float64(len(task.Y))), 1)
		p.shrinkage = amountDecay / float64(len(task.Y))
	}
	for i, y := range task.Y {
		p.y[i] = float32((y - p.centre) / p.scale)
	}
	return p, nil
}

// Fit trains a network for each fold, which gives the estimator's HeldOut. Each
// then learns a little from all the rows, and the estimator is their mean.
func Fit(ctx context.Context, task *regress.Task, folds []regress.Fold) (*regress.Estimator, error) {
	p, err := newProblem(task)
	if err != nil {
		return nil, err
	}
	n := len(task.Y)
	visits := max(min(epochs*n, mostCells/(p.width+8))/len(folds), min(epochs*n, leastVisits))
	if task.Rough {
		visits /= 2
	}
	trainers, sums := make([]*trainer, len(folds)), make([][]float64, len(folds))
	err = parallel.For(ctx, len(folds), func(k int) error {
		t := newTrainer(p, rand.New(rand.NewPCG(task.Seed, uint64(k))))
		if err := t.train(ctx, folds[k].Learn, visits, peakRate); err != nil {
			return err
		}
		for _, i := range folds[k].Held {
			sums[k] = append(sums[k], p.centre+p.scale*float64(t.forward(p.row(i))))
		}
		trainers[k] = t
		return t.train(ctx, frame.Sequence(n), visits/6, peakRate/4)
	})
	if err != nil {
		return nil, err
	}
	e := p.export(trainers)
	e.HeldOut = &regress.HeldOut{Sums: slices.Concat(sums...)}
	for _, fold := range folds {
		e.HeldOut.Rows = append(e.HeldOut.Rows, fold.Held...)
	}
	return e, nil
}

// export returns the mean of some networks.
func (p *problem) export(trainers []*trainer) *regress.Estimator {
	e := &regress.Estimator{Terms: p.terms}
	share := p.scale / float64(len(trainers))
	line := regress.Equation{Intercept: p.centre, Terms: frame.Sequence(len(p.terms)), Coefficients: make([]float64, len(p.terms))}
	for _, t := range trainers {
		own := p.equation(t.line, share)
		line.Intercept += own.Intercept
		floats.Add(line.Coefficients, own.Coefficients)
		for u, weight := range t.output {
			unit := regress.Unit{Equation: p.equation(t.hidden[u*p.width:][:p.width], 1), Weight: share * float64(weight)}
			e.Units = append(e.Units, unit)
		}
	}
	e.Trees = []regress.Tree{{{Equation: line}}}
	return e
}
