package psplog

import (
	"errors"
	"fmt"
	"strings"

	"github.com/reckon/reckon/algorithms/psp"
	"github.com/reckon/reckon/internal/host"
)

type project struct {
	id                host.Value
	name              string
	planned, finished bool
}

// find returns the person's project of that name; its id is NULL if there is none.
func (l *Log) find(name string) (p project, err error) {
	if p.name, err = checkName("project", name); err != nil {
		return p, err
	}
	rows, err := host.Query(l.Conn, `SELECT id, name, planned_at, finished_at FROM reckon_psp_projects WHERE person = ? AND name = ?`, l.person(), host.Text(p.name))
	if len(rows) > 0 {
		p = project{id: rows[0][0], name: rows[0][1].String(), planned: !rows[0][2].IsNull(), finished: !rows[0][3].IsNull()}
	}
	return p, err
}

// project is find for a project that must exist.
func (l *Log) project(name string) (project, error) {
	p, err := l.find(name)
	if err == nil && p.id.IsNull() {
		err = fmt.Errorf("%s has no project %q; check the name, or plan it first", l.Person, p.name)
	}
	return p, err
}

// findOrCreate is find that adds an unplanned project where there is none.
func (l *Log) findOrCreate(name string) (project, error) {
	p, err := l.find(name)
	if err != nil || !p.id.IsNull() {
		return p, err
	}
	// One spelling of each person keeps their record whole for psp_fit.
	err = host.Exec(l.Conn, `INSERT INTO reckon_psp_projects (person, name)
		VALUES (coalesce((SELECT person FROM reckon_psp_projects WHERE person = ?1), ?1), ?2)`, l.person(), host.Text(p.name))
	p.id = host.Integer(l.Conn.LastRowid())
	return p, err
}

// learnable is the history that a plan learns from. A project with no plan at
// all, such as an imported one, stands in with its actual size.
const learnable = `SELECT person, seq, CASE WHEN loc IS NULL AND planned IS NULL THEN actual_loc ELSE loc END AS loc,
	planned, familiarity, complexity, level, analysis, design, code, test, total
	FROM reckon_psp_history WHERE total > 0 AND coalesce(loc, planned, actual_loc) > 0`

func (l *Log) plan(f Form) (string, error) {
	var values []host.Value
	for i, field := range append([]string{"loc", "planned"}, psp.Ratings[:]...) {
		most := psp.Limit
		if i >= 2 {
			most = 7
		}
		v, err := f.number(field, most)
		if err != nil {
			return "", err
		}
		if i < 2 && v.Float() == 0 {
			v = host.Null
		}
		values = append(values, v)
	}
	if values[0].IsNull() && values[1].IsNull() {
		return "", errors.New("give loc, the planned size, or planned, your own estimate in minutes, or both")
	}
	p, err := l.findOrCreate(f["project"])
	if err != nil {
		return "", err
	}
	begun, err := host.Query(l.Conn, `SELECT 1 FROM reckon_psp_entries WHERE project = ?1 UNION ALL SELECT 1 FROM reckon_psp_timers WHERE project = ?1 LIMIT 1`, p.id)
	if err != nil {
		return "", err
	}
	if p.finished || p.planned && begun != nil {
		return "", fmt.Errorf("work on %q has begun, so its plan is kept; give a new project another name", p.name)
	}
	err = host.Exec(l.Conn, `UPDATE reckon_psp_projects SET loc = ?, planned = ?, familiarity = ?, complexity = ?, level = ?, planned_at = ? WHERE id = ?`,
		append(values, instant(l.Now), p.id)...)
	if err != nil {
		return "", err
	}
	basis, err := l.predict(p, strings.TrimSpace(f["model"]))
	if p.planned {
		return fmt.Sprintf("Replaced the plan of %s, predicting from %s.", p.name, basis), err
	}
	return fmt.Sprintf("Planned %s, predicting from %s.", p.name, basis), err
}

// predict keeps a project's prediction, and says what it came from.
func (l *Log) predict(p project, saved string) (basis string, err error) {
	model, basis := host.Text(saved), "the model "+saved
	if saved == "" {
		rows, err := host.Query(l.Conn, `SELECT n, CASE WHEN n > 0 THEN psp_fit(?) END FROM (SELECT count(*) AS n FROM (`+learnable+`))`, host.Text(learnable))
		if err != nil {
			return "", err
		}
		switch model, basis = rows[0][1], rows[0][0].String()+" finished projects"; rows[0][0].Int() {
		case 0:
			basis = "the built-in starting point"
		case 1:
			basis = "1 finished project"
		}
	} else if strings.HasPrefix(saved, "{") {
		return "", errors.New("model must be the name of a saved model")
	}
	if err := host.Exec(l.Conn, `DELETE FROM reckon_psp_predictions WHERE project = ?`, p.id); err != nil {
		return "", err
	}
	return basis, host.Exec(l.Conn, `INSERT INTO reckon_psp_predictions (project, phase, minutes, low, high)
		SELECT p.id, e.phase, e.minutes, e.low, e.high FROM reckon_psp_projects p, psp_predict(?, json_object('person', p.person, 'loc', p.loc,
			'planned', p.planned, 'familiarity', p.familiarity, 'complexity', p.complexity, 'level', p.level)) e WHERE p.id = ?`, model, p.id)
}

func (l *Log) finish(f Form) (message string, err error) {
	p, err := l.project(f["project"])
	if err != nil {
		return "", err
	}
	size, err := f.number("loc", psp.Limit)
	if err != nil {
		return "", err
	}
	switch t, err := l.timer(); {
	case err != nil:
		return "", err
	case t != nil && t.project == p.id:
		if message, err = l.stop(f); err != nil {
			return "", err
		}
		message += " "
	case f.has("minutes"):
		return "", fmt.Errorf("minutes corrects the timer, which is not on %q; use add to log time", p.name)
	}
	// A project that was never planned, as an imported one, ended with its last entry.
	rows, err := host.Query(l.Conn, `UPDATE reckon_psp_projects SET actual_loc = coalesce(?1, actual_loc), finished_at = coalesce(finished_at,
		(SELECT max(started_at) FROM reckon_psp_entries WHERE project = ?3 AND planned_at IS NULL), ?2) WHERE id = ?3
		RETURNING coalesce(loc, planned, actual_loc, 0) > 0 AND EXISTS (SELECT 1 FROM reckon_psp_entries WHERE project = ?3 AND minutes > 0)`, size, instant(l.Now), p.id)
	if err != nil {
		return "", err
	}
	if message += "Finished " + p.name + "."; rows[0][0].Int() == 0 {
		message += " Later plans cannot learn from it until it has both logged time and a size."
	}
	return message, nil
}

func (l *Log) reopen(f Form) (string, error) {
	p, err := l.project(f["project"])
	if err != nil {
		return "", err
	}
	return "Reopened " + p.name + ".", host.Exec(l.Conn, `UPDATE reckon_psp_projects SET finished_at = NULL WHERE id = ?`, p.id)
}
