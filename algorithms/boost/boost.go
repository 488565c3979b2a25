// Package boost is gradient boosting: a sum of small trees, each fitted to what
// those before it miss (Friedman, 2001).
//
// Its speed is that of LightGBM's design (Ke and others, 2017). Each column is
// binned once into bytes, the leaf that gains most is split first, and only the
// smaller child's histogram is counted. Gradients are whole numbers, so a fit is
// the same on any number of cores. In a large table the trees take the rows in
// turns, a window of them at a time.
package boost

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/parallel"
	"github.com/reckon/reckon/algorithms/regress"
)

// The limits of the options. No tree of MaxLeaves is deeper than a model may be.
const (
	MaxTrees  = 5000
	MaxLeaves = regress.MaxDepth
)

// HonestRows is the fewest rows for which choosing the number of trees flatters the held-out error too little to matter.
const HonestRows = 200

// Options is the method.
type Options struct {
	// Trees is how many to grow. At 0, trees are added until the error on
	// held-out rows stops falling, or there are Limit of them.
	Trees, Limit int
	// Leaves is the most that a tree has.
	Leaves int
	// Rate is the share of its own fit that each tree contributes.
	Rate float64
	// Loss is what the trees minimise. For two classes, Huber stands for Logistic.
	Loss Loss
	// Average lets the sequences that were grown to find the number of trees all stay, as far as Limit
	// allows. Their mean depends less on chance than one of them.
	Average bool
}

// Defaults returns the options that suit most tables.
func Defaults() Options { return Options{Limit: 2000, Leaves: 31, Rate: 0.1} }

// Held-out error is measured after each stage of trees. Growth stops once
// patience stages have not lowered it by the share leastGain.
const (
	stageTrees = 8
	patience   = 5
	leastGain  = 0.001
	// Fewer rows than this cannot be split.
	leastRows = 5
)

// Habits implements regress.Method.
func (o Options) Habits() regress.Habits {
	return regress.Habits{
		Logs: func(_ context.Context, data regress.Data) (regress.Logs, error) {
			// Squared error is chosen for the mean, which logarithms would not give.
			return regress.Logs{Target: o.Loss != Squared && regress.ZeroAndOne(data.Y) == nil && Multiplies(data.Y)}, nil
		},
		HoldsOut: func(data regress.Data) bool { return o.Trees == 0 && len(data.Y) >= HonestRows },
		Classes:  o.Loss == Huber || o.Loss == Logistic,
		Weighs:   true,
	}
}

// Multiplies reports whether a target looks like a product of effects, and so
// suits logarithms: it is never negative, and has a long tail upward.
func Multiplies(y []float64) bool {
	if !regress.HasLogarithm(y) {
		return false
	}
	const sampleRows, longTail = 20000, 1.5
	sample := frame.Take(y, spreadRows(len(y), sampleRows))
	skew := stat.Skew(sample, nil)
	if slices.Min(sample) == 0 {
		return skew > longTail
	}
	for i, v := range sample {
		sample[i] = math.Log(v)
	}
	return skew > longTail || math.Abs(stat.Skew(sample, nil)) < skew
}

// Fit implements regress.Method.
func (o Options) Fit(ctx context.Context, task *regress.Task) (*regress.Estimator, error) {
	switch {
	case task.Classes:
		o.Loss = Logistic
	case o.Loss == Logistic:
		return nil, errors.New("logistic loss needs a target of 0 and 1, or of two labels; choose another loss")
	}
	var t table
	var order []int
	err := parallel.For(ctx, 2, func(job int) (err error) {
		if job == 0 {
			t, err = newTable(ctx, task.X)
		} else {
			order = frame.Shuffled(len(task.Y), task.Seed)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	var kept []*booster
	e := &regress.Estimator{Trees: []regress.Tree{{{}}}}
	if o.Trees > 0 || len(order) < leastRows {
		kept = []*booster{newBooster(o, task, t, regress.Fold{Learn: order}, 0)}
		err = kept[0].grow(ctx, o.Trees)
	} else {
		kept, e.HeldOut, err = o.growEnough(ctx, task, t, order)
	}
	if err != nil {
		return nil, err
	}
	for _, b := range kept {
		e.Absorb(&regress.Estimator{Trees: b.export()}, 1/float64(len(kept)))
	}
	member := fmt.Sprintf("%d boosted trees of up to %d leaves, at a rate of %g, with %s loss", len(e.Trees)-1, o.Leaves, o.Rate, o.Loss)
	e.Ensemble = &regress.Ensemble{Members: []string{member}}
	return e, nil
}

// grow adds a number of trees. Every window gets its turn, so every row is learnt from.
func (b *booster) grow(ctx context.Context, count int) error {
	var meter *parallel.Meter
	if !b.task.Rough {
		meter = parallel.Expect(ctx, count)
	}
	stage := min(max(count/len(b.windows), 1), stageTrees)
	for ; count > 0; count -= stage {
		if err := b.advance(ctx, min(stage, count)); err != nil {
			return err
		}
		meter.Advance(stage)
	}
	return nil
}

// growEnough finds the number of trees with the least held-out error, and then
// lets the held-out rows be learnt from too.
func (o Options) growEnough(ctx context.Context, task *regress.Task, t table, order []int) ([]*booster, *regress.HeldOut, error) {
	folds := task.Folds(order)
	boosters := make([]*booster, len(folds))
	for k, fold := range folds {
		boosters[k] = newBooster(o, task, t, fold, k)
	}
	// More rows bear more trees.
	more := 2 * float64(len(folds[0].Held)) / float64(len(order))
	count, sums, err := race(ctx, boosters, int(float64(o.Limit)/(1+more)))
	if err != nil {
		return nil, nil, err
	}
	heldOut := &regress.HeldOut{Rows: order[:len(sums)], Sums: sums}
	extra, kept := int(more*float64(count)), 1
	if o.Average && count > 0 {
		kept = min(max(o.Limit/(count+extra), 1), len(boosters))
	}
	return boosters[:kept], heldOut, parallel.For(ctx, kept, func(k int) error {
		b := boosters[k]
		b.trees = b.trees[:count]
		b.learnFrom(order)
		return b.grow(ctx, extra)
	})
}

// race grows the boosters side by side, up to a limit. It returns the number of
// trees with the least held-out error, and their sums for the held-out rows.
func race(ctx context.Context, boosters []*booster, limit int) (best int, sums []float64, err error) {
	misses := make([]float64, len(boosters))
	least, mark := math.Inf(1), math.Inf(1)
	for grown, idle := 0, 0; idle < patience && grown <= limit; grown += stageTrees {
		err := parallel.For(ctx, len(boosters), func(k int) error {
			b := boosters[k]
			grewErr := b.advance(ctx, grown-len(b.trees))
			var err error
			misses[k], err = b.heldError(ctx)
			return cmp.Or(grewErr, err)
		})
		if err != nil {
			return 0, nil, err
		}
		total := floats.Sum(misses)
		if total < least {
			best, least, sums = grown, total, sums[:0]
			for _, b := range boosters {
				sums = append(sums, b.held.scores...)
			}
		}
		idle++
		if total < mark*(1-leastGain) {
			mark, idle = total, 0
		}
	}
	return best, sums, nil
}
