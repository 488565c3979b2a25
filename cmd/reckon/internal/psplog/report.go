package psplog

import (
	"fmt"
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
	Others []string `json:"-"`
}

// Comparison sets minutes against their prediction. Its numbers are spelled
// for reading, and empty where there is none.
type Comparison struct {
	Predicted string `json:"predicted"`
	Range     string `json:"range"`
	Actual    string `json:"actual"`
	// Difference is that of the actual from the predicted, once finished.
	Difference string `json:"difference"`
}

// Summary is a project's totals.
type Summary struct {
	Name      string `json:"name"`
	Finished  bool   `json:"finished"`
	LOC       string `json:"loc"`
	ActualLOC string `json:"actual_loc"`
	// Planned is the person's own estimate.
	Planned string `json:"planned"`
	Comparison
}

// Detail is a project with its phases and entries.
type Detail struct {
	Summary
	Phases  []Phase `json:"phases"`
	Entries []Entry `json:"entries"`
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
	c := Comparison{Actual: Minutes(row[3].Float())}
	if predicted := row[0].Float(); !row[0].IsNull() {
		c.Predicted, c.Range = fmt.Sprintf("%.0f", predicted), fmt.Sprintf("%.0f–%.0f", row[1].Float(), row[2].Float())
		if finished && predicted > 0 {
			c.Difference = fmt.Sprintf("%+.0f%%", 100*(row[3].Float()/predicted-1))
		}
	}
	return c
}

// Report reads the log without changing it. It details the named project, if
// the name is not empty.
func (l *Log) Report(name string) (r Report, err error) {
	err = l.transaction(host.Reading, func() error {
		if exists, err := schema.HasLog(l.Conn); err != nil || !exists && name == "" {
			return err
		} else if !exists {
			return fmt.Errorf("there is no time log here, so no project %.60q; plan one first", name)
		}
		if r.Timer, err = l.timer(); err != nil {
			return err
		}
		if r.Projects, err = l.summaries(); err != nil {
			return err
		}
		if r.Projects == nil {
			r.Others, err = l.people()
		}
		if err != nil || name == "" {
			return err
		}
		p, err := l.project(name)
		if err != nil {
			return err
		}
		r.Detail = &Detail{Summary: r.Projects[slices.IndexFunc(r.Projects, func(s Summary) bool { return s.Name == p.name })]}
		return l.detail(r.Detail, p)
	})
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
	err = host.Each(l.Conn, `SELECT p.name, p.finished_at, p.loc, p.actual_loc, p.planned, t.minutes, t.low, t.high,
		(SELECT total(minutes) FROM reckon_psp_entries WHERE project = p.id)
		FROM reckon_psp_projects p LEFT JOIN reckon_psp_predictions t ON t.project = p.id AND t.phase = 'total'
		WHERE p.person = ? ORDER BY p.id DESC`, []host.Value{l.person()}, func(row []host.Value) error {
		finished := !row[1].IsNull()
		projects = append(projects, Summary{row[0].Clone().String(), finished, row[2].String(), row[3].String(), row[4].String(), compare(row[5:], finished)})
		return nil
	})
	return projects, err
}

func (l *Log) detail(d *Detail, p project) error {
	for _, phase := range psp.Phases {
		rows, err := host.Query(l.Conn, `SELECT t.minutes, t.low, t.high, a.actual
			FROM (SELECT total(minutes) AS actual FROM reckon_psp_entries WHERE project = ?1 AND ?2 IN (phase, 'total')) a
			LEFT JOIN reckon_psp_predictions t ON t.project = ?1 AND t.phase = ?2`, p.id, host.Text(phase))
		if err != nil {
			return err
		}
		if c := compare(rows[0], p.finished); phase != "other" || c != (Comparison{Actual: "0"}) {
			d.Phases = append(d.Phases, Phase{phase, c})
		}
	}
	rows, err := host.Query(l.Conn, `SELECT id, phase, started_at, minutes, interrupt, comment FROM reckon_psp_entries WHERE project = ? ORDER BY started_at, id`, p.id)
	for _, row := range rows {
		d.Entries = append(d.Entries, Entry{row[0].Int(), row[1].String(), l.clock(stored(row[2])), Minutes(row[3].Float()), Minutes(row[4].Float()), row[5].String()})
	}
	return err
}
