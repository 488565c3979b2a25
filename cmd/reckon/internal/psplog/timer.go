package psplog

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/reckon/reckon/internal/host"
)

// longestStretch is the most that a timer may run without a break and be
// believed. It is a duration, not a change of date, so that no time zone matters.
const longestStretch = 6 * time.Hour

// Timer is a person's timer.
type Timer struct {
	// Key tells this timer from the person's earlier and later ones, and from itself before a pause.
	Key       string `json:"key"`
	Project   string `json:"project"`
	ProjectID int64  `json:"project_id"`
	Phase     string `json:"phase"`
	Paused    bool   `json:"paused"`
	// Minutes is the time worked so far.
	Minutes float64 `json:"minutes"`
	// Question, if set, says why Minutes is not to be believed.
	Question string `json:"question,omitempty"`

	started time.Time
	// banked is the part of Minutes from before the last pause.
	banked float64
}

// isOn reports whether there is a timer, and it is on p.
func (t *Timer) isOn(p project) bool { return t != nil && t.ProjectID == p.id.Int() }

func (t *Timer) String() string {
	switch {
	case t == nil:
		return "No timer is running."
	case t.Question != "":
		return "In doubt: " + t.Question + "."
	case t.Paused:
		return fmt.Sprintf("Paused %s of %s at %s min.", t.Phase, t.Project, Minutes(t.Minutes))
	}
	return fmt.Sprintf("Timing %s of %s: %s min so far.", t.Phase, t.Project, Minutes(t.Minutes))
}

// timer returns the person's timer, or nil.
func (l *Log) timer() (*Timer, error) {
	rows, err := host.Query(l.Conn, `SELECT t.project, p.name, t.phase, t.started_at, t.running_since, t.minutes
		FROM reckon_psp_timers t JOIN reckon_psp_projects p ON p.id = t.project WHERE t.person = ?`, l.person())
	if rows == nil {
		return nil, err
	}
	row := rows[0]
	id, name, phase, started, runningSince, banked := row[0], row[1], row[2], row[3], row[4], row[5]
	t := &Timer{
		Key: fmt.Sprint(id, " ", phase, " ", started, " ", runningSince), Project: name.String(), ProjectID: id.Int(), Phase: phase.String(),
		Paused: runningSince.IsNull(), Minutes: banked.Float(), started: stored(started), banked: banked.Float(),
	}
	if t.Paused {
		return t, nil
	}
	since := stored(runningSince)
	stretch := l.Now.Sub(since)
	if stretch > longestStretch {
		t.Question = fmt.Sprintf("the timer on %s of %s has run for %.1f hours, since %s", t.Phase, t.Project, stretch.Hours(), l.clock(since))
	} else if stretch < -time.Minute {
		t.Question = fmt.Sprintf("the timer on %s of %s started at %s, which this clock has not reached", t.Phase, t.Project, l.clock(since))
	}
	if t.Question != "" && t.Minutes > 0 {
		t.Question += fmt.Sprintf(", after %s min before a pause", Minutes(t.Minutes))
	}
	t.Minutes += max(0, stretch.Minutes())
	return t, nil
}

// checkSeen refuses a form whose field "timer", where it has one, is not the
// Key of the present timer, or empty for none. A page may be out of date.
func (l *Log) checkSeen(f Form) error {
	seen, given := f["timer"]
	if !given {
		return nil
	}
	t, err := l.timer()
	if err != nil {
		return err
	}
	present := ""
	if t != nil {
		present = t.Key
	}
	if seen == present {
		return nil
	}
	return fmt.Errorf("the timer was changed elsewhere, so nothing was done; check it and try again. %s", t)
}

var errNoTimer = errors.New("no timer is running; start one")

// settled returns the timer with minutes that can be believed.
func (l *Log) settled(f Form) (*Timer, error) {
	t, err := l.timer()
	switch {
	case err != nil:
		return nil, err
	case t == nil:
		return nil, errNoTimer
	case f.has("minutes"):
		t.Minutes, err = f.minutes("minutes", t.limit())
		t.Question = ""
	case t.Question != "":
		err = &FieldError{Field: "minutes", Before: t.Question + ". Was it left on? Give the minutes you really worked in all, or 0 to discard it, with "}
	}
	return t, err
}

// limit is the most that can be counted in place of the timer's minutes. One
// may have started the timer late, but not worked for longer than it was left on.
func (t *Timer) limit() limit {
	if ran := t.Minutes - t.banked; ran > longestStretch.Minutes() && ran < day.most {
		return limit{math.Ceil(t.Minutes), "more than the timer ran"}
	}
	return limit{math.Ceil(t.banked) + day.most, day.beyond}
}

func (l *Log) start(f Form) (string, error) {
	phase, err := f.phase()
	if err != nil {
		return "", err
	}
	p, err := l.project(f["project"])
	if err != nil {
		return "", err
	}
	t, err := l.timer()
	if err != nil {
		return "", err
	}
	switch {
	case p.finished:
		return "", fmt.Errorf("%q is finished; reopen it first", p.name)
	case t.isOn(p) && t.Paused && t.Phase == phase:
		return l.resume(f)
	case t != nil:
		return "", fmt.Errorf("a timer is already on %s of %q; switch or stop it", t.Phase, t.Project)
	}
	return fmt.Sprintf("Started %s of %s.", phase, p.name), host.Exec(l.Conn,
		`INSERT OR REPLACE INTO reckon_psp_timers (person, project, phase, started_at, running_since) VALUES (?1, ?2, ?3, ?4, ?4)`,
		l.person(), p.id, host.Text(phase), instant(l.Now))
}

func (l *Log) pause(f Form) (string, error) {
	t, err := l.settled(f)
	if err != nil {
		return "", err
	}
	t.Paused = true
	return t.String(), host.Exec(l.Conn, `UPDATE reckon_psp_timers SET running_since = NULL, minutes = ? WHERE person = ?`,
		host.Real(t.Minutes), l.person())
}

func (l *Log) resume(Form) (string, error) {
	t, err := l.timer()
	if err != nil {
		return "", err
	}
	if t == nil {
		return "", errNoTimer
	}
	t.Paused = false
	return t.String(), host.Exec(l.Conn, `UPDATE reckon_psp_timers SET running_since = coalesce(running_since, ?) WHERE person = ?`,
		instant(l.Now), l.person())
}

func (l *Log) stop(f Form) (string, error) {
	t, err := l.settled(f)
	if err != nil {
		return "", err
	}
	e := entry{project: project{id: host.Integer(t.ProjectID), name: t.Project}, phase: t.Phase, started: t.started, minutes: t.Minutes}
	if e.comment, err = f.comment(); err != nil {
		return "", err
	}
	if err := host.Exec(l.Conn, `DELETE FROM reckon_psp_timers WHERE person = ?`, l.person()); err != nil {
		return "", err
	}
	if f.has("minutes") && t.Minutes == 0 {
		return fmt.Sprintf("Discarded the timer on %s of %s.", t.Phase, t.Project), nil
	}
	// A night's pause is no interruption, nor is time that the person struck out.
	idle := l.Now.Sub(t.started).Minutes() - t.Minutes
	wasInterrupted := idle > 0.001 && idle < longestStretch.Minutes()
	if wasInterrupted && !f.has("minutes") {
		e.interrupt = idle
	}
	return l.insert(e)
}

func (l *Log) switchPhase(f Form) (string, error) {
	t, err := l.timer()
	if err != nil {
		return "", err
	}
	stopped, err := l.stop(f)
	if err != nil {
		return "", err
	}
	next := Form{"project": t.Project, "phase": f["phase"]}
	if f.has("project") {
		next["project"] = f["project"]
	}
	started, err := l.start(next)
	return stopped + " " + started, err
}
