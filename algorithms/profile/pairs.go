package profile

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/parallel"
)

// suspect is a numeric input under examination.
type suspect struct {
	*series
	column  int
	nonZero *series
	// alone is its agreement with the target, and copies says that it is a copy of it.
	alone  float64
	copies bool
	// derived is how much its name sounds like a figure worked out afterwards.
	derived int
}

// derivedWords weigh the words of a name for suspect.derived.
var derivedWords = map[string]int{
	"remaining": 3, "overrun": 3, "variance": 2, "amount": 2, "cost": 2, "billed": 2,
	"ratio": 2, "per": 2, "productivity": 2, "pct": 1, "percent": 1, "rate": 1,
	"estimate": -1, "estimated": -1, "planned": -1, "budget": -1, "size": -1, "points": -1,
}

func newSuspect(column int, name string, values []float64, y *series) *suspect {
	s := &suspect{series: newSeries(name, values), column: column}
	s.nonZero = s.withoutZeros()
	s.alone = s.agreement(y)
	for _, word := range frame.Words(name) {
		s.derived += derivedWords[word]
	}
	return s
}

// byBlame orders suspects so that of two that make the target together, the first
// takes the blame: a copy, else the one named like a derived figure, else the one
// that says less about the target alone. That is the rate, and not the size.
func byBlame(a, b *suspect) int {
	switch {
	case a.copies && !b.copies:
		return -1
	case b.copies && !a.copies:
		return 1
	}
	return cmp.Or(b.derived-a.derived, cmp.Compare(a.alone, b.alone))
}

// join is a way to make one number of two.
type join struct {
	// form words it, given the names of the partner a and the blamed b.
	form  string
	apply func(a, b float64) float64
	// product says that it can be applied to logarithms instead, with these signs.
	product      bool
	signA, signB float64
}

var joins = []join{
	{"%s × %s", func(a, b float64) float64 { return a * b }, true, 1, 1},
	{"%s ÷ %s", func(a, b float64) float64 { return a / b }, true, 1, -1},
	{"%[2]s ÷ %[1]s", func(a, b float64) float64 { return b / a }, true, -1, 1},
	{"%s + %s", func(a, b float64) float64 { return a + b }, false, 1, 1},
	{"%s − %s", func(a, b float64) float64 { return a - b }, false, 1, -1},
	{"%[2]s − %[1]s", func(a, b float64) float64 { return b - a }, false, -1, 1},
}

// agreement is the correlation of the joined columns with y.
func (j *join) agreement(a, b, y *series) float64 {
	haveLogs := a.positive && b.positive && y.positive
	if j.product && haveLogs {
		return correlation(func(i int) float64 { return j.signA*a.logs[i] + j.signB*b.logs[i] }, y.logs)
	}
	return correlation(func(i int) float64 { return j.apply(a.values[i], b.values[i]) }, y.values)
}

// closeness is the agreement over all the rows, which one giant sum cannot make.
func (j *join) closeness(a, b, y *series) float64 {
	r := j.agreement(a, b, y)
	if r >= reproduces && !j.product {
		r = min(r, rankCorrelation(applied(j.apply, a, b), y.values))
	}
	return r
}

func applied(formula func(a, b float64) float64, a, b *series) []float64 {
	results := make([]float64, len(a.values))
	for i := range results {
		results[i] = formula(a.values[i], b.values[i])
	}
	return results
}

// pair is a suspect that would take the blame, with a partner and the target.
type pair struct {
	partner, blamed *suspect
	y               *series
	glance          *glance
}

// gives reports whether a formula of the pair gives the target exactly. Rows where
// either is 0 are passed over: time remaining stops at 0, and unbilled work has no rate.
// The glance must be of the other rows.
func (p pair) gives(formula func(a, b float64) float64) bool {
	a, b := p.partner.nonZero, p.blamed.nonZero
	if !p.glance.steady(formula) || !newTrial(formula, a, b, p.y, glanceRows).mostlyHolds() {
		return false
	}
	t := newTrial(formula, a, b, p.y, sampleRows)
	if !t.telling(leakRows) || !t.beatsConstant() || !t.holds() {
		return false
	}
	if p.blamed.copies {
		return math.Abs(t.unit-1) <= closeEnough // or any constant would pass for a partner
	}
	// Each must be needed, in these same rows.
	justA := newTrial(func(a, b float64) float64 { return a + 0*b }, a, b, p.y, sampleRows)
	justB := newTrial(func(a, b float64) float64 { return 0*a + b }, a, b, p.y, sampleRows)
	return !justA.holds() && !justB.holds()
}

func (p pair) leak(certain bool, format string, args ...any) Leak {
	reason := "gives " + p.y.name + " away: " + fmt.Sprintf(format, args...)
	return Leak{Column: p.blamed.column, Reason: reason, Partners: []int{p.partner.column}, Certain: certain}
}

// mostLeft is how far below 1 a correlation may be that reproduces the target, and
// explains most of what the better member leaves.
func (p pair) mostLeft() float64 {
	return min(1-reproduces, (1-max(p.partner.alone, p.blamed.alone))/3)
}

// examine returns what the pair gives away, and how closely: 1 if exactly, and 0 if not at all.
func (p pair) examine() (leak Leak, closest float64) {
	a, b, g := p.partner, p.blamed, p.glance
	g.take(a.nonZero, b.nonZero, p.y, ratioRows)
	for at := range joins {
		if j := &joins[at]; p.gives(j.apply) {
			return p.leak(true, "%s reproduces it", fmt.Sprintf(j.form, a.name, b.name)), 1
		}
	}
	g.take(a.series, b.series, p.y, glanceRows)
	const leeway = 2.5 // for the chance in so few rows
	for at := range joins {
		j := &joins[at]
		if promising := 1-j.agreement(&g.a, &g.b, &g.y) < leeway*p.mostLeft(); !promising {
			continue
		}
		if r := j.closeness(a.series, b.series, p.y); r > closest && 1-r < p.mostLeft() {
			leak, closest = p.leak(false, "%s reproduces it (correlation %.3f)", fmt.Sprintf(j.form, a.name, b.name), r), r
		}
	}
	r := p.overrun()
	if r < reproduces {
		return leak, closest
	}
	g.take(a.nonZero, b.nonZero, p.y, ratioRows)
	switch {
	case slices.ContainsFunc(overruns(), p.gives):
		return p.leak(true, "it is the overrun of that against %s", a.name), 1
	case closest == 0 && 1-r < p.mostLeft():
		return p.leak(false, "it follows the ratio between that and %s (correlation %.3f)", a.name, r), r
	default:
		return leak, closest
	}
}

// overrun is how closely the blamed column follows the ratio of target and
// partner, either way up, as a percentage over an estimate does.
func (p pair) overrun() float64 {
	if !p.partner.nonZero.positive {
		return 0
	}
	for _, ratio := range []func(y, a float64) float64{
		func(y, a float64) float64 { return y / a },
		func(y, a float64) float64 { return a / y },
	} {
		follows := func(a, b, y *series) float64 {
			return size(correlation(func(i int) float64 { return ratio(y.values[i], a.values[i]) }, b.values))
		}
		if follows(&p.glance.a, &p.glance.b, &p.glance.y) < 0.95 {
			continue
		}
		if r := follows(p.partner.series, p.blamed.series, p.y); r >= reproduces {
			return min(r, size(rankCorrelation(applied(ratio, p.y, p.partner.series), p.blamed.values)))
		}
	}
	return 0
}

// overruns returns the ways to an actual value from an estimate and its overrun or
// underrun, which is a fraction or a percentage of either.
func overruns() (formulas []func(estimate, overrun float64) float64) {
	for _, whole := range []float64{1, -1, 100, -100} {
		formulas = append(formulas,
			func(estimate, overrun float64) float64 { return estimate * (1 + overrun/whole) },
			func(estimate, overrun float64) float64 { return estimate / (1 + overrun/whole) })
	}
	return formulas
}

// pairLeaks finds, for each suspect, the partner with which it best makes the target.
func pairLeaks(ctx context.Context, suspects []*suspect, y *series) ([]Leak, error) {
	slices.SortStableFunc(suspects, byBlame)
	found := make([]Leak, len(suspects))
	err := parallel.For(ctx, len(suspects), func(i int) error {
		var room glance
		best := 0.0
		for _, partner := range suspects[i+1:] {
			leak, closeness := pair{partner, suspects[i], y, &room}.examine()
			if leak.Certain {
				found[i] = leak
				break
			}
			if closeness > best {
				found[i], best = leak, closeness
			}
		}
		return nil
	})
	// A rate that nearly makes the target, and nearly repeats a rate that does, is
	// that rate again by another measure of size or effort.
	const nearlyRepeats = 0.95
	var exact []*suspect
	for i, leak := range found {
		if leak.Certain && !suspects[i].copies {
			exact = append(exact, suspects[i])
		}
	}
	for i, s := range suspects {
		repeated := func(other *suspect) bool { return s.agreement(other.series) >= nearlyRepeats }
		if found[i].Reason != "" && slices.ContainsFunc(exact, repeated) {
			found[i].Certain = true
		}
	}
	return slices.DeleteFunc(found, func(leak Leak) bool { return leak.Reason == "" }), err
}
