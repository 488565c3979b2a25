package characterize

import (
	"slices"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/regress"
)

// effect is what something adds to each of the two equations that price a row.
type effect struct{ fit, pull float64 }

// inputEffect is the effect of all the terms of one input.
type inputEffect struct {
	term *regress.Term
	// perUnit multiplies a number's term.
	perUnit effect
	// A category has an effect for each level, and one where it is missing.
	levels  []effect
	missing effect
}

// effectsOf gathers two equations over the same terms by input, so that a row is
// priced with one look at each of its values.
func effectsOf(terms []regress.Term, fit, pull regress.Equation) []inputEffect {
	var effects []inputEffect
	for k, at := range fit.Terms {
		term, own := &terms[at], effect{fit.Coefficients[k], pull.Coefficients[k]}
		if term.Scores == nil {
			effects = append(effects, inputEffect{term: term, perUnit: own})
			continue
		}
		input := slices.IndexFunc(effects, func(e inputEffect) bool { return e.term.Input == term.Input })
		if input < 0 {
			input = len(effects)
			effects = append(effects, inputEffect{term: term, levels: make([]effect, len(term.Scores))})
		}
		for level, score := range term.Scores {
			effects[input].levels[level].add(own, score)
		}
		effects[input].missing.add(own, term.Fill)
	}
	return effects
}

func (e *effect) add(other effect, times float64) {
	e.fit += other.fit * times
	e.pull += other.pull * times
}

// addTo adds the effect of the input's value in each of the rows to its sum.
func (e *inputEffect) addTo(sums []effect, values []float64, rows []int) {
	for k, row := range rows {
		switch x := values[row]; {
		case e.levels == nil && !e.term.Log && !frame.Missing(x):
			sums[k].add(e.perUnit, x)
		case e.levels == nil:
			sums[k].add(e.perUnit, e.term.Value(x))
		case frame.Missing(x):
			sums[k].add(e.missing, 1)
		default:
			sums[k].add(e.levels[int(x)], 1)
		}
	}
}
