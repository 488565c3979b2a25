package plot

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/internal/plot/chart"
)

const missingLabel = "(missing)"

func axis(label string, scale chart.Scale) chart.Axis {
	switch {
	case scale == chart.Log && strings.HasSuffix(label, ")"):
		label += ", log scale"
	case scale == chart.Log:
		label += " (log scale)"
	}
	return chart.Axis{Label: label, Scale: scale}
}

// placed is a column as positions along an axis.
type placed struct {
	axis   chart.Axis
	values []float64
}

// place puts a column on an axis: numbers as they are, ISO dates as times, and
// up to most categories side by side, each row shifted a little so that ties show.
func place(c frame.Column, log bool, most int) placed {
	if times, ok := asTimes(c); ok {
		return placed{axis(c.Name, chart.Time), times}
	}
	switch {
	case c.Categorical:
		names, groups := group(c, most)
		values := make([]float64, len(groups))
		for i, g := range groups {
			_, shift := math.Modf(float64(i)*math.Phi + 0.5)
			values[i] = float64(g) + 0.5*(shift-0.5)
		}
		return placed{chart.Axis{Label: c.Name, Scale: chart.Names, Names: names}, values}
	case log:
		return placed{axis(c.Name, chart.Log), c.Values}
	case !slices.ContainsFunc(c.Values, func(x float64) bool { return x != math.Trunc(x) && !frame.Missing(x) }):
		return placed{axis(c.Name, chart.Whole), c.Values}
	}
	return placed{axis(c.Name, chart.Linear), c.Values}
}

// asTimes reads a column whose labels are all ISO dates, as seconds.
func asTimes(c frame.Column) ([]float64, bool) {
	seconds := make([]float64, len(c.Levels))
	for level, label := range c.Levels {
		const whole = "0000-01-01 00:00:00"
		if len(label) < len("2006-01") {
			return nil, false
		}
		text := []byte((label + whole[min(len(label), len(whole)):])[:len(whole)])
		if text[10] == 'T' {
			text[10] = ' '
		}
		t, err := time.Parse(time.DateTime, string(text))
		if err != nil {
			return nil, false
		}
		seconds[level] = float64(t.Unix())
	}
	if len(seconds) == 0 {
		return nil, false
	}
	times := slices.Clone(c.Values)
	for i, level := range times {
		if !frame.Missing(level) {
			times[i] = seconds[int(level)]
		}
	}
	return times, true
}

// group sorts a column's rows into at most most groups. Categories keep their
// commonest labels, in the source's order; numbers with many values fall into quarters.
func group(c frame.Column, most int) (names []string, groups []uint8) {
	missing := slices.ContainsFunc(c.Values, frame.Missing)
	if missing {
		most--
	}
	var of func(x float64) int
	if c.Categorical {
		names, of = groupLabels(c, most)
	} else {
		names, of = groupNumbers(frame.Known(c.Values), most)
	}
	groups = make([]uint8, len(c.Values))
	for i, x := range c.Values {
		groups[i] = uint8(len(names))
		if !frame.Missing(x) {
			groups[i] = uint8(of(x))
		}
	}
	if missing {
		names = append(names, missingLabel)
	}
	return names, groups
}

// commonest returns a category's levels by falling count, and each level's count.
func commonest(c frame.Column) (levels, counts []int) {
	levels, counts = frame.Sequence(len(c.Levels)), make([]int, len(c.Levels))
	for _, x := range c.Values {
		if !frame.Missing(x) {
			counts[int(x)]++
		}
	}
	slices.SortStableFunc(levels, func(a, b int) int { return counts[b] - counts[a] })
	return levels, counts
}

func groupLabels(c frame.Column, most int) ([]string, func(float64) int) {
	kept, _ := commonest(c)
	if len(kept) > most {
		kept = kept[:most-1]
	}
	slices.Sort(kept)
	names, groups := frame.Take(c.Levels, kept), slices.Repeat([]int{len(kept)}, len(c.Levels))
	for g, level := range kept {
		groups[level] = g
	}
	if others := len(c.Levels) - len(kept); others > 0 {
		names = append(names, "("+chart.Count(others, "other")+")")
	}
	return names, func(x float64) int { return groups[int(x)] }
}

func groupNumbers(known []float64, most int) (names []string, of func(float64) int) {
	var tops []float64 // the greatest value of each group
	for i := 0; i < len(known) && len(tops) <= most; i++ {
		if !slices.Contains(tops, known[i]) {
			tops = append(tops, known[i])
		}
	}
	slices.Sort(tops)
	if len(tops) <= most {
		for _, x := range tops {
			names = append(names, fmt.Sprint(x))
		}
	} else {
		tops = nil
		for quarter := 1; quarter <= 4; quarter++ {
			tops = append(tops, frame.Nth(known, (len(known)-1)*quarter/4))
		}
		from, _ := frame.Span(known)
		tops = slices.Compact(tops)
		for _, top := range tops {
			names, from = append(names, chart.Number(from)+" to "+chart.Number(top)), top
		}
	}
	return names, func(x float64) int {
		g, _ := slices.BinarySearch(tops, x)
		return g
	}
}

// knownRows returns the rows where xs has a value.
func knownRows(xs []float64) []int {
	return slices.DeleteFunc(frame.Sequence(len(xs)), func(i int) bool { return frame.Missing(xs[i]) })
}

// ascending returns the rows where xs is known, in its order.
func ascending(xs []float64) []int {
	rows := knownRows(xs)
	values := frame.Take(xs, rows)
	if slices.IsSorted(values) {
		return rows
	}
	sorted := make([]int, len(rows))
	for k, at := range frame.Order(values) {
		sorted[k] = rows[at]
	}
	return sorted
}

func ranges(p *chart.Panel, xs, lows, highs []float64, band bool) {
	rows := ascending(xs)
	p.Ranges(frame.Take(xs, rows), frame.Take(lows, rows), frame.Take(highs, rows), band)
}

func densityCaption(points, panels int) string {
	if !chart.Dense(points, panels) {
		return ""
	}
	return " Darker squares hold more rows."
}
