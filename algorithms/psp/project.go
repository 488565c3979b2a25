// Package psp predicts the minutes that each phase of a program will take, from
// a history kept under the Personal Software Process.
package psp

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"
)

// The phases, in the order of a prediction.
const (
	Analysis = iota
	Design
	Code
	Test
	Other // the total less the four above
	Total
)

// Phases names the phases.
var Phases = [Total + 1]string{"analysis", "design", "code", "test", "other", "total"}

// The ratings, in the order of a plan.
const (
	Familiarity = iota
	Complexity
	Level
)

// Ratings names the ratings, each from 0 to 7.
var Ratings = [...]string{Familiarity: "familiarity", Complexity: "complexity", Level: "level"}

// Limit is the greatest size or number of minutes.
const Limit = 1e9

const usualRating = 4

// Plan is what is known before a project starts. NaN stands for unknown, as
// does a size or planned time of 0.
type Plan struct {
	Person       string
	LOC, Planned float64
	Ratings      [len(Ratings)]float64
}

// Unknown returns the plan of which nothing is known.
func Unknown() Plan {
	nan := math.NaN()
	return Plan{LOC: nan, Planned: nan, Ratings: [...]float64{nan, nan, nan}}
}

// Check names a value that is out of range.
func (p Plan) Check() error {
	for j, rating := range p.Ratings {
		if rating < 0 || rating > 7 {
			return fmt.Errorf("%s is %v, but must be from 0 to 7", Ratings[j], rating)
		}
	}
	return cmp.Or(checkAmount("loc", p.LOC), checkAmount("planned", p.Planned))
}

func checkAmount(name string, x float64) error {
	if x < 0 || x > Limit {
		return fmt.Errorf("%s is %v, but must be from 0 to %.0f", name, x, Limit)
	}
	return nil
}

// rating returns rating j, or the usual one where it is unknown.
func (p Plan) rating(j int) float64 {
	if math.IsNaN(p.Ratings[j]) {
		return usualRating
	}
	return p.Ratings[j]
}

// Project is a finished project.
type Project struct {
	Plan
	// ActualLOC is the size that it came to; NaN and 0 stand for unknown.
	ActualLOC float64
	// Seq orders a person's projects. Ties keep their order, and NaN comes last.
	Seq float64
	// Minutes holds each phase's time, or NaN. NewHistory works out Other, and
	// a Total that is NaN.
	Minutes [Total + 1]float64
	// Row is the project's position among those given to NewHistory.
	Row int
}

// Check names a value that is out of range.
func (p *Project) Check() error {
	for phase, minutes := range p.Minutes {
		if err := checkAmount(Phases[phase], minutes); err != nil {
			return err
		}
	}
	return cmp.Or(checkAmount("actual_loc", p.ActualLOC), p.Plan.Check())
}

// History is usable projects, each person's together and in order.
type History []Project

// NewHistory orders checked projects, and drops those that cannot be learnt
// from, with notes that count them. It reuses the slice.
func NewHistory(projects []Project) (History, []string) {
	const noCode, noAmount, shortTotal = 0, 1, 2
	reasons := [...]string{noCode: "no code time", noAmount: "neither loc nor planned", shortTotal: "a total below the phases"}
	var skipped [len(reasons)]int
	var logged [Other]bool
	h := History(projects[:0])
	for i, p := range projects {
		sum := p.sum()
		p.Row = i
		if math.IsNaN(p.Minutes[Total]) {
			p.Minutes[Total] = sum
		}
		switch {
		case !(p.Minutes[Code] > 0):
			skipped[noCode]++
		case !(p.LOC > 0 || p.Planned > 0):
			skipped[noAmount]++
		case p.Minutes[Total] < sum*(1-rounding):
			skipped[shortTotal]++
		default:
			for phase := range logged {
				logged[phase] = logged[phase] || !math.IsNaN(p.Minutes[phase])
			}
			if math.IsNaN(p.Seq) {
				p.Seq = math.Inf(1)
			}
			h = append(h, p)
		}
	}
	for i := range h {
		h[i].findOther(logged)
	}
	slices.SortFunc(h, func(a, b Project) int {
		return cmp.Or(cmp.Compare(a.Person, b.Person), cmp.Compare(a.Seq, b.Seq), a.Row-b.Row)
	})
	var notes []string
	for i, count := range skipped {
		if count > 0 {
			notes = append(notes, fmt.Sprintf("skipped %d of %d rows, with %s", count, len(projects), reasons[i]))
		}
	}
	return h, notes
}

// rounding is the share by which a total may differ from a sum and still equal it.
const rounding = 1e-9

func (p *Project) sum() (sum float64) {
	for _, minutes := range p.Minutes[:Other] {
		if !math.IsNaN(minutes) {
			sum += minutes
		}
	}
	return sum
}

// findOther leaves Other unknown where the remainder may hide a missing phase.
func (p *Project) findOther(logged [Other]bool) {
	p.Minutes[Other] = p.Minutes[Total] - p.sum()
	if p.Minutes[Other] <= rounding*p.Minutes[Total] {
		p.Minutes[Other] = 0
		return
	}
	for phase, is := range logged {
		if is && math.IsNaN(p.Minutes[phase]) {
			p.Minutes[Other] = math.NaN()
		}
	}
}

// starts reports whether project i is its author's first.
func (h History) starts(i int) bool { return i == 0 || h[i].Person != h[i-1].Person }

// authors yields where each person's projects start and end.
func (h History) authors() iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		from := 0
		for to := 1; to <= len(h); to++ {
			if to < len(h) && !h.starts(to) {
				continue
			}
			if !yield(from, to) {
				return
			}
			from = to
		}
	}
}

// CodeTime is the published formula for the minutes of coding,
// LOC × (1.85 + 0.0004 LOC + 0.04 familiarity + 0.11 complexity − 0.02 level).
func CodeTime(p Plan) float64 {
	return p.LOC * (1.85 + 0.0004*p.LOC + 0.04*p.rating(Familiarity) + 0.11*p.rating(Complexity) - 0.02*p.rating(Level))
}

func missingRating(j int) string { return Ratings[j] + " is missing, taken as 4" }

// CodeTimeNotes says what CodeTime assumes for the plan.
func CodeTimeNotes(p Plan) (notes []string) {
	if p.LOC < 100 || p.LOC > 2500 {
		notes = append(notes, "loc is outside 100 to 2500, so coding time is extrapolated")
	}
	for j, rating := range p.Ratings {
		if math.IsNaN(rating) {
			notes = append(notes, missingRating(j))
		}
	}
	return notes
}
