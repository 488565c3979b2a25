package regress

// Reasons take an estimate apart. Baseline, the contributions and Floor add up to it.
type Reasons struct {
	// Baseline is the estimate when nothing is known about the row.
	Baseline float64
	// Contributions hold what each input adds, in the target's units.
	Contributions []float64
	// Floor is what the floor adds to an equation that gave too little or, if negative, what the ceiling takes off.
	Floor float64
	// Lost says that Floor is instead the step to the Fallback.
	Lost bool
}

// The orders in which inputs are revealed; each is also run backwards.
const reasonOrders = 100

// Explain takes one row's estimate apart. An Explainer does the same for many.
func (m *Model) Explain(row []float64) Reasons { return m.Explainer().Explain(row) }
