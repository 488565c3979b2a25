package rules

import (
	"context"
	"math"
	"slices"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/parallel"
)

const (
	leastLeaf = 5
	// The tree tells this many of the commonest classes apart, and pools the rest.
	mostClasses = 255
)

// node is a group of rows, and the conditions that pick them.
type node struct {
	rows       []int32
	counts     []int32 // of each class
	conditions []Condition
	// searched is the logarithm of the number of nodes like it that the search
	// could have reached.
	searched float64
	split    split
	children []*node
}

// commonest returns at most limit of the classes that occur, by falling count.
func (n *node) commonest(limit int) []int {
	classes := slices.DeleteFunc(frame.Sequence(len(n.counts)), func(class int) bool { return n.counts[class] == 0 })
	slices.SortStableFunc(classes, func(a, b int) int { return int(n.counts[b] - n.counts[a]) })
	return classes[:min(limit, len(classes))]
}

// grower grows an entropy tree on the joint outcome.
type grower struct {
	*miner
	target   *target
	columns  []slotted
	classes  []uint8 // of each row
	original []int   // the target's class for each of the tree's, but for the pool
	minLeaf  int32
	xlnx     []float64
}

// minLeaf is the size below which a leaf could not be a rule.
func (m *miner) minLeaf() int { return max(leastLeaf, int(m.MinSupport*float64(m.data.Rows))) }

func (m *miner) newGrower(ctx context.Context, t *target) (*grower, error) {
	g := &grower{
		miner: m, target: t, columns: make([]slotted, m.inputs), classes: make([]uint8, m.data.Rows),
		original: frame.Sequence(len(t.sizes)), minLeaf: int32(m.minLeaf()), xlnx: make([]float64, m.data.Rows+1),
	}
	slices.SortStableFunc(g.original, func(a, b int) int { return t.sizes[b] - t.sizes[a] })
	own := make([]uint8, len(t.sizes))
	for rank, class := range g.original {
		own[class] = uint8(min(rank, mostClasses))
	}
	g.original = g.original[:min(len(g.original), mostClasses)]
	for i, class := range t.classes {
		g.classes[i], g.xlnx[i+1] = own[class], float64(i+1)*math.Log(float64(i+1))
	}
	return g, parallel.For(ctx, m.inputs, func(j int) error {
		column := m.data.Columns[j]
		g.columns[j] = newSlotted(column, m.Cuts[column.Name])
		return nil
	})
}

// examine counts a node's classes and finds its best split.
func (g *grower) examine(ctx context.Context, n *node) error {
	n.counts = make([]int32, min(len(g.target.sizes), mostClasses+1))
	for _, row := range n.rows {
		n.counts[g.classes[row]]++
	}
	if len(n.rows) < 2*int(g.minLeaf) || len(n.commonest(2)) < 2 {
		return nil
	}
	splits := make([]split, len(g.columns))
	err := parallel.For(ctx, len(splits), func(j int) error {
		splits[j] = g.bestSplit(n, j)
		return nil
	})
	for _, s := range splits {
		if s.gain > 0 && (n.split.gain == 0 || s.merit() > n.split.merit()) {
			n.split = s
		}
	}
	return err
}

// grow splits the most promising leaf until there are enough.
func (g *grower) grow(ctx context.Context, size int) (*node, error) {
	root := &node{rows: make([]int32, g.data.Rows)}
	for i := range root.rows {
		root.rows[i] = int32(i)
	}
	if err := g.examine(ctx, root); err != nil {
		return nil, err
	}
	for leaves := []*node{root}; len(leaves) < size; {
		at := -1
		for i, leaf := range leaves {
			if leaf.split.gain > 0 && (at < 0 || leaf.split.merit() > leaves[at].split.merit()) {
				at = i
			}
		}
		if at < 0 {
			break
		}
		n := leaves[at]
		for _, side := range g.divide(n.rows, n.split) {
			// A step chooses an input, a division and a side. The further factor of two
			// shares the accepted chance among the depths, as ½ + ¼ + … is 1.
			searched := n.searched + math.Log(float64(4*len(g.columns))) + n.split.choices
			child := &node{rows: side.rows, conditions: tightened(n.conditions, side.condition), searched: searched}
			if err := g.examine(ctx, child); err != nil {
				return nil, err
			}
			n.children = append(n.children, child)
		}
		n.rows, leaves = nil, slices.Replace(leaves, at, at+1, n.children...)
	}
	return root, nil
}

// candidate returns the rule of a node: for its commonest class that passes the
// thresholds, or else for its commonest. ok is false if it can conclude nothing.
func (g *grower) candidate(n *node, searched float64) (best candidate, ok bool) {
	applies := 0
	for _, count := range n.counts {
		applies += int(count)
	}
	if len(g.Want) == 0 {
		searched += math.Log(float64(len(g.original)))
	}
	for _, class := range n.commonest(len(n.counts)) {
		if class == mostClasses || n.conditions == nil {
			continue
		}
		if unwanted := len(g.Want) > 0 && g.original[class] == 0; unwanted {
			continue
		}
		c := candidate{
			Applies: applies, Concluded: g.target.sizes[g.original[class]], N: int(n.counts[class]), Rows: g.data.Rows,
			sides: func(class int) ([]Condition, []Condition) { return n.conditions, g.target.then(class) },
			key:   g.original[class], searched: searched,
		}
		if g.passes(c) {
			return c, true
		}
		if !ok {
			best, ok = c, true
		}
	}
	return best, ok
}

// walk visits a node and all below it.
func (n *node) walk(visit func(*node)) {
	visit(n)
	for _, child := range n.children {
		child.walk(visit)
	}
}

// searchTree returns rules that apply to no row in common or, if none passes,
// every candidate that it saw.
func (m *miner) searchTree(ctx context.Context, t *target) ([]candidate, error) {
	g, err := m.newGrower(ctx, t)
	if err != nil {
		return nil, err
	}
	root, err := g.grow(ctx, overgrowth*m.MaxRules)
	if err != nil {
		return nil, err
	}
	if chosen := g.prune(root); len(chosen) > 0 {
		return g.better(ctx, root, chosen)
	}
	var seen []candidate
	root.walk(func(n *node) {
		if c, ok := g.candidate(n, n.searched); ok && !g.passes(c) {
			seen = append(seen, c)
		}
	})
	return seen, nil
}
