package profile

import (
	"math"
	"slices"

	"github.com/reckon/reckon/algorithms/frame"
)

// series is a sampled column with its logarithms, NaN where it has none.
type series struct {
	name         string
	values, logs []float64
	// positive says that enough values are above zero to judge by logarithms.
	positive bool
	rounding rounding
	known    rowSet
}

func newSeries(name string, values []float64) *series {
	s := &series{name: name, values: values, logs: make([]float64, len(values)), rounding: roundingOf(values), known: knownRows(values)}
	positive := 0
	for i, x := range values {
		s.logs[i] = logarithm(x)
		if x > 0 {
			positive++
		}
	}
	s.positive = 10*positive >= 9*frame.CountKnown(values)
	return s
}

// withoutZeros returns the series with its zeros as missing, or itself if it has none.
func (s *series) withoutZeros() *series {
	if !slices.Contains(s.values, 0) {
		return s
	}
	values := slices.Clone(s.values)
	for i, x := range values {
		if x == 0 {
			values[i] = math.NaN()
		}
	}
	return newSeries(s.name, values)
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
	switch {
	case s.positive && y.positive:
		return size(correlationOf(s.logs, y.logs))
	case y.positive:
		return min(size(correlationOf(s.values, y.values)), size(rankCorrelation(s.values, y.values)))
	default:
		return size(correlationOf(s.values, y.values))
	}
}

// scale ends the wording of an agreement.
func (s *series) scale(y *series) string {
	if s.positive && y.positive {
		return " of logarithms"
	}
	return ""
}

// size is the strength of a correlation, which is 0 where it cannot be told.
func size(r float64) float64 {
	if math.IsNaN(r) {
		return 0
	}
	return math.Abs(r)
}

func finite(x float64) bool { return x-x == 0 }

// correlation returns Pearson's correlation over the rows of y where both sides
// are finite: 0 for a constant, and NaN among too few rows.
func correlation(x func(i int) float64, y []float64) float64 {
	var count, x0, y0, sx, sy, sxx, syy, sxy float64
	for i, b := range y {
		a := x(i)
		if !finite(a + b) {
			continue
		}
		if count == 0 {
			x0, y0 = a, b
		}
		a, b = a-x0, b-y0
		count++
		sx, sy = sx+a, sy+b
		sxx, syy, sxy = sxx+a*a, syy+b*b, sxy+a*b
	}
	if count < leakRows {
		return math.NaN()
	}
	r := (sxy - sx*sy/count) / math.Sqrt(sxx-sx*sx/count) / math.Sqrt(syy-sy*sy/count)
	if !finite(r) {
		return 0
	}
	return max(-1, min(r, 1))
}

func correlationOf(x, y []float64) float64 {
	return correlation(func(i int) float64 { return x[i] }, y)
}

// rankCorrelation returns Spearman's correlation over the rows where both sides are known.
func rankCorrelation(x, y []float64) float64 {
	rows := slices.DeleteFunc(frame.Sequence(len(x)), func(i int) bool { return frame.Missing(x[i]) || frame.Missing(y[i]) })
	return correlationOf(ranks(frame.Take(x, rows)), ranks(frame.Take(y, rows)))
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
