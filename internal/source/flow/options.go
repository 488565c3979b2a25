// Package flow reads a source of work items, and learns from it what the
// forecast functions and the command need, with notes on whatever is doubtful.
package flow

import (
	"fmt"
	"math"
	"strings"

	"github.com/reckon/reckon/algorithms/forecast"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
	"github.com/reckon/reckon/internal/options"
	"github.com/reckon/reckon/internal/source"
)

// The options that notes advise.
const (
	OptAsOf  note.Option = "as of"
	OptSince note.Option = "since"
)

// Spell words a setting as an option of a function.
func Spell(s note.Setting) string {
	name := strings.ReplaceAll(string(s.Option), " ", "_")
	if s.Value == "" {
		return name
	}
	return name + ": " + s.Value
}

// The limits of a scenario.
const (
	MinPace    = 0.01
	MaxPace    = 100
	MaxDaysOff = 5000
)

// HistoryOptions say how to read the history.
var HistoryOptions = []options.Spec{
	{Name: "finished", Type: options.Text, Default: "finished", Summary: "The column of finish dates. NULL is unfinished."},
	{Name: "size", Type: options.Text, Summary: "A column of points or hours. Without it, items are counted."},
	{Name: "created", Type: options.Text, Summary: "A column of creation dates. With it, new work keeps taking its usual share of the team, " +
		"and only work that exists today counts."},
	{Name: "as_of", Type: options.Free, Summary: "The last day of history; later dates count as not yet known. By default, the source's latest date."},
	{Name: "since", Type: options.Free, Summary: "The first day of history to learn from."},
}

// ScenarioOptions say how the coming days differ from the history.
var ScenarioOptions = []options.Spec{
	{Name: "pace", Type: options.Number, Default: "1", Min: MinPace, Max: MaxPace, Summary: "What if the team were this many times as fast."},
	{Name: "days_off", Type: options.Free, Summary: "Coming days with no work: a list of dates, and of [first, last] pairs."},
}

// Columns name a source's columns. Size and Created may be empty.
type Columns struct{ Finished, Size, Created string }

// ColumnsOf returns the columns that the options name.
func ColumnsOf(o options.Values) Columns {
	return Columns{Finished: o.Text("finished"), Size: o.Text("size"), Created: o.Text("created")}
}

// dayOption returns an option's date, or nil if it was not given.
func dayOption(o options.Values, name string) (*forecast.Day, error) {
	if !o.Has(name) {
		return nil, nil
	}
	day, ok := parseDay(o.Text(name))
	if !ok {
		return nil, fmt.Errorf("option %s is %.60s, but must be a date such as 2027-06-30", name, o.Node(name).JSON())
	}
	return &day, nil
}

func scenarioOf(o options.Values) (forecast.Scenario, error) {
	scenario := forecast.Scenario{Pace: o.Number("pace")}
	list := o.Node("days_off")
	entries := list.Items
	if list.Shape == options.Scalar || list.Shape == options.Object {
		entries = []options.Node{list}
	}
	if len(entries) > MaxDaysOff {
		return scenario, fmt.Errorf("option days_off has %d entries, and the limit is %d; write runs of days as [first, last]", len(entries), MaxDaysOff)
	}
	for _, entry := range entries {
		period, ok := periodOf(entry)
		if !ok {
			return scenario, fmt.Errorf("option days_off holds %.60s, but takes dates and [first, last] pairs, "+
				"as in [2027-05-03, [2027-08-02, 2027-08-13]]", entry.JSON())
		}
		scenario.DaysOff = append(scenario.DaysOff, period)
	}
	return scenario, nil
}

func periodOf(entry options.Node) (forecast.Period, bool) {
	texts, ok := entry.Names()
	if !ok || len(texts) == 0 || len(texts) > 2 {
		return forecast.Period{}, false
	}
	first, firstOK := parseDay(texts[0])
	last, lastOK := parseDay(texts[len(texts)-1])
	return forecast.Period{First: first, Last: last}, firstOK && lastOK && first <= last
}

// MaxAmount limits a size and the work that remains, so that their squares stay finite.
const MaxAmount = 1e15

// amount reads a size, which is NaN for NULL.
func amount(v host.Value) (float64, error) {
	x, err := source.Number(v)
	if err == nil && (x < 0 || x > MaxAmount) {
		err = fmt.Errorf("%s is not from 0 to %g", v, MaxAmount)
	}
	return x, err
}

// Work reads what remains: a number, or a range written [low, high]. It is NaN for NULL.
func Work(v host.Value) (forecast.Work, error) {
	const advice = "give a number, or an 80% range as '[low, high]'"
	text := strings.TrimSpace(v.Bytes())
	if !strings.HasPrefix(text, "[") {
		x, err := amount(v)
		if err != nil {
			return forecast.Work{}, fmt.Errorf("remaining: %w; %s", err, advice)
		}
		return forecast.Work{Low: x, High: x}, nil
	}
	inside, closed := strings.CutSuffix(text[1:], "]")
	first, second, _ := strings.Cut(inside, ",")
	low, lowErr := amount(host.Text(strings.TrimSpace(first)))
	high, highErr := amount(host.Text(strings.TrimSpace(second)))
	if !closed || lowErr != nil || highErr != nil || math.IsNaN(low+high) || low > high {
		return forecast.Work{}, fmt.Errorf("remaining is %.60q; %s, with 0 ≤ low ≤ high", text, advice)
	}
	return forecast.Work{Low: low, High: high}, nil
}
