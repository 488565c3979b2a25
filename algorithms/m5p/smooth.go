package m5p

import (
	"math"
	"slices"

	"github.com/reckon/reckon/algorithms/regress"
)

// flatten lists the pruned tree, with each leaf's final equation.
//
// Smoothing replaces a prediction p, from leaf to root, by (n·p + k·q)/(n + k),
// where q is the parent's and n the child's rows. That is linear, so going down
// it is enough to carry what the ancestors add and the weight that remains.
func (t *tree) flatten(root *node) regress.Tree {
	var nodes regress.Tree
	var visit func(n *node, above []float64, weight float64)
	visit = func(n *node, above []float64, weight float64) {
		if n.left == nil {
			nodes = append(nodes, t.leaf(n, plus(above, n.model, weight)))
			return
		}
		at := len(nodes)
		nodes = append(nodes, regress.Node{Split: t.split(n.cut)})
		for _, child := range []*node{n.left, n.right} {
			nodes[at].Right = len(nodes)
			share := t.Smoothing / (float64(child.rows) + t.Smoothing)
			visit(child, plus(above, n.model, weight*share), weight*(1-share))
		}
	}
	visit(root, make([]float64, len(t.terms)+1), 1)
	return nodes
}

// plus returns coefficients of every term, then an intercept, with a multiple of
// an equation added.
func plus(sum []float64, e regress.Equation, weight float64) []float64 {
	sum = slices.Clone(sum)
	for k, term := range e.Terms {
		sum[term] += weight * e.Coefficients[k]
	}
	sum[len(sum)-1] += weight * e.Intercept
	return sum
}

func (t *tree) leaf(n *node, sum []float64) regress.Node {
	leaf := regress.Node{Rows: n.rows, Intercept: sum[len(t.terms)]}
	for term, coefficient := range sum[:len(t.terms)] {
		if coefficient != 0 {
			leaf.Terms, leaf.Coefficients = append(leaf.Terms, term), append(leaf.Coefficients, coefficient)
		}
	}
	if t.deviation > 0 {
		leaf.ErrorPct = 100 * math.Sqrt(n.modelSSE/float64(n.rows)) / t.deviation
	}
	return leaf
}

// split states a cut in the input's own values.
func (t *tree) split(c cut) regress.Split {
	column := &t.columns[c.column]
	if column.categorical {
		return t.design.Ranks[column.input].SplitAt(float64(c.below.rank), float64(c.below.rank+1))
	}
	values, term := t.design.Values[column.input], &t.design.Terms[t.term(c)]
	below, above := values[c.below.row], values[c.above.row]
	if t.Weka && !term.Log {
		middle := (below + above) / 2
		return regress.Split{Input: column.input, Cut: middle, MissingLeft: term.Fill <= middle}
	}
	return term.SplitAt(below, above)
}
