package regress

import (
	"math"
	"slices"

	"github.com/reckon/reckon/algorithms/frame"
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

// lowerFloor lets an estimator that hardly misses go below its smallest target. An
// estimate within three typical misses of zero cannot be told from it, and stays floored.
func (e *Estimator) lowerFloor(actual, predictions []float64) {
	const misses, lowest = 3, 1e-3
	squares := 0.0
	for i, y := range actual {
		squares += (y - predictions[i]) * (y - predictions[i])
	}
	e.Floor = min(e.Floor, max(misses*math.Sqrt(squares/float64(len(actual))), lowest*e.Floor))
}

// bound applies the floor, and reports whether that changed the estimate.
func (e *Estimator) bound(raw float64) (estimate float64, floored bool) {
	if raw < e.Floor && e.Hard || raw <= 0 && e.Floor > 0 {
		return e.Floor, true
	}
	return raw, false
}
