package regress

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/reckon/reckon/algorithms/frame"
)

const (
	// assumedShare of a row's spread is common to all coming rows, where no times tell otherwise.
	assumedShare = 0.2
	// The assumption weighs as much as this many periods of history.
	assumedPeriods = 3
	// The held-out rows are cut into at most mostPeriods, of at least periodRows each.
	mostPeriods = 16
	periodRows  = 10
	mostShare   = 0.95
)

// learnShared returns the share of a row's spread that coming rows have in common.
//
// Each held-out row has a normal score in its own distribution. Were the rows
// independent, a period's weighted mean score would have the variance Σw² ÷ (Σw)².
// What past periods showed beyond that is the square of the share.
func (e *Errors) learnShared(data Data, held heldOut) float64 {
	order := frame.Sequence(len(held.rows))
	periods := min(len(order)/periodRows, mostPeriods)
	if data.Times == nil || periods < 2 {
		return assumedShare
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(data.Times[held.rows[a]], data.Times[held.rows[b]]) })
	row := make([]float64, len(data.X.Columns))
	sum, weight := assumedPeriods*assumedShare*assumedShare, float64(assumedPeriods)
	for period := range periods {
		var score, sizes, squares float64
		for _, k := range order[period*len(order)/periods : (period+1)*len(order)/periods] {
			i := held.rows[k]
			d := e.distribution(data.X.Row(i, row), held.predictions[k])
			size := d.Quantile(0.9) - d.Quantile(0.1) // a total follows its widest rows
			score, sizes, squares = score+size*d.score(data.Y[i]), sizes+size, squares+size*size
		}
		if chance := squares / (sizes * sizes); chance < 1 {
			// A period of few rows is mostly chance, and says less.
			const usual = 2 * assumedShare * assumedShare
			signal, mean := usual/(usual+chance), score/sizes
			trust := signal * signal
			sum += trust * (mean*mean - chance) / (1 - chance)
			weight += trust
		}
	}
	// No history shows that the future will be just like it.
	return min(math.Sqrt(max(sum/weight, assumedShare*assumedShare)), mostShare)
}

// score returns the normal score of an outcome. Ties get the middle of their probability.
func (d *Distribution) score(outcome float64) float64 {
	const margin, furthest = 1e-6, 0.002
	p := (d.below(outcome*(1-margin)) + d.below(outcome*(1+margin))) / 2
	if outcome == 0 && d.errors.Ratio {
		p /= 2
	}
	return distuv.UnitNormal.Quantile(min(max(p, furthest), 1-furthest))
}

// share is the correlation of a row's normal score with what all rows have in
// common. It is at least the doubt about the model's own level, which is known
// only as well as its held-out rows tell.
func (e *Errors) share() float64 {
	return min(max(cmp.Or(e.Shared, assumedShare), 1/math.Sqrt(float64(len(e.Residuals)))), mostShare)
}
