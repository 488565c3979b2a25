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
	y, targets, costs := s.design.Y, s.targets[s.start:s.end], s.costs[s.start:s.end]
	// The sides' variances at each cut, over the node's. Measuring from a value
	// of the side itself makes a constant side's exactly zero.
	variances := func(visit func(k int, left, right float64)) {
		var side moments
		for k := 1; k <= last; k++ {
			side.add(targets[k-1] - targets[0])
			if k >= first && entries[k].rank != entries[k-1].rank {
				visit(k, side.variance(k)/s.variance, costs[k])
			}
		}
	}
	var side moments
	origin, inverse := y[entries[n-1].row], 1/s.variance
	for k := n - 1; k >= 0; k-- {
		targets[k] = y[entries[k].row]
		side.add(targets[k] - origin)
		if k >= first && k <= last && entries[k].rank != entries[k-1].rank {
			costs[k] = side.variance(n-k) * inverse
		}
	}
	roots, least := rootChords(), math.Inf(1)
	side, origin = moments{}, targets[0]
	for k := 1; k <= last; k++ {
		side.add(targets[k-1] - origin)
		if k >= first && entries[k].rank != entries[k-1].rank {
			if bound := float64(k)*roots.below(side.variance(k)*inverse) + float64(n-k)*roots.below(costs[k]); bound < least {
				least = bound
			}
		}
	}
	if least/float64(n) >= s.best.cost-s.margin {
		return
	}
	// Each indicator of a category is a column of its own.
	categorical, own := s.columns[j].categorical, cut{cost: math.Inf(1)}
	variances(func(k int, left, right float64) {
		bound := float64(k)*roots.below(left) + float64(n-k)*roots.below(right)
		if !categorical && bound > least*(1+chordSlack)+float64(n)*tinyRoot {
			return
		}
		cost := (float64(k)*math.Pow(left, 0.2) + float64(n-k)*math.Pow(right, 0.2)) / float64(n)
		if candidate := (cut{j, k, entries[k-1], entries[k], cost}); categorical {
			s.challenge(candidate)
		} else if cost < own.cost-1e-12 {
			own = candidate
		}
	})
	s.challenge(own)
}

func (s *search) challenge(c cut) {
	if c.cost < s.best.cost-s.margin {
		s.best = c
	}
}

// moments are the running sums of one side.
type moments struct{ sum, squares float64 }

func (m *moments) add(x float64) {
	m.sum += x
	m.squares += x * x
}

func (m *moments) variance(n int) float64 {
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
