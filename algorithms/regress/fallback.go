package regress

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/reckon/reckon/algorithms/formula"
	"github.com/reckon/reckon/algorithms/frame"
)

// An equation is given up once its squared misses would be this many times those of knowing nothing.
const hopeless = 2

// Fallback stands in for an equation that missing inputs make worse than no equation.
// That happens where inputs offset each other, as a total and its parts do: with
// means in place of the parts, what is left of the sum is nonsense.
type Fallback struct {
	// Estimate is the history's median, and Pool the history's outcomes as misses of it.
	Estimate float64 `json:"estimate"`
	Pool
}

// lost reports whether a row lacks so much that it gets the fallback.
func (e *Errors) lost(row []float64) bool {
	if e.Fallback == nil {
		return false
	}
	harm := 0.0
	for k := range e.Blanks {
		if blank := &e.Blanks[k]; frame.Missing(row[blank.Input]) {
			harm += blank.Harm
		}
	}
	return harm > 1
}

// learnFallback sets the Fallback and each blank's Harm, if any row could need them.
func (e *Errors) learnFallback(b *blanker, y []float64, zero float64) {
	everyone, median := heldOut{}, frame.Median(y)
	for _, m := range b.sample {
		everyone.rows, everyone.predictions = append(everyone.rows, m.row), append(everyone.predictions, median)
	}
	// Misses are plain ratios here, since it is the estimates near zero that are nonsense.
	plain, row := Errors{Ratio: e.Ratio}, make([]float64, len(b.x.Columns))
	square := func(estimate func(i int) float64) (mean float64) {
		for _, i := range everyone.rows {
			miss := plain.residual(e.positive(estimate(i), zero), e.positive(y[i], zero))
			mean += miss * miss / float64(len(everyone.rows))
		}
		return mean
	}
	without := func(inputs ...int) float64 {
		return square(func(i int) float64 { return b.Predict(blanked(b.x.Row(i, row), inputs)) })
	}
	usual := without()
	room := hopeless*square(func(int) float64 { return median }) - usual
	if room <= 0 || len(b.sample) < conformalRows || len(e.Blanks) == 0 {
		return
	}
	harms, all := make([]float64, len(e.Blanks)), 0.0
	for k, blank := range e.Blanks {
		// The history's own blanks have taught the equation what to do with them.
		if column := b.x.Columns[blank.Input]; !column.Categorical && !slices.ContainsFunc(column.Values, frame.Missing) {
			harms[k] = max(without(blank.Input)-usual, 0) / room
		}
		all += harms[k]
	}
	// The parts of a total do more harm together than apart, so try the main input alone.
	main := floats.MaxIdx(harms)
	others := slices.DeleteFunc(b.inputs(), func(j int) bool { return j == e.Blanks[main].Input })
	if apart, together := all-harms[main], (without(others...)-usual)/room; apart > 0 && together > apart {
		own := harms[main]
		floats.Scale(together/apart, harms)
		harms[main], all = own, own+together
	}
	if all <= 1 {
		return
	}
	for k, harm := range harms {
		e.Blanks[k].Harm = harm
	}
	e.Fallback = &Fallback{Estimate: median, Pool: newPool(e.missesOf(y, everyone, zero))}
}

// withFallback returns an estimator's formula, with the test that lost makes.
func (m *Model) withFallback(e *Errors, estimate formula.Expr) formula.Expr {
	var harms []formula.Expr
	for _, blank := range e.Blanks {
		if blank.Harm > 0 {
			harms = append(harms, formula.Case(formula.IsMissing(m.Fields[blank.Input].Name), formula.Number(blank.Harm), formula.Number(0)))
		}
	}
	if e.Fallback == nil || harms == nil {
		return estimate
	}
	return formula.Case(formula.Less(formula.Number(1), formula.Sum(harms...)), formula.Number(e.Fallback.Estimate), estimate)
}
