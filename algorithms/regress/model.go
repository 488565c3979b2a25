package regress

import (
	"github.com/reckon/reckon/algorithms/frame"
)

// Model is a fitted regression. It does not change once it is fitted, or
// decoded and validated, so goroutines may share it.
type Model struct {
	Target string `json:"target"`
	// Classes is nil unless the estimate is a probability.
	Classes *Classes      `json:"classes,omitempty"`
	Fields  []frame.Field `json:"inputs"`
	// Spans hold each numeric input's least and greatest training value.
	Spans [][]float64 `json:"spans"`
	Level float64     `json:"level"`
	// By is the input that picks an estimator, or -1. Groups holds the position
	// in Estimators for each of its levels; the pooled estimator is first.
	By         int          `json:"by"`
	Groups     []int        `json:"groups,omitempty"`
	Estimators []*Estimator `json:"estimators"`
}

// Estimate is a prediction with what is known about it.
type Estimate struct {
	// Low and High are NaN when the model has too few rows for a range.
	Value, Low, High float64
	// Zone numbers the leaf from 1, and is 0 for an ensemble.
	Zone int32
	// Floored says that the equation passed the floor or the ceiling.
	Floored bool
	// Lost says that the row lacks too much for the equation, and got the history's median.
	Lost bool
	// Pooled says that the row's group has no estimator of its own.
	Pooled bool
	// Outcomes is the distribution that the range is read from.
	Outcomes Distribution
}

// prepare numbers the zones and works out the ranges.
func (m *Model) prepare() {
	var zone int32
	for _, g := range m.order() {
		e := m.Estimators[g]
		for i := range e.Trees[0] {
			if node := &e.Trees[0][i]; node.Right == 0 && e.Ensemble == nil {
				zone++
				node.zone = zone
			}
		}
		e.Errors.steps = e.Steps
		e.Errors.prepare(m.Level)
	}
}

// order lists the estimators as they are shown: the groups, then the pool.
func (m *Model) order() []int { return append(frame.Sequence(len(m.Estimators))[1:], 0) }

// errors returns an estimator's own errors, or the pool's where they are too few.
func (m *Model) errors(g int) *Errors {
	if own := &m.Estimators[g].Errors; len(own.Residuals) >= RowsFor(m.Level) {
		return own
	}
	return &m.Estimators[0].Errors
}

// pick returns the position of a row's estimator.
func (m *Model) pick(row []float64) int {
	if m.By < 0 || frame.Missing(row[m.By]) {
		return 0
	}
	return m.Groups[int(row[m.By])]
}

// Inputs returns the columns that a row holds, in order.
func (m *Model) Inputs() []frame.Field { return m.Fields }

// Predict returns the estimate for a row.
func (m *Model) Predict(row []float64) float64 { return m.Estimators[m.pick(row)].Predict(row) }

// Floored is Predict, and reports whether the equation passed the floor or the ceiling.
func (m *Model) Floored(row []float64) (estimate float64, floored bool) {
	e := m.Estimators[m.pick(row)]
	sum, _ := e.Sum(row)
	return e.finish(row, sum)
}

// Estimate returns the estimate for a row, with its range and zone.
func (m *Model) Estimate(row []float64) Estimate {
	g := m.pick(row)
	sum, leaf := m.Estimators[g].Sum(row)
	estimate := Estimate{Zone: leaf.zone, Pooled: m.By >= 0 && g == 0, Lost: m.Estimators[g].Errors.lost(row)}
	estimate.Value, estimate.Floored = m.Estimators[g].finish(row, sum)
	estimate.Outcomes = m.errors(g).distribution(row, estimate.Value)
	estimate.Low, estimate.High = estimate.Outcomes.Range(m.Level)
	return estimate
}

// Outside reports whether a value of input j lies beyond the training values.
func (m *Model) Outside(j int, x float64) bool {
	span := m.Spans[j]
	return span != nil && m.Fields[j].Words == nil && (x < span[0] || x > span[1])
}

// IsEnsemble reports whether the model is a sum of many trees, with no zones.
func (m *Model) IsEnsemble() bool { return m.Estimators[0].Ensemble != nil }
