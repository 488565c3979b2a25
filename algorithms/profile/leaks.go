// Package profile looks through a table for what would mislead a model.
package profile

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/parallel"
)

// Leak is a column that gives the target away.
type Leak struct {
	Column int
	// Reason continues a sentence that starts with the column's name.
	Reason string
}

const (
	// A correlation from here up reproduces the target.
	reproduces = 0.99
	// Among fewer rows, some pair of columns could reach it by chance.
	leakRows = 10
	// Larger tables are judged on a sample, and pairs first on a glance.
	sampleRows = 2000
	glanceRows = 40
)

// Leaks finds the columns that reproduce the target, alone or joined to one
// other by ×, ÷, + or − or as an overrun of it. Of a pair it blames the one that
// says less about the target alone: the rate, and not the size. Of more parts
// that add up to the target, it blames all.
func Leaks(ctx context.Context, inputs frame.Frame, target frame.Column) ([]Leak, error) {
	rows := sample(target.Values, sampleRows)
	if len(rows) < leakRows {
		return nil, nil
	}
	if target.Categorical {
		return categoryLeaks(inputs, target, rows), nil
	}
	y := newSeries(frame.Take(target.Values, rows))
	var leaks []Leak
	var suspects []*series
	for j, column := range inputs.Columns {
		if column.Categorical {
			continue
		}
		s := newSeries(frame.Take(column.Values, rows))
		s.column, s.name, s.alone = j, column.Name, s.agreement(y)
		if s.alone >= reproduces {
			leaks = append(leaks, Leak{j, fmt.Sprintf("reproduces %s (correlation %.3f%s)", target.Name, s.alone, scale(s.positive && y.positive))})
		} else if s.alone > 0 {
			suspects = append(suspects, s)
		}
	}
	slices.SortStableFunc(suspects, func(a, b *series) int { return cmp.Compare(a.alone, b.alone) })
	found := make([]string, len(suspects))
	err := parallel.For(ctx, len(suspects), func(i int) error {
		best := reproduces
		for _, other := range suspects[i+1:] {
			if r := overrun(other, suspects[i], y); r >= reproduces && found[i] == "" && 1-r < (1-other.alone)/3 {
				found[i] = fmt.Sprintf("gives %s away: it follows the ratio between that and %s (correlation %.3f)", target.Name, other.name, r)
			}
			for _, join := range joins {
				if join.agreement(other, suspects[i], y, glanceRows) < 0.8 {
					continue
				}
				// The pair must also explain most of what its better member leaves.
				if r := join.agreement(other, suspects[i], y, len(rows)); r >= best && 1-r < (1-other.alone)/3 {
					best, found[i] = r, fmt.Sprintf("gives %s away: %s %s %s reproduces it (correlation %.3f)",
						target.Name, other.name, join.sign, suspects[i].name, r)
				}
			}
		}
		return nil
	})
	for i, reason := range found {
		if reason != "" {
			leaks = append(leaks, Leak{suspects[i].column, reason})
		}
	}
	blamed := func(part Leak) bool {
		return slices.ContainsFunc(leaks, func(l Leak) bool { return l.Column == part.Column })
	}
	if parts := partLeaks(inputs, target, rows); len(parts) > 2 || !slices.ContainsFunc(parts, blamed) {
		leaks = append(leaks, slices.DeleteFunc(parts, blamed)...)
	}
	slices.SortFunc(leaks, func(a, b Leak) int { return a.Column - b.Column })
	return leaks, err
}

// sample returns about size rows that have a value, in a shuffled order.
func sample(values []float64, size int) []int {
	stride := max(1, len(values)/size)
	var rows []int
	for _, at := range frame.Shuffled(len(values)/stride, 1) {
		// The offset keeps the sample out of step with any cycle in the rows.
		if i := at*stride + int(uint32(at)*2654435761>>8)%stride; !frame.Missing(values[i]) {
			rows = append(rows, i)
		}
	}
	return rows
}

// series is a sampled column with its logarithms, NaN where it has none.
type series struct {
	values, logs []float64
	// positive says that enough values are above zero to judge by logarithms.
	positive bool
	column   int
	name     string
	alone    float64
}

func newSeries(values []float64) *series {
	s := &series{values: values, logs: make([]float64, len(values))}
	known, positive := 0, 0
	for i, x := range values {
		if s.logs[i] = logarithm(x); !frame.Missing(x) {
			known++
		}
		if x > 0 {
			positive++
		}
	}
	s.positive = 10*positive >= 9*known
	return s
}

func logarithm(x float64) float64 {
	if x > 0 {
		return math.Log(x)
	}
	return math.NaN()
}

// agreement is the size of the correlation with y: of logarithms where both have
// them, so that one giant project cannot make it.
func (s *series) agreement(y *series) float64 {
	if s.positive && y.positive {
		return correlation(len(s.logs), func(i int) float64 { return s.logs[i] }, y.logs)
	}
	if y.positive {
		return min(correlation(len(s.values), func(i int) float64 { return s.values[i] }, y.values), rankCorrelation(s.values, y.values))
	}
	return correlation(len(s.values), func(i int) float64 { return s.values[i] }, y.values)
}

func scale(logs bool) string {
	if logs {
		return " of logarithms"
	}
	return ""
}

// overrun is how closely b follows y ÷ a or its inverse, as a percentage over an
// estimate does.
func overrun(a, b, y *series) float64 {
	for _, ratio := range []func(i int) float64{
		func(i int) float64 { return y.values[i] / a.values[i] },
		func(i int) float64 { return a.values[i] / y.values[i] },
	} {
		if n := len(y.values); a.positive && correlation(min(n, glanceRows), ratio, b.values) >= 0.9 && correlation(n, ratio, b.values) >= reproduces {
			ratios := make([]float64, n)
			for i := range ratios {
				ratios[i] = ratio(i)
			}
			return min(correlation(n, ratio, b.values), rankCorrelation(ratios, b.values))
		}
	}
	return 0
}

// join is a way to make one number of two.
type join struct {
	sign    string
	product bool    // adds logarithms, not values
	second  float64 // the sign of the second part
}

var joins = []join{{"×", true, 1}, {"÷", true, -1}, {"+", false, 1}, {"−", false, -1}}

// agreement is the size of the correlation of the joined columns with y over
// the first n rows. It is 1 where those are too few to tell and more remain.
func (j join) agreement(a, b, y *series, n int) float64 {
	n = min(n, len(y.values))
	sum := func(i int) float64 { return a.values[i] + j.second*b.values[i] }
	var r float64
	switch {
	case j.product && a.positive && b.positive && y.positive:
		r = correlation(n, func(i int) float64 { return a.logs[i] + j.second*b.logs[i] }, y.logs)
	case j.product && j.second > 0:
		r = correlation(n, func(i int) float64 { return a.values[i] * b.values[i] }, y.values)
	case j.product:
		r = max(correlation(n, func(i int) float64 { return a.values[i] / b.values[i] }, y.values),
			correlation(n, func(i int) float64 { return b.values[i] / a.values[i] }, y.values))
	default:
		r = correlation(n, sum, y.values)
	}
	if n < len(y.values) && r == tooFew {
		return 1
	}
	if r >= reproduces && n == len(y.values) && !j.product {
		joined := make([]float64, n)
		for i := range joined {
			joined[i] = sum(i)
		}
		r = min(r, rankCorrelation(joined, y.values))
	}
	return r
}

const tooFew = -1

// correlation returns the size of Pearson's correlation over the first n rows
// where both sides are finite: 0 for a constant, or tooFew.
func correlation(n int, x func(i int) float64, y []float64) float64 {
	var count, x0, y0, sx, sy, sxx, syy, sxy float64
	for i, b := range y[:n] {
		a := x(i)
		if sum := a + b; sum-sum != 0 {
			continue
		}
		if count == 0 {
			x0, y0 = a, b
		}
		a, b = a-x0, b-y0
		count, sx, sy, sxx, syy, sxy = count+1, sx+a, sy+b, sxx+a*a, syy+b*b, sxy+a*b
	}
	if count < leakRows {
		return tooFew
	}
	if r := math.Abs(sxy-sx*sy/count) / math.Sqrt(sxx-sx*sx/count) / math.Sqrt(syy-sy*sy/count); r <= 2 {
		return min(r, 1)
	}
	return 0
}

// rankCorrelation returns the size of Spearman's correlation over the rows where
// both sides are known.
func rankCorrelation(x, y []float64) float64 {
	rows := slices.DeleteFunc(frame.Sequence(len(x)), func(i int) bool { return frame.Missing(x[i]) || frame.Missing(y[i]) })
	a := ranks(frame.Take(x, rows))
	return correlation(len(rows), func(i int) float64 { return a[i] }, ranks(frame.Take(y, rows)))
}

// ranks returns each value's position in order; ties share the mean of theirs.
func ranks(values []float64) []float64 {
	order, ranked := frame.Order(values), make([]float64, len(values))
	for start, end := 0, 0; start < len(order); start = end {
		for end < len(order) && values[order[end]] == values[order[start]] {
			end++
		}
		for _, i := range order[start:end] {
			ranked[i] = float64(start+end-1) / 2
		}
	}
	return ranked
}

// categoryLeaks finds the categories that determine a categorical target.
func categoryLeaks(inputs frame.Frame, target frame.Column, rows []int) []Leak {
	var leaks []Leak
	wrongAlone := misses(make([]float64, len(rows)), frame.Take(target.Values, rows))
	for j, column := range inputs.Columns {
		if column.Categorical && len(column.Levels)*leakRows <= len(rows) && wrongAlone >= leakRows &&
			float64(misses(frame.Take(column.Values, rows), frame.Take(target.Values, rows))) <= (1-reproduces)*float64(wrongAlone) {
			leaks = append(leaks, Leak{j, "determines " + target.Name})
		}
	}
	return leaks
}

// misses counts the rows whose outcome is not the commonest in their group.
func misses(groups, outcomes []float64) int {
	counts, commonest := map[[2]uint64]int{}, map[uint64]int{}
	for i, group := range groups {
		key := [2]uint64{math.Float64bits(group), math.Float64bits(outcomes[i])}
		counts[key]++
		commonest[key[0]] = max(commonest[key[0]], counts[key])
	}
	wrong := len(groups)
	for _, n := range commonest {
		wrong -= n
	}
	return wrong
}
