package psp

import (
	"math"
	"slices"

	"github.com/reckon/reckon/algorithms/frame"
)

// This file holds how far a short history is believed against the starting point.

func (e *Equation) residuals(examples []example) []float64 {
	residuals := make([]float64, len(examples))
	for i := range examples {
		residuals[i] = examples[i].y - e.pooled(&examples[i].inputs)
	}
	return residuals
}

// reslope moves the starting point's slope toward 1, by the chance that time
// here is simply proportional to the amount. For Laplace errors of unknown centre
// and scale, the likelihoods of two slopes are as their scatters to the power 1 − n.
func (e *Equation) reslope(examples []example) {
	const fewest, most, priorOdds = 3, 200, 0.1
	n := len(examples)
	if n < fewest || n >= most || examples[0].equation == byBoth {
		return
	}
	term := firstAmount + size
	if examples[0].equation == byPlan {
		term = firstAmount + ownEstimate
	}
	proportional := *e
	proportional.Coefficients[term] = 1
	ratio := scatter(proportional.residuals(examples)) / scatter(e.residuals(examples))
	chance := priorOdds / (priorOdds + math.Pow(ratio, float64(n-1)))
	change := chance * (1 - e.Coefficients[term])
	e.Coefficients[term] += change
	// The line turns about the middle of the history.
	for i := range examples {
		e.Coefficients[constant] -= change * examples[i].x[term] / float64(n)
	}
}

// scatter is the mean distance from the median, plus the little that no log of time is exact to.
func scatter(residuals []float64) float64 {
	const least = 0.03
	centre, sum := frame.Median(residuals), 0.0
	for _, residual := range residuals {
		sum += math.Abs(residual - centre)
	}
	return least + sum/float64(len(residuals))
}

// recentre lets go of the starting point's constant where the history lies too
// far from it to be the same kind of work. The further, the more is let go.
func (e *Equation) recentre(examples []example) {
	if len(examples) == 1 {
		return
	}
	residuals := e.residuals(examples)
	// The median of two is their mean, which one could drag anywhere: the starting point has the casting vote.
	if len(residuals) == 2 {
		residuals = append(residuals, 0)
	}
	near := 0.5 + 0.5/math.Sqrt(float64(len(examples)))
	if gap := frame.Median(residuals); math.Abs(gap) > near {
		e.Coefficients[constant] += gap - near*near/gap
	}
}

// temper takes back as much of a fit to one project as keeps it, with its
// author's personal factor, from leading further than half way from the prior.
func (e *Equation) temper(only *example, prior *Equation) {
	gap := only.y - prior.pooled(&only.inputs)
	moved := e.pooled(&only.inputs) - prior.pooled(&only.inputs)
	personal := 1 / (1 + e.Shrink)
	allowed := gap * max(0, 0.5-personal) / (1 - personal)
	if math.Abs(moved) <= math.Abs(allowed) {
		return
	}
	for j, start := range prior.Coefficients {
		e.Coefficients[j] = round(start + (e.Coefficients[j]-start)*allowed/moved)
	}
}

// admit widens an equation's ranges to reach its only project, which may be right though it is not yet believed.
func (m *Personal) admit(h History) {
	for q := range m.Equations {
		e := &m.Equations[q]
		if e.Rows != 1 {
			continue
		}
		only := h[slices.IndexFunc(h, func(p Project) bool { return p.serves(q) })]
		for standing, r := range [standings]Record{veteran: m.People[only.Person]} {
			e.Spreads[standing].reach(math.Log(only.Minutes[Total]) - m.logTotal(q, &r, only.Plan))
		}
	}
}
