package psp

import (
	"context"
	"math"
	"slices"
)

// Lesson is what Learn made of some projects.
type Lesson struct {
	Model *Model
	// Used counts the projects that the model learnt from. With none it is the starting point.
	Used int
	// Implausible holds the positions of the projects that were left out as such.
	Implausible []int
}

// Basis counts the projects that bear on a plan's total: those with the amounts that it is predicted from.
func (l Lesson) Basis(p Plan) int {
	if l.Used == 0 {
		return 0
	}
	m := l.Model.Personal
	r, _ := m.record(p.Person)
	q, _ := m.choose(&r, p)
	return m.Equations[q].Rows
}

// Learn fits the personal method to checked projects, as Fit does, but leaves
// out implausible ones and learns from actual sizes too. An actual size is first
// put in its author's terms: halved, say, for one whose programs come to twice
// their plan. It then stands in for a missing planned size, or counts as much as
// a given one. The ranges come from the planned sizes, since a new plan has no other.
func Learn(ctx context.Context, projects []Project, start *Personal) (Lesson, error) {
	growth := growthByAuthor(projects)
	asPlanned := func(p *Project) float64 { return p.ActualLOC / math.Exp(growth[p.Person].toward(0, 1)) }
	projects = slices.Clone(projects)
	for i := range projects {
		if p := &projects[i]; !(p.LOC > 0) {
			p.LOC = asPlanned(p)
		}
	}
	all, _ := NewHistory(projects)
	lesson := Lesson{Model: &Model{Personal: start}}
	var h History
	for i, implausible := range all.Implausible() {
		if implausible {
			lesson.Implausible = append(lesson.Implausible, all[i].Row)
		} else {
			h = append(h, all[i])
		}
	}
	if len(h) == 0 {
		return lesson, nil
	}
	planned, err := fitPersonal(ctx, h, start)
	if err != nil {
		return lesson, err
	}
	for i := range h {
		if p := &h[i]; p.ActualLOC > 0 {
			p.LOC = math.Sqrt(p.LOC * asPlanned(p))
		}
	}
	m, err := fitPersonal(ctx, h, start)
	if err != nil {
		return lesson, err
	}
	for q := range m.Equations {
		m.Equations[q].Spreads = planned.Equations[q].Spreads
	}
	lesson.Model.Personal, lesson.Used = m, len(h)
	return lesson, nil
}

// growthByAuthor tallies the logarithm of actual over planned size. A slip of the keys moves it only so far.
func growthByAuthor(projects []Project) map[string]tally {
	credible := interval{-math.Log(4), math.Log(4)}
	growth := map[string]tally{}
	for _, p := range projects {
		if p.LOC > 0 && p.ActualLOC > 0 {
			own := growth[p.Person]
			own.add(credible.clamp(math.Log(p.ActualLOC/p.LOC)), 1)
			growth[p.Person] = own
		}
	}
	return growth
}
