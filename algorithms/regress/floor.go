package regress

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/moments"
)

// zeroStandIn returns the small value that stands for zero where a logarithm is
// needed: half of what only a twentieth of the positive values fall below. It is
// 0 where a value is negative, or none is positive.
func zeroStandIn(y []float64) float64 {
	low, high := frame.Span(y)
	switch {
	case low < 0 || high == 0:
		return 0
	case low > 0:
		return low / 2
	}
	positive := slices.DeleteFunc(slices.Clone(y), func(v float64) bool { return v == 0 })
	return frame.Nth(positive, len(positive)/20) / 2
}

// HasLogarithm reports whether a target can be fitted on logarithms: none of its
// values is negative, and some are positive.
func HasLogarithm(y []float64) bool {
	low, high := frame.Span(y)
	return low >= 0 && high > 0
}

// smallest is the floor of a target that is never negative: its least value, but
// for a stray zero or two.
func smallest(y []float64) float64 {
	zeros, least := 0, math.Inf(1)
	for _, v := range y {
		if v == 0 {
			zeros++
		} else {
			least = min(least, v)
		}
	}
	if zeros > len(y)/50 {
		return 0
	}
	return least
}

// An estimate may pass the history's outcomes by their span, times reach, times
// the odds of the variance that the estimator explains on held-out rows.
const reach = 5

// setBounds lets an estimator go as far from its history as its held-out predictions
// have earned: without limit if they are exact, and hardly at all if they explain nothing.
func (e *Estimator) setBounds(y []float64, held heldOut, zero float64) {
	actual, predictions := frame.Take(y, held.rows), slices.Clone(held.predictions)
	for k := 0; e.Log && k < len(actual); k++ {
		actual[k], predictions[k] = math.Log(cmp.Or(actual[k], zero)), math.Log(predictions[k])
	}
	n, missed := float64(len(actual)), math.Pow(floats.Distance(actual, predictions, 2), 2)
	_, squares := moments.Spread(actual)
	const furthest = 1e12
	spans := 1.0
	if e.isExactLine() {
		missed = 0 // whatever copies with too few rows made of it
	}
	if squares > missed {
		spans = min(max(reach*(squares-missed)/missed, 1), furthest)
	}
	low, high := frame.Span(y)
	e.Ceiling = new(high + spans*max(high-low, high))
	switch {
	case e.Log:
		e.Floor, e.Hard = cmp.Or(low, zero)/(1+spans), true
	case low < 0:
		e.Floor, e.Hard = low-spans*(high-low), true
	default:
		// An estimate within three typical misses of zero cannot be told from it, and stays floored.
		e.Floor = min(e.Floor, max(3*math.Sqrt(missed/n), low/1000))
	}
}

// isExactLine reports whether one equation fits every row, with rows to spare.
func (e *Estimator) isExactLine() bool {
	const roundingPct = 1e-4
	line := &e.Trees[0][0]
	return e.Ensemble == nil && line.Right == 0 && line.ErrorPct < roundingPct && len(line.Terms)+1 < e.Rows
}

// bound applies the floor and the ceiling, and reports whether that changed the estimate.
func (e *Estimator) bound(raw float64) (estimate float64, bounded bool) {
	switch {
	case raw < e.Floor && e.Hard, raw <= 0 && e.Floor > 0:
		return e.Floor, true
	case e.Ceiling != nil && raw > *e.Ceiling:
		return *e.Ceiling, true
	default:
		return raw, false
	}
}
