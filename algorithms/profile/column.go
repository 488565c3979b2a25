package profile

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/moments"
)

// Summary describes one column.
type Summary struct {
	Known, Distinct int
	// Min, Median and Max are NaN for a category.
	Min, Median, Max float64
	Notes            []string
}

// Describe summarises a column and says what looks wrong with it.
func Describe(column frame.Column) Summary {
	known := frame.Known(column.Values)
	s := Summary{Known: len(known), Distinct: len(column.Levels), Min: math.NaN(), Median: math.NaN(), Max: math.NaN()}
	if column.Categorical {
		s.Notes = labelNotes(column.Levels)
	} else if n := len(known); n > 0 {
		sorted := make([]float64, n)
		for i, at := range frame.Order(known) {
			sorted[i] = known[at]
		}
		s.Min, s.Median, s.Max = sorted[0], sorted[(n-1)/2]/2+sorted[n/2]/2, sorted[n-1]
		for _, text := range MissingCodes(column) {
			s.Notes = append(s.Notes, text+"; set it to NULL")
		}
		s.Distinct = len(slices.Compact(sorted))
	}
	switch {
	case s.Known == 0:
		s.Notes = append(s.Notes, "it is empty")
	case s.Distinct == 1:
		s.Notes = append(s.Notes, "it is "+frame.DescribeConstant(column))
	case 2*s.Known < len(column.Values):
		s.Notes = append(s.Notes, "it is mostly missing")
	}
	return s
}

// MissingCodes flags a number at either end of a numeric column that probably
// stands for no value: -1, a row of nines or the largest integer, where the other
// values give no reason to expect it.
func MissingCodes(column frame.Column) []string {
	if column.Categorical {
		return nil
	}
	var notes []string
	least, greatest := frame.Span(column.Values)
	for _, code := range []float64{least, greatest} {
		text := strconv.FormatFloat(code, 'f', -1, 64)
		if code == math.MaxInt64 {
			text = strconv.Itoa(math.MaxInt64) // which a float rounds
		}
		isNines := strings.Trim(text, "-9") == ""
		isLimit := code == math.MaxInt32 || code == math.MaxInt64
		if code != -1 && !isNines && !isLimit {
			continue
		}
		rest := slices.DeleteFunc(slices.Clone(column.Values), func(x float64) bool { return x == code })
		low, high := frame.Span(rest)
		apart := math.Abs(code) >= 99 && math.Abs(code) > 3*max(math.Abs(low), math.Abs(high))
		// -1, 0, 1 is a scale of its own.
		onlyNegative := code < 0 && low >= 0 && high > 1
		if low < high && (onlyNegative || apart) {
			notes = append(notes, fmt.Sprintf("%s (%d of the values) probably means missing", text, len(column.Values)-len(rest)))
		}
	}
	return notes
}

// labelNotes flags labels that differ only in case or spacing, and those that
// probably stand for no value.
func labelNotes(labels []string) []string {
	var notes, twins []string
	first := make(map[string]string, len(labels))
	for _, label := range labels {
		key := strings.ToLower(strings.TrimSpace(label))
		if other, seen := first[key]; !seen {
			first[key] = label
			if slices.Contains([]string{"?", "-", "n/a", "#n/a", "null", "nan", `\n`, "-1", ""}, key) {
				notes = append(notes, fmt.Sprintf("%q probably means missing; set it to NULL", label))
			}
		} else if len(twins) < 3 && len(label) <= 60 {
			twins = append(twins, fmt.Sprintf("%q and %q", other, label))
		}
	}
	if twins != nil {
		notes = append(notes, "some values differ only in case or spacing: "+strings.Join(twins, ", "))
	}
	return notes
}

// Relevance returns the share of the variance of the target's ranks that a
// column's categories or quintiles explain, less what chance would (ε²). It is
// NaN when that cannot be told.
func Relevance(column frame.Column, target []float64) float64 {
	rows := slices.DeleteFunc(sample(target, relevanceRows), func(i int) bool { return frame.Missing(column.Values[i]) })
	groups, y, n := frame.Take(column.Values, rows), ranks(frame.Take(target, rows)), float64(len(rows))
	if !column.Categorical {
		for i, rank := range ranks(groups) {
			groups[i] = math.Floor(5 * rank / n)
		}
	}
	mean, total := moments.Spread(y)
	sums, counts := make([]float64, max(5, len(column.Levels))), make([]float64, max(5, len(column.Levels)))
	for i, group := range groups {
		sums[int(group)] += y[i] - mean
		counts[int(group)]++
	}
	between, k := 0.0, 0.0
	for group, count := range counts {
		if count > 0 {
			between, k = between+sums[group]*sums[group]/count, k+1
		}
	}
	if total == 0 || k == n {
		return math.NaN()
	}
	return max(0, 1-(total-between)/(n-k)/(total/(n-1)))
}

const relevanceRows = 50000
