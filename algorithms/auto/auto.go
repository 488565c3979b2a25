// Package auto is the best estimate that reckon can give with no tuning: a
// weighted blend of four learners that fail in different ways.
//
// A ridge regression carries a small history and extrapolates. One forest learns
// what it misses. Another learns productivity, the target with its dependence on
// size taken out, since trees alone cannot follow a project larger than any they
// have seen. A committee of model trees finds separate linear regimes. The
// weights come from each learner's errors on rows that it had not seen.
package auto

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/metrics"
	"github.com/reckon/reckon/algorithms/moments"
	"github.com/reckon/reckon/algorithms/regress"
	"github.com/reckon/reckon/algorithms/ridge"
)

// Options is the method.
type Options struct {
	// Trees is how many to grow in all: two fifths for each forest, and a fifth
	// for the committee. 75 is enough for the blend to settle.
	Trees int
}

// Bounds on the work, whatever the size of the table.
const (
	ridgeRows  = 50000
	treeRows   = 30000 // drawn anew for each tree
	scoredRows = 4000  // that the weights are learnt on
	// Fewer rows than this cannot tell the learners apart, and get the ridge alone.
	blendRows = 12
)

// Habits implements regress.Method.
func (Options) Habits() regress.Habits { return regress.Habits{Logs: chooseLogs} }

// chooseLogs takes logarithms for a target that is never negative, as efforts multiply, unless
// a ridge regression does far better without them.
func chooseLogs(ctx context.Context, data regress.Data) (regress.Logs, error) {
	if !regress.HasLogarithm(data.Y) {
		return regress.Logs{}, nil
	}
	logs := regress.Logs{Target: true, All: true}
	if len(data.Y) < blendRows {
		return logs, nil
	}
	data = data.Take(frame.Shuffled(len(data.Y), 1)[:min(len(data.Y), scoredRows)])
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
	if _, err := regress.NewDesign(task, regress.Coding{}); err != nil {
		return nil, err
	}
	task = limited(task)
	order := frame.Shuffled(len(task.Y), task.Seed)
	sample := task.Take(order[:min(len(order), ridgeRows)])
	line, err := ridge.Fit(ctx, sample)
	if err != nil {
		return nil, err
	}
	b := &blend{task: task, terms: line.Terms, scored: order[:min(len(order), scoredRows)]}
	base := line.HeldOut[:len(b.scored)]
	members := []*member{{name: "a ridge regression", base: line.Equation, heldOut: base}}
	if fifth := (o.Trees + 4) / 5; fifth > 0 && len(order) >= blendRows {
		forest := 2 * fifth
		if task.Rough {
			forest, fifth = min(forest, 2*parts), min(fifth, parts)
		}
		size := sizeEquation(sample)
		members = append(members,
			&member{name: fmt.Sprintf("a ridge regression corrected by a forest of %d trees", forest), base: line.Equation, heldOut: slices.Clone(base), count: forest, grow: randomTree},
			&member{name: fmt.Sprintf("a forest of %d trees", forest), base: size, heldOut: b.values(size), count: forest, grow: randomTree},
			&member{name: fmt.Sprintf("a committee of %d model trees", fifth), heldOut: make([]float64, len(base)), count: fifth, grow: modelTree})
		if len(size.Terms) > 0 {
			members[2].name += ", after a trend in " + task.X.Columns[size.Terms[0]].Name
		}
		if err := b.growAll(ctx, members); err != nil {
			return nil, err
		}
	}
	return b.combine(members, weigh(members, frame.Take(task.Y, b.scored))), nil
}

// limited returns the task with each number held near its training values, which
// bounds how far an equation can run away: within half their range where the
// estimate is an exponential, and ten times it where it is not.
func limited(task *regress.Task) *regress.Task {
	t := *task
	t.Terms = slices.Clone(task.Terms)
	for j, column := range t.X.Columns {
		if low, high := frame.Span(t.Values[j]); !column.Categorical {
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
			best, e = slope*product/squaresY, regress.Equation{Intercept: -slope * mean, Terms: []int{j}, Coefficients: []float64{slope}}
		}
	}
	return e
}
