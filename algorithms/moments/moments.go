// Package moments summarises numbers by their count, mean and spread.
package moments

import (
	"fmt"
	"math"

	"github.com/reckon/reckon/algorithms/frame"
)

// Moments summarises known values. The zero value summarises none.
type Moments struct {
	N    int
	Mean float64
	// Squares is the sum of squared deviations from the mean.
	Squares float64
}

// ByGroup summarises the known values of each group, counted from 0. With nil
// labels every value is in group 0.
func ByGroup(values []float64, labels []int32, groups int) []Moments {
	all := make([]Moments, groups)
	summarise(values, labels, all, make([]float64, groups))
	return all
}

// summarise sums differences from each group's first value, which keeps a
// constant exact and a column far from zero precise.
func summarise(values []float64, labels []int32, all []Moments, origins []float64) {
	var g int32
	for i, x := range values {
		if frame.Missing(x) {
			continue
		}
		if labels != nil {
			g = labels[i]
		}
		m := &all[g]
		if m.N == 0 {
			origins[g] = x
		}
		x -= origins[g]
		m.N, m.Mean, m.Squares = m.N+1, m.Mean+x, m.Squares+x*x
	}
	for g, sums := range all {
		if sums.N > 0 {
			shift := sums.Mean / float64(sums.N)
			all[g] = Moments{sums.N, origins[g] + shift, max(0, sums.Squares-shift*sums.Mean)}
		}
	}
}

// Of summarises the known values.
func Of(values []float64) Moments {
	var all [1]Moments
	var origin [1]float64
	summarise(values, nil, all[:], origin[:])
	return all[0]
}

// Spread returns the mean of the known values and their squares around it.
func Spread(values []float64) (mean, squares float64) {
	m := Of(values)
	return m.Mean, m.Squares
}

// OfColumn is Of, with an error for a column whose spread overflows.
func OfColumn(c frame.Column) (Moments, error) {
	m := Of(c.Values)
	if !(m.Squares < 1e300) {
		return m, fmt.Errorf("column %s has values too large to square; rescale it", c.Name)
	}
	return m, nil
}

// StdDev is the sample standard deviation, or 0 for fewer than two values.
func (m Moments) StdDev() float64 { return math.Sqrt(m.Squares / float64(max(m.N-1, 1))) }

// Pool summarises the values of both m and o, which must not both be empty.
func (m Moments) Pool(o Moments) Moments {
	gap, share := o.Mean-m.Mean, float64(o.N)/float64(m.N+o.N)
	return Moments{m.N + o.N, m.Mean + gap*share, m.Squares + o.Squares + gap*gap*share*float64(m.N)}
}

// Distinct returns the different known values in order of appearance, but no
// more than limit, which should be small.
func Distinct(values []float64, limit int) []float64 {
	var seen []float64
next:
	for _, x := range values {
		for _, s := range seen {
			if s == x {
				continue next
			}
		}
		if !frame.Missing(x) {
			seen = append(seen, x)
			if len(seen) == limit {
				break
			}
		}
	}
	return seen
}
