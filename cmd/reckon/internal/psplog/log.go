// Package psplog is the PSP time log: the actions that the commands and the web
// page both offer. Each action is one transaction, so it is whole or absent.
package psplog

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/reckon/reckon/algorithms/psp"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/options"
	"github.com/reckon/reckon/schema"
)

// The longest name and comment, in characters.
const (
	maxName    = 300
	maxComment = 10_000
)

// Log is one person's use of the log, at one moment.
type Log struct {
	// Conn has reckon's functions.
	Conn   host.Transactor
	Person string
	// Now is the moment, in the person's time zone.
	Now time.Time
}

// Form holds an action's fields as a person typed them. An empty one is absent.
type Form map[string]string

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
			{"loc", "the planned size, `N` lines"}, {"planned", "your own estimate of the total, `N` minutes"},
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
		{"finish", "finish a project, so that later plans learn from it", []string{"project"}, []Field{{"loc", "the actual size, `N` lines"}, worked, comment}, (*Log).finish},
		{"reopen", "take up a finished project again", []string{"project"}, nil, (*Log).reopen},
		{"rename", "give a project another name", []string{"project", "name"}, nil, (*Log).rename},
		{"delete", "delete a project", []string{"project"}, []Field{{"entries", "also delete its entries, of which there are `N`"}}, (*Log).deleteProject},
	}
}

// Do performs the named action, and says what it did.
func (l *Log) Do(name string, form Form) (message string, err error) {
	actions := Actions()
	at := slices.IndexFunc(actions, func(a Action) bool { return a.Name == name })
	if at < 0 {
		return "", fmt.Errorf("there is no action %.40q", name)
	}
	err = l.write(func() (err error) {
		if err := l.checkSeen(form); err != nil {
			return err
		}
		message, err = actions[at].run(l, form)
		return err
	})
	return message, err
}

func (l *Log) write(change func() error) error {
	return l.transaction(host.Writing, func() error {
		if err := schema.CreateLog(l.Conn); err != nil {
			return err
		}
		return change()
	})
}

func (l *Log) transaction(begin host.Begin, work func() error) (err error) {
	if l.Person, err = checkName("person", l.Person); err != nil {
		return err
	}
	l.Now = l.Now.Truncate(time.Second)
	return host.Atomically(l.Conn, begin, work)
}

func (l *Log) person() host.Value { return host.Text(l.Person) }

func checkName(field, name string) (string, error) {
	switch name = strings.TrimSpace(name); {
	case name == "":
		return "", fmt.Errorf("%s is empty; give a name", field)
	case utf8.RuneCountInString(name) > maxName:
		return "", fmt.Errorf("%s is longer than %d characters; shorten it", field, maxName)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return "", fmt.Errorf("%s is %.60q, but must be one line of UTF-8 text", field, name)
	}
	return name, nil
}

func (f Form) has(field string) bool { return strings.TrimSpace(f[field]) != "" }

// number returns a field from 0 to most, or NULL where it is absent.
func (f Form) number(field string, most float64) (host.Value, error) {
	if !f.has(field) {
		return host.Null, nil
	}
	x, ok := options.Node{Text: strings.TrimSpace(f[field])}.Number()
	if !ok || x < 0 || x > most {
		return host.Null, fmt.Errorf("%s is %.40q, but must be a number from 0 to %.0f", field, f[field], most)
	}
	return host.Real(math.Abs(x)), nil
}

func (f Form) phase() (string, error) {
	phase := strings.ToLower(strings.TrimSpace(f["phase"]))
	if !slices.Contains(psp.Phases[:psp.Total], phase) {
		return "", fmt.Errorf("phase is %.40q, but must be analysis, design, code, test or other", f["phase"])
	}
	return phase, nil
}

func (f Form) comment() (string, error) {
	if utf8.RuneCountInString(f["comment"]) > maxComment {
		return "", fmt.Errorf("comment is longer than %d characters; shorten it", maxComment)
	}
	return strings.TrimSpace(f["comment"]), nil
}

var errNotTime = errors.New("must be a time such as 2024-03-01 09:30")

// parseTime reads an ISO date or time, in zone unless it names its own.
func parseTime(text string, zone *time.Location) (time.Time, error) {
	text = strings.Replace(strings.TrimSpace(text), " ", "T", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04", "2006-01-02T15:04Z07:00", time.DateOnly} {
		if t, err := time.ParseInLocation(layout, text, zone); err == nil && t.Year() >= 1900 && t.Year() < 9999 {
			return t, nil
		}
	}
	return time.Time{}, errNotTime
}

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
