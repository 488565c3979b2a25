// Package frame holds a table by columns, the form that every method reads.
package frame

import (
	"math"
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/words"
)

// Field says what a column holds.
type Field struct {
	Name        string `json:"name"`
	Categorical bool   `json:"categorical,omitempty"`
	// Levels are a categorical column's labels, in order of first appearance.
	Levels []string `json:"levels,omitempty"`
	// Prose marks a categorical column whose labels are texts to learn words from.
	// In a model it becomes a number, the score that Words gives the text.
	Prose bool         `json:"-"`
	Words *words.Model `json:"words,omitempty"`
	// List and Tag make a number that is 1 where the column List has that tag.
	List string `json:"list,omitempty"`
	Tag  string `json:"tag,omitempty"`
}

// Column is a field with its values: numbers, or positions in Levels. NaN
// stands for a missing value. No value is infinite.
type Column struct {
	Field
	Values []float64
}

// Frame is a set of columns of equal length. Methods treat it as read-only, so
// frames may share columns.
type Frame struct {
	Columns []Column
	Rows    int
}

// Missing reports whether v stands for no value.
func Missing(v float64) bool { return math.IsNaN(v) }

// Numbers returns a numeric column.
func Numbers(name string, values []float64) Column {
	return Column{Name: name, Values: values}
}

// Categories returns a categorical column. An empty label is missing.
func Categories(name string, labels []string) Column {
	c := Column{Name: name, Categorical: true, Values: make([]float64, len(labels))}
	codes := map[string]float64{"": math.NaN()}
	for i, label := range labels {
		code, seen := codes[label]
		if !seen {
			code = float64(len(c.Levels))
			codes[label] = code
			c.Levels = append(c.Levels, label)
		}
		c.Values[i] = code
	}
	return c
}

// New returns the frame of the given columns, which must be equally long.
func New(columns ...Column) Frame {
	if len(columns) == 0 {
		return Frame{}
	}
	return Frame{Columns: columns, Rows: len(columns[0].Values)}
}

// Index returns the position of the named column, ignoring case, or -1.
func (f Frame) Index(name string) int {
	return slices.IndexFunc(f.Columns, func(c Column) bool { return strings.EqualFold(c.Name, name) })
}

// Fields returns the columns without their values.
func (f Frame) Fields() []Field {
	fields := make([]Field, len(f.Columns))
	for j, c := range f.Columns {
		fields[j] = c.Field
	}
	return fields
}

// Row copies row i into dst, which has one place for each column.
func (f Frame) Row(i int, dst []float64) []float64 {
	for j := range f.Columns {
		dst[j] = f.Columns[j].Values[i]
	}
	return dst
}

// Select returns the frame of the given columns, sharing their values.
func (f Frame) Select(columns []int) Frame {
	return Frame{Columns: Take(f.Columns, columns), Rows: f.Rows}
}

// Take returns a copy of the given rows. Levels stay as they are, so some may
// no longer occur.
func (f Frame) Take(rows []int) Frame {
	taken := Frame{Columns: make([]Column, len(f.Columns)), Rows: len(rows)}
	for j, c := range f.Columns {
		taken.Columns[j] = Column{Field: c.Field, Values: Take(c.Values, rows)}
	}
	return taken
}

// Take returns the values at the given positions.
func Take[T any](values []T, positions []int) []T {
	taken := make([]T, len(positions))
	for i, at := range positions {
		taken[i] = values[at]
	}
	return taken
}

// Known returns a copy of values without the missing ones.
func Known(values []float64) []float64 {
	return slices.DeleteFunc(slices.Clone(values), Missing)
}

// CountKnown returns how many values are not missing.
func CountKnown(values []float64) int {
	n := 0
	for _, x := range values {
		if !Missing(x) {
			n++
		}
	}
	return n
}

// Span returns the least and greatest known value, or NaN when there is none.
func Span(values []float64) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, x := range values {
		if x < low {
			low = x
		}
		if x > high {
			high = x
		}
	}
	if low > high {
		return math.NaN(), math.NaN()
	}
	return low, high
}

// Sequence returns 0 to n-1.
func Sequence(n int) []int {
	positions := make([]int, n)
	for i := range positions {
		positions[i] = i
	}
	return positions
}
