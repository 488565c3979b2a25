package auto

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/reckon/reckon/algorithms/forest"
	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/m5p"
	"github.com/reckon/reckon/algorithms/parallel"
	"github.com/reckon/reckon/algorithms/regress"
)

const (
	// Each tree leaves out one of this many parts of the scored rows.
	parts = 5
	// A tree has at most this many leaves, which bounds the model's size.
	mostLeaves = 150
)

// member is one learner: an equation, plus the mean of some trees fitted to
// what the equation leaves.
type member struct {
	name  string
	base  regress.Equation
	count int
	grow  func(context.Context, *regress.Task, *rand.Rand) (*regress.Estimator, error)

	trees []*regress.Estimator
	// heldOut predicts each scored row without having learnt from it.
	heldOut []float64
}

func randomTree(_ context.Context, task *regress.Task, random *rand.Rand) (*regress.Estimator, error) {
	return &regress.Estimator{Trees: []regress.Tree{forest.Grow(task, max(2, len(task.Y)/mostLeaves), random)}}, nil
}

// modelTree grows M5P unsmoothed: averaging the committee smooths it.
func modelTree(ctx context.Context, task *regress.Task, _ *rand.Rand) (*regress.Estimator, error) {
	method := m5p.Defaults()
	method.Smoothing, method.MinLeaf = 0, len(task.Y)/mostLeaves
	return method.Fit(ctx, task)
}

// blend is the state of one fit.
type blend struct {
	task   *regress.Task
	terms  []regress.Term // of the members' equations, one for each column
	scored []int
}

// value evaluates an equation for one row of a task.
func (b *blend) value(e regress.Equation, task *regress.Task, i int) float64 {
	sum := e.Intercept
	for k, j := range e.Terms {
		x := task.Values[j][i]
		if b.terms[j].Scores != nil {
			x = b.terms[j].Value(x)
		}
		sum += e.Coefficients[k] * x
	}
	return sum
}

func (b *blend) values(e regress.Equation) []float64 {
	values := make([]float64, len(b.scored))
	for k, i := range b.scored {
		values[k] = b.value(e, b.task, i)
	}
	return values
}

// growAll grows every member's trees and completes its held-out predictions.
// Round r gives each member its r-th tree, all on the same rows.
func (b *blend) growAll(ctx context.Context, members []*member) error {
	rounds := 0
	for _, m := range members {
		m.trees, rounds = make([]*regress.Estimator, m.count), max(rounds, m.count)
	}
	var meter *parallel.Meter
	if !b.task.Rough {
		meter = parallel.Expect(ctx, rounds)
	}
	held := make([][]int, rounds)
	predictions := make([][][]float64, rounds)
	err := parallel.For(ctx, rounds, func(round int) (err error) {
		defer meter.Advance(1)
		order := frame.Shuffled(len(b.scored), b.task.Seed+uint64(1+round/parts)<<32)
		held[round] = order[round%parts*len(order)/parts : (round%parts+1)*len(order)/parts]
		predictions[round], err = b.growRound(ctx, members, round, held[round])
		return err
	})
	if err != nil {
		return err
	}
	for k, m := range members {
		sums, counts := make([]float64, len(b.scored)), make([]float64, len(b.scored))
		for round := range m.count {
			for at, position := range held[round] {
				sums[position] += predictions[round][k][at]
				counts[position]++
			}
		}
		for position, n := range counts {
			if n > 0 {
				m.heldOut[position] += sums[position] / n
			} else if m.count > 0 {
				m.heldOut[position] = members[0].heldOut[position] // too few trees to have left it out
			}
		}
	}
	return nil
}

// growRound returns each member's new tree's predictions for the held positions
// among the scored rows.
func (b *blend) growRound(ctx context.Context, members []*member, round int, held []int) ([][]float64, error) {
	random := rand.New(rand.NewPCG(b.task.Seed, uint64(round)))
	out := make([]bool, len(b.task.Y))
	for _, position := range held {
		out[b.scored[position]] = true
	}
	task := b.task.Take(slices.DeleteFunc(frame.Sample(len(out), treeRows, random), func(i int) bool { return out[i] }))
	task.Rough = true
	y, row := slices.Clone(task.Y), make([]float64, len(task.Terms))
	predictions := make([][]float64, len(members))
	for k, m := range members {
		if round >= m.count {
			continue
		}
		for i := range y {
			task.Y[i] = y[i] - b.value(m.base, task, i)
		}
		tree, err := m.grow(ctx, task, random)
		if err != nil {
			return nil, err
		}
		m.trees[round], predictions[k] = tree, make([]float64, len(held))
		for at, position := range held {
			predictions[k][at] = tree.Predict(b.task.X.Row(b.scored[position], row))
		}
	}
	return predictions, nil
}
