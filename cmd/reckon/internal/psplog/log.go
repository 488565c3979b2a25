// Package psplog is the PSP time log: the actions that the commands and the web
// page both offer. Each action is one transaction, so it is whole or absent.
package psplog

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/schema"
)

// Memory is how long the log keeps a removed entry, and the answer to a request.
const Memory = 7 * 24 * time.Hour

// Log is one person's use of the log, at one moment.
type Log struct {
	// Conn has reckon's functions.
	Conn   host.Transactor
	Person string
	// Now is the moment, in the person's time zone.
	Now time.Time
	// Labels holds the caller's words for fields, such as its flags. Messages use them.
	Labels map[string]string
}

// Field describes one field of a Form.
type Field struct{ Name, Usage string }

// Action is something that changes the log.
type Action struct {
	Name, Summary string
	// Args are the fields that a command takes by position.
	Args []string
	// Fields are the other fields.
	Fields []Field
	run    func(*Log, Form) (string, error)
}

// Actions lists the actions in the order that people meet them.
func Actions() []Action {
	worked := Field{"minutes", "count `N` minutes in place of the timer's; 0 discards it"}
	comment := Field{"comment", "keep `TEXT` with the entry"}
	at := Field{"at", "the work began at `TIME`, as 2024-03-01 09:30"}
	interrupt := Field{"interrupt", "`N` further minutes were lost to interruptions"}
	project := Field{"project", "the project's `NAME`"}
	return []Action{
		{"plan", "plan a project, and keep the prediction made now", []string{"project"}, []Field{
			{"loc", "the planned size, `N` lines"}, {"planned", "your own estimate of the total, `N` minutes, or as 2h or 1:30"},
			{"familiarity", "familiarity with the environment, `0-7`"}, {"complexity", "the program's complexity, `0-7`"},
			{"level", "your programming level, `0-7`"}, {"model", "predict with the saved model `NAME`, not from the log"},
		}, (*Log).plan},
		{"start", "start the timer on a phase", []string{"project", "phase"}, nil, (*Log).start},
		{"pause", "pause the timer", nil, []Field{worked}, (*Log).pause},
		{"resume", "go on after a pause", nil, nil, (*Log).resume},
		{"switch", "log the timer's time and start another phase", []string{"phase"}, []Field{project, worked, comment}, (*Log).switchPhase},
		{"stop", "stop the timer and log its time", nil, []Field{worked, comment}, (*Log).stop},
		{"add", "log time without the timer", []string{"project", "phase", "minutes"}, []Field{at, interrupt, comment}, (*Log).add},
		{"correct", "change an entry", []string{"entry"}, []Field{
			project, {"phase", "the `PHASE`"}, {"minutes", "the time worked, `N` minutes"}, at, interrupt, comment,
		}, (*Log).correct},
		{"remove", "remove an entry", []string{"entry"}, nil, (*Log).remove},
		{"restore", "bring back a removed entry", []string{"entry"}, nil, (*Log).restore},
		{"finish", "finish a project, so that later plans learn from it", []string{"project"}, []Field{
			{"loc", "the actual size, `N` lines"}, worked, comment,
		}, (*Log).finish},
		{"reopen", "take up a finished project again", []string{"project"}, nil, (*Log).reopen},
		{"rename", "give a project another name", []string{"project", "name"}, nil, (*Log).rename},
		{"delete", "delete a project", []string{"project"}, []Field{
			{"entries", "also delete its entries, of which there are `N`"},
		}, (*Log).deleteProject},
	}
}

// Do performs the named action, and says what it did.
func (l *Log) Do(name string, form Form) (message string, err error) { return l.DoOnce("", name, form) }

// DoOnce is Do for a request that may arrive again under the same id, as after
// a lost reply. It then changes nothing, and says what it did the first time.
func (l *Log) DoOnce(id, name string, form Form) (message string, err error) {
	actions := Actions()
	at := slices.IndexFunc(actions, func(a Action) bool { return a.Name == name })
	if at < 0 {
		return "", fmt.Errorf("there is no action %.40q", name)
	}
	err = l.write(func() error {
		answers, err := host.Query(l.Conn, `SELECT answer FROM reckon_psp_requests WHERE id = ?`, host.Text(id))
		if err != nil {
			return err
		}
		if answers != nil {
			message = answers[0][0].String()
			return nil
		}
		if message, err = l.run(actions[at], form); err != nil || id == "" {
			return err
		}
		return host.Exec(l.Conn, `INSERT INTO reckon_psp_requests VALUES (?, ?, ?)`, host.Text(id), host.Text(message), instant(l.Now))
	})
	return message, err
}

func (l *Log) run(action Action, form Form) (string, error) {
	if err := l.checkSeen(form); err != nil {
		return "", err
	}
	form, err := l.nameProject(form)
	if err != nil {
		return "", err
	}
	return action.run(l, form)
}

func (l *Log) write(change func() error) error {
	return l.transaction(host.Writing, func() error {
		if err := schema.CreateLog(l.Conn); err != nil {
			return err
		}
		forgotten := instant(l.Now.Add(-Memory))
		if err := host.Exec(l.Conn, `DELETE FROM reckon_psp_requests WHERE done_at < ?`, forgotten); err != nil {
			return err
		}
		if err := host.Exec(l.Conn, `DELETE FROM reckon_psp_removed WHERE removed_at < ?`, forgotten); err != nil {
			return err
		}
		return change()
	})
}

func (l *Log) transaction(begin host.Begin, work func() error) (err error) {
	l.Now = l.Now.Truncate(time.Second)
	l.Person, err = checkName("person", l.Person)
	if err == nil {
		err = host.Atomically(l.Conn, begin, work)
	}
	if wrong, ok := errors.AsType[*FieldError](err); ok {
		wrong.label = l.label(wrong.Field)
	}
	return err
}

func (l *Log) person() host.Value { return host.Text(l.Person) }

func (l *Log) label(field string) string { return cmp.Or(l.Labels[field], field) }

func instant(t time.Time) host.Value { return host.Text(t.UTC().Format(time.RFC3339)) }

// stored reads an instant from the log; NULL is the zero time.
func stored(v host.Value) time.Time {
	t, _ := time.Parse(time.RFC3339, v.String())
	return t
}

// clock spells an instant in the person's time zone.
func (l *Log) clock(t time.Time) string { return t.In(l.Now.Location()).Format("2006-01-02 15:04") }

// Minutes spells a duration to a tenth of a minute.
func Minutes(x float64) string { return host.Real(math.Round(10*x) / 10).String() }
