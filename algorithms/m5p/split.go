package m5p

import (
	"math"
	"sync"
)

// cut is a way to split a node.
type cut struct {
	column int
	rows   int // that go left; 0 for no cut
	// below and above are the entries on either side of the cut.
	below, above entry
	// cost is the row-weighted impurity of the sides, over the node's own.
	cost float64
}

func (t *tree) splittable(n int) bool { return n >= t.MinSplit && n >= 2*t.leastSide(n) }

func (t *tree) leastSide(n int) int { return max(max(1, n/5)+1, t.MinLeaf) }

// bestCut returns the cut that most reduces the impurity, the fifth root of the
// variance. A later column must win by a margin, so ties go to the earliest.
func (t *tree) bestCut(start, end int, variance float64) cut {
	s := search{tree: t, start: start, end: end, variance: variance, best: cut{cost: math.Inf(1)}, margin: 1e-9}
	if t.Weka {
		s.margin = 1e-6 / math.Pow(variance, 0.2)
	}
	for j := range t.columns {
		if !t.columns[j].constant(start, end) {
			s.scan(j)
		}
	}
	return s.best
}

type search struct {
	*tree
	start, end       int
	variance, margin float64
	best             cut
}

// scan tries the cuts of one column. It first bounds each one's cost cheaply,
// and then takes exact roots only for those that could win.
func (s *search) scan(j int) {
	entries := s.columns[j].entries[s.start:s.end]
	n := len(entries)
	first, last := s.leastSide(n), n-s.leastSide(n)
	if entries[first-1].rank == entries[last].rank {
		return
	}
	// A cut at k leaves k rows on the left. The sides' variances, over the node's,
	// go in lefts[k-1] and rights[k]; until then lefts holds the targets.
	lefts, rights := s.targets[s.start:s.end], s.rights[s.start:s.end]
	rightVariances(entries, s.design.Y, first, last, 1/s.variance, lefts, rights)
	least, from, to := boundCosts(entries, first, last, 1/s.variance, lefts, rights)
	if least/float64(n) >= s.best.cost-s.margin {
		return
	}
	// Each indicator of a category is a column of its own.
	categorical, own := s.columns[j].categorical, cut{cost: math.Inf(1)}
	if categorical {
		from, to = first, last
	}
	roots, reach := rootChords(), withSlack(least, n)
	for k := from; k <= to; k++ {
		if entries[k].rank == entries[k-1].rank {
			continue
		}
		left, right := lefts[k-1], rights[k]
		if !categorical && float64(k)*roots.below(left)+float64(n-k)*roots.below(right) > reach {
			continue
		}
		cost := (float64(k)*roots.exact(left) + float64(n-k)*roots.exact(right)) / float64(n)
		candidate := cut{column: j, rows: k, below: entries[k-1], above: entries[k], cost: cost}
		if categorical {
			s.challenge(candidate)
		} else if cost < own.cost-1e-12 {
			own = candidate
		}
	}
	s.challenge(own)
}

// rightVariances fills targets, and rights at each cut. Measuring from a value
// of the side itself makes a constant side's variance exactly zero.
func rightVariances(entries []entry, y []float64, first, last int, scale float64, targets, rights []float64) {
	n := len(entries)
	targets, rights = targets[:n], rights[:n]
	for k, e := range entries {
		targets[k] = y[e.row]
	}
	var side sums
	origin := targets[n-1]
	for _, target := range targets[last+1:] {
		side = side.plus(target - origin)
	}
	for k := last; k >= first; k-- {
		side = side.plus(targets[k] - origin)
		if entries[k].rank != entries[k-1].rank {
			rights[k] = side.variance(n-k) * scale
		}
	}
}

// boundCosts replaces targets[k-1] by the left variance at each cut k. It returns
// the least bound on a cut's cost, times the rows, and the span of the cuts that
// come close to it.
func boundCosts(entries []entry, first, last int, scale float64, targets, rights []float64) (least float64, from, to int) {
	n, roots, origin := len(entries), rootChords(), targets[0]
	var side sums
	for _, target := range targets[:first-1] {
		side = side.plus(target - origin)
	}
	least, reach := math.Inf(1), math.Inf(1)
	for k := first; k <= last; k++ {
		side = side.plus(targets[k-1] - origin)
		if entries[k].rank == entries[k-1].rank {
			continue
		}
		left := side.variance(k) * scale
		targets[k-1] = left
		if bound := float64(k)*roots.below(left) + float64(n-k)*roots.below(rights[k]); bound <= reach {
			own := withSlack(bound, n)
			to = k
			if own < least {
				from = k
			}
			if bound < least {
				least, reach = bound, own
			}
		}
	}
	return least, from, to
}

// withSlack returns the most that a cost of n rows can be, given its bound.
func withSlack(bound float64, n int) float64 { return bound*(1+chordSlack) + float64(n)*tinyRoot }

func (s *search) challenge(c cut) {
	if c.cost < s.best.cost-s.margin {
		s.best = c
	}
}

// sums are the running totals of one side.
type sums struct{ sum, squares float64 }

func (m sums) plus(x float64) sums { return sums{m.sum + x, m.squares + x*x} }

func (m sums) variance(n int) float64 {
	share := 1 / float64(n)
	mean := m.sum * share
	return math.Abs(m.squares*share - mean*mean)
}

// The fifth root is concave, so its chords lie below it. There are 32 for each
// power of two from 2⁻¹²⁰ to 2⁸; a side's variance is at most 5 times its node's.
const (
	chordBits  = 5
	chordCount = 128 << chordBits
	firstChord = (1023 - 120) << chordBits
	chordSlack = 3e-5 // the most, in proportion, that a chord falls short
	tinyRoot   = 1e-7 // above any root that the first chord stands for
)

type chords [chordCount]struct{ intercept, slope float64 }

var rootChords = sync.OnceValue(func() *chords {
	var c chords
	x0, y0 := 0.0, 0.0
	for i := range c {
		x1 := math.Float64frombits(uint64(firstChord+i+1) << (52 - chordBits))
		y1 := math.Exp(0.2 * math.Log(x1))
		c[i].slope = (y1 - y0) / (x1 - x0)
		c[i].intercept, x0, y0 = y0-c[i].slope*x0, x1, y1
	}
	return &c
})

// below returns a little less than the fifth root of x.
func (c *chords) below(x float64) float64 {
	chord := &c[max(int(math.Float64bits(x)>>(52-chordBits))-firstChord, 0)&(chordCount-1)]
	return chord.intercept + chord.slope*x
}

// exact returns the fifth root of x, by two of Newton's steps from the chord.
func (c *chords) exact(x float64) float64 {
	if x < 0x1p-119 {
		return math.Pow(x, 0.2)
	}
	root := c.below(x)
	for range 2 {
		square := root * root
		root += (x/(square*square) - root) / 5
	}
	return root
}
