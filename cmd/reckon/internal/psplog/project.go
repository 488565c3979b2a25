package psplog

import (
	"errors"
	"fmt"
	"maps"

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
	rows, err := host.Query(l.Conn, `SELECT id, name, planned_at, finished_at FROM reckon_psp_projects WHERE person = ? AND name = ?`,
		l.person(), host.Text(p.name))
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

// nameProject returns the form with the name of the project that its field
// "project_id" numbers, if it has one. A page's names may be out of date.
func (l *Log) nameProject(f Form) (Form, error) {
	if !f.has("project_id") {
		return f, nil
	}
	rows, err := host.Query(l.Conn, `SELECT name FROM reckon_psp_projects WHERE id = ? AND person = ?`, f.id("project_id"), l.person())
	if err != nil {
		return nil, err
	}
	if rows == nil {
		return nil, errors.New("that project was deleted elsewhere, so nothing was done")
	}
	f = maps.Clone(f)
	f["project"] = rows[0][0].String()
	return f, nil
}

func (l *Log) finish(f Form) (message string, err error) {
	p, err := l.project(f["project"])
	if err != nil {
		return "", err
	}
	size, err := f.lines("loc")
	if err != nil {
		return "", err
	}
	t, err := l.timer()
	if err != nil {
		return "", err
	}
	switch {
	case t.isOn(p):
		if message, err = l.stop(f); err != nil {
			return "", err
		}
		message += " "
	case f.has("minutes"):
		return "", badField("minutes", "corrects the timer, which is not on %q; add an entry to log time", p.name)
	case f.has("comment"):
		return "", badField("comment", "goes with the timer, which is not on %q; correct an entry to comment on it", p.name)
	}
	// A project that was never planned, as an imported one, ended with its last entry.
	err = host.Exec(l.Conn, `UPDATE reckon_psp_projects SET actual_loc = iif(?1, ?2, actual_loc), finished_at = coalesce(finished_at,
		(SELECT max(started_at) FROM reckon_psp_entries WHERE project = ?4 AND planned_at IS NULL), ?3) WHERE id = ?4`,
		host.Bool(f.gives("loc")), host.Real(size), instant(l.Now), p.id)
	if err != nil {
		return "", err
	}
	why, err := l.whyNoLesson(p)
	return message + "Finished " + p.name + "." + why, err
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
	other, err := l.find(name)
	if err != nil {
		return "", err
	}
	if !other.id.IsNull() && other.id != p.id {
		return "", fmt.Errorf("%s already has a project %q; choose another name", l.Person, other.name)
	}
	err = host.Exec(l.Conn, `INSERT OR IGNORE INTO reckon_psp_former_names (project, name) SELECT ?1, ?2
		WHERE EXISTS (SELECT 1 FROM reckon_psp_entries WHERE import_key LIKE ?1 || '-%')`, p.id, host.Text(p.name))
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("Renamed %s to %s.", p.name, name),
		host.Exec(l.Conn, `UPDATE reckon_psp_projects SET name = ? WHERE id = ?`, host.Text(name), p.id)
}

// deleteProject deletes logged work only for someone who says how much there is.
func (l *Log) deleteProject(f Form) (string, error) {
	p, err := l.project(f["project"])
	if err != nil {
		return "", err
	}
	t, err := l.timer()
	if err != nil {
		return "", err
	}
	if t.isOn(p) {
		return "", fmt.Errorf("the timer is on %q; stop it first", p.name)
	}
	rows, err := host.Query(l.Conn, `SELECT count(*), total(minutes) FROM reckon_psp_entries WHERE project = ?`, p.id)
	if err != nil {
		return "", err
	}
	count, minutes := rows[0][0], Minutes(rows[0][1].Float())
	switch {
	case count.Int() == 0 || f.id("entries") == count:
	case f.has("entries"):
		return "", fmt.Errorf("the entries of %q number %s, not %.20s, so it is kept; check them and try again", p.name, count, f["entries"])
	default:
		return "", fmt.Errorf("%q has %s min logged, which would be lost; to delete its entries too, give %s %s",
			p.name, minutes, l.label("entries"), count)
	}
	// Foreign keys may be off.
	for _, table := range []string{"entries", "predictions", "former_names", "notes", "removed"} {
		if err := host.Exec(l.Conn, `DELETE FROM reckon_psp_`+table+` WHERE project = ?`, p.id); err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("Deleted %s, with %s min logged.", p.name, minutes),
		host.Exec(l.Conn, `DELETE FROM reckon_psp_projects WHERE id = ?`, p.id)
}
