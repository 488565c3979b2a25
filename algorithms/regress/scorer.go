package regress

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"

	"github.com/reckon/reckon/algorithms/frame"
)

// A scorer adds up many trees with constant leaves without walking them, in the
// manner of QuickScorer (Lucchese and others, 2015). Each leaf is a bit. A row's
// value of each input looks up a mask of the leaves that it allows, and the bits
// that survive every mask are the leaves that the row reaches.
type scorer []part

const (
	// A lane holds leaves of one tree only, so at most one of its bits survives.
	laneLeaves = 32
	// A block's mask is one line of the processor's cache.
	blockLanes  = 16
	blockLeaves = blockLanes * laneLeaves
	// The tables of a part grow with the square of its blocks.
	partBlocks = 64
)

// mask has a bit for each leaf of a block.
type mask [blockLeaves / 64]uint64

// clear removes the leaves from start up to end, as far as they are in the block.
func (m *mask) clear(start, end int) {
	for at, end := max(start, 0), min(end, blockLeaves); at < end; {
		count := min(64-at%64, end-at)
		m[at/64] &^= (1<<count - 1) << (at % 64)
		at += count
	}
}

func (m *mask) and(other *mask) {
	for w := range m {
		m[w] &= other[w]
	}
}

// part is some blocks, with the inputs that they split.
type part struct {
	inputs []binning
	blocks []block
	// positions has a row for each bin of each input, which gives that bin's place in each block's masks.
	positions []int32
}

// binning numbers the values of an input: 0 for missing, then each level or each gap between cuts.
type binning struct {
	input int
	// cuts is nil for a category.
	cuts []float64
	// Its bins have size rows in the part's positions, from first.
	first, size int
}

func (b *binning) bin(x float64) int {
	switch {
	case frame.Missing(x):
		return 0
	case b.cuts == nil:
		return 1 + int(x)
	}
	below := 0
	for size := len(b.cuts) + 1; size > 1; size -= size / 2 {
		below += size / 2 * count(b.cuts[below+size/2-1] < x)
	}
	return 1 + below
}

// count compiles to no branch.
func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

type block struct {
	// leaves has the bits that stand for a leaf.
	leaves mask
	// inputs are those of the part's that the block splits.
	inputs []int32
	masks  []mask
	// values holds each lane's leaves, and then a zero for when none is reached.
	values [blockLanes][laneLeaves + 1]float64
}

func (s scorer) sum(row []float64) float64 {
	var even, odd float64
	starts := make([]int, 0, 64) // of the row's bins in a part's positions
	for p := range s {
		part := &s[p]
		starts = starts[:0]
		for k := range part.inputs {
			in := &part.inputs[k]
			starts = append(starts, (in.first+in.bin(row[in.input]))*len(part.blocks))
		}
		for k := range part.blocks {
			b := &part.blocks[k]
			for w, word := range b.reached(part.positions[k:], starts) {
				even += b.values[2*w][bits.TrailingZeros32(uint32(word))]
				odd += b.values[2*w+1][bits.TrailingZeros32(uint32(word>>laneLeaves))]
			}
		}
	}
	return even + odd
}

// reached is spelt out word by word, which keeps the mask in registers.
func (b *block) reached(positions []int32, starts []int) mask {
	m := &b.leaves
	w0, w1, w2, w3, w4, w5, w6, w7 := m[0], m[1], m[2], m[3], m[4], m[5], m[6], m[7]
	masks := b.masks
	for _, k := range b.inputs {
		m = &masks[positions[starts[k]]]
		w0, w1, w2, w3, w4, w5, w6, w7 = w0&m[0], w1&m[1], w2&m[2], w3&m[3], w4&m[4], w5&m[5], w6&m[6], w7&m[7]
	}
	return mask{w0, w1, w2, w3, w4, w5, w6, w7}
}

// fork is a split with the leaves below it, counted from the start of a block:
// those on its left from start, and those on its right from middle up to end.
type fork struct {
	*Split
	start, middle, end int
}

// take clears the leaves on the side that a row does not take.
func (f *fork) take(left bool, m *mask) {
	if left {
		m.clear(f.middle, f.end)
	} else {
		m.clear(f.start, f.middle)
	}
}

// layout deals leaves to blocks, and tells each block of the splits above its leaves.
type layout struct {
	blocks []block
	forks  [][]fork
	next   int
}

func (l *layout) add(tree Tree, at int) {
	node, start := &tree[at], l.next
	if node.Right == 0 {
		b, leaf := &l.blocks[start/blockLeaves], start%blockLeaves
		b.values[leaf/laneLeaves][leaf%laneLeaves] = node.Intercept
		b.leaves[leaf/64] |= 1 << (leaf % 64)
		l.next++
		return
	}
	l.add(tree, at+1)
	middle := l.next
	l.add(tree, node.Right)
	for b := start / blockLeaves; b*blockLeaves < l.next; b++ {
		origin := b * blockLeaves
		l.forks[b] = append(l.forks[b], fork{&node.Split, start - origin, middle - origin, l.next - origin})
	}
}

// newScorer arranges trees whose leaves have no terms.
func newScorer(trees []Tree) scorer {
	lanes := func(tree Tree) int { return (len(tree)/2 + laneLeaves) / laneLeaves }
	total := 0
	for _, tree := range trees {
		total += lanes(tree)
	}
	blocks := (total + blockLanes - 1) / blockLanes
	l := layout{blocks: make([]block, blocks), forks: make([][]fork, blocks)}
	for _, tree := range trees {
		end := l.next + lanes(tree)*laneLeaves
		l.add(tree, 0)
		l.next = end
	}
	var s scorer
	for start := 0; start < blocks; start += partBlocks {
		end := min(start+partBlocks, blocks)
		s = append(s, newPart(l.blocks[start:end], l.forks[start:end]))
	}
	return s
}

func newPart(blocks []block, forks [][]fork) part {
	p := part{blocks: blocks, inputs: binningsOf(slices.Concat(forks...))}
	bins := 0
	for at := range p.inputs {
		p.inputs[at].first = bins
		bins += p.inputs[at].size
	}
	p.positions = make([]int32, bins*len(blocks))
	for k, own := range forks {
		b := &blocks[k]
		slices.SortFunc(own, func(f, g fork) int { return cmp.Or(f.Input-g.Input, cmp.Compare(f.Cut, g.Cut)) })
		b.masks = make([]mask, 0, len(own)+2*min(len(own), len(p.inputs)))
		for at := range p.inputs {
			in, n := &p.inputs[at], 0
			for n < len(own) && own[n].Input == in.input {
				n++
			}
			if n == 0 {
				continue
			}
			for bin, position := range b.addMasks(in, own[:n]) {
				p.positions[(in.first+bin)*len(blocks)+k] = position
			}
			b.inputs, own = append(b.inputs, int32(at)), own[n:]
		}
	}
	return p
}

// binningsOf returns the binning of each input that is split, in the inputs' order.
func binningsOf(forks []fork) []binning {
	byInput := map[int]*binning{}
	for _, f := range forks {
		b := byInput[f.Input]
		if b == nil {
			b = &binning{input: f.Input, size: 1 + len(f.Sides)}
			byInput[f.Input] = b
		}
		if f.Sides == "" {
			b.cuts = append(b.cuts, f.Cut)
		}
	}
	var binnings []binning
	for _, input := range slices.Sorted(maps.Keys(byInput)) {
		b := byInput[input]
		if b.cuts != nil {
			slices.Sort(b.cuts)
			b.cuts = slices.Compact(b.cuts)
			b.size = 2 + len(b.cuts)
		}
		binnings = append(binnings, *b)
	}
	return binnings
}

// addMasks adds the masks for one input, given its forks in order of their cuts,
// and returns the position of each bin's.
func (b *block) addMasks(in *binning, forks []fork) []int32 {
	positions := make([]int32, in.size)
	missing := b.leaves
	for _, f := range forks {
		f.take(f.MissingLeft, &missing)
	}
	positions[0], b.masks = int32(len(b.masks)), append(b.masks, missing)
	if in.cuts == nil {
		b.addLevelMasks(forks, positions[1:])
	} else {
		b.addGapMasks(forks, in.cuts, positions[1:])
	}
	return positions
}

func (b *block) addLevelMasks(forks []fork, positions []int32) {
	known := map[mask]int32{}
	for level := range positions {
		m := b.leaves
		for _, f := range forks {
			f.take(f.Sides[level] == 'L', &m)
		}
		if _, seen := known[m]; !seen {
			known[m], b.masks = int32(len(b.masks)), append(b.masks, m)
		}
		positions[level] = known[m]
	}
}

// addGapMasks adds a mask for each k: that of a number which goes right at the first k forks, and left at the rest.
func (b *block) addGapMasks(forks []fork, cuts []float64, positions []int32) {
	first, m := len(b.masks), b.leaves
	b.masks = append(b.masks, m)
	for _, f := range forks {
		f.take(false, &m)
		b.masks = append(b.masks, m)
	}
	m = b.leaves
	for k, f := range slices.Backward(forks) {
		f.take(true, &m)
		b.masks[first+k].and(&m)
	}
	k := 0
	for gap := range positions {
		for gap > 0 && k < len(forks) && forks[k].Cut <= cuts[gap-1] {
			k++
		}
		positions[gap] = int32(first + k)
	}
}
