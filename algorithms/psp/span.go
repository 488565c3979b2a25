package psp

import (
	"fmt"
	"math"
	"slices"
)

// Span is the ground that an equation was learnt on. Its slopes say nothing of
// what lies beyond: there the total grows in proportion to loc and planned.
type Span struct {
	// Sloped holds the logarithms of loc, then of planned, between
	// which the slopes apply. A short history's stays near the starting point's.
	Sloped [amounts]interval `json:"sloped"`
	// Known is Sloped, widened to hold all but the history's largest few values.
	Known [amounts]interval `json:"known"`
	// Newest is the experience term of the least experienced authors.
	Newest float64 `json:"newest"`
	// Typical holds the means of the terms that describe the author.
	Typical [termCount - experience]float64 `json:"typical"`
}

// newSpan measures the examples, whose terms are not yet confined. prior may be nil.
func newSpan(examples []example, prior *Span) *Span {
	const priorRows, rare, enough = 8, 0.01, 50_000
	var values []float64
	ends := func(term int) interval {
		values = values[:0]
		for i := 0; i < len(examples); i += 1 + len(examples)/enough {
			values = append(values, examples[i].x[term])
		}
		slices.Sort(values)
		// The largest few are too sparse to bear a slope out. The smallest stay
		// in, because small work has overheads and does not shrink in proportion.
		return interval{values[0], values[len(values)-1-int(rare*float64(len(values)))]}
	}
	s, n := &Span{Newest: round(ends(experience).high)}, float64(len(examples))
	for amount := range amounts {
		own := ends(firstAmount + amount)
		sloped := own
		if prior != nil {
			sloped = own.toward(prior.Sloped[amount], n, priorRows)
		}
		s.Sloped[amount], s.Known[amount] = sloped.rounded(), sloped.hull(own).rounded()
	}
	for j := range s.Typical {
		sum := 0.0
		for i := range examples {
			sum += examples[i].x[experience+j]
		}
		s.Typical[j] = round(sum / n)
	}
	return s
}

// confine moves the terms into the span, and keeps what it cut off. A nil span has no edge.
func (s *Span) confine(in *inputs) {
	if s == nil {
		return
	}
	in.x[experience] = min(in.x[experience], s.Newest)
	for amount, sloped := range s.Sloped {
		own, usual := &in.x[firstAmount+amount], &in.x[firstUsual+amount]
		inside := sloped.clamp(*own)
		in.beyond[amount] = *own - inside
		*own = inside
		// A usual value starts from 0, wherever the span lies.
		*usual = sloped.hull(interval{}).clamp(*usual)
	}
}

// notes names the amounts that equation q reads and that lie beyond what is known.
func (s *Span) notes(p Plan, q int, w Wording) (notes []string) {
	if s == nil {
		return nil
	}
	const slack = 1e-5 // the ends are rounded
	x := p.terms(q, &Record{})
	for amount, known := range s.Known {
		if own := x[firstAmount+amount]; math.Abs(own-known.clamp(own)) > slack {
			notes = append(notes, fmt.Sprintf("%s is outside the %s that the model learnt from, "+
				"so the estimate is scaled in proportion and may miss by more than its range", w[amount].this, spell(amount, known)))
		}
	}
	return notes
}

// spell gives an interval of an amount's term in lines or minutes.
func spell(amount int, logs interval) string {
	return fmt.Sprintf("%.0f to %.0f", units[amount]*math.Exp(logs.low), units[amount]*math.Exp(logs.high))
}
