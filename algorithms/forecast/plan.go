package forecast

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/stat/distuv"
)

// MaxDays is the furthest that a plan looks ahead: ten years.
const MaxDays = 3653

// student is the shape of a forecast's errors. Its tails allow for surprises.
var student = distuv.StudentsT{Sigma: 1, Nu: 5}

// Scenario is how the coming days differ from the history.
type Scenario struct {
	// Pace is how many times as fast the team works. Zero means 1.
	Pace float64
	// DaysOff have no work.
	DaysOff []Period
}

// Plan gives each coming day a distribution of the work done by then. Dates,
// amounts and chances are all read from it, so they agree. It is not safe for
// concurrent use.
type Plan struct {
	*Model
	scenario Scenario
	// outlooks[i] is for the end of day AsOf+1+i. It grows as needed.
	outlooks []outlook
	// worked is the days of ordinary pace that the outlooks cover.
	worked float64
}

// Plan returns the forecast for a scenario.
func (m *Model) Plan(scenario Scenario) *Plan {
	if scenario.Pace == 0 {
		scenario.Pace = 1
	}
	return &Plan{Model: m, scenario: scenario}
}

// until returns the outlooks up to a day, or MaxDays of them.
func (p *Plan) until(day Day) []outlook {
	days := min(max(int(day)-int(p.AsOf), 0), MaxDays)
	for len(p.outlooks) < days {
		if next := p.AsOf + 1 + Day(len(p.outlooks)); !p.isOff(next) {
			p.worked += p.scenario.Pace * p.rhythm.worth(next)
		}
		p.outlooks = append(p.outlooks, p.outlook(p.worked))
	}
	return p.outlooks[:days]
}

func (p *Plan) isOff(day Day) bool {
	for _, off := range p.scenario.DaysOff {
		if day >= off.First && day <= off.Last {
			return true
		}
	}
	return false
}

// margin returns how safely an amount is done by a day, on the scale of student.
// What is done stays done, so it is the best margin of any day so far.
func (p *Plan) margin(amount float64, day Day) float64 {
	if amount <= 0 {
		return math.Inf(1)
	}
	if p.counted {
		amount = math.Ceil(amount) - 0.5 // the least that rounds to that many items
	}
	best := math.Inf(-1)
	for _, o := range p.until(day) {
		if effort := o.contest.effort(amount / p.unit); effort <= o.most {
			best = max(best, (o.centre-miss(effort, o.expected, p.lumpiness))/o.spread)
		}
	}
	return best
}

// Work is an amount to do. Where High is above Low, they are the ends of a range
// that holds it with a chance of 80%.
type Work struct{ Low, High float64 }

// amounts returns equally likely amounts that stand for the work. A range is
// log-normal, or normal if it starts at zero.
func (w Work) amounts() []float64 {
	const points = 25
	if w.High <= w.Low {
		return []float64{w.Low}
	}
	amounts := make([]float64, points)
	for i := range amounts {
		part := 0.5 + distuv.UnitNormal.Quantile((float64(i)+0.5)/points)/distuv.UnitNormal.Quantile(0.9)/2
		amounts[i] = part * w.High
		if w.Low > 0 {
			amounts[i] = w.Low * math.Pow(w.High/w.Low, part)
		}
	}
	return amounts
}

// Chance returns the probability that the work is done by the end of a day. Past
// MaxDays it rises no further.
func (p *Plan) Chance(work Work, day Day) float64 {
	amounts, total := work.amounts(), 0.0
	for _, amount := range amounts {
		total += student.CDF(p.margin(amount, day))
	}
	return total / float64(len(amounts))
}

// Date returns the first day by which the work is done with a chance, or false
// if there is none within MaxDays.
func (p *Plan) Date(work Work, chance float64) (Day, bool) {
	reached := func(days int) bool { return p.Chance(work, p.AsOf+Day(days)) >= chance }
	bound := week
	for !reached(bound) {
		if bound >= MaxDays {
			return 0, false
		}
		bound *= 2
	}
	return p.AsOf + Day(sort.Search(bound, reached)), true
}

// Amount returns the most work that is done by the end of a day with a chance.
// With NewWork it is at most what is open, if the history has open items.
func (p *Plan) Amount(day Day, chance float64) float64 {
	margin, best := student.Quantile(chance), 0.0
	// The last day is nearly always the best, which makes the others quick.
	for _, o := range slices.Backward(p.until(day)) {
		best = p.raise(best, o, margin)
	}
	return p.measure(best)
}

// Amounts returns Amount for each day from AsOf to the given one.
func (p *Plan) Amounts(until Day, chance float64) []float64 {
	margin, best := student.Quantile(chance), 0.0
	amounts := []float64{0}
	for _, o := range p.until(until) {
		best = p.raise(best, o, margin)
		amounts = append(amounts, p.measure(best))
	}
	return amounts
}

// raise returns the items that a day's outlook gives with a margin, or best if that is more.
func (p *Plan) raise(best float64, o outlook, margin float64) float64 {
	effort := min((o.expected+p.lumpiness)*math.Exp(o.centre-margin*o.spread)-p.lumpiness, o.most)
	if effort <= o.contest.effort(best) {
		return best
	}
	return max(best, o.contest.amount(effort))
}

// measure turns items of the usual size into the history's own amounts.
func (p *Plan) measure(items float64) float64 {
	amount := items * p.unit
	if p.counted {
		amount = math.Floor(amount + 0.5)
	}
	if p.Open > 0 {
		return min(amount, p.Open)
	}
	return amount
}
