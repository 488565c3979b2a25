package psplog

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/reckon/reckon/algorithms/psp"
	"github.com/reckon/reckon/internal/host"
)

type entry struct {
	project            project
	phase, comment     string
	started            time.Time
	minutes, interrupt float64
}

const entryColumns = "project, phase, started_at, minutes, interrupt, comment"

// values returns the entry's columns, in the order of entryColumns, then more.
func (e entry) values(more ...host.Value) []host.Value {
	return append([]host.Value{e.project.id, host.Text(e.phase), instant(e.started), host.Real(e.minutes), host.Real(e.interrupt), host.Text(e.comment)}, more...)
}

func (e entry) String() string {
	return fmt.Sprintf("%s min of %s on %s", Minutes(e.minutes), e.phase, e.project.name)
}

func (l *Log) insert(e entry) (string, error) {
	err := host.Exec(l.Conn, `INSERT INTO reckon_psp_entries (`+entryColumns+`) VALUES (?, ?, ?, ?, ?, ?)`, e.values()...)
	return fmt.Sprintf("Logged %s as entry %d.", e, l.Conn.LastRowid()), err
}

// amend sets the fields of e that the form gives.
func (l *Log) amend(e *entry, f Form) (err error) {
	if f.has("project") || e.project.id.IsNull() {
		if e.project, err = l.project(f["project"]); err != nil {
			return err
		}
	}
	if f.has("phase") || e.phase == "" {
		if e.phase, err = f.phase(); err != nil {
			return err
		}
	}
	for i, field := range []string{"minutes", "interrupt"} {
		if v, err := f.number(field, psp.Limit); err != nil {
			return err
		} else if !v.IsNull() {
			*[]*float64{&e.minutes, &e.interrupt}[i] = v.Float()
		}
	}
	if f.has("at") {
		if e.started, err = parseTime(f["at"], l.Now.Location()); err != nil {
			return fmt.Errorf("the start is %.40q, but %w", f["at"], err)
		}
	}
	if _, given := f["comment"]; given {
		e.comment, err = f.comment()
	}
	return err
}

func (l *Log) add(f Form) (string, error) {
	var e entry
	if err := l.amend(&e, f); err != nil {
		return "", err
	}
	if !f.has("minutes") {
		return "", errors.New("minutes is empty; give the time worked")
	}
	if !f.has("at") {
		e.started = time.Unix(l.Now.Unix()-int64(60*(e.minutes+e.interrupt)), 0)
	}
	return l.insert(e)
}

// entry returns the person's entry that the form numbers.
func (l *Log) entry(f Form) (entry, host.Value, error) {
	number, _ := strconv.ParseInt(strings.TrimSpace(f["entry"]), 10, 64)
	id := host.Integer(number)
	rows, err := host.Query(l.Conn, `SELECT `+entryColumns+`, p.name FROM reckon_psp_entries e JOIN reckon_psp_projects p ON p.id = e.project
		WHERE e.id = ? AND p.person = ?`, id, l.person())
	if err != nil {
		return entry{}, id, err
	} else if rows == nil {
		return entry{}, id, fmt.Errorf("%s has no entry %.40q; a project's report numbers its entries", l.Person, f["entry"])
	}
	row := rows[0]
	return entry{project: project{id: row[0], name: row[6].String()}, phase: row[1].String(), started: stored(row[2]),
		minutes: row[3].Float(), interrupt: row[4].Float(), comment: row[5].String()}, id, nil
}

func (l *Log) correct(f Form) (string, error) {
	before, id, err := l.entry(f)
	if err != nil {
		return "", err
	}
	e := before
	if err := l.amend(&e, f); err != nil {
		return "", err
	}
	return fmt.Sprintf("Entry %s was %s, and is now %s.", id, before, e),
		host.Exec(l.Conn, `UPDATE reckon_psp_entries SET (`+entryColumns+`) = (?, ?, ?, ?, ?, ?) WHERE id = ?`, e.values(id)...)
}

func (l *Log) remove(f Form) (string, error) {
	e, id, err := l.entry(f)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("Removed entry %s: %s, from %s.", id, e, l.clock(e.started)), host.Exec(l.Conn, `DELETE FROM reckon_psp_entries WHERE id = ?`, id)
}
