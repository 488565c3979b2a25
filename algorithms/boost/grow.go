package boost

import (
	"context"
	"math/rand/v2"

	"github.com/reckon/reckon/algorithms/parallel"
)

// tree lists its nodes from the root, with each split's children side by side.
type tree []node

type node struct {
	// sides is nil in a leaf.
	sides        *sides
	column, left int
	value        float64
}

// leaf is a node that may yet be split.
type leaf struct {
	node      int
	positions []uint16
	total     sums
	// histograms has one for each column. A numeric column's holds running totals.
	histograms []histogram
	best       split
	gain       float64
}

const (
	// Histograms of more cells than this are worth sharing between cores.
	parallelCells = 400_000
	// A split of a category spells out every level. Once a column's splits have
	// taken this many bytes, it is split no more.
	mostSideBytes = 8 << 20
)

// grower grows one tree after another, and reuses its memory.
type grower struct {
	leaves int
	// skipped is how many columns, drawn anew each time, a leaf is searched without.
	skipped int
	random  *rand.Rand
	columns []column
	// sideBytes counts, for each column, what its splits take in the model.
	sideBytes []int

	window *window
	// rows holds the gradient and curvature of each of the window's rows.
	rows  []sums
	judge judge

	idle   [][]histogram
	ranked [mostBins + 1]rankedBin
}

// grow splits the leaf that gains most until there are enough, and returns the
// tree, still without values, and its leaves.
func (g *grower) grow(ctx context.Context, positions []uint16, total sums) (tree, []leaf, error) {
	t := make(tree, 1, 2*g.leaves-1)
	leaves := append(make([]leaf, 0, g.leaves), leaf{positions: positions, total: total})
	if err := g.count(ctx, &leaves[0]); err != nil {
		return nil, nil, err
	}
	g.search(&leaves[0])
	for len(leaves) < g.leaves {
		parent := &leaves[0]
		for k := range leaves {
			if leaves[k].gain > parent.gain {
				parent = &leaves[k]
			}
		}
		if parent.gain <= 0 {
			break
		}
		left, right := g.part(t, parent)
		t = append(t, node{}, node{})
		smaller, larger := &left, &right
		if len(left.positions) > len(right.positions) {
			smaller, larger = larger, smaller
		}
		larger.histograms = parent.histograms
		if last := len(leaves)+1 == g.leaves; !last {
			if err := g.count(ctx, smaller); err != nil {
				return nil, nil, err
			}
			g.subtract(larger.histograms, smaller.histograms)
			g.search(smaller)
			g.search(larger)
		}
		*parent = left
		leaves = append(leaves, right)
	}
	for _, l := range leaves {
		if l.histograms != nil {
			g.idle = append(g.idle, l.histograms)
		}
	}
	return t, leaves, nil
}

// part makes a leaf's best split, and returns the children that are to be the tree's next two nodes.
func (g *grower) part(t tree, parent *leaf) (left, right leaf) {
	s := parent.best
	g.judge.total = parent.total
	sides := g.judge.sides(s, &parent.histograms[s.column], &g.columns[s.column])
	g.sideBytes[s.column] += len(g.columns[s.column].levels)
	t[parent.node] = node{sides: sides, column: s.column, left: len(t)}
	lefts := partition(parent.positions, g.window.spare, g.window.columns[s.column], sides)
	left = leaf{node: len(t), positions: parent.positions[:lefts], total: s.left}
	right = leaf{node: len(t) + 1, positions: parent.positions[lefts:], total: parent.total - s.left}
	return left, right
}

// count builds a leaf's histograms from its rows.
func (g *grower) count(ctx context.Context, l *leaf) error {
	n := len(g.columns)
	if last := len(g.idle) - 1; last >= 0 {
		l.histograms, g.idle = g.idle[last], g.idle[:last]
	} else {
		l.histograms = make([]histogram, n)
	}
	histograms, positions := l.histograms, l.positions
	if len(positions)*n >= parallelCells {
		return parallel.Blocks(ctx, n, columnsAtOnce, func(start, end int) error {
			g.countColumns(histograms, positions, start, end)
			return nil
		})
	}
	for start := 0; start < n; start += columnsAtOnce {
		g.countColumns(histograms, positions, start, min(start+columnsAtOnce, n))
	}
	return nil
}

func (g *grower) countColumns(histograms []histogram, positions []uint16, start, end int) {
	for k := start; k < end; k++ {
		clear(histograms[k][:g.columns[k].last+1])
	}
	fill(histograms[start:end], g.window.columns[start:end], positions, g.rows)
	for k := start; k < end; k++ {
		if c := &g.columns[k]; c.levels == nil {
			histograms[k].accumulate(c.last)
		}
	}
}

// subtract turns a parent's histograms into those of one child, given the other's.
func (g *grower) subtract(parent, child []histogram) {
	for k := range g.columns {
		from := parent[k][:g.columns[k].last+1]
		for b, s := range child[k][:len(from)] {
			from[b] -= s
		}
	}
}

// search finds a leaf's best split.
func (g *grower) search(l *leaf) {
	j := &g.judge
	j.total = l.total
	if l.total.curvature() < 2*j.least {
		return
	}
	toSkip := g.skipped
	for k := range g.columns {
		if g.random.IntN(len(g.columns)-k) < toSkip {
			toSkip--
			continue
		}
		var s split
		if c := &g.columns[k]; c.levels == nil {
			s = j.cutNumbers(&l.histograms[k], c.last, g.random.Uint32())
		} else if g.sideBytes[k] < mostSideBytes {
			s = j.cutLevels(&l.histograms[k], c.last, g.ranked[:0])
		}
		if s.score > l.best.score {
			l.best, l.best.column = s, k
		}
	}
	l.gain = l.best.score - j.unsplit() - j.noise
}
