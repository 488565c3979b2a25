package sqlfuncs

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/regress"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
	"github.com/reckon/reckon/internal/options"
	"github.com/reckon/reckon/internal/source"
)

var eventOption = options.Spec{Name: "event", Type: options.Text,
	Summary: "For a target of two values, the one whose probability is predicted. By default 1, or the rarer label."}

// target returns a table's target as numbers. One of two classes is 1 for the event, and otherwise 0.
func (c *call) target(table *source.Table, name string) ([]float64, *regress.Classes, error) {
	column := table.Column(name)
	classes := classesOf(column)
	if classes == nil {
		y, err := table.Numbers(name)
		switch {
		case column.Categorical && len(column.Levels) > 0 && !slices.ContainsFunc(column.Levels, isNumeral):
			return nil, nil, fmt.Errorf("the target is not numeric, nor one of two labels: %s has %s (%.200s); choose a column of numbers, "+
				"or select a condition on this one", column.Name, note.Count(len(column.Levels), "label"), note.List(column.Levels))
		case err != nil:
			return nil, nil, fmt.Errorf("the target is not numeric, nor one of two labels: %w", err)
		case c.opts.Has("event"):
			return nil, nil, fmt.Errorf("option event needs a target that holds 0 and 1, or two labels, and %s does not; "+
				"remove it, or select a condition such as hours > 40 AS long", column.Name)
		}
		return y, nil, nil
	}
	if c.opts.Has("event") {
		switch event := c.opts.Text("event"); outcome(classes, host.Text(event)) {
		case 1:
		case 0:
			classes.Event, classes.Other = classes.Other, classes.Event
		default:
			return nil, nil, fmt.Errorf("option event is %.40q, but %s holds %.40q and %.40q; name one of them",
				event, column.Name, classes.Event, classes.Other)
		}
	} else if !classes.Numbers() {
		text := fmt.Sprintf("predicting the probability that %s is %.40q, the rarer label; option event names the other", column.Name, classes.Event)
		c.note(note.Note{Kind: note.Guess, Column: column.Name, Text: text})
	}
	y := make([]float64, len(column.Values))
	for i, x := range column.Values {
		switch {
		case frame.Missing(x):
			y[i] = x
		case column.Categorical:
			y[i] = outcome(classes, host.Text(column.Levels[int(x)]))
		default:
			y[i] = outcome(classes, host.Real(x))
		}
	}
	return y, classes, nil
}

func isNumeral(label string) bool {
	_, err := source.Number(host.Text(label))
	return err == nil
}

// classesOf returns the classes of a column that holds 0 and 1, or two labels, and otherwise nil.
func classesOf(column frame.Column) *regress.Classes {
	if !column.Categorical {
		return regress.ZeroAndOne(column.Values)
	}
	// Labels that differ only in letter case are one, under the first spelling.
	var labels []string
	kinds := make([]int, len(column.Levels))
	for level, label := range column.Levels {
		kinds[level] = slices.IndexFunc(labels, func(known string) bool { return strings.EqualFold(known, label) })
		if kinds[level] < 0 {
			kinds[level], labels = len(labels), append(labels, label)
		}
		if len(labels) > 2 {
			return nil
		}
	}
	if len(labels) < 2 {
		return nil
	}
	var numbers []float64
	for _, label := range labels {
		if x, err := source.Number(host.Text(label)); err == nil {
			numbers = append(numbers, x)
		}
	}
	if classes := regress.ZeroAndOne(numbers); classes != nil || len(numbers) == 1 {
		return classes // a number beside a word is an amount with a stray value
	}
	rarer, other := labels[0], labels[1]
	known, others := frame.Known(column.Values), 0
	for _, level := range known {
		others += kinds[int(level)]
	}
	// A tie goes to the later in the alphabet, as yes and true are.
	if firsts := len(known) - others; others < firsts || others == firsts && other > rarer {
		rarer, other = other, rarer
	}
	return &regress.Classes{Event: rarer, Other: other}
}

// outcome returns 1 for a value that is the event, 0 for the other class, and NaN for anything else.
func outcome(classes *regress.Classes, value host.Value) float64 {
	labels, label := []string{classes.Other, classes.Event}, value.String()
	if x, err := source.Number(value); err == nil && classes.Numbers() {
		label = wholeOrReal(x).String()
	}
	at := slices.IndexFunc(labels, func(known string) bool { return strings.EqualFold(known, label) })
	if at < 0 {
		return math.NaN()
	}
	return float64(at)
}

// actual reads a row's own value of a regression's target, which is NaN where it is missing or unreadable.
func (c *call) actual(m *regress.Model, value host.Value) float64 {
	x, err := source.Number(value)
	switch missing := err == nil && frame.Missing(x); {
	case missing:
	case m.Classes != nil:
		x = outcome(m.Classes, value)
		if frame.Missing(x) {
			c.tell(fmt.Sprintf("actual is NULL where %s is neither %.40q nor %.40q", m.Target, m.Classes.Event, m.Classes.Other))
		}
	case err != nil:
		c.tell("actual is NULL where " + m.Target + " is not a number")
		return math.NaN()
	}
	return x
}
