package psp

import "math"

// The amounts that a plan may give.
const (
	size = iota
	ownEstimate
	amounts
)

// There is one equation for each amount, and one for the two together.
const (
	bySize = iota
	byPlan
	byBoth
	equations
)

func (p Plan) equation() int {
	switch {
	case !(p.Planned > 0):
		return bySize
	case !(p.LOC > 0):
		return byPlan
	}
	return byBoth
}

func (p Plan) serves(equation int) bool {
	own := p.equation()
	return own == equation || own == byBoth
}

// reads reports whether the equation uses the amount.
func reads(equation, amount int) bool {
	return equation == byBoth || equation == [amounts]int{size: bySize, ownEstimate: byPlan}[amount]
}

// The positions of an equation's terms.
const (
	constant = 0
	// The logarithm of each amount, in its unit.
	firstAmount = constant + 1
	// Each rating, less the usual one.
	firstRating = firstAmount + amounts
	// 1/(1 + the number of earlier projects). From here on, terms describe the author.
	experience = firstRating + len(Ratings)
	// The person's usual logarithm of each amount: more lines than usual cost
	// more than a habit of writing many.
	firstUsual = experience + 1
	termCount  = firstUsual + amounts
)

type terms [termCount]float64

func (p Plan) terms(equation int, r *Record) terms {
	x := terms{constant: 1, experience: 1 / float64(1+r.Projects)}
	for amount, logarithm := range p.logs() {
		if reads(equation, amount) {
			x[firstAmount+amount] = logarithm
			x[firstUsual+amount] = r.Usual[amount].toward(0, 1)
		}
	}
	for j := range p.Ratings {
		x[firstRating+j] = p.rating(j) - usualRating
	}
	return x
}

// units holds the value of each amount at which its term is 0.
var units = [amounts]float64{size: 100, ownEstimate: 200}

func (p Plan) logs() [amounts]float64 {
	return [amounts]float64{size: math.Log(p.LOC / units[size]), ownEstimate: math.Log(p.Planned / units[ownEstimate])}
}

// inputs is a plan as one equation sees it.
type inputs struct {
	equation int
	x        terms
	// beyond holds how far the logarithm of each amount lies outside the span.
	beyond [amounts]float64
}

func (m *Personal) inputs(q int, r *Record, p Plan) inputs {
	in, span := inputs{equation: q, x: p.terms(q, r)}, m.Equations[q].Span
	if r.anyone && span != nil {
		copy(in.x[experience:], span.Typical[:])
	}
	span.confine(&in)
	return in
}
