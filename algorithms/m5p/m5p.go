// Package m5p grows model trees: decision trees with a linear equation in each
// leaf (Quinlan, Learning with Continuous Classes, 1992; Wang and Witten,
// Induction of Model Trees for Predicting Continuous Classes, 1997).
package m5p

import (
	"context"
	"fmt"
	"math"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/moments"
	"github.com/reckon/reckon/algorithms/parallel"
	"github.com/reckon/reckon/algorithms/regress"
)

// MaxLeaves limits a tree once it is pruned.
const MaxLeaves = 200_000

// Options is the method. Start from Defaults.
type Options struct {
	// MinSplit is the fewest rows that a node needs to be split.
	MinSplit int
	// MinLeaf is the fewest rows that a split may leave on a side.
	MinLeaf int
	Prune   bool
	// Smoothing is how many rows' worth of weight a parent's equation gets.
	Smoothing float64
	// Constant gives each node its mean in place of an equation.
	Constant bool
	// Weka makes Weka's choices, even the harmful ones.
	Weka bool
}

// Defaults returns M5P as published.
func Defaults() Options { return Options{MinSplit: 4, Prune: true, Smoothing: 15} }

// Habits implements regress.Method.
func (o Options) Habits() regress.Habits { return regress.Habits{NoFloor: o.Weka} }

// Fit implements regress.Method.
func (o Options) Fit(ctx context.Context, task *regress.Task) (*regress.Estimator, error) {
	design, err := regress.NewDesign(task, regress.Coding{Mode: true, Weka: o.Weka})
	if err != nil {
		return nil, err
	}
	n := len(task.Y)
	_, squares := moments.Spread(task.Y)
	t := &tree{
		Options: o, design: design, terms: frame.Sequence(len(design.Terms)), deviation: math.Sqrt(squares / float64(n)),
		rows: task.AllRows(), goesLeft: make([]uint8, n), spare: make([]entry, n), targets: make([]float64, n), rights: make([]float64, n),
	}
	if !task.Rough {
		t.meter = parallel.Expect(ctx, n)
	}
	if err := t.sortColumns(ctx); err != nil {
		return nil, err
	}
	root, err := t.newGrower().grow(ctx, 0, n, nil)
	if err != nil {
		return nil, err
	}
	if leaves := root.leaves(); leaves > MaxLeaves {
		return nil, fmt.Errorf("the tree has %d zones, and the limit is %d; raise min_leaf, or let it prune", leaves, MaxLeaves)
	}
	return &regress.Estimator{Terms: design.Terms, Trees: []regress.Tree{t.flatten(root)}, Notes: design.Notes}, nil
}

// tree is the state of one fit. A node is a range of positions, the same in
// every slice, so goroutines that grow different nodes never meet.
type tree struct {
	Options
	design    *regress.Design
	terms     []int   // all of them
	deviation float64 // of the whole target
	meter     *parallel.Meter

	columns  []column
	rows     []int32
	goesLeft []uint8 // by row
	spare    []entry
	targets  []float64
	rights   []float64
}

// node is a grown node.
type node struct {
	left, right *node // nil in a leaf
	cut         cut
	rows        int
	model       regress.Equation
	modelSSE    float64
	// Of the subtree as pruned: its squared errors and its parameters.
	sse  float64
	size int
	// tested lists the terms split on in the subtree as grown, ascending.
	tested []int
}

func (n *node) leaves() int {
	if n.left == nil {
		return 1
	}
	return n.left.leaves() + n.right.leaves()
}
