package m5p

import (
	"context"
	"math"
	"slices"

	"github.com/reckon/reckon/algorithms/linear"
	"github.com/reckon/reckon/algorithms/moments"
	"github.com/reckon/reckon/algorithms/parallel"
)

const (
	// From this many rows, a node's children grow at the same time.
	parallelRows = 4000
	// Above this many rows, a node merges its children's moments of every term.
	// A smaller node is quicker to read again for the few terms it needs.
	mergeRows = 48
	// A node is not split once its deviation is below this share of the whole target's.
	leastDeviation = 0.05
)

// grower is the working memory of one goroutine.
type grower struct {
	*tree
	solver linear.Solver
	small  linear.Moments
	free   []*linear.Moments
}

func (t *tree) newGrower() *grower {
	g := &grower{tree: t, solver: linear.Solver{Options: linear.Options{Select: true, Weka: t.Weka}, Design: t.design}}
	if t.Weka {
		g.solver.Ridge = linear.WekaRidge
	}
	return g
}

// grow returns the subtree for a range of positions, grown and pruned. It adds
// the rows to total, if that is not nil.
func (g *grower) grow(ctx context.Context, start, end int, total *linear.Moments) (*node, error) {
	rows, targets := g.rows[start:end], g.targets[start:end]
	for i, row := range rows {
		targets[i] = g.design.Y[row]
	}
	n := &node{rows: len(rows), size: 1}
	n.model.Intercept, n.modelSSE = moments.Spread(targets)
	n.sse = n.modelSSE
	variance := n.sse / float64(n.rows)
	varied := variance > 0 && math.Sqrt(variance) >= leastDeviation*g.deviation
	if varied && g.splittable(n.rows) {
		n.cut = g.bestCut(start, end, variance)
	}
	if total != nil && (n.cut.rows == 0 || n.rows <= mergeRows) {
		total.Add(g.design, rows)
	}
	if n.cut.rows == 0 {
		g.meter.Advance(n.rows)
		return n, nil
	}
	g.partition(start, end, n.cut)
	var own *linear.Moments
	if n.rows > mergeRows && !g.Constant {
		own = g.moments()
		defer func() { g.free = append(g.free, own) }()
	}
	if err := g.growChildren(ctx, n, start, end, own); err != nil {
		return nil, err
	}
	if total != nil && own != nil {
		total.Merge(own)
	}
	g.fitModel(n, rows, own)
	g.prune(n)
	return n, nil
}

// moments returns empty moments of every term.
func (g *grower) moments() *linear.Moments {
	m := &linear.Moments{}
	if last := len(g.free) - 1; last >= 0 {
		m, g.free = g.free[last], g.free[:last]
	}
	m.Reset(g.terms)
	return m
}

func (g *grower) growChildren(ctx context.Context, n *node, start, end int, total *linear.Moments) (err error) {
	middle := start + n.cut.rows
	// Wide moments are large, and each goroutine holds some of its own.
	if n.rows < max(parallelRows, len(g.terms)*len(g.terms)) {
		if n.rows > mergeRows && ctx.Err() != nil {
			return ctx.Err()
		}
		if n.left, err = g.grow(ctx, start, middle, total); err != nil {
			return err
		}
		n.right, err = g.grow(ctx, middle, end, total)
		return err
	}
	var rightTotal *linear.Moments
	err = parallel.For(ctx, 2, func(side int) (err error) {
		if side == 0 {
			n.left, err = g.grow(ctx, start, middle, total)
			return err
		}
		other := g.newGrower()
		if total != nil {
			rightTotal = other.moments()
		}
		n.right, err = other.grow(ctx, middle, end, rightTotal)
		return err
	})
	if err == nil && total != nil {
		total.Merge(rightTotal)
	}
	return err
}

// fitModel gives a split node its equation, over the terms tested at or below it.
func (g *grower) fitModel(n *node, rows []int32, own *linear.Moments) {
	if g.Constant {
		return
	}
	n.tested = append(slices.Grow(n.left.tested, len(n.right.tested)+1), n.right.tested...)
	n.tested = append(n.tested, g.term(n.cut))
	slices.Sort(n.tested)
	n.tested, n.left.tested, n.right.tested = slices.Compact(n.tested), nil, nil
	if own == nil {
		own = &g.small
		own.Reset(n.tested)
		own.Add(g.design, rows)
	}
	g.solver.Rows = rows
	n.model, n.modelSSE = g.solver.Solve(own, n.tested)
}

// term returns the term that a cut tests: for a category, the first indicator
// that separates the two sides.
func (t *tree) term(c cut) int {
	column := &t.columns[c.column]
	if column.categorical {
		return t.design.First[column.input] + int(c.below.rank)
	}
	return t.design.First[column.input]
}
