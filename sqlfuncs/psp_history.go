package sqlfuncs

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/psp"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
	"github.com/reckon/reckon/internal/source"
)

// The most rows that a fit and a backtest take, which keeps each within about a gigabyte.
const (
	mostPSPFitRows      = 1_000_000
	mostPSPBacktestRows = 500_000
)

// pspHistory reads the options, and the history in argument 0.
func (c *call) pspHistory(mostRows int) (*source.Table, psp.History, psp.Options, error) {
	o, err := c.pspOptions()
	if err != nil {
		return nil, nil, o, err
	}
	columns := slices.Concat(planNames, []string{"analysis", "design", "test", "total", "person", "seq"})
	if c.opts.Has("features") {
		columns = slices.DeleteFunc(columns, func(name string) bool {
			input := name == "person" || slices.Contains(planNames, name)
			return input && !slices.ContainsFunc(c.opts.Names("features"), func(f string) bool { return strings.EqualFold(f, name) })
		})
	}
	// As is, since people may be numbered and named in one column.
	table, err := c.read(0, source.Request{Targets: []string{"code"}, Optional: columns, AsIs: true})
	if err != nil {
		return nil, nil, o, err
	}
	if table.All.Rows > mostRows {
		return nil, nil, o, fmt.Errorf("the history has %d rows, and the limit is %d; select fewer people or recent projects", table.All.Rows, mostRows)
	}
	projects, err := pspProjects(table)
	if err != nil {
		return nil, nil, o, err
	}
	history, notes := psp.NewHistory(projects)
	c.remark(notes...)
	if len(history) == 0 {
		return nil, nil, o, fmt.Errorf("no row can be learnt from (%s); a project needs code, and loc or planned; rename columns with a SELECT",
			strings.Join(notes, "; "))
	}
	c.noteImplausible(table, history)
	if o.Networks {
		all := len(history)
		history = history.ForNetworks()
		if len(history) == 0 {
			return nil, nil, o, errors.New("the networks need rows with loc above 0; without sizes, use method: personal")
		}
		if len(history) < all {
			c.remark(fmt.Sprintf("skipped %d of %d rows: the networks need loc above 0", all-len(history), all))
		}
		for i := range history {
			c.remark(psp.CodeTimeNotes(history[i].Plan)...)
		}
	}
	return table, history, o, nil
}

func (c *call) noteImplausible(table *source.Table, history psp.History) {
	var places []string
	for i, implausible := range history.Implausible() {
		if implausible {
			places = append(places, table.IDs.Place(history[i].Row))
		}
	}
	if places == nil {
		return
	}
	const named = 3
	which := strings.Join(places[:min(named, len(places))], ", ")
	if len(places) > named {
		which += fmt.Sprintf(" and %d more", len(places)-named)
	}
	c.note(note.Note{Kind: note.Suspect, Text: "the time is out of all proportion to the plan in " + which,
		Advice: "check that times are minutes, and leave out trials with WHERE"})
}

func pspProjects(table *source.Table) ([]psp.Project, error) {
	names := slices.Concat(planNames, psp.Phases[:])
	columns := make([][]float64, len(names))
	for j, name := range names {
		var err error
		if columns[j], err = table.Numbers(name); err != nil {
			return nil, err
		}
	}
	order, err := pspOrder(table)
	if err != nil {
		return nil, err
	}
	at := func(values []float64, i int) float64 {
		if values == nil {
			return math.NaN()
		}
		return values[i]
	}
	person, projects := table.Column("person"), make([]psp.Project, table.All.Rows)
	// People's names ignore letter case, as in the log. The first spelling stands.
	people, spellings := slices.Clone(person.Levels), map[string]string{}
	for i, name := range people {
		key := strings.ToLower(name)
		people[i] = cmp.Or(spellings[key], name)
		spellings[key] = people[i]
	}
	for i := range projects {
		p := &projects[i]
		for j, field := range planFields(&p.Plan) {
			*field = at(columns[j], i)
		}
		for phase := range p.Minutes {
			p.Minutes[phase] = at(columns[len(planNames)+phase], i)
		}
		p.Seq = at(order, i)
		if who := at(person.Values, i); person.Categorical && !frame.Missing(who) {
			p.Person = people[int(who)]
		} else {
			p.Person = host.Real(who).String()
		}
		if err := p.Check(); err != nil {
			return nil, fmt.Errorf("%s: %w", table.IDs.Place(i), err)
		}
	}
	return projects, nil
}

// pspOrder returns the column seq, which holds numbers or ISO dates, as numbers.
func pspOrder(table *source.Table) ([]float64, error) {
	seq := table.Column("seq")
	if !seq.Categorical {
		return seq.Values, nil
	}
	sorted, order := slices.Sorted(slices.Values(seq.Levels)), slices.Clone(seq.Values)
	for i, x := range order {
		if frame.Missing(x) {
			continue
		}
		label := seq.Levels[int(x)]
		if _, err := time.Parse(time.DateOnly, label[:min(len(label), len(time.DateOnly))]); err != nil {
			return table.Numbers("seq")
		}
		rank, _ := slices.BinarySearch(sorted, label)
		order[i] = float64(rank)
	}
	return order, nil
}
