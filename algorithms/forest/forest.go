// Package forest grows extremely randomised regression trees (Geurts, Ernst and
// Wehenkel, 2006), whose average is a smooth estimate that needs no pruning.
package forest

import (
	"math"
	"math/rand/v2"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/moments"
	"github.com/reckon/reckon/algorithms/regress"
)

// A node tries a random cut of at most this many inputs.
const mostTried = 32

// Grow returns one tree with constant leaves of at least minLeaf rows.
func Grow(task *regress.Task, minLeaf int, random *rand.Rand) regress.Tree {
	g := &grower{y: task.Y, minLeaf: minLeaf, random: random, gathered: make([]float64, len(task.Y)), targets: make([]float64, len(task.Y))}
	for j, column := range task.X.Columns {
		term, values := task.Terms[j], task.Values[j]
		if column.Categorical {
			term = task.Ranking(j)
			values = make([]float64, len(values))
			for i, level := range column.Values {
				values[i] = term.Value(level)
			}
		}
		g.terms, g.values = append(g.terms, term), append(g.values, values)
	}
	g.order = frame.Sequence(len(g.terms))
	g.grow(task.AllRows())
	return g.tree
}

type grower struct {
	y       []float64
	terms   []regress.Term
	values  [][]float64
	minLeaf int
	random  *rand.Rand

	tree              regress.Tree
	order             []int
	gathered, targets []float64
}

func (g *grower) grow(rows []int32) {
	targets := g.targets[:len(rows)]
	for i, row := range rows {
		targets[i] = g.y[row]
	}
	mean, squares := moments.Spread(targets)
	input, cut := -1, 0.0
	if len(rows) >= 2*g.minLeaf && squares > 0 {
		for i := range targets {
			targets[i] -= mean
		}
		input, cut = g.choose(rows, targets, 1e-6*squares)
	}
	if input < 0 {
		g.tree = append(g.tree, regress.Node{Intercept: mean})
		return
	}
	left, below, above := 0, math.Inf(-1), math.Inf(1)
	for i, row := range rows {
		if x := g.values[input][row]; x <= cut {
			rows[i], rows[left] = rows[left], row
			left, below = left+1, max(below, x)
		} else {
			above = min(above, x)
		}
	}
	at := len(g.tree)
	// A narrow window around the cut keeps it where chance put it.
	margin := min(cut-below, above-cut)
	g.tree = append(g.tree, regress.Node{Split: g.terms[input].SplitAt(cut-margin, cut+margin)})
	g.grow(rows[:left])
	g.tree[at].Right = len(g.tree)
	g.grow(rows[left:])
}

// choose returns the best of one random cut for each input tried, or input -1.
// A later cut must win by the margin, so that rounding decides nothing.
func (g *grower) choose(rows []int32, centred []float64, margin float64) (input int, cut float64) {
	input = -1
	best, n, gathered := 0.0, len(rows), g.gathered[:len(rows)]
	for k := range min(len(g.order), mostTried) {
		swap := k + g.random.IntN(len(g.order)-k)
		g.order[k], g.order[swap] = g.order[swap], g.order[k]
		values := g.values[g.order[k]]
		low, high := gather(values, rows, gathered)
		at := low + (high-low)*g.random.Float64()
		if low == high {
			continue
		}
		left, sum := upTo(at, gathered, centred)
		if min(left, n-left) < g.minLeaf {
			continue
		}
		if gain := sum * sum * float64(n) / float64(left*(n-left)); gain > best+margin {
			best, input, cut = gain, g.order[k], at
		}
	}
	return input, cut
}

// gather copies the rows' values into dst, and returns the least and greatest.
func gather(values []float64, rows []int32, dst []float64) (low, high float64) {
	// As integers that order alike, values compare without a branch to mispredict.
	ordered := func(bits int64) int64 { return bits ^ bits>>63&math.MaxInt64 }
	least, greatest := int64(math.MaxInt64), int64(math.MinInt64)
	dst = dst[:len(rows)]
	for i, row := range rows {
		dst[i] = values[row]
		key := ordered(int64(math.Float64bits(dst[i])))
		least, greatest = min(least, key), max(greatest, key)
	}
	return math.Float64frombits(uint64(ordered(least))), math.Float64frombits(uint64(ordered(greatest)))
}

// upTo counts the values that do not exceed a cut, and adds up their targets.
func upTo(cut float64, values, targets []float64) (count int, sum float64) {
	targets = targets[:len(values)]
	for i, x := range values {
		inside := math.Float64bits(cut-x)>>63 - 1 // all ones, or zero
		count, sum = count+int(inside&1), sum+math.Float64frombits(math.Float64bits(targets[i])&inside)
	}
	return count, sum
}
