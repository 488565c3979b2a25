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
	FROM reckon_psp_history WHERE code > 0 AND coalesce(loc, planned, actual_loc) > 0`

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
	if p.finished {
		return "", fmt.Errorf("%q is finished, so its plan is kept; give a new project another name, or reopen or delete this one", p.name)
	} else if p.planned && begun != nil {
		return "", fmt.Errorf("work on %q has begun, so its plan is kept; give a new project another name or, if it began by accident, "+
			"stop its timer and remove its entries, which its report numbers", p.name)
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
	case f.has("comment"):
		return "", fmt.Errorf("comment goes with the timer, which is not on %q; use correct to comment on an entry", p.name)
	}
	// A project that was never planned, as an imported one, ended with its last entry.
	rows, err := host.Query(l.Conn, `UPDATE reckon_psp_projects SET actual_loc = coalesce(?1, actual_loc), finished_at = coalesce(finished_at,
		(SELECT max(started_at) FROM reckon_psp_entries WHERE project = ?3 AND planned_at IS NULL), ?2) WHERE id = ?3
		RETURNING coalesce(loc, planned, actual_loc, 0) > 0,
			EXISTS (SELECT 1 FROM reckon_psp_entries WHERE project = ?3 AND phase = 'code' AND minutes > 0)`, size, instant(l.Now), p.id)
	if err != nil {
		return "", err
	}
	var lacks []string
	for i, what := range []string{"a size (finish it again with loc)", "time in the phase code (add it)"} {
		if rows[0][i].Int() == 0 {
			lacks = append(lacks, what)
		}
	}
	if message += "Finished " + p.name + "."; lacks != nil {
		message += " Later plans cannot learn from it until it has " + strings.Join(lacks, " and ") + "."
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

func (l *Log) rename(f Form) (string, error) {
	p, err := l.project(f["project"])
	if err != nil {
		return "", err
	}
	name, err := checkName("name", f["name"])
	if err != nil {
		return "", err
	}
	if other, err := l.find(name); err != nil {
		return "", err
	} else if !other.id.IsNull() && other.id != p.id {
		return "", fmt.Errorf("%s already has a project %q; choose another name", l.Person, other.name)
	}
	err = host.Exec(l.Conn, `INSERT OR IGNORE INTO reckon_psp_former_names (project, name) SELECT ?1, ?2
		WHERE EXISTS (SELECT 1 FROM reckon_psp_entries WHERE import_key LIKE ?1 || '-%')`, p.id, host.Text(p.name))
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("Renamed %s to %s.", p.name, name), host.Exec(l.Conn, `UPDATE reckon_psp_projects SET name = ? WHERE id = ?`, host.Text(name), p.id)
}

// deleteProject deletes logged work only for someone who says how much there is.
func (l *Log) deleteProject(f Form) (string, error) {
	p, err := l.project(f["project"])
	if err != nil {
		return "", err
	}
	if t, err := l.timer(); err != nil {
		return "", err
	} else if t != nil && t.project == p.id {
		return "", fmt.Errorf("the timer is on %q; stop it first", p.name)
	}
	rows, err := host.Query(l.Conn, `SELECT count(*), total(minutes) FROM reckon_psp_entries WHERE project = ?`, p.id)
	if err != nil {
		return "", err
	}
	count, minutes := rows[0][0], Minutes(rows[0][1].Float())
	if count.Int() > 0 && strings.TrimSpace(f["entries"]) != count.String() {
		return "", fmt.Errorf("%q has %s min logged, which would be lost; to delete its entries too, give --entries %s", p.name, minutes, count)
	}
	// Foreign keys may be off.
	for _, table := range []string{"entries", "predictions", "former_names"} {
		if err := host.Exec(l.Conn, `DELETE FROM reckon_psp_`+table+` WHERE project = ?`, p.id); err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("Deleted %s, with %s min logged.", p.name, minutes), host.Exec(l.Conn, `DELETE FROM reckon_psp_projects WHERE id = ?`, p.id)
}
