package psp

import (
	"math"
	"slices"
	"testing"
)

// finished is a project of ann's that was all coding.
func finished(loc, planned, actualLOC, minutes float64) Project {
	p := Project{Plan: Unknown(), ActualLOC: actualLOC}
	p.Person, p.LOC, p.Planned = "ann", loc, planned
	p.Minutes[Code], p.Minutes[Total] = minutes, minutes
	return p
}

func total(t *testing.T, m *Model, p Plan) Estimate {
	t.Helper()
	prediction, _, err := m.Predict(p, 0.8)
	if err != nil {
		t.Fatal(err)
	}
	return prediction[Total]
}

func mustLearn(t *testing.T, projects ...Project) Lesson {
	t.Helper()
	lesson, err := Learn(t.Context(), projects, Start())
	if err != nil {
		t.Fatal(err)
	}
	return lesson
}

func TestOneProjectLeadsAtMostHalfWay(t *testing.T) {
	for _, plan := range []Plan{finished(150, 0, 0, 0).Plan, finished(0, 240, 0, 0).Plan, finished(900, 2000, 0, 0).Plan} {
		// Apart from its time, a project shows what size its author usually plans.
		built := total(t, &Model{Personal: Start()}, plan).Minutes
		asExpected, _ := NewHistory([]Project{finished(plan.LOC, plan.Planned, 0, built)})
		start := total(t, mustFit(t, asExpected, Options{}), plan).Minutes
		for _, factor := range []float64{0.001, 0.1, 0.3, 4, 50} {
			h, _ := NewHistory([]Project{finished(plan.LOC, plan.Planned, 0, factor*built)})
			got := total(t, mustFit(t, h, Options{}), plan)
			if part := math.Log(got.Minutes/start) / math.Log(factor); part <= 0 || part > 0.52 {
				t.Errorf("%v, a project %v times as long: moved %.3f of the way", plan, factor, part)
			}
			if got.Low > 1.001*factor*built || got.High < 0.999*factor*built {
				t.Errorf("%v: the range of %v excludes the only project, %v", plan, got, factor*built)
			}
			h, _ = NewHistory([]Project{finished(plan.LOC, plan.Planned, 0, built), finished(plan.LOC, plan.Planned, 0, factor*built)})
			if part := math.Log(total(t, mustFit(t, h, Options{}), plan).Minutes/start) / math.Log(factor); part > 0.52 {
				t.Errorf("%v, a second project %v times as long: moved %.3f of the way", plan, factor, part)
			}
		}
	}
}

// Every line takes five minutes.
func TestActualSizesTeach(t *testing.T) {
	for _, sizes := range [][]float64{{100, 150, 200, 250, 300}, {300, 80, 120, 400, 50}, {40, 60, 80, 100, 120}, {300, 400, 500, 600, 800}} {
		var byEstimate, unplanned, byHalf []Project
		for _, lines := range sizes {
			byEstimate = append(byEstimate, finished(math.NaN(), 4*lines, lines, 5*lines))
			unplanned = append(unplanned, finished(0, 0, lines, 5*lines))
			byHalf = append(byHalf, finished(lines/2, 0, lines, 5*lines))
		}
		for _, c := range []struct {
			name    string
			history []Project
			loc     float64
		}{{"own estimates", byEstimate, 200}, {"no plans", unplanned, 200}, {"plans of half the size", byHalf, 100}} {
			got := total(t, mustLearn(t, c.history...).Model, finished(c.loc, 0, 0, 0).Plan)
			t.Logf("%v, %s: %.0f", sizes, c.name, got)
			if math.Abs(got.Minutes/1000-1) > 0.25 || got.Low > 1000 || got.High < 1000 {
				t.Errorf("%v, %s: got %v, want about 1000", sizes, c.name, got)
			}
		}
	}
	plan := finished(100, 0, 0, 0).Plan
	slow, grown := mustLearn(t, finished(100, 0, 100, 600)), mustLearn(t, finished(100, 0, 300, 600))
	if total(t, grown.Model, plan).Minutes >= total(t, slow.Model, plan).Minutes {
		t.Error("a project that grew teaches the same pace as one that was slow")
	}
}

func TestImplausibleProjects(t *testing.T) {
	usual, trial, quick := finished(150, 0, 0, 300), finished(150, 0, 0, 2), finished(500, 0, 0, 20)
	other := quick
	other.Person = "bob"
	for name, c := range map[string]struct {
		projects []Project
		want     []int
	}{
		"a trial":                       {[]Project{trial}, []int{0}},
		"two trials":                    {[]Project{trial, usual, trial}, []int{0, 2}},
		"a trial with an own estimate":  {[]Project{usual, finished(0, 240, 0, 3)}, []int{1}},
		"a timer left on for weeks":     {[]Project{usual, finished(150, 240, 0, 60_000)}, []int{1}},
		"quick work that was foreseen":  {[]Project{finished(500, 15, 0, 20)}, nil},
		"a project that shrank":         {[]Project{finished(500, 0, 10, 20)}, nil},
		"a hard fix":                    {[]Project{finished(5, 0, 0, 400)}, nil},
		"always quick":                  {[]Project{quick, quick, quick}, nil},
		"always quick, unlike the rest": {[]Project{usual, usual, usual, usual, other, other, other}, nil},
	} {
		if got := mustLearn(t, c.projects...); !slices.Equal(got.Implausible, c.want) || got.Used != len(c.projects)-len(c.want) {
			t.Errorf("%s: left out %v and used %d, want %v left out", name, got.Implausible, got.Used, c.want)
		}
	}
}
