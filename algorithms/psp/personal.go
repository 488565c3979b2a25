package psp

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/parallel"
)

var errExtreme = errors.New("the sizes or times are too extreme to fit; check their units")

// Personal is a robust regression on logarithms, pooled over everyone, with a
// record of each person's past errors and phase shares.
type Personal struct {
	// Equations predict the total from loc, from planned, and from both.
	Equations [equations]Equation `json:"equations"`
	// Shares holds the mean square root of each phase's share of the total. The
	// root admits a share of 0, and its mean lies near the median. A phase that
	// the history lacks has 0.
	Shares [Total]float64    `json:"shares"`
	People map[string]Record `json:"people,omitempty"`
}

// Record is what one person's projects have shown.
type Record struct {
	Projects int              `json:"n"`
	Errors   [equations]tally `json:"errors"`
	Usual    [amounts]tally   `json:"usual"`
	Shares   [Total]tally     `json:"shares"`
	// anyone stands for an author who is not named, and so need not be new.
	anyone bool
}

// A person's habits forget at this rate. Their phase shares are shrunk toward the pool's
// as the pool's are toward the starting point, by this many projects.
const (
	shareDecay  = 0.8
	shareShrink = 1.5
)

func (r *Record) add(p *Project) {
	r.Projects++
	for j, x := range p.logs() {
		if x > math.Inf(-1) {
			r.Usual[j].add(x, shareDecay)
		}
	}
	for phase := range r.Shares {
		if root := p.rootShare(phase); !math.IsNaN(root) && p.showsShares(r.Projects) {
			r.Shares[phase].add(root, shareDecay)
		}
	}
}

func (r *Record) round() {
	for _, tallies := range [][]tally{r.Errors[:], r.Usual[:], r.Shares[:]} {
		for j, t := range tallies {
			tallies[j] = tally{round(t.sum), round(t.weight)}
		}
	}
}

func (p *Project) rootShare(phase int) float64 { return math.Sqrt(p.Minutes[phase] / p.Minutes[Total]) }

// showsShares reports whether one of so many projects tells how time divides. A
// first project or two logged under a single phase were just not divided.
func (p *Project) showsShares(projects int) bool {
	const habit = 3
	return projects >= habit || !slices.Contains(p.Minutes[:Total], p.Minutes[Total])
}

// observe adds a finished project to its author's record.
func (m *Personal) observe(r *Record, p *Project) {
	for q := range m.Equations {
		if p.serves(q) {
			in := m.inputs(q, r, p.Plan)
			m.Equations[q].observe(&r.Errors[q], &in, math.Log(p.Minutes[Total]))
		}
	}
	r.add(p)
}

// split divides a total among the phases.
func (m *Personal) split(r *Record, total float64) (minutes [Total + 1]float64) {
	sum := 0.0
	for phase, pooled := range m.Shares {
		if pooled > 0 {
			root := r.Shares[phase].toward(pooled, shareShrink)
			minutes[phase] = root * root
			sum += minutes[phase]
		}
	}
	for phase := range m.Shares {
		minutes[phase] *= total / sum
	}
	minutes[Total] = total
	return minutes
}

// choose returns the plan's equation, unless the plan gives both loc and planned
// and the history of its author, or else of everyone, mostly has just one.
// weight is that equation's part in the total. The rest goes to the plan's own
// equation, since a few sizes do not outweigh the developer's estimate.
func (m *Personal) choose(r *Record, p Plan) (q int, weight float64) {
	known := func(q int) float64 {
		if r.Projects > 0 {
			return r.Errors[q].weight
		}
		return float64(m.Equations[q].Rows)
	}
	single := bySize
	if known(byPlan) > known(bySize) {
		single = byPlan
	}
	const settled = 6 // projects
	switch {
	case p.equation() != byBoth || 2*known(byBoth) >= known(single):
		return p.equation(), 1
	case single == bySize:
		return single, min(1, 0.5+0.5*(known(single)-1)/(settled-1))
	}
	return single, 1
}

// logTotal is equation q's prediction for a plan whose author has the record r.
func (m *Personal) logTotal(q int, r *Record, p Plan) float64 {
	e, in := &m.Equations[q], m.inputs(q, r, p)
	return e.pooled(&in) + r.Errors[q].toward(0, e.Shrink)
}

func (m *Personal) predict(r *Record, p Plan, level float64) Prediction {
	q, weight := m.choose(r, p)
	total := math.Exp(weight*m.logTotal(q, r, p) + (1-weight)*m.logTotal(p.equation(), r, p))
	return m.Equations[q].Spreads[standing(r.Errors[q].weight > 0)].around(m.split(r, total), level)
}

// record finds the plan's author, in any letter case. A model of one person
// needs no name, and one of a nameless history takes any.
func (m *Personal) record(person string) (r Record, notes []string) {
	if r, known := m.People[person]; known {
		return r, nil
	}
	var matches []string
	for name := range m.People {
		onlyOne := len(m.People) == 1 && (name == "" || person == "")
		if onlyOne || strings.EqualFold(name, person) {
			matches = append(matches, name)
		}
	}
	switch {
	case matches != nil:
		return m.People[slices.Min(matches)], nil
	case m.People == nil:
		return r, []string{"from the built-in starting point, fitted on PSP course programs; a history of your own will do better"}
	case person == "":
		return Record{anyone: true}, []string{"no person is given, so this is the estimate for a typical one"}
	}
	return r, []string{fmt.Sprintf("%.60q has no record, so this is the estimate for a newcomer", person)}
}

// assumptions says where a prediction departs from what the plan gives.
func (m *Personal) assumptions(r *Record, p Plan, w Wording) (notes []string) {
	q, weight := m.choose(r, p)
	e := &m.Equations[q]
	for j, rating := range p.Ratings {
		used := e.Coefficients[firstRating+j] != 0
		switch {
		case used && math.IsNaN(rating):
			notes = append(notes, missingRating(j))
		case !used && !math.IsNaN(rating):
			notes = append(notes, Ratings[j]+" has no effect, since the model learnt from no projects that differ in it")
		}
	}
	if weight < 1 {
		notes = append(notes, "few past projects have "+w.equation(byBoth)+", so "+w[ownEstimate].this+" counts for only part of the total")
	} else if q != p.equation() {
		notes = append(notes, "few past projects have "+w.equation(byBoth)+", so the total comes from "+w.equation(q)+" alone")
	}
	if e.Rows == 0 {
		notes = append(notes, "no past project has "+w.equation(q)+", so the total comes from the starting point")
	}
	return append(notes, e.Span.notes(p, q, w)...)
}

func fitPersonal(ctx context.Context, h History, start *Personal) (*Personal, error) {
	m := &Personal{Equations: start.Equations, People: map[string]Record{}}
	for phase := range m.Shares {
		var roots, showing tally
		for i := range h {
			if root := h[i].rootShare(phase); !math.IsNaN(root) {
				roots.add(root, 1)
				if h[i].showsShares(len(h)) {
					showing.add(root, 1)
				}
			}
		}
		// A phase that is always 0 keeps a small share, but other time must have been seen.
		if roots.sum > 0 || roots.weight > 0 && phase != Other {
			m.Shares[phase] = round(showing.toward(start.Shares[phase], shareShrink))
		}
	}
	meter := parallel.Expect(ctx, equations)
	err := parallel.For(ctx, equations, func(q int) error {
		defer meter.Advance(1)
		return m.fitEquation(ctx, h, q)
	})
	if err != nil {
		return nil, err
	}
	for from, to := range h.authors() {
		var r Record
		for i := from; i < to; i++ {
			m.observe(&r, &h[i])
		}
		r.round()
		m.People[h[from].Person] = r
	}
	m.admit(h)
	return m, ctx.Err()
}

// fitEquation fits equation q, and takes its ranges from predicting each
// project from its author's earlier ones.
func (m *Personal) fitEquation(ctx context.Context, h History, q int) error {
	examples, r, first := make([]example, 0, len(h)), Record{}, true
	for i := range h {
		if h.starts(i) {
			r, first = Record{}, true
		}
		if h[i].serves(q) {
			examples = append(examples, example{equation: q, x: h[i].terms(q, &r), y: math.Log(h[i].Minutes[Total]), first: first})
			first = false
		}
		r.add(&h[i])
	}
	e := &m.Equations[q]
	e.Rows = 0
	if len(examples) == 0 {
		return nil
	}
	missed, err := e.fit(ctx, examples)
	if err != nil {
		return err
	}
	// Quantiles are settled long before this many errors of each kind.
	const enough = 20_000
	var kinds [standings]misses
	var seen, count [standings]int
	for i := range examples {
		count[standing(!examples[i].first)]++
	}
	for i, at := 0, 0; i < len(h); i++ {
		if h.starts(i) {
			r = Record{}
		}
		if h[i].serves(q) {
			kind := standing(!examples[at].first)
			seen[kind]++
			if seen[kind]%(1+count[kind]/enough) == 0 {
				predicted := m.split(&r, math.Exp(examples[at].y-missed[at]))
				kinds[kind].add(&h[i].Minutes, &predicted)
			}
			at++
		}
		r.add(&h[i])
	}
	for kind := range kinds {
		e.Spreads[kind] = kinds[kind].spread(e.Spreads[kind])
	}
	return nil
}

func (m *Personal) validate() error {
	for _, e := range m.Equations {
		if e.Shrink <= 0 || e.Scale <= 0 || e.Decay <= 0 || e.Decay > 1 {
			return errors.New("an equation's settings are out of range")
		}
	}
	if m.Shares == [Total]float64{} {
		return errors.New("it has no phase shares")
	}
	return nil
}
