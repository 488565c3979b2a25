// Package auto is the best estimate that reckon can give with no tuning: a
// weighted blend of learners that fail in different ways. The weights come from
// each learner's errors on rows that it had not seen.
//
// A ridge regression carries a small history and extrapolates. One forest learns
// what it misses. Another learns productivity, the target with its dependence on
// size taken out, since trees alone cannot follow a project larger than any they
// have seen. A committee of model trees finds separate linear regimes.
//
// With many rows, or two classes, boosted trees and a small network take the
// place of the forests and the committee.
package auto

import (
	"context"
	"math"
	"slices"

	"github.com/reckon/reckon/algorithms/boost"
	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/metrics"
	"github.com/reckon/reckon/algorithms/moments"
	"github.com/reckon/reckon/algorithms/profile"
	"github.com/reckon/reckon/algorithms/regress"
	"github.com/reckon/reckon/algorithms/ridge"
)

// Options is the method.
type Options struct {
	// Trees is the most to grow in all, or Enough. At 0 the ridge regression stands alone.
	Trees int
}

// Enough stands for as many trees as help.
const Enough = -1

// Bounds on the work, whatever the size of the table.
const (
	ridgeRows  = 50000
	treeRows   = 30000 // drawn anew for each tree
	scoredRows = 4000  // that the weights are learnt on
	// Fewer rows than this cannot tell the learners apart, and get the ridge alone.
	blendRows = 12
	// A small history gets this many trees, which is enough for its blend to settle.
	forestTrees = 75
	// From this many rows, boosted trees do better than forests.
	boostRows = 1000
)

// Habits implements regress.Method.
func (o Options) Habits() regress.Habits {
	holdsOut := func(data regress.Data) bool {
		return len(data.Y) >= boost.HonestRows && o.boosts(len(data.Y), data.Classes != nil)
	}
	return regress.Habits{Logs: chooseLogs, HoldsOut: holdsOut, Classes: true, Weighs: true}
}

// boosts reports whether boosted trees suit a task better than forests, which
// know no classes. For amounts they need many rows, and more than a few trees.
func (o Options) boosts(rows int, classes bool) bool {
	if classes {
		return o.Trees != 0 && rows >= blendRows
	}
	return rows >= boostRows && (o.Trees == Enough || o.Trees > 2*forestTrees)
}

// chooseLogs takes logarithms for a target that is never negative, as efforts multiply, unless
// a ridge regression does far better without them.
func chooseLogs(ctx context.Context, data regress.Data) (regress.Logs, error) {
	if data.Classes != nil {
		return regress.Logs{}, nil
	}
	// Many rows show the target's shape.
	if !regress.HasLogarithm(data.Y) || len(data.Y) >= boostRows && !boost.Multiplies(data.Y) {
		return regress.Logs{}, nil
	}
	logs := regress.Logs{Target: true, All: true}
	if len(data.Y) < blendRows {
		return logs, nil
	}
	data = data.Take(frame.Shuffled(len(data.Y), 1)[:min(len(data.Y), scoredRows)])
	data = data.Take(plausibleRows(data.X, data.Y))
	plain, err := ridge.Fit(ctx, regress.NewTask(data.X, data.Y, regress.Logs{}))
	if err != nil {
		return logs, err
	}
	logged, err := ridge.Fit(ctx, regress.NewTask(data.X, data.Y, logs))
	if err != nil {
		return logs, err
	}
	for i, log := range logged.HeldOut {
		logged.HeldOut[i] = math.Exp(log)
	}
	for _, measure := range []metrics.Measure{metrics.MAE, metrics.MMRE} {
		if measure.Of(data.Y, plain.HeldOut) > 0.8*measure.Of(data.Y, logged.HeldOut) {
			return logs, nil
		}
	}
	return regress.Logs{}, nil
}

// Fit implements regress.Method.
func (o Options) Fit(ctx context.Context, task *regress.Task) (*regress.Estimator, error) {
	if o.boosts(len(task.Y), task.Classes) {
		return newBlend(task).withBoosting(ctx, o.Trees)
	}
	trees := o.Trees
	if len(task.Y) < blendRows {
		trees = 0
	} else if trees == Enough {
		trees = forestTrees
	}
	return newBlend(withoutSlips(task)).withForests(ctx, trees)
}

// plausibleRows returns all the rows but the few whose target is hundreds of times
// off what its most telling input suggests. One of the two is a slip.
func plausibleRows(x frame.Frame, y []float64) []int {
	slips := profile.Mismatches(x, y)
	return slices.DeleteFunc(frame.Sequence(len(y)), func(i int) bool {
		return slices.ContainsFunc(slips, func(m profile.Mismatch) bool { return m.Row == i })
	})
}

// withoutSlips returns the task on its plausible rows. Forests and equations, unlike boosted trees, follow a slip.
func withoutSlips(task *regress.Task) *regress.Task {
	y := slices.Clone(task.Y)
	for i := 0; task.Log && i < len(y); i++ {
		y[i] = math.Exp(y[i])
	}
	if rows := plausibleRows(task.X, y); len(rows) < len(y) {
		return task.Take(rows)
	}
	return task
}

// blend is the state of one fit.
type blend struct {
	task *regress.Task
	// order is the rows, shuffled. The weights are learnt on the first of them.
	order []int
	// sample is the first rows in that order, for the learners that gain nothing from more.
	sample *regress.Task
}

func newBlend(task *regress.Task) *blend {
	task = limited(task)
	order := frame.Shuffled(len(task.Y), task.Seed)
	return &blend{task: task, order: order, sample: task.Take(order[:min(len(order), ridgeRows)])}
}

func (b *blend) ridgeName() string {
	if b.task.Classes {
		return "a logistic ridge regression"
	}
	return "a ridge regression"
}

// afterTrend ends the name of a learner that starts from sizeEquation.
func (b *blend) afterTrend(size regress.Equation) string {
	if len(size.Terms) == 0 {
		return ""
	}
	return ", after a trend in " + b.task.X.Columns[size.Terms[0]].Name
}

// limited returns the task with each number held near its training values, which
// bounds how far an equation can run away: within half their range where the
// estimate is an exponential, and ten times it where it is not.
func limited(task *regress.Task) *regress.Task {
	t := *task
	t.Terms = slices.Clone(task.Terms)
	for j, column := range t.X.Columns {
		if !column.Categorical {
			low, high := frame.Span(t.Values[j])
			term, margin := &t.Terms[j], 10*(high-low)
			if t.Log || term.Log {
				margin = (high - low) / 2
			}
			term.Limits = []float64{term.Invert(low - margin), min(term.Invert(high+margin), math.MaxFloat64)}
		}
	}
	return &t
}

// sizeEquation is the regression on the one number that explains most of the
// target, if it explains over half, and otherwise nothing.
func sizeEquation(task *regress.Task) regress.Equation {
	var e regress.Equation
	meanY, squaresY := moments.Spread(task.Y)
	best := 0.5
	for j, column := range task.X.Columns {
		if column.Categorical {
			continue
		}
		mean, squares := moments.Spread(task.Values[j])
		product := 0.0
		for i, x := range task.Values[j] {
			product += (x - mean) * (task.Y[i] - meanY)
		}
		if slope := product / squares; slope*product/squaresY > best+1e-9 {
			best = slope * product / squaresY
			e = regress.Equation{Intercept: -slope * mean, Terms: []int{j}, Coefficients: []float64{slope}}
		}
	}
	return e
}
