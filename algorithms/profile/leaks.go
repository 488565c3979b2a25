// Package profile looks through a table for what would mislead a model.
package profile

import (
	"context"
	"fmt"
	"slices"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/moments"
)

// Leak is a column that gives the target away.
type Leak struct {
	Column int
	// Reason continues a sentence that starts with the column's name.
	Reason string
	// Partners are the other columns of the formula that gives the target.
	Partners []int
	// Certain says that the column was computed from the target, or the target
	// from it. Otherwise it may be no more than a very good predictor.
	Certain bool
}

const (
	// A correlation from here up reproduces the target.
	reproduces = 0.99
	// Among fewer rows, some pair of columns could reach it by chance.
	leakRows = 10
	// Larger tables are judged on a sample.
	sampleRows = 2000
)

// Leaks finds the columns that give the target away: copies of it, parts that add
// up to it, and one half of each pair that makes it by ×, ÷, + or −, or as an
// estimate and its overrun. A column that only comes close is listed too, but not
// as Certain.
func Leaks(ctx context.Context, inputs frame.Frame, target frame.Column) ([]Leak, error) {
	rows := sample(target.Values, sampleRows)
	if len(rows) < copyRows {
		return nil, nil
	}
	if target.Categorical || len(moments.Distinct(target.Values, 3)) < 3 {
		return categoryLeaks(inputs, target, rows), nil
	}
	y := newSeries(target.Name, frame.Take(target.Values, rows))
	var leaks []Leak
	var suspects, nearCopies []*suspect
	for j, column := range inputs.Columns {
		if column.Categorical {
			continue
		}
		s := newSuspect(j, column.Name, frame.Take(column.Values, rows), y)
		reason, certain := copying(s, y)
		if !certain && s.alone >= reproduces {
			reason, certain = fmt.Sprintf("reproduces %s (correlation %.3f%s)", y.name, s.alone, s.scale(y)), padded(s, y)
		}
		if reason != "" {
			leaks = append(leaks, Leak{Column: j, Reason: reason, Certain: certain})
		}
		s.copies = certain
		if certain && !newTrial(first, s.nonZero, s.nonZero, y, sampleRows).holds() {
			nearCopies = append(nearCopies, s)
		}
		// A copy with zeros may be half of a formula, as an amount billed is, and that says more.
		if s.alone > 0 && (!s.copies || s.nonZero != s.series) {
			suspects = append(suspects, s)
		}
	}
	pairs, err := pairLeaks(ctx, suspects, y)
	if err != nil {
		return nil, err
	}
	indirect, err := indirectLeaks(ctx, suspects, nearCopies, y)
	return bestOfEach(slices.Concat(partLeaks(inputs, target, rows), pairs, leaks, indirect)), err
}

// indirectLeaks finds the columns that were computed from a column which is the
// target in most rows, such as one developer's overrun from that developer's hours.
func indirectLeaks(ctx context.Context, suspects, nearCopies []*suspect, y *series) ([]Leak, error) {
	const most = 3 // each takes a search through every pair
	suspects = slices.DeleteFunc(slices.Clone(suspects), func(s *suspect) bool { return s.copies })
	var leaks []Leak
	for _, near := range nearCopies[:min(len(nearCopies), most)] {
		found, err := pairLeaks(ctx, suspects, near.series)
		if err != nil {
			return nil, err
		}
		for _, leak := range found {
			if leak.Certain {
				leak.Reason += ", and that is often " + y.name + " itself"
				leaks = append(leaks, leak)
			}
		}
	}
	return leaks, nil
}

// bestOfEach keeps each column's first certain leak, or else its first, in the
// order of the columns.
func bestOfEach(leaks []Leak) []Leak {
	certain := slices.DeleteFunc(slices.Clone(leaks), func(l Leak) bool { return !l.Certain })
	leaks = append(certain, leaks...)
	slices.SortStableFunc(leaks, func(a, b Leak) int { return a.Column - b.Column })
	return slices.CompactFunc(leaks, func(a, b Leak) bool { return a.Column == b.Column })
}

// Withheld returns the columns that a fit should leave out: the certain leaks.
// It returns none when they, or one of them and its partners, are all the inputs
// that vary. Whoever fits y on just a and b means to find y = a + b.
func Withheld(inputs frame.Frame, leaks []Leak) []int {
	var varying, withheld []int
	for j, column := range inputs.Columns {
		if low, high := frame.Span(column.Values); low < high {
			varying = append(varying, j)
		}
	}
	areAll := func(columns []int) bool {
		return !slices.ContainsFunc(varying, func(j int) bool { return !slices.Contains(columns, j) })
	}
	for _, leak := range leaks {
		if !leak.Certain {
			continue
		}
		if areAll(append([]int{leak.Column}, leak.Partners...)) {
			return nil
		}
		withheld = append(withheld, leak.Column)
	}
	if areAll(withheld) {
		return nil
	}
	return withheld
}

// sample returns about size rows that have a value, in a shuffled order.
func sample(values []float64, size int) []int {
	known := frame.CountKnown(values)
	stride := max(1, known/size)
	var rows []int
	for _, at := range frame.Shuffled(len(values)/stride, 1) {
		// The offset keeps the sample out of step with any cycle in the rows.
		row := at*stride + int(uint32(at)*2654435761>>8)%stride
		if !frame.Missing(values[row]) {
			rows = append(rows, row)
		}
	}
	return rows
}
