// Package regress is what every regression method shares: the form of a fitted
// model, and fitting with logarithms, groups and ranges.
//
// Every method yields a sum of trees with an equation in each leaf. A linear
// regression is one tree of one leaf. Prediction, printing and export are
// therefore written once.
package regress

import (
	"math"

	"github.com/reckon/reckon/algorithms/frame"
)

// Term is a number that an equation derives from one input.
type Term struct {
	Input int `json:"input"`
	// Scores give each level of a categorical input its value.
	Scores []float64 `json:"scores,omitempty"`
	// Limits, if set, are the least and greatest value that a number counts as.
	Limits []float64 `json:"limits,omitempty"`
	// Log takes the logarithm. A number at or below zero first becomes Smallest,
	// the least in training; where that is 0, the logarithm is of 1 + x.
	Log      bool    `json:"log,omitempty"`
	Smallest float64 `json:"smallest,omitempty"`
	// Fill is the term's value when the input is missing.
	Fill float64 `json:"fill"`
}

// Value returns the term for one value of its input.
func (t *Term) Value(x float64) float64 {
	switch {
	case frame.Missing(x):
		return t.Fill
	case t.Scores != nil:
		return t.Scores[int(x)]
	case t.Limits == nil && !t.Log:
		return x
	default:
		return t.transform(x)
	}
}

func (t *Term) transform(x float64) float64 {
	if t.Limits != nil {
		x = min(max(x, t.Limits[0]), t.Limits[1])
	}
	if !t.Log {
		return x
	}
	if x <= 0 {
		x = t.Smallest
	}
	return math.Log(x + t.shift())
}

func (t *Term) shift() float64 {
	if t.Smallest == 0 {
		return 1
	}
	return 0
}

// Invert returns the number for which a numeric term has the given value.
func (t *Term) Invert(value float64) float64 {
	if t.Log {
		return math.Exp(value) - t.shift()
	}
	return value
}

// Equation is an intercept plus a coefficient times each of some terms.
type Equation struct {
	Intercept    float64   `json:"intercept,omitempty"`
	Terms        []int     `json:"terms,omitempty"`
	Coefficients []float64 `json:"coefficients,omitempty"`
}

// Value evaluates the equation, given the value of every term.
func (e *Equation) Value(terms []float64) float64 {
	sum := e.Intercept
	for k, term := range e.Terms {
		sum += e.Coefficients[k] * terms[term]
	}
	return sum
}

// SplitAt returns the split halfway between two values of the term.
func (t *Term) SplitAt(below, above float64) Split {
	middle := below/2 + above/2
	// The margin sends a mean that falls on the middle the same way in any unit.
	s := Split{Input: t.Input, MissingLeft: t.Fill <= middle+1e-6*(above-below)}
	if t.Scores != nil {
		sides := make([]byte, len(t.Scores))
		for level, score := range t.Scores {
			sides[level] = 'R'
			if score <= middle {
				sides[level] = 'L'
			}
		}
		s.Sides = string(sides)
		return s
	}
	// Shed the noise in the last digits: 0.15, not 0.15000000000000002.
	s.Cut = t.Invert(middle)
	scale := math.Pow10(int(math.Ceil(6 - math.Log10(t.Invert(above)-t.Invert(below)))))
	if tidy := math.Round(s.Cut*scale) / scale; math.Abs(s.Cut*scale) < 1e15 && !math.IsNaN(tidy) {
		s.Cut = tidy
	}
	return s
}
