package profile

import (
	"cmp"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/reckon/reckon/algorithms/frame"
)

// The search for parts tries this many sets of columns at most, on this many rows.
const (
	mostSets = 20000
	partRows = 100
)

// part is a column's share of the target in each row, with NULL as nothing.
type part struct {
	column int
	shares []float64
	sum    float64
}

// partLeaks finds columns that add up to the target, as the hours of phases do.
func partLeaks(inputs frame.Frame, target frame.Column, rows []int) []Leak {
	rows = slices.DeleteFunc(slices.Clone(rows), func(i int) bool { return target.Values[i] <= 0 })
	rows = rows[:min(len(rows), partRows)]
	low, high := frame.Span(frame.Take(target.Values, rows))
	if len(rows) < leakRows || low == high {
		return nil
	}
	var parts []part
	nothing, everything := make([]float64, len(rows)), slices.Repeat([]float64{1}, len(rows))
	for j, column := range inputs.Columns {
		if column.Categorical {
			continue
		}
		p := part{column: j, shares: make([]float64, len(rows))}
		for k, i := range rows {
			if !frame.Missing(column.Values[i]) {
				p.shares[k] = column.Values[i] / target.Values[i]
			}
		}
		p.sum = floats.Sum(p.shares)
		fitsInside := p.sum > 0 && floats.Min(p.shares) >= 0 && couldAddUp(p.shares, everything)
		isWhole := couldAddUp(p.shares, nothing)
		if fitsInside && !isWhole {
			parts = append(parts, p)
		}
	}
	var columns []int
	for _, p := range addingUp(parts, len(rows)) {
		columns = append(columns, p.column)
	}
	slices.Sort(columns)
	var names []string
	for _, j := range columns {
		names = append(names, inputs.Columns[j].Name)
	}
	var leaks []Leak
	reason := "gives " + target.Name + " away: " + strings.Join(names, " + ") + " adds up to it"
	for k, j := range columns {
		leaks = append(leaks, Leak{Column: j, Reason: reason, Partners: slices.Concat(columns[:k], columns[k+1:]), Certain: true})
	}
	return leaks
}

// addingUp searches depth first, largest part first, for parts whose shares add up to 1.
func addingUp(parts []part, rows int) []part {
	slices.SortStableFunc(parts, func(a, b part) int { return cmp.Compare(b.sum, a.sum) })
	// rest[k] adds up the parts from k on.
	rest := make([][]float64, len(parts)+1)
	rest[len(parts)] = make([]float64, rows)
	for k, p := range slices.Backward(parts) {
		rest[k] = floats.AddTo(make([]float64, rows), rest[k+1], p.shares)
	}
	tried, nothing := 0, rest[len(parts)]
	var extend func(sum []float64, from int) []part
	extend = func(sum []float64, from int) []part {
		with := make([]float64, rows)
		for k := from; k < len(parts) && tried < mostSets; k++ {
			tried++
			floats.AddTo(with, sum, parts[k].shares)
			if !couldAddUp(with, rest[k+1]) {
				continue
			}
			if couldAddUp(with, nothing) {
				return []part{parts[k]}
			}
			if found := extend(with, k+1); found != nil {
				return append(found, parts[k])
			}
		}
		return nil
	}
	return extend(nothing, 0)
}

// couldAddUp reports whether nearly every row's sum reaches 1 with at most its spare added.
func couldAddUp(sums, spare []float64) bool {
	misses := 0
	for i, sum := range sums {
		if sum > 1+closeEnough || sum+spare[i] < 1-closeEnough {
			misses++
		}
	}
	// Among the fewest rows, chance alone could come within a slip.
	return float64(misses) <= slips*float64(len(sums)-leakRows)
}
