package regress

import (
	"slices"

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
func (e *Errors) learnFallback(data Data, misses []miss, zero float64) {
	everyone := heldOut{}
	median := frame.Median(data.Y)
	for _, m := range misses {
		everyone.rows, everyone.predictions = append(everyone.rows, m.row), append(everyone.predictions, median)
	}
	blind := e.missesOf(data.Y, everyone, zero)
	room := hopeless*meanSquare(residualsOf(blind)) - meanSquare(residualsOf(misses))
	if room <= 0 || len(misses) < conformalRows {
		return
	}
	harms, all := make([]float64, len(e.Blanks)), 0.0
	for k, blank := range e.Blanks {
		// The history's own blanks have taught the equation what to do with them.
		if column := data.X.Columns[blank.Input]; !column.Categorical && !slices.ContainsFunc(column.Values, frame.Missing) {
			harms[k] = blank.Added / room
		}
		all += harms[k]
	}
	if all <= 1 {
		return
	}
	for k, harm := range harms {
		e.Blanks[k].Harm = harm
	}
	e.Fallback = &Fallback{Estimate: median, Pool: newPool(blind)}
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
