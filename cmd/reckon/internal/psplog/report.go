package psplog

import (
	"fmt"
	"math"
	"slices"

	"github.com/reckon/reckon/algorithms/psp"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/schema"
)

// Report is a person's timer and projects, and one project in detail.
type Report struct {
	Timer *Timer `json:"timer"`
	// Projects come newest first.
	Projects []Summary `json:"projects"`
	Detail   *Detail   `json:"detail"`
	// Others names some of the log's people, where this one has no projects.
	Others []string `json:"others"`
}

// Comparison sets minutes against their prediction. Its numbers are spelled
// for reading, and empty where there is none.
type Comparison struct {
	Predicted string `json:"predicted"`
	Range     string `json:"range"`
	Actual    string `json:"actual"`
	// Low and High are the ends of Range, for drawing.
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	// Difference is that of the actual from the predicted, once finished.
	Difference string `json:"difference"`
}

// Summary is a project's totals.
type Summary struct {
	ID       int64  `json:"id"`
	Name     string `json:"name"`
	Finished bool   `json:"finished"`
	// FinishedAt orders finished projects.
	FinishedAt string `json:"finished_at"`
	LOC        string `json:"loc"`
	ActualLOC  string `json:"actual_loc"`
	// Planned is the person's own estimate.
	Planned string `json:"planned"`
	Comparison
}

// Detail is a project with its phases and entries.
type Detail struct {
	Summary
	// Notes says what the prediction assumed or left out.
	Notes   []string `json:"notes"`
	Phases  []Phase  `json:"phases"`
	Entries []Entry  `json:"entries"`
}

// Phase is one phase's comparison.
type Phase struct {
	Name string `json:"name"`
	Comparison
}

// Entry is a stretch of logged work.
type Entry struct {
	ID        int64  `json:"id"`
	Phase     string `json:"phase"`
	Started   string `json:"at"`
	Minutes   string `json:"minutes"`
	Interrupt string `json:"interrupt"`
	Comment   string `json:"comment"`
}

// compare takes the predicted, low, high and actual minutes.
func compare(row []host.Value, finished bool) Comparison {
	predicted, low, high, actual := row[0], row[1].Float(), row[2].Float(), row[3].Float()
	c := Comparison{Actual: Minutes(actual)}
	if predicted.IsNull() {
		return c
	}
	c.Predicted, c.Range = fmt.Sprintf("%.0f", predicted.Float()), fmt.Sprintf("%.0f–%.0f", low, high)
	c.Low, c.High = low, high
	if finished && predicted.Float() > 0 {
		c.Difference = signedPercent(actual/predicted.Float() - 1)
	}
	return c
}

func signedPercent(share float64) string {
	percent := math.Round(100 * share)
	if percent == 0 {
		return "0%"
	}
	return fmt.Sprintf("%+.0f%%", percent)
}

// Report reads the log without changing it. It details the named project, if
// the name is not empty.
func (l *Log) Report(name string) (Report, error) {
	return l.report(func(_ Report, exists bool) (int64, error) {
		if name == "" {
			return 0, nil
		}
		if !exists {
			return 0, fmt.Errorf("there is no time log here, so no project %.60q; plan one first", name)
		}
		p, err := l.project(name)
		return p.id.Int(), err
	})
}

// Overview is Report for the project with this id or, where the person has no
// such, for the one that is timed, or else the newest.
func (l *Log) Overview(id int64) (Report, error) {
	return l.report(func(r Report, _ bool) (int64, error) {
		switch {
		case r.Projects == nil || r.place(id) >= 0:
			return id, nil
		case r.Timer != nil:
			return r.Timer.ProjectID, nil
		}
		return r.Projects[0].ID, nil
	})
}

// place returns the position of a project among Projects, or -1.
func (r Report) place(id int64) int {
	return slices.IndexFunc(r.Projects, func(s Summary) bool { return s.ID == id })
}

// report details the project whose id choose returns, having seen the rest and whether there is a log.
func (l *Log) report(choose func(r Report, exists bool) (int64, error)) (r Report, err error) {
	err = l.transaction(host.Reading, func() error {
		exists, err := schema.HasLog(l.Conn)
		if err == nil && exists {
			r, err = l.outline()
		}
		if err != nil {
			return err
		}
		id, err := choose(r, exists)
		if at := r.place(id); err == nil && at >= 0 {
			r.Detail, err = l.detail(r.Projects[at])
		}
		return err
	})
	return r, err
}

func (l *Log) outline() (r Report, err error) {
	if r.Timer, err = l.timer(); err != nil {
		return r, err
	}
	r.Projects, err = l.summaries()
	if err == nil && r.Projects == nil {
		r.Others, err = l.people()
	}
	return r, err
}

func (l *Log) people() (names []string, err error) {
	const listed = 20
	rows, err := host.Query(l.Conn, `SELECT DISTINCT person FROM reckon_psp_projects ORDER BY person LIMIT ?`, host.Integer(listed+1))
	for _, row := range rows {
		names = append(names, row[0].String())
	}
	if len(names) > listed {
		names[listed] = "and more"
	}
	return names, err
}

func (l *Log) summaries() (projects []Summary, err error) {
	err = host.Each(l.Conn, `SELECT p.id, p.name, p.finished_at, p.loc, p.actual_loc, p.planned, t.minutes, t.low, t.high,
		(SELECT total(minutes) FROM reckon_psp_entries WHERE project = p.id)
		FROM reckon_psp_projects p LEFT JOIN reckon_psp_predictions t ON t.project = p.id AND t.phase = 'total'
		WHERE p.person = ? ORDER BY p.id DESC`, []host.Value{l.person()}, func(row []host.Value) error {
		s := Summary{
			ID: row[0].Int(), Name: row[1].Clone().String(), FinishedAt: row[2].Clone().String(),
			LOC: row[3].String(), ActualLOC: row[4].String(), Planned: row[5].String(),
		}
		s.Finished = s.FinishedAt != ""
		s.Comparison = compare(row[6:], s.Finished)
		projects = append(projects, s)
		return nil
	})
	return projects, err
}

func (l *Log) detail(s Summary) (*Detail, error) {
	d, id := &Detail{Summary: s}, host.Integer(s.ID)
	for phase, name := range psp.Phases {
		rows, err := host.Query(l.Conn, `SELECT t.minutes, t.low, t.high, a.actual
			FROM (SELECT total(minutes) AS actual FROM reckon_psp_entries WHERE project = ?1 AND ?2 IN (phase, 'total')) a
			LEFT JOIN reckon_psp_predictions t ON t.project = ?1 AND t.phase = ?2`, id, host.Text(name))
		if err != nil {
			return nil, err
		}
		if c := compare(rows[0], s.Finished); phase != psp.Other || c != (Comparison{Actual: "0"}) {
			d.Phases = append(d.Phases, Phase{name, c})
		}
	}
	rows, err := host.Query(l.Conn, `SELECT id, phase, started_at, minutes, interrupt, comment
		FROM reckon_psp_entries WHERE project = ? ORDER BY started_at, id`, id)
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		d.Entries = append(d.Entries, Entry{
			ID: row[0].Int(), Phase: row[1].String(), Started: l.clock(stored(row[2])),
			Minutes: Minutes(row[3].Float()), Interrupt: Minutes(row[4].Float()), Comment: row[5].String(),
		})
	}
	d.Notes, err = l.planNotes(id)
	return d, err
}

func (l *Log) planNotes(project host.Value) (notes []string, err error) {
	kept, err := schema.HasPlanNotes(l.Conn)
	if !kept {
		return nil, err
	}
	rows, err := host.Query(l.Conn, `SELECT note FROM reckon_psp_notes WHERE project = ? ORDER BY rowid`, project)
	for _, row := range rows {
		notes = append(notes, row[0].String())
	}
	return notes, err
}
