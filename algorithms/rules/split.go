package rules

import (
	"cmp"
	"math"
	"slices"

	"github.com/reckon/reckon/algorithms/discretize"
	"github.com/reckon/reckon/algorithms/frame"
)

const (
	// A numeric input with more values than this is split only at its quantiles.
	mostSlots = 1024
	// Categories are ordered by their share of each of this many commonest classes.
	mostOrders = 8
)

// slotted is an input with each value replaced by a small number that orders as
// it does. The last slot is for missing values.
type slotted struct {
	frame.Column
	slots []uint16
	count int
	// given are the user's cuts, if any. The slots are then their intervals.
	given discretize.Cuts
}

func newSlotted(c frame.Column, given discretize.Cuts) slotted {
	bins := discretize.Binned{Field: c.Field, Cuts: given}
	if !c.Categorical && given == nil {
		bins.Cuts = slotCuts(c.Values)
	}
	s := slotted{Column: c, slots: make([]uint16, len(c.Values)), count: bins.Bins() + 1, given: given}
	for i, x := range c.Values {
		if frame.Missing(x) {
			s.slots[i] = uint16(s.missingSlot())
		} else {
			s.slots[i] = uint16(bins.Bin(x))
		}
	}
	return s
}

func (s *slotted) missingSlot() int { return s.count - 1 }

// slotCuts returns a cut at each value or, where those are too many, at their quantiles.
func slotCuts(values []float64) discretize.Cuts {
	known := frame.Known(thinned(values))
	sorted := frame.Take(known, widen(frame.Order(known)))
	cuts := slices.Compact(slices.Clone(sorted))
	if len(cuts) <= mostSlots {
		return cuts
	}
	cuts = cuts[:mostSlots]
	for slot := range cuts {
		cuts[slot] = sorted[slot*len(sorted)/mostSlots]
	}
	return slices.Compact(cuts)
}

// cutBetween returns the boundary that parts two neighbouring values of different slots.
func (s *slotted) cutBetween(below, above float64) float64 {
	if s.given != nil {
		return s.given[s.given.Bin(below)]
	}
	return discretize.Between(below, above)
}

func widen(positions []int32) []int {
	wide := make([]int, len(positions))
	for i, at := range positions {
		wide[i] = int(at)
	}
	return wide
}

// split is a division of a node's rows by one input.
type split struct {
	input int
	// left and right list the slots that occur on each side.
	left, right []int
	// gain is the entropy saved, in nats over all the rows, and choices the
	// logarithm of the number of divisions by this input that it beat.
	gain, choices float64
}

// merit is the gain beyond what so many choices would find in noise.
func (s split) merit() float64 { return s.gain - s.choices }

// tally counts a node's classes in each slot of one input.
type tally struct {
	*grower
	counts []int32 // slot by slot
	sizes  []int32
	node   *node
}

// bestSplit returns the best split of a node by input j, with gain 0 if it has none.
func (g *grower) bestSplit(n *node, j int) split {
	column, classes := &g.columns[j], len(n.counts)
	t := tally{grower: g, counts: make([]int32, column.count*classes), sizes: make([]int32, column.count), node: n}
	for _, row := range n.rows {
		slot := int(column.slots[row])
		t.counts[slot*classes+int(g.classes[row])]++
		t.sizes[slot]++
	}
	var present []int
	for slot, size := range t.sizes {
		if size > 0 {
			present = append(present, slot)
		}
	}
	best := split{input: j}
	try := func(order []int, first, last int) {
		if at, gain := t.scan(order, first, last); gain > best.gain {
			best.left, best.right, best.gain = slices.Clone(order[:at]), slices.Clone(order[at:]), gain
		}
	}
	last := len(present) - 1
	switch {
	case last < 1:
	case column.Categorical:
		// For two classes, the best subset is a prefix in order of one's share.
		for _, class := range n.commonest(min(mostOrders, classes-1)) {
			share := func(slot int) float64 { return float64(t.counts[slot*classes+class]) / float64(t.sizes[slot]) }
			slices.SortStableFunc(present, func(a, b int) int { return cmp.Compare(share(a), share(b)) })
			try(present, 1, last)
		}
		best.choices = math.Log(float64(last)) + logChoose(float64(last+1), float64(len(best.left)))
		best.choices = min(best.choices, float64(last)*math.Ln2)
	case present[last] == column.missingSlot():
		// Missing values join either side, which must also hold known ones.
		try(present, 1, last-1)
		try(append([]int{present[last]}, present[:last]...), 2, last)
		best.choices = math.Log(float64(2 * last))
	default:
		try(present, 1, last)
		best.choices = math.Log(float64(last))
	}
	return best
}

// scan returns how many of the slots, from first to last, are best put on the
// left, and the gain.
func (t *tally) scan(order []int, first, last int) (at int, gain float64) {
	totals, rows := t.node.counts, int32(len(t.node.rows))
	left := make([]int32, len(totals))
	var size int32
	change := 0.0 // in the sum of c·ln c over both sides' classes
	for i, slot := range order[:max(last, 0)] {
		for class, count := range t.counts[slot*len(totals):][:len(totals)] {
			if count > 0 {
				before, after := left[class], left[class]+count
				change += t.xlnx[after] - t.xlnx[before] + t.xlnx[totals[class]-after] - t.xlnx[totals[class]-before]
				left[class] = after
			}
		}
		size += t.sizes[slot]
		if i+1 >= first && min(size, rows-size) >= t.minLeaf {
			if saved := change + t.xlnx[rows] - t.xlnx[size] - t.xlnx[rows-size]; saved > gain+1e-7 {
				at, gain = i+1, saved
			}
		}
	}
	return at, gain
}

// branch is the rows on one side of a split, and the condition that picks them.
type branch struct {
	rows      []int32
	condition Condition
}

// divide returns the two sides of a split.
func (g *grower) divide(rows []int32, s split) []branch {
	column := &g.columns[s.input]
	left, right := branch{condition: column.among(s.input, s.left)}, branch{condition: column.among(s.input, s.right)}
	goesRight := make([]bool, column.count)
	for _, slot := range s.right {
		goesRight[slot] = true
	}
	// A missing value fails both comparisons, and so moves neither end.
	below, above := math.Inf(-1), math.Inf(1)
	for _, row := range rows {
		x := column.Values[row]
		if goesRight[column.slots[row]] {
			right.rows = append(right.rows, row)
			if x < above {
				above = x
			}
		} else {
			left.rows = append(left.rows, row)
			if x > below {
				below = x
			}
		}
	}
	if !column.Categorical {
		cut := column.cutBetween(below, above)
		left.condition.High, right.condition.Low = &cut, &cut
	}
	return []branch{left, right}
}

// among returns the condition that the input lies in one of the slots. For a number it lacks its bounds.
func (s *slotted) among(input int, slots []int) Condition {
	c := Condition{Attribute: input}
	for _, slot := range slots {
		if slot == s.missingSlot() {
			c.Missing = true
		} else if s.Categorical {
			c.Levels = append(c.Levels, slot)
		}
	}
	slices.Sort(c.Levels)
	return c
}
