package psp

import (
	"fmt"
	"math"
	"slices"
)

// Span is the ground that an equation was learnt on. Its slopes say nothing of
// what lies beyond: there the total grows in proportion to loc and planned.
type Span struct {
	// Sloped holds the low and high logarithm of loc, then of planned, between
	// which the slopes apply. A short history's stays near the starting point's.
	Sloped [2][2]float64 `json:"sloped"`
	// Known is Sloped, widened to hold all but the history's largest few values.
	Known [2][2]float64 `json:"known"`
	// Newest is the experience term of the least experienced authors.
	Newest float64 `json:"newest"`
	// Typical holds the means of the terms that describe the author.
	Typical [termCount - experience]float64 `json:"typical"`
}

// newSpan measures the examples, whose terms are not yet confined. prior may be nil.
func newSpan(examples []example, prior *Span) *Span {
	const priorRows, rare, enough = 8, 0.01, 50_000
	var values []float64
	ends := func(term int) [2]float64 {
		values = values[:0]
		for i := 0; i < len(examples); i += 1 + len(examples)/enough {
			values = append(values, examples[i].x[term])
		}
		slices.Sort(values)
		// The largest few are too sparse to bear a slope out. The smallest stay
		// in, because small work has overheads and does not shrink in proportion.
		return [2]float64{values[0], values[len(values)-1-int(rare*float64(len(values)))]}
	}
	s, n := &Span{Newest: round(ends(experience)[1])}, float64(len(examples))
	for j := range s.Sloped {
		own := ends(1 + j)
		for side, x := range own {
			if prior != nil {
				x = tally{n * x, n}.toward(prior.Sloped[j][side], priorRows)
			}
			s.Sloped[j][side] = round(x)
		}
		s.Known[j] = [2]float64{min(round(own[0]), s.Sloped[j][0]), max(round(own[1]), s.Sloped[j][1])}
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
	for j, ends := range s.Sloped {
		inside := min(max(in.x[1+j], ends[0]), ends[1])
		in.x[1+j], in.beyond[j] = inside, in.x[1+j]-inside
		// A usual value starts from 0, wherever the span lies.
		in.x[usual+j] = min(max(in.x[usual+j], min(ends[0], 0)), max(ends[1], 0))
	}
}

// notes names the amounts that equation q reads and that lie beyond what is known.
func (s *Span) notes(p Plan, q int) (notes []string) {
	if s == nil {
		return nil
	}
	const slack = 1e-5 // the ends are rounded
	x := p.terms(q, &Record{})
	for j, ends := range s.Known {
		if x[1+j] < ends[0]-slack || x[1+j] > ends[1]+slack {
			notes = append(notes, fmt.Sprintf("%s is outside the %.0f to %.0f that the model learnt from, so the estimate is scaled in proportion and may miss by more than its range",
				equationNames[j], units[j]*math.Exp(ends[0]), units[j]*math.Exp(ends[1])))
		}
	}
	return notes
}
