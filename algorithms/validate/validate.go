// Package validate predicts each row of a history from other rows only.
package validate

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/parallel"
	"github.com/reckon/reckon/algorithms/regress"
)

// MaxFolds limits how often a validation fits its method.
const MaxFolds = 5000

// Plan assigns rows to folds.
type Plan struct {
	// Fold is each row's fold from 0, or -1 for a row that is only learnt from.
	Fold []int
	// Ordered says that a fold learns from lower folds only, not from all others.
	Ordered bool
}

// Cyclic puts each row in its position modulo folds.
func Cyclic(positions []int, folds int) Plan {
	p := Plan{Fold: make([]int, len(positions))}
	for i, position := range positions {
		p.Fold[i] = position % folds
	}
	return p
}

// Together deals the distinct keys, in order of appearance or shuffled, to the
// folds, so that rows with the same key share one.
func Together(keys []float64, folds int, shuffle bool, seed uint64) Plan {
	positions, seen := make([]int, len(keys)), map[float64]int{}
	for i, key := range keys {
		if _, known := seen[key]; !known {
			seen[key] = len(seen)
		}
		positions[i] = seen[key]
	}
	if shuffle {
		positions = frame.Take(frame.Shuffled(len(seen), seed), positions)
	}
	return Cyclic(positions, folds)
}

// InOrder splits rows by time into at most the given number of folds, after a
// start of at least history rows. Rows of the same time stay together.
func InOrder(times []float64, folds, history int) Plan {
	n := len(times)
	p := Plan{Fold: make([]int, n), Ordered: true}
	order := frame.Order(times)
	fold, next, stride := -1, history, max(1, (n-history+folds-1)/folds)
	for at, row := range order {
		if at >= next && times[row] != times[order[at-1]] {
			fold, next = fold+1, at+stride
		}
		p.Fold[row] = fold
	}
	return p
}

// Each calls visit, concurrently, with the rows that each fold learns from and
// those that it holds out.
func (p Plan) Each(ctx context.Context, visit func(learn, held []int) error) error {
	folds := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(p.Fold))), func(fold int) bool { return fold < 0 })
	switch {
	case len(folds) > MaxFolds:
		return fmt.Errorf("%d folds are more than the limit of %d; lower folds", len(folds), MaxFolds)
	case p.Ordered && len(folds) == 0:
		return fmt.Errorf("no row of the %d has enough earlier rows to learn from; lower min_history or drop order_by", len(p.Fold))
	case !p.Ordered && len(folds) < 2:
		return errors.New("validation needs at least 2 rows in different folds, and there is only one fold; add rows")
	}
	meter := parallel.Expect(ctx, len(folds))
	return parallel.For(ctx, len(folds), func(k int) error {
		defer meter.Advance(1)
		var learn, held []int
		for i, fold := range p.Fold {
			if fold == folds[k] {
				held = append(held, i)
			} else if !p.Ordered || fold < folds[k] {
				learn = append(learn, i)
			}
		}
		return visit(learn, held)
	})
}

// Run returns each row's estimate by a model that has not seen it, or NaN for a
// row in no fold. Filling, encoding, selection and ranges are all learnt anew in
// each fold.
func (p Plan) Run(ctx context.Context, method regress.Method, data regress.Data, settings regress.Settings) ([]regress.Estimate, error) {
	estimates := Blank(len(data.Y))
	err := p.Each(ctx, func(learn, held []int) error {
		model, err := regress.Fit(ctx, method, data.Take(learn), settings)
		if err == nil {
			Predict(model, data.X, held, estimates)
		}
		return err
	})
	return estimates, err
}

// Blank returns n estimates that are all NaN.
func Blank(n int) []regress.Estimate {
	return slices.Repeat([]regress.Estimate{{Value: math.NaN(), Low: math.NaN(), High: math.NaN()}}, n)
}

// Predict writes the estimates of some rows into their places.
func Predict(model *regress.Model, x frame.Frame, rows []int, estimates []regress.Estimate) {
	x, row := model.Read(x, rows), make([]float64, len(x.Columns))
	for k, i := range rows {
		estimates[i] = model.Estimate(x.Row(k, row))
	}
}

// Common returns the rows that have an estimate in every result.
func Common(results ...[]regress.Estimate) []int {
	if len(results) == 0 {
		return nil
	}
	return slices.DeleteFunc(frame.Sequence(len(results[0])), func(i int) bool {
		return slices.ContainsFunc(results, func(estimates []regress.Estimate) bool { return frame.Missing(estimates[i].Value) })
	})
}

// Values returns the estimates without their ranges.
func Values(estimates []regress.Estimate) []float64 {
	values := make([]float64, len(estimates))
	for i, e := range estimates {
		values[i] = e.Value
	}
	return values
}

// Rounding is the share of a value below which a miss is none.
const Rounding = 1e-9

// Coverage is the share of the ranges that hold their actual value, or NaN when
// there are none.
func Coverage(actual []float64, estimates []regress.Estimate) float64 {
	inside, ranges := 0.0, 0.0
	for i, e := range estimates {
		if !frame.Missing(e.Low) {
			ranges++
		}
		// The range of an exact fit is only as wide as its rounding.
		if margin := Rounding * math.Abs(actual[i]); e.Low <= actual[i]+margin && actual[i]-margin <= e.High {
			inside++
		}
	}
	return inside / ranges
}

// Width is the median of high ÷ low, over the ranges that lie above zero, or NaN
// when there are none.
func Width(estimates []regress.Estimate) float64 {
	var widths []float64
	for _, e := range estimates {
		if e.Low > 0 {
			widths = append(widths, e.High/e.Low)
		}
	}
	return frame.Median(widths)
}
