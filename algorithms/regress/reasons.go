package regress

import (
	"math"
	"slices"

	"github.com/reckon/reckon/algorithms/frame"
)

// Reasons take an estimate apart. Baseline, the contributions and Floor add up to it.
type Reasons struct {
	// Baseline is the estimate when nothing is known about the row.
	Baseline float64
	// Contributions hold what each input adds, in the target's units.
	Contributions []float64
	// Floor is what the floor adds to an equation that gave too little or, if negative, what the ceiling takes off.
	Floor float64
}

// The orders in which inputs are revealed; each is also run backwards.
const reasonOrders = 100

// Explain returns each input's Shapley value: how much revealing it moves the
// estimate, averaged over the orders in which the inputs could be revealed.
// The orders are sampled. That is exact for a linear model and for two inputs,
// and in every case the parts add up.
func (m *Model) Explain(row []float64) Reasons {
	unfloored := func(row []float64) float64 { return m.Estimators[m.pick(row)].unbounded(row) }
	blank := slices.Repeat([]float64{math.NaN()}, len(row))
	r := Reasons{Baseline: unfloored(blank), Contributions: make([]float64, len(row)), Floor: m.Predict(row) - unfloored(row)}
	partial := slices.Clone(blank)
	for round := range reasonOrders {
		order := frame.Shuffled(len(row), uint64(round))
		for range 2 {
			copy(partial, blank)
			before := r.Baseline
			for _, j := range order {
				if partial[j] = row[j]; !frame.Missing(row[j]) {
					after := unfloored(partial)
					r.Contributions[j], before = r.Contributions[j]+(after-before)/(2*reasonOrders), after
				}
			}
			slices.Reverse(order)
		}
	}
	return r
}
