package auto

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/reckon/reckon/algorithms/forest"
	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/m5p"
	"github.com/reckon/reckon/algorithms/parallel"
	"github.com/reckon/reckon/algorithms/regress"
	"github.com/reckon/reckon/algorithms/ridge"
)

const (
	// Each tree leaves out one of this many parts of the scored rows.
	parts = 5
	// A tree has at most this many leaves, which bounds the model's size.
	mostLeaves = 150
)

// grove is one learner: an equation, plus the mean of some trees fitted to
// what the equation leaves.
type grove struct {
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

// forests is the state of a fit to a small history.
type forests struct {
	task   *regress.Task
	terms  []regress.Term // of the groves' equations, one for each column
	scored []int
}

// withForests blends the ridge regression with about the given number of trees:
// two fifths in each forest, and a fifth in the committee.
func (b *blend) withForests(ctx context.Context, trees int) (*regress.Estimator, error) {
	line, err := ridge.Fit(ctx, b.sample)
	if err != nil {
		return nil, err
	}
	f := &forests{task: b.task, terms: line.Terms, scored: b.order[:min(len(b.order), scoredRows)]}
	missed := line.HeldOut[:len(f.scored)]
	groves := []*grove{{name: b.ridgeName(), base: line.Equation, heldOut: missed}}
	if committee := (trees + 4) / 5; committee > 0 {
		if _, err := regress.NewDesign(b.task, regress.Coding{}); err != nil {
			return nil, err
		}
		forest := 2 * committee
		if b.task.Rough {
			forest, committee = min(forest, 2*parts), min(committee, parts)
		}
		size := sizeEquation(b.sample)
		groves = append(groves, &grove{
			name: fmt.Sprintf("a ridge regression corrected by a forest of %d trees", forest),
			base: line.Equation, heldOut: slices.Clone(missed), count: forest, grow: randomTree,
		}, &grove{
			name: fmt.Sprintf("a forest of %d trees%s", forest, b.afterTrend(size)),
			base: size, heldOut: f.values(size), count: forest, grow: randomTree,
		}, &grove{
			name:    fmt.Sprintf("a committee of %d model trees", committee),
			heldOut: make([]float64, len(missed)), count: committee, grow: modelTree,
		})
		if err := f.growAll(ctx, groves); err != nil {
			return nil, err
		}
	}
	members := make([]member, len(groves))
	for k, g := range groves {
		members[k] = member{name: g.name, estimator: single(line.Terms, g.base), heldOut: g.heldOut}
		for _, tree := range g.trees {
			members[k].estimator.Absorb(tree, 1/float64(g.count))
		}
	}
	return combine(members, weighBySquares(members, b.sample)), nil
}

// value evaluates an equation for one row of a task.
func (b *forests) value(e regress.Equation, task *regress.Task, i int) float64 {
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

func (b *forests) values(e regress.Equation) []float64 {
	values := make([]float64, len(b.scored))
	for k, i := range b.scored {
		values[k] = b.value(e, b.task, i)
	}
	return values
}

// growAll grows every grove's trees and completes its held-out predictions.
// Round r gives each grove its r-th tree, all on the same rows.
func (b *forests) growAll(ctx context.Context, groves []*grove) error {
	rounds := 0
	for _, m := range groves {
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
		predictions[round], err = b.growRound(ctx, groves, round, held[round])
		return err
	})
	if err != nil {
		return err
	}
	for k, m := range groves {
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
				m.heldOut[position] = groves[0].heldOut[position] // too few trees to have left it out
			}
		}
	}
	return nil
}

// growRound returns each grove's new tree's predictions for the held positions
// among the scored rows.
func (b *forests) growRound(ctx context.Context, groves []*grove, round int, held []int) ([][]float64, error) {
	random := rand.New(rand.NewPCG(b.task.Seed, uint64(round)))
	out := make([]bool, len(b.task.Y))
	for _, position := range held {
		out[b.scored[position]] = true
	}
	rows := slices.DeleteFunc(frame.Sample(len(out), treeRows, random), func(i int) bool { return out[i] })
	if weights := b.task.Weights; weights != nil {
		// A row's weight, beside the greatest, is its chance of being learnt from.
		greatest := slices.Max(frame.Take(weights, rows))
		rows = slices.DeleteFunc(rows, func(i int) bool { return greatest*random.Float64() > weights[i] })
	}
	task := b.task.Take(rows)
	task.Rough = true
	y, row := slices.Clone(task.Y), make([]float64, len(task.Terms))
	predictions := make([][]float64, len(groves))
	for k, m := range groves {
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
