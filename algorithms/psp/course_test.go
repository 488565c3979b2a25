package psp

import (
	"encoding/csv"
	"encoding/json"
	"flag"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/reckon/reckon/algorithms/frame"
)

var update = flag.Bool("update", false, "rewrite start.json")

func reference(t *testing.T, name string) History {
	t.Helper()
	dir := os.Getenv("RECKON_REFERENCE_DATA")
	if dir == "" {
		t.Skip("RECKON_REFERENCE_DATA is not set")
	}
	file, err := os.Open(filepath.Join(dir, "psp", name))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	records, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	var projects []Project
	for _, record := range records[1:] {
		number := func(column string) float64 {
			if j := slices.Index(records[0], column); j >= 0 {
				if x, err := strconv.ParseFloat(record[j], 64); err == nil {
					return x
				}
			}
			return math.NaN()
		}
		p := Project{Plan: Unknown(), Seq: number("seq")}
		p.Person, p.LOC, p.Planned = record[0], number("loc"), number("planned")
		p.ActualLOC = number("actual_loc")
		for phase, column := range Phases {
			p.Minutes[phase] = number(column)
		}
		projects = append(projects, p)
	}
	h, _ := NewHistory(projects)
	return h
}

func mustFit(t *testing.T, h History, o Options) *Model {
	t.Helper()
	m, err := Fit(t.Context(), h, o)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func startingPoint(t *testing.T, h History) *Personal {
	t.Helper()
	m := mustFit(t, h, Options{Start: Neutral()}).Personal
	m.People = nil
	// Course programs take longer as the course adds steps, which says nothing
	// of other people's work: hold that term at its value in mid-course.
	for q := range m.Equations {
		c := &m.Equations[q].Coefficients
		c[constant], c[experience] = round(c[constant]+c[experience]/5), 0
	}
	return m
}

func (h History) where(keep func(p Project) bool) History {
	return slices.DeleteFunc(slices.Clone(h), func(p Project) bool { return !keep(p) })
}

func even(p Project) bool { return p.Person[len(p.Person)-1]%2 == 0 }

type score struct {
	errors  []float64
	covered float64
}

func (s *score) add(actual float64, e Estimate) {
	if !(actual > 0) {
		return
	}
	s.errors = append(s.errors, math.Abs(e.Minutes-actual)/actual)
	if e.Low <= actual && actual <= e.High {
		s.covered++
	}
}

func (s *score) mdmre() float64    { return frame.Median(s.errors) }
func (s *score) coverage() float64 { return s.covered / float64(len(s.errors)) }

func TestStartingPoint(t *testing.T) {
	got := startingPoint(t, reference(t, "course.csv"))
	if *update {
		text, _ := json.Marshal(got)
		if err := os.WriteFile("start.json", append(text, '\n'), 0o600); err != nil {
			t.Fatal(err)
		}
		return
	}
	for _, given := range []struct{ loc, planned float64 }{{30, 0}, {900, 0}, {0, 60}, {0, 2000}, {50, 400}, {700, 300}} {
		p := Unknown()
		p.LOC, p.Planned = given.loc, given.planned
		for _, r := range []Record{{}, {Projects: 3, Errors: [equations]tally{{1, 2}, {1, 2}, {1, 2}}}} {
			want := Start().predict(&r, p, 0.8)
			for phase, e := range got.predict(&r, p, 0.8) {
				if w := want[phase]; math.Abs(e.Minutes-w.Minutes)+math.Abs(e.Low-w.Low)+math.Abs(e.High-w.High) > 1e-3*w.Minutes {
					t.Errorf("%v, %s: got %v, start.json gives %v; run with -update", given, Phases[phase], e, w)
				}
			}
		}
	}
}

// Programs 6 to 10 of the odd-numbered people are predicted from their first
// five and from the even-numbered people, who alone give the starting point.
func TestAccuracyOnCourse(t *testing.T) {
	h := reference(t, "course.csv")
	without, with, plan := scoreCourse(t, h, even)
	if without.mdmre() > 0.27 || with.mdmre() > min(0.22, plan.mdmre()) {
		t.Error("want an MdMRE of at most 0.27 without the plan, and with it at most 0.22 and the plan's")
	}
	t.Log("with the halves exchanged:")
	otherWithout, otherWith, otherPlan := scoreCourse(t, h, func(p Project) bool { return !even(p) })
	if otherWith.mdmre() > otherPlan.mdmre() {
		t.Error("want no worse than the plan")
	}
	for _, s := range []score{without, with, otherWithout, otherWith} {
		if c := s.coverage(); c < 0.76 || c > 0.86 {
			t.Errorf("coverage is %.3f, want 0.76 to 0.86", c)
		}
	}
}

func scoreCourse(t *testing.T, h History, pool func(Project) bool) (totalWithout, totalWith, plan score) {
	t.Helper()
	m := mustFit(t, h.where(func(p Project) bool { return pool(p) || p.Seq <= 5 }), Options{Start: startingPoint(t, h.where(pool))})
	var without, with [Total + 1]score
	for _, p := range h.where(func(p Project) bool { return !pool(p) && p.Seq > 5 && p.equation() == byBoth }) {
		plan.add(p.Minutes[Total], Estimate{Minutes: p.Planned})
		for _, scores := range []*[Total + 1]score{&with, &without} {
			prediction, _, err := m.Predict(p.Plan, 0.8)
			if err != nil {
				t.Fatal(err)
			}
			for phase, e := range prediction {
				scores[phase].add(p.Minutes[phase], e)
			}
			p.Planned = math.NaN()
		}
	}
	for phase, name := range Phases {
		t.Logf("%-8s without the plan: MdMRE %.4f, coverage %.3f; with it: %.4f, %.3f", name,
			without[phase].mdmre(), without[phase].coverage(), with[phase].mdmre(), with[phase].coverage())
	}
	t.Logf("the plan itself: MdMRE %.4f on %d programs", plan.mdmre(), len(plan.errors))
	return without[Total], with[Total], plan
}

func TestAccuracyOnIndustry(t *testing.T) {
	h := reference(t, "industry.csv")
	predictions, err := Backtest(t.Context(), h, Options{}, 0.8)
	if err != nil {
		t.Fatal(err)
	}
	var ours, plan score
	for i, p := range h {
		ours.add(p.Minutes[Total], predictions[i][Total])
		plan.add(p.Minutes[Total], Estimate{Minutes: p.Planned})
	}
	t.Logf("backtest: MdMRE %.4f, coverage %.3f; the plan itself: %.4f", ours.mdmre(), ours.coverage(), plan.mdmre())
	if ours.mdmre() > plan.mdmre() {
		t.Error("want no worse than the plan")
	}
}

// Each odd-numbered person is alone with the even-numbered people's starting point.
func TestAccuracyOfShortHistories(t *testing.T) {
	h := reference(t, "course.csv").where(func(p Project) bool { return p.LOC > 0 })
	start, odd := startingPoint(t, h.where(even)), h.where(func(p Project) bool { return !even(p) })
	var scores, logged [4]score
	for i, p := range odd {
		p.Planned = math.NaN()
		if i%7 != 0 || i < 5 || odd[i-5].Person != p.Person {
			continue
		}
		for j, n := range []int{0, 1, 2, 5} {
			m := &Model{Personal: start}
			if n > 0 {
				m = mustFit(t, odd[i-n:i], Options{Start: start})
			}
			prediction, _, _ := m.Predict(p.Plan, 0.8)
			scores[j].add(p.Minutes[Total], prediction[Total])
			lesson, err := Learn(t.Context(), odd[i-n:i], start)
			if err != nil {
				t.Fatal(err)
			}
			prediction, _, _ = lesson.Model.Predict(p.Plan, 0.8)
			logged[j].add(p.Minutes[Total], prediction[Total])
		}
	}
	for j, n := range []int{0, 1, 2, 5} {
		t.Logf("%d past projects: MdMRE %.3f, coverage %.3f; with actual sizes: %.3f, %.3f", n,
			scores[j].mdmre(), scores[j].coverage(), logged[j].mdmre(), logged[j].coverage())
	}
	if scores[1].mdmre() >= scores[0].mdmre() {
		t.Error("one past project does not help")
	}
}
