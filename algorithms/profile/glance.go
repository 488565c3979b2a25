package profile

import (
	"math"
	"math/bits"

	"github.com/reckon/reckon/algorithms/frame"
)

// A thousand columns make half a million pairs, so each gets only a glance at
// first: at this many rows for a correlation, and fewer for an exact formula.
const (
	glanceRows = 40
	ratioRows  = 17
)

// rowSet has a bit for each row of a sample.
type rowSet []uint64

func knownRows(values []float64) rowSet {
	set := make(rowSet, (len(values)+63)/64)
	for i, x := range values {
		if !frame.Missing(x) {
			set[i/64] |= 1 << (i % 64)
		}
	}
	return set
}

// glance is a few rows of two columns and the target. Its memory serves pair after pair.
type glance struct {
	rows    []int
	a, b, y series
}

// take fills the glance with at most limit of the rows where both columns are known.
func (g *glance) take(a, b, y *series, limit int) {
	g.rows = g.rows[:0]
	for w := 0; w < len(a.known) && len(g.rows) < limit; w++ {
		for both := a.known[w] & b.known[w]; both != 0 && len(g.rows) < limit; both &= both - 1 {
			g.rows = append(g.rows, 64*w+bits.TrailingZeros64(both))
		}
	}
	g.a.copyRows(a, g.rows)
	g.b.copyRows(b, g.rows)
	g.y.copyRows(y, g.rows)
}

func (s *series) copyRows(from *series, rows []int) {
	s.values, s.logs, s.positive, s.rounding = s.values[:0], s.logs[:0], from.positive, from.rounding
	for _, i := range rows {
		s.values, s.logs = append(s.values, from.values[i]), append(s.logs, from.logs[i])
	}
}

// steady reports whether a formula's ratio to the target is about the same in half
// of all neighbouring rows, as it must be if the formula is exact.
func (g *glance) steady(formula func(a, b float64) float64) bool {
	if len(g.rows) < leakRows {
		return false
	}
	tolerance := 3*closeEnough + 2*max(g.a.rounding.share, g.b.rounding.share, g.y.rounding.share)
	changes, last := 0, math.NaN()
	for i, y := range g.y.values {
		if y == 0 {
			continue
		}
		ratio := formula(g.a.values[i], g.b.values[i]) / y
		if math.Abs(ratio-last) > tolerance*math.Abs(last) {
			changes++
		}
		if 2*changes > len(g.rows) {
			return false
		}
		last = ratio
	}
	return true
}
