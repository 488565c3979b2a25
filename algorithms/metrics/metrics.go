// Package metrics measures how far predictions fall from actual values, over
// all of some rows or over a window that slides along them.
package metrics

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Measure is a way to sum up errors. It is NaN where undefined, as for no rows.
type Measure uint8

// The measures. The relative ones skip rows whose actual value is zero.
const (
	// MAE is the mean absolute error.
	MAE Measure = iota
	// RMSE is the root of the mean squared error.
	RMSE
	// R2 is 1 − the squared errors ÷ those of the mean of the actual values.
	R2
	// MMRE is the mean of |actual − prediction| ÷ |actual|.
	MMRE
	// MdMRE is the median of the same.
	MdMRE
	// Pred is the share of rows whose relative error is within their tolerance.
	Pred
	// StandardAccuracy is 1 − MAE ÷ the MAE of guessing another row's actual value
	// at random (Shepperd and MacDonell, 2012), the latter computed exactly.
	StandardAccuracy
)

// Row is a prediction with its outcome. No value is missing.
type Row struct {
	Actual, Prediction float64
	// Tolerance is the relative error that Pred counts as a hit.
	Tolerance float64
}

// Of returns the measure over all rows, with Pred's usual tolerance of 25%.
func (m Measure) Of(actual, prediction []float64) float64 {
	w := NewWindow(m)
	for i := range actual {
		w.Add(Row{actual[i], prediction[i], 0.25})
	}
	return w.Value()
}

// Bias is the total predicted ÷ the total actual − 1.
func Bias(actual, prediction []float64) float64 {
	if total := floats.Sum(actual); total != 0 {
		return floats.Sum(prediction)/total - 1
	}
	return math.NaN()
}

// Window is a measure over rows that leave in the order they came.
type Window struct {
	measure Measure
	errors  queue
	actuals queue
	ordered ordered
}

// NewWindow returns an empty window.
func NewWindow(m Measure) Window { return Window{measure: m} }

// loss is a row's own error, or NaN where the measure skips the row.
func (m Measure) loss(r Row) float64 {
	miss := math.Abs(r.Actual - r.Prediction)
	switch {
	case m == MAE || m == StandardAccuracy:
		return miss
	case m == RMSE || m == R2:
		return miss * miss
	case r.Actual == 0:
		return math.NaN()
	case m != Pred:
		return miss / math.Abs(r.Actual)
	case miss/math.Abs(r.Actual) <= r.Tolerance+1e-12: // 0.5 against 0.4 is within a quarter
		return 1
	default:
		return 0
	}
}

// Add takes in a row.
func (w *Window) Add(r Row) {
	loss := w.measure.loss(r)
	switch {
	case math.IsNaN(loss):
		return
	case w.measure == MdMRE:
		w.ordered.add(loss)
		return
	case w.measure == R2:
		w.actuals.push(r.Actual)
	case w.measure == StandardAccuracy:
		w.ordered.add(r.Actual)
	}
	w.errors.push(loss)
}

// Remove drops the oldest row, which must be r.
func (w *Window) Remove(r Row) {
	loss := w.measure.loss(r)
	switch {
	case math.IsNaN(loss):
		return
	case w.measure == MdMRE:
		w.ordered.remove(loss)
		return
	case w.measure == R2:
		w.actuals.pop()
	case w.measure == StandardAccuracy:
		w.ordered.remove(r.Actual)
	}
	w.errors.pop()
}

// Value returns the measure over the rows now in the window.
func (w *Window) Value() float64 {
	errors := w.errors.summary()
	n := float64(errors.N)
	mean := errors.sum / n
	switch w.measure {
	case MdMRE:
		return w.ordered.median()
	case RMSE:
		return math.Sqrt(mean)
	case R2:
		return explained(errors.sum, w.actuals.summary().Squares)
	case StandardAccuracy:
		return explained(mean, 2*w.ordered.gaps()/n/(n-1))
	default:
		return mean
	}
}

// explained is the share of a baseline's error that is gone.
func explained(left, baseline float64) float64 {
	if baseline > 0 {
		return 1 - left/baseline
	}
	return math.NaN()
}
