package auto

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/reckon/reckon/algorithms/boost"
	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/hinges"
	"github.com/reckon/reckon/algorithms/parallel"
	"github.com/reckon/reckon/algorithms/regress"
	"github.com/reckon/reckon/algorithms/ridge"
)

const (
	// Fewer rows than this get no network.
	networkRows = 300
	// The boosted trees of one member. A table of under boostRows can afford half the rate.
	boostedTrees  = 600
	boostedLeaves = 64
	boostedRate   = 0.08
)

// withBoosting blends the ridge regression with a network and at most the given number of boosted trees.
func (b *blend) withBoosting(ctx context.Context, trees int) (*regress.Estimator, error) {
	folds := b.task.Folds(b.order)
	held := 0
	for _, fold := range folds {
		held += len(fold.Held)
	}
	trend := b.trend()
	method := boost.Options{Limit: boostedTrees, Leaves: boostedLeaves, Rate: boostedRate, Average: true}
	if len(b.order) < boostRows {
		method.Rate /= 2
	}
	if b.task.Rough {
		method.Limit, method.Rate = method.Limit/2, 2*method.Rate
	}
	if trees != Enough {
		method.Limit = trees / (1 + len(trend.Terms))
	}
	learners := []func() (member, error){func() (member, error) { return boosted(ctx, method, b.task) }}
	if len(trend.Terms) > 0 {
		learners = append(learners, func() (member, error) { return b.boostedRatio(ctx, method, trend) })
	}
	if len(b.order) >= networkRows {
		learners = append(learners, func() (member, error) { return b.network(ctx, folds) })
	}
	learners = append(learners, func() (member, error) { return b.line(ctx, held) })

	members := make([]member, len(learners))
	var meter *parallel.Meter
	if !b.task.Rough {
		meter = parallel.Expect(ctx, len(learners))
	}
	err := parallel.For(ctx, len(learners), func(k int) (err error) {
		defer meter.Advance(1)
		members[k], err = learners[k]()
		return err
	})
	if err != nil {
		return nil, err
	}
	weights := weighByLoss(members, b.sample)
	e := combine(members, weights)
	e.HeldOut = &regress.HeldOut{Rows: b.order[:held], Sums: blended(members, weights)}
	return e, nil
}

// trend is sizeEquation, or plain proportion to that input where that misses by less.
func (b *blend) trend() regress.Equation {
	if b.task.Classes {
		return regress.Equation{}
	}
	size := sizeEquation(b.sample)
	if len(size.Terms) == 0 {
		return size
	}
	spread := func(slope float64) float64 {
		misses := floats.AddScaledTo(make([]float64, len(b.sample.Y)), b.sample.Y, -slope, b.sample.Values[size.Terms[0]])
		floats.AddConst(-frame.Median(misses), misses)
		return floats.Norm(misses, 1)
	}
	if spread(1) < spread(size.Coefficients[0]) {
		size.Coefficients[0] = 1
	}
	size.Intercept = 0
	return size
}

func boosted(ctx context.Context, method boost.Options, task *regress.Task) (member, error) {
	e, err := method.Fit(ctx, task)
	if err != nil {
		return member{}, err
	}
	name := fmt.Sprintf("%d boosted trees", len(e.Trees)-1)
	if len(e.Trees) == 1 {
		name = "a constant, as no boosted tree helped"
	}
	return member{name: name, estimator: e, heldOut: e.HeldOut.Sums}, nil
}

// boostedRatio fits trees to what a trend in size leaves. They aim at the median,
// because where the size is an estimate already, many rows lie right on the trend.
func (b *blend) boostedRatio(ctx context.Context, method boost.Options, trend regress.Equation) (member, error) {
	rest, n := *b.task, len(b.task.Y)
	expected := floats.ScaleTo(make([]float64, n), trend.Coefficients[0], rest.Values[trend.Terms[0]])
	rest.Y = floats.SubTo(make([]float64, n), b.task.Y, expected)
	if rest.Log {
		rest.Weights = sizeWeights(expected)
		if b.task.Weights != nil {
			floats.Mul(rest.Weights, b.task.Weights)
		}
	}
	method.Loss = boost.Absolute
	m, err := boosted(ctx, method, &rest)
	if err != nil {
		return member{}, err
	}
	m.name += " that aim at the median" + b.afterTrend(trend)
	floats.Add(m.heldOut, frame.Take(expected, b.order[:len(m.heldOut)]))
	m.estimator.Absorb(single(b.task.Terms, trend), 1)
	return m, nil
}

// sizeWeights weighs rows by their size, given its logarithm, which turns a miss
// in logarithms into one in the target's units. The largest hundredth weigh alike.
func sizeWeights(logs []float64) []float64 {
	weights := slices.Clone(logs)
	top := frame.Nth(weights, len(logs)*99/100)
	for i, log := range logs {
		weights[i] = math.Exp(min(log-top, 0))
	}
	return weights
}

// network holds out the same rows as the given folds. They are the first of the sample.
func (b *blend) network(ctx context.Context, folds []regress.Fold) (member, error) {
	positions, start := frame.Sequence(len(b.sample.Y)), 0
	var own []regress.Fold
	for _, fold := range folds {
		end := start + len(fold.Held)
		own = append(own, regress.Fold{Learn: slices.Concat(positions[:start], positions[end:]), Held: positions[start:end]})
		start = end
	}
	e, err := hinges.Fit(ctx, b.sample, own)
	if err != nil {
		return member{}, err
	}
	return member{name: fmt.Sprintf("a neural network of %d units", len(e.Units)), estimator: e, heldOut: e.HeldOut.Sums}, nil
}

func (b *blend) line(ctx context.Context, held int) (member, error) {
	line, err := ridge.Fit(ctx, b.sample)
	if err != nil {
		return member{}, err
	}
	return member{name: b.ridgeName(), estimator: single(line.Terms, line.Equation), heldOut: line.HeldOut[:held]}, nil
}
