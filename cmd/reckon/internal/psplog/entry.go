package psplog

import (
	"fmt"
	"time"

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
	return append([]host.Value{
		e.project.id, host.Text(e.phase), instant(e.started), host.Real(e.minutes), host.Real(e.interrupt), host.Text(e.comment),
	}, more...)
}

func (e entry) String() string {
	return fmt.Sprintf("%s min of %s on %s", Minutes(e.minutes), e.phase, e.project.name)
}

func (l *Log) insert(e entry) (string, error) {
	err := host.Exec(l.Conn, `INSERT INTO reckon_psp_entries (`+entryColumns+`) VALUES (?, ?, ?, ?, ?, ?)`, e.values()...)
	return fmt.Sprintf("Logged %s as entry %d.", e, l.Conn.LastRowid()), err
}

// amend sets the fields of e that the form gives. An emptied interruption or comment is cleared.
func (l *Log) amend(e *entry, f Form) (err error) {
	isNew := e.project.id.IsNull()
	if isNew || f.gives("project") {
		if e.project, err = l.project(f["project"]); err != nil {
			return err
		}
	}
	if isNew || f.gives("phase") {
		if e.phase, err = f.phase(); err != nil {
			return err
		}
	}
	if isNew || f.gives("minutes") {
		if !f.has("minutes") {
			return badField("minutes", "is empty; give the time worked")
		}
		if e.minutes, err = f.minutes("minutes", day); err != nil {
			return err
		}
	}
	if f.gives("interrupt") {
		if e.interrupt, err = f.minutes("interrupt", day); err != nil {
			return err
		}
	}
	if f.has("at") || f.gives("at") && !isNew {
		if e.started, err = l.pastTime(f, "at"); err != nil {
			return err
		}
	}
	if f.gives("comment") {
		e.comment, err = f.comment()
	}
	return err
}

func (l *Log) pastTime(f Form, field string) (time.Time, error) {
	const clockSlack = 5 * time.Minute
	t, err := parseTime(f[field], l.Now.Location())
	if err != nil {
		return t, f.refuse(field, "%v", err)
	}
	if t.After(l.Now.Add(clockSlack)) {
		return t, badField(field, "is %s, which is in the future; it is now %s", l.clock(t), l.clock(l.Now))
	}
	return t, nil
}

// review returns sentences on the typed fields of entry id that are unlikely.
func (l *Log) review(e entry, id host.Value, f Form) (doubts string, err error) {
	if f.has("minutes") && e.minutes > longestStretch.Minutes() {
		doubts = fmt.Sprintf(" That is %.1f hours at a stretch; correct the entry if it is a slip.", e.minutes/60)
	}
	// Without a typed start, the entry's place in the day is only a guess.
	if !f.has("at") {
		return doubts, nil
	}
	// Starts are typed to the minute, so less than that is no overlap.
	rows, err := host.Query(l.Conn, `SELECT e.id, e.minutes, e.phase, p.name, e.started_at
		FROM reckon_psp_entries e JOIN reckon_psp_projects p ON p.id = e.project
		WHERE p.person = ?1 AND e.id IS NOT ?2
			AND min(unixepoch(e.started_at) + 60 * (e.minutes + e.interrupt), ?3 + ?4) - max(unixepoch(e.started_at), ?3) >= 60
		ORDER BY e.started_at LIMIT 1`, l.person(), id, host.Integer(int(e.started.Unix())), host.Real(60*(e.minutes+e.interrupt)))
	for _, row := range rows {
		other := entry{project: project{name: row[3].String()}, phase: row[2].String(), minutes: row[1].Float()}
		doubts += fmt.Sprintf(" It overlaps entry %s, %s from %s; both count until you correct or remove one.",
			row[0], other, l.clock(stored(row[4])))
	}
	return doubts, err
}

func (l *Log) add(f Form) (string, error) {
	var e entry
	if err := l.amend(&e, f); err != nil {
		return "", err
	}
	if !f.has("at") {
		e.started = time.Unix(l.Now.Unix()-int64(60*(e.minutes+e.interrupt)), 0)
	}
	doubts, err := l.review(e, host.Null, f)
	if err != nil {
		return "", err
	}
	message, err := l.insert(e)
	return message + doubts, err
}

// entry returns the person's entry that the form numbers.
func (l *Log) entry(f Form) (entry, host.Value, error) {
	id := f.id("entry")
	rows, err := host.Query(l.Conn, `SELECT `+entryColumns+`, p.name FROM reckon_psp_entries e JOIN reckon_psp_projects p ON p.id = e.project
		WHERE e.id = ? AND p.person = ?`, id, l.person())
	if err != nil {
		return entry{}, id, err
	}
	if rows == nil {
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
	doubts, err := l.review(e, id, f)
	if err != nil {
		return "", err
	}
	if e.interrupt != before.interrupt {
		doubts = fmt.Sprintf(" Its interruptions went from %.4g to %.4g min.", before.interrupt, e.interrupt) + doubts
	}
	return fmt.Sprintf("Entry %s was %s, and is now %s.%s", id, before, e, doubts),
		host.Exec(l.Conn, `UPDATE reckon_psp_entries SET (`+entryColumns+`) = (?, ?, ?, ?, ?, ?) WHERE id = ?`, e.values(id)...)
}

// wholeEntry lists all that is kept of a removed entry.
const wholeEntry = "id, " + entryColumns + ", import_key"

func (l *Log) remove(f Form) (string, error) {
	e, id, err := l.entry(f)
	if err != nil {
		return "", err
	}
	err = host.Exec(l.Conn, `INSERT OR REPLACE INTO reckon_psp_removed (`+wholeEntry+`, removed_at)
		SELECT `+wholeEntry+`, ? FROM reckon_psp_entries WHERE id = ?`, instant(l.Now), id)
	if err != nil {
		return "", err
	}
	message := fmt.Sprintf("Removed entry %s: %s, from %s.", id, e, l.clock(e.started))
	return message, host.Exec(l.Conn, `DELETE FROM reckon_psp_entries WHERE id = ?`, id)
}

func (l *Log) restore(f Form) (string, error) {
	id := f.id("entry")
	rows, err := host.Query(l.Conn, `SELECT (SELECT id FROM reckon_psp_entries WHERE import_key = r.import_key)
		FROM reckon_psp_removed r JOIN reckon_psp_projects p ON p.id = r.project WHERE r.id = ? AND p.person = ?`, id, l.person())
	if err != nil {
		return "", err
	}
	if rows == nil {
		return "", fmt.Errorf("%s has no removed entry %.40q; one is kept for a week, unless its project is deleted", l.Person, f["entry"])
	}
	if imported := rows[0][0]; !imported.IsNull() {
		return "", fmt.Errorf("an import has brought entry %s back already, as entry %s", id, imported)
	}
	err = host.Exec(l.Conn, `INSERT INTO reckon_psp_entries (`+wholeEntry+`) SELECT `+wholeEntry+` FROM reckon_psp_removed WHERE id = ?`, id)
	if err != nil {
		return "", err
	}
	e, _, err := l.entry(f)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("Restored entry %s: %s.", id, e), host.Exec(l.Conn, `DELETE FROM reckon_psp_removed WHERE id = ?`, id)
}
