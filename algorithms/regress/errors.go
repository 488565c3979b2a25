package regress

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/parallel"
)

// The size of the calibration. Up to heldOutRows rows, each is held out once.
// A larger table holds out that many, and learns from at most learningRows.
const (
	calibrationFolds = 5
	heldOutRows      = 2000
	learningRows     = 20000
)

// Errors are an estimator's misses on rows that it had not seen, in order of
// the prediction.
type Errors struct {
	// Ratio says that a residual is ln(actual ÷ prediction), as it is for a
	// positive target, and not actual − prediction.
	Ratio       bool      `json:"ratio,omitempty"`
	Predictions []float64 `json:"predictions"`
	Residuals   []float64 `json:"residuals"`
}

// calibrated fits an estimator and, beside it, copies that each leave out some
// rows, whose misses on those rows become its Errors.
func (f *fitter) calibrated(ctx context.Context, data Data) (*Estimator, error) {
	n := len(data.Y)
	if f.Level == 0 || n < 3 {
		return f.fit(ctx, data, false)
	}
	order := frame.Shuffled(n, f.Seed)
	held := min(n, heldOutRows)
	folds := min(n, calibrationFolds)
	if n >= calibrationFolds*heldOutRows {
		folds, order = 1, order[:min(n, held+learningRows)]
	} else if n > held {
		folds = (calibrationFolds*held + n - 1) / n
	}
	var e *Estimator
	predictions := make([]float64, held)
	err := parallel.For(ctx, folds+1, func(job int) (err error) {
		if job == 0 {
			e, err = f.fit(ctx, data, false)
			return err
		}
		start, end := (job-1)*held/folds, job*held/folds
		learning := slices.Concat(order[:start], order[end:])
		slices.Sort(learning)
		copied, err := f.fit(ctx, data.Take(learning), true)
		row := make([]float64, len(data.X.Columns))
		for i := start; i < end && err == nil; i++ {
			predictions[i] = copied.Predict(data.X.Row(order[i], row))
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	e.Errors = newErrors(frame.Take(data.Y, order[:held]), predictions, f.positive && (e.Log || e.Floor > 0))
	return e, nil
}

func newErrors(actual, predictions []float64, ratio bool) Errors {
	order := frame.Sequence(len(actual))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(predictions[a], predictions[b]) })
	e := Errors{Ratio: ratio, Predictions: frame.Take(predictions, order), Residuals: frame.Take(actual, order)}
	for i, prediction := range e.Predictions {
		if ratio {
			e.Residuals[i] = math.Round((math.Log(e.Residuals[i])-math.Log(prediction))*1e6) / 1e6
		} else {
			e.Residuals[i] -= prediction
		}
	}
	return e
}
