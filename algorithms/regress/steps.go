package regress

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/moments"
)

const (
	// A target is a scale, as story points are, when it has at most scaleValues
	// values and stepRows rows for each.
	scaleValues = 40
	stepRows    = 10
	// A team's use of its scale drifts, so a row counts half after this share of the history.
	stepHalfLife = 0.25
	stepSample   = 1000
	// Tickets of one time share their words, so words say less about later tickets
	// than about held-out ones. The noise counts this much larger.
	wordsAge = 1.5
)

// Steps turn a sum into one of the values that the target takes.
type Steps struct {
	// Values ascend. A sum above Cuts[k] gets more than Values[k].
	Values []float64 `json:"values"`
	Cuts   []float64 `json:"cuts"`
}

func (s *Steps) value(sum float64) float64 { return s.Values[sort.SearchFloat64s(s.Cuts, sum)] }

// nearest returns the value closest to x.
func (s *Steps) nearest(x float64) float64 {
	k := min(sort.SearchFloat64s(s.Values, x), len(s.Values)-1)
	if k > 0 && x-s.Values[k-1] < s.Values[k]-x {
		k--
	}
	return s.Values[k]
}

// reach returns the greatest number whose nearest value is at or under a limit.
func (s *Steps) reach(limit float64) float64 {
	switch k := sort.Search(len(s.Values), func(k int) bool { return s.Values[k] > limit }); k {
	case 0:
		return -math.MaxFloat64
	case len(s.Values):
		return math.MaxFloat64
	default:
		return (s.Values[k-1] + s.Values[k]) / 2
	}
}

// learnSteps makes an estimate from words land on the team's own scale, where the
// target has one. Words say little, and then the likeliest middle value misses by
// less than any number between two values.
//
// As in an ordered probit, an outcome is the sum plus normal noise, cut at
// thresholds. These are set so that each value gets the share that it has of the
// recent rows, and the value at the sum itself is then the median.
func (f *fitter) learnSteps(e *Estimator, data Data, held heldOut) {
	values := moments.Distinct(data.Y, scaleValues+1)
	hasWords := slices.ContainsFunc(data.X.Columns, func(c frame.Column) bool { return c.Words != nil })
	if !hasWords || len(values) < 2 || len(values) > scaleValues || len(data.Y) < stepRows*len(values) {
		return
	}
	slices.Sort(values)
	heldSums := newTask(frame.Frame{}, held.predictions, f.Logs, f.zero).Y
	misses := newTask(frame.Frame{}, frame.Take(data.Y, held.rows), f.Logs, f.zero).Y
	noise := wordsAge * stat.StdDev(floats.SubTo(make([]float64, len(misses)), misses, heldSums), nil)
	if !(noise > 0) {
		return
	}
	weights := slices.Repeat([]float64{1}, len(data.Y))
	if data.Times != nil {
		weights = recencyWeights(data.Times, stepHalfLife)
	}
	sample := spaced(frame.Sequence(len(data.Y)), stepSample)
	sums, row := make([]float64, len(sample)), make([]float64, len(data.X.Columns))
	for k, i := range sample {
		sums[k], _ = e.Sum(data.X.Row(i, row))
	}
	steps := &Steps{Values: values}
	for _, value := range values[:len(values)-1] {
		share := 0.0
		for i, y := range data.Y {
			if y <= value {
				share += weights[i]
			}
		}
		steps.Cuts = append(steps.Cuts, threshold(sums, frame.Take(weights, sample), noise, share/floats.Sum(weights)))
	}
	e.Steps = steps
	for k, sum := range heldSums {
		held.predictions[k] = steps.value(sum)
	}
}

// threshold finds, by bisection, what a share of the sums stays under once each has noise added.
func threshold(sums, weights []float64, noise, share float64) float64 {
	low, high := slices.Min(sums)-8*noise, slices.Max(sums)+8*noise
	under := make([]float64, len(sums))
	for math.Abs(high-low) > 1e-4*noise {
		middle := (low + high) / 2
		if middle == low || middle == high {
			break
		}
		for k, sum := range sums {
			under[k] = distuv.UnitNormal.CDF((middle - sum) / noise)
		}
		if stat.Mean(under, weights) < share {
			low = middle
		} else {
			high = middle
		}
	}
	return high
}
