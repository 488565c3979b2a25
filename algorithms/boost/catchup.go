package boost

import (
	"context"
	"math/bits"
	"slices"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/parallel"
)

// A bundle applies several trees to binned rows at once. As in regress's scorer,
// each leaf is a bit, and a row reaches the leaves that all its bins allow.
type bundle struct {
	// columns are those that the trees split, and refused holds the leaves that each of their bins rules out.
	columns []int
	refused [][mostBins + 1]leafSet
	// values holds each word's leaves, and then a zero for when none is reached.
	values [bundleWords][wordLeaves + 1]float64
	leaves leafSet
	next   int // the first free bit
}

const (
	// A word holds leaves of one tree only.
	wordLeaves  = 64
	bundleWords = 8
)

type leafSet [bundleWords]uint64

// span returns the leaves from start up to end.
func span(start, end int) (set leafSet) {
	for leaf := start; leaf < end; leaf++ {
		set[leaf/wordLeaves] |= 1 << (leaf % wordLeaves)
	}
	return set
}

// pack empties the bundle, adds as many of the trees as fit, and returns the rest.
func (b *bundle) pack(trees []tree) []tree {
	*b = bundle{columns: b.columns[:0], refused: b.refused[:0]}
	for len(trees) > 0 && b.next+len(trees[0])/2 < bundleWords*wordLeaves {
		b.add(trees[0], 0)
		b.next = (b.next + wordLeaves - 1) / wordLeaves * wordLeaves
		trees = trees[1:]
	}
	return trees
}

func (b *bundle) add(t tree, at int) {
	n, start := &t[at], b.next
	if n.sides == nil {
		b.values[start/wordLeaves][start%wordLeaves] = n.value
		b.leaves[start/wordLeaves] |= 1 << (start % wordLeaves)
		b.next++
		return
	}
	b.add(t, n.left)
	middle := b.next
	b.add(t, n.left+1)
	k := slices.Index(b.columns, n.column)
	if k < 0 {
		k = len(b.columns)
		b.columns, b.refused = append(b.columns, n.column), append(b.refused, [mostBins + 1]leafSet{})
	}
	onLeft, onRight := span(start, middle), span(middle, b.next)
	for w := start / wordLeaves; w*wordLeaves < b.next; w++ {
		bySide := [...]uint64{0: onLeft[w], 1: onRight[w]} // a bin on side 1, the left, rules out the right
		for bin, side := range n.sides {
			b.refused[k][bin][w] |= bySide[side&1]
		}
	}
}

// sum returns the sum of the trees for one row of the given columns, which are the bundle's.
func (b *bundle) sum(columns []*binColumn, i uint16) float64 {
	// Spelt out, the words stay in registers.
	var w0, w1, w2, w3, w4, w5, w6, w7 uint64
	refused := b.refused[:len(columns)]
	for k, bins := range columns {
		r := &refused[k][bins[i]]
		w0, w1, w2, w3, w4, w5, w6, w7 = w0|r[0], w1|r[1], w2|r[2], w3|r[3], w4|r[4], w5|r[5], w6|r[6], w7|r[7]
	}
	value := func(w int, refused uint64) float64 { return b.values[w][bits.TrailingZeros64(b.leaves[w]&^refused)] }
	return (value(0, w0) + value(1, w1)) + (value(2, w2) + value(3, w3)) + (value(4, w4) + value(5, w5)) + (value(6, w6) + value(7, w7))
}

// catchUp adds the trees that a window's scores lack.
func (w *window) catchUp(ctx context.Context, trees []tree) error {
	lacking := trees[w.applied:]
	w.applied = len(trees)
	// For few rows, packing a bundle costs more than it saves.
	const bundleRows, batch = 10000, 8192
	if len(w.rows) < bundleRows {
		for _, t := range lacking {
			w.apply(t, 0, w.positions)
		}
		return nil
	}
	var b bundle
	for len(lacking) > 0 {
		lacking = b.pack(lacking)
		columns := frame.Take(w.columns, b.columns)
		err := parallel.Blocks(ctx, len(w.rows), batch, func(start, end int) error {
			for i := start; i < end; i++ {
				w.scores[i] += b.sum(columns, uint16(i))
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
