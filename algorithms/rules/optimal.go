package rules

import (
	"context"
	"math"
	"slices"

	"github.com/reckon/reckon/algorithms/frame"
)

// latticeIntervals is the number of intervals on each axis of a lattice of two
// or three inputs. Both give about 100,000 boxes.
var latticeIntervals = [...]int{2: 24, 3: 9}

// A lattice tells this many of the commonest classes apart.
const latticeClasses = 32

// drivers returns the inputs on which the tree has a split beyond chance, if they
// suit a lattice: two or three, all numeric and complete.
func (g *grower) drivers(root *node) (inputs []int) {
	root.walk(func(n *node) {
		// Twice the gain is about χ², with a degree of freedom for each further class.
		chance := math.Log(float64(len(g.columns))/0.05) + float64(len(n.commonest(len(n.counts)))-1)
		if n.children != nil && n.split.merit() > chance && !slices.Contains(inputs, n.split.input) {
			inputs = append(inputs, n.split.input)
		}
	})
	if len(inputs) < 2 || len(inputs) >= len(latticeIntervals) {
		return nil
	}
	for _, j := range inputs {
		column := &g.columns[j]
		tooManyCuts := len(column.given) >= latticeIntervals[len(inputs)]
		if column.Categorical || tooManyCuts || slices.ContainsFunc(column.Values, frame.Missing) {
			return nil
		}
	}
	slices.Sort(inputs)
	return inputs
}

// boxes numbers every box of a lattice so that a box follows all its parts.
type boxes struct {
	*grower
	*lattice
	stretches [][]stretch // of each axis, narrowest first
	steps     [][][]int   // by axis, low and high: what that stretch adds to a box's number
	// own is each box's worth as one rule, or 0, and class what it concludes.
	own   []float64
	class []uint8
	// best is each box's worth under its best division.
	best []float64
}

// optimalTree returns the rules of the best of all trees on a lattice of the
// inputs, found by dynamic programming. Greedy splits serve badly where outcomes
// change along a slant, as they do when policies trade off against each other.
// The search is on smoothed counts, or it would fit the gaps between the rows.
func (g *grower) optimalTree(ctx context.Context, inputs []int) ([]candidate, error) {
	b := &boxes{grower: g, lattice: g.newLattice(inputs, latticeIntervals[len(inputs)], min(len(g.original), latticeClasses))}
	count := 1
	for _, a := range b.axes {
		var stretches []stretch
		steps := make([][]int, a.size())
		for low := range steps {
			steps[low] = make([]int, a.size()+1)
		}
		for width := 1; width <= a.size(); width++ {
			for low := 0; low+width <= a.size(); low++ {
				steps[low][low+width] = len(stretches) * count
				stretches = append(stretches, stretch{low, low + width})
			}
		}
		b.stretches, b.steps, count = append(b.stretches, stretches), append(b.steps, steps), count*len(stretches)
	}
	b.own, b.class, b.best = make([]float64, count), make([]uint8, count), make([]float64, count)
	b.judge()

	// Raise the cost of a rule until few enough are worth it.
	var rules []candidate
	low, high := ruleCost, float64(g.data.Rows)
	for cost := low; high > 1.03*low; cost = math.Sqrt(low * high) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for number := range b.best {
			b.best[number], _ = b.divide(number, cost)
		}
		if found := b.collect(count-1, cost, nil); len(found) > g.MaxRules {
			low = cost
		} else {
			rules, high = found, cost
		}
	}
	return slices.DeleteFunc(rules, func(c candidate) bool { return !g.passes(c) }), nil
}

// box returns the stretches of a box, in room.
func (b *boxes) box(number int, room *[len(latticeIntervals)]stretch) []stretch {
	for d, stretches := range b.stretches {
		room[d], number = stretches[uint32(number)%uint32(len(stretches))], int(uint32(number)/uint32(len(stretches)))
	}
	return room[:len(b.stretches)]
}

// counts returns the real rows behind a box's rule for a class.
func (b *boxes) counts(box []stretch, class int) Counts {
	var n, applies [1]float64
	b.sum(b.real, box, class, n[:])
	b.sum(b.real, box, b.width-1, applies[:])
	return Counts{Applies: int(applies[0]), Concluded: b.target.sizes[b.original[class]], N: int(n[0]), Rows: b.data.Rows}
}

// judge values each box as one rule.
func (b *boxes) judge() {
	var room [len(latticeIntervals)]stretch
	sums := make([]float64, b.width)
	for number := range b.own {
		box := b.box(number, &room)
		b.sum(b.smooth, box, 0, sums)
		class := 0
		for other, sum := range sums[:b.width-1] {
			if sum > sums[class] {
				class = other
			}
		}
		c := b.counts(box, class)
		passes := b.supported(c) && b.confident(c) && b.lifted(c)
		if passes && c.Applies >= int(b.minLeaf) {
			b.own[number], b.class[number] = payoff(sums[class], sums[b.width-1]), uint8(class)
		}
	}
}

// halves are the numbers of the two boxes that a cut makes of one.
type halves struct{ below, above int }

// divide returns a box's best worth, and its two parts if that is by dividing it.
func (b *boxes) divide(number int, cost float64) (worth float64, parts halves) {
	var room [len(latticeIntervals)]stretch
	worth = max(b.own[number]-cost, 0)
	for d, s := range b.box(number, &room) {
		steps := b.steps[d]
		rest := number - steps[s.low][s.high]
		for cut := s.low + 1; cut < s.high; cut++ {
			below, above := rest+steps[s.low][cut], rest+steps[cut][s.high]
			if sum := b.best[below] + b.best[above]; sum > worth+1e-9 {
				worth, parts = sum, halves{below, above}
			}
		}
	}
	return worth, parts
}

// collect appends the rules of a box's best division.
func (b *boxes) collect(number int, cost float64, rules []candidate) []candidate {
	worth, parts := b.divide(number, cost)
	if worth == 0 {
		return rules
	}
	if parts != (halves{}) {
		return b.collect(parts.above, cost, b.collect(parts.below, cost, rules))
	}
	box, class := b.box(number, new([len(latticeIntervals)]stretch)), int(b.class[number])
	return append(rules, candidate{
		Counts: b.counts(box, class), key: b.original[class],
		sides: func(class int) ([]Condition, []Condition) { return b.conditions(box), b.target.then(class) },
	})
}
