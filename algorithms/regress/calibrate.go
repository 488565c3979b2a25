package regress

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/parallel"
)

// The size of the calibration, by the number of rows.
const (
	// Fewer rows than this have no ranges.
	leastHeldOut = 3
	// Up to fewRows, each row is left out alone; up to someRows, in one of five parts; then in one of three.
	fewRows  = 12
	someRows = 2000
	// From manyRows, one copy learns from at most learningRows and predicts heldOutRows.
	manyRows     = 10000
	heldOutRows  = 4000
	learningRows = 20000
	// From forwardRows, a history with times predicts its later rows from earlier ones.
	forwardRows = 400
)

// fold is the rows that one copy of an estimator learns from, and those that it predicts.
type fold struct{ learn, held []int }

// heldOut is rows, each with its prediction by a copy that had not seen it.
type heldOut struct {
	rows        []int
	predictions []float64
}

func (f *fitter) folds(data Data) []fold {
	n := len(data.Y)
	if data.Times != nil && n >= forwardRows {
		return forwardFolds(data.Times)
	}
	if n >= manyRows {
		sample := frame.Sample(n, heldOutRows+learningRows, rand.New(rand.NewPCG(f.Seed, 2)))
		order := frame.Take(sample, frame.Shuffled(len(sample), f.Seed))
		return []fold{{learn: order[heldOutRows:], held: order[:heldOutRows]}}
	}
	order, parts := frame.Shuffled(n, f.Seed), 3
	switch {
	case n <= fewRows:
		parts = n
	case n <= someRows:
		parts = 5
	}
	folds := make([]fold, parts)
	for k := range folds {
		start, end := k*n/parts, (k+1)*n/parts
		folds[k] = fold{learn: slices.Concat(order[:start], order[end:]), held: order[start:end]}
	}
	return folds
}

// forwardFolds predicts the latest four fifths of a history, in parts, each from the rows before it.
func forwardFolds(times []float64) []fold {
	const parts = 4
	var order []int
	for _, i := range frame.Order(times) {
		order = append(order, int(i))
	}
	n := len(order)
	first := max(n/5, n-5*learningRows)
	folds := make([]fold, parts)
	for k := range folds {
		start, end := first+k*(n-first)/parts, first+(k+1)*(n-first)/parts
		folds[k] = fold{learn: slices.Clone(order[max(start-learningRows/2, 0):start]), held: spaced(order[start:end], manyRows/5)}
	}
	return folds
}

// calibrated fits an estimator and, beside it, copies that each leave out some
// rows, whose misses on those rows become its Errors.
func (f *fitter) calibrated(ctx context.Context, data Data) (*Estimator, error) {
	if f.Level == 0 || len(data.Y) < leastHeldOut {
		return f.fit(ctx, data, false)
	}
	forward := data.Times != nil && len(data.Y) >= forwardRows
	if holdsOut := f.method.Habits().HoldsOut; !forward && holdsOut != nil && holdsOut(data) {
		return f.selfCalibrated(ctx, data)
	}
	var e *Estimator
	folds := f.folds(data)
	predictions := make([][]float64, len(folds))
	err := parallel.For(ctx, len(folds)+1, func(job int) (err error) {
		if job == 0 {
			e, err = f.fit(ctx, data, false)
		} else {
			predictions[job-1], err = f.predictFold(ctx, data, folds[job-1])
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	held := heldOut{predictions: slices.Concat(predictions...)}
	for _, fold := range folds {
		held.rows = append(held.rows, fold.held...)
	}
	return e, f.measure(ctx, e, data, held)
}

// selfCalibrated fits a method that holds rows out itself.
func (f *fitter) selfCalibrated(ctx context.Context, data Data) (*Estimator, error) {
	e, err := f.fit(ctx, data, false)
	if err != nil {
		return nil, err
	}
	held := heldOut{rows: e.HeldOut.Rows}
	for _, sum := range e.HeldOut.Sums {
		held.predictions = append(held.predictions, e.raw(sum))
	}
	return e, f.measure(ctx, e, data, held)
}

// predictFold returns a copy's predictions, before any floor.
func (f *fitter) predictFold(ctx context.Context, data Data, fold fold) ([]float64, error) {
	slices.Sort(fold.learn)
	copied, err := f.fit(ctx, data.Take(fold.learn), true)
	if err != nil {
		return nil, err
	}
	row, predictions := make([]float64, len(data.X.Columns)), make([]float64, len(fold.held))
	for k, i := range fold.held {
		predictions[k] = copied.unbounded(data.X.Row(i, row))
	}
	return predictions, nil
}

// measure learns an estimator's floor and Errors from held-out predictions.
func (f *fitter) measure(ctx context.Context, e *Estimator, data Data, held heldOut) error {
	if e.Odds {
		e.Chances = newChances(frame.Take(data.Y, held.rows), held.predictions)
		return nil
	}
	if !f.method.Habits().NoFloor {
		e.setBounds(data.Y, held, f.zero)
	}
	for k, prediction := range held.predictions {
		held.predictions[k], _ = e.bound(prediction)
	}
	f.learnSteps(e, data, held)
	low, high := frame.Span(data.Y)
	errors := &e.Errors
	errors.Ratio, errors.Span = f.zero > 0 && (e.Log || e.Hard), []float64{low, high}
	if errors.Ratio && !e.Log {
		gaps := floats.SubTo(make([]float64, len(held.rows)), held.predictions, frame.Take(data.Y, held.rows))
		for k, gap := range gaps {
			gaps[k] = math.Abs(gap)
		}
		errors.Least = max(frame.Median(gaps)/3, f.zero*1e-3)
	}
	misses, inputs := errors.missesOf(data.Y, held, f.zero), e.inputs()
	errors.list(data.Y, misses, f.zero)
	errors.Leaves = e.leavesOf(data.X, errors.Rows)
	if err := e.measureBlanks(ctx, data, inputs, misses, f.zero); err != nil {
		return err
	}
	bands := inBands(errors.complete(data.X, misses), f.Level)
	for b := range bands {
		bands[b] = slices.Clone(bands[b])
	}
	if err := f.learnScales(ctx, errors, data.X, inputs, bands); err != nil {
		return err
	}
	doubtTheLargest(bands)
	for _, band := range bands {
		errors.Bands = append(errors.Bands, Band{Limit: limitAt(band[len(band)-1].prediction), Pool: newPool(band)})
	}
	errors.prepare(f.Level)
	errors.Shared = math.Round(1e4*errors.learnShared(data, held)) / 1e4
	return nil
}
