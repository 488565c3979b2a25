package plot

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/regress"
	"github.com/reckon/reckon/internal/plot/chart"
)

const (
	// legibleTips is the most rows that a tree has unless its depth is given.
	legibleTips = 24
	// leastMisses is how many held-out rows a typical miss needs.
	leastMisses = 3
)

// subtree sums up a node's zones, which are numbered first to last.
type subtree struct {
	label       string
	children    []*subtree
	first, last int
	rows        int
}

func join(label string, children ...*subtree) *subtree {
	s := &subtree{label: label, children: children, first: children[0].first, last: children[len(children)-1].last}
	for _, child := range children {
		s.rows += child.rows
	}
	return s
}

// part is what has an equation of its own.
func part(m *regress.Model) string {
	if m.Grouped() && !m.Splits() {
		return "group"
	}
	return "zone"
}

// grow returns a model's trees as one, with each group as a branch.
func grow(m *regress.Model, everyGroup bool) *subtree {
	zone := 0
	var walk func(tree regress.Tree, at int, label string) *subtree
	walk = func(tree regress.Tree, at int, label string) *subtree {
		node := &tree[at]
		if node.Right == 0 {
			zone++
			return &subtree{label: label, first: zone, last: zone, rows: node.Rows}
		}
		return join(label, walk(tree, at+1, m.Condition(&node.Split, true)), walk(tree, node.Right, m.Condition(&node.Split, false)))
	}
	pooled := m.Estimators[0]
	if !m.Grouped() {
		return walk(pooled.Trees[0], 0, "All rows")
	}
	labels := m.GroupNames()
	var groups []*subtree
	for _, e := range m.Estimators[1:] {
		groups = append(groups, walk(e.Trees[0], 0, labels[e]))
	}
	const shown = legibleTips - 2
	if len(groups) > shown+1 && !everyGroup {
		rest := join(chart.Count(len(groups)-shown, "more value"), groups[shown:]...)
		rest.children = nil
		groups = append(groups[:shown], rest)
	}
	return join("All rows", append(groups, walk(pooled.Trees[0], 0, labels[pooled]))...)
}

// legibleDepth returns the greatest depth with few enough tips.
func (s *subtree) legibleDepth() int {
	depth, tips := 0, 1
	for level := []*subtree{s}; len(level) > 0; depth++ {
		var next []*subtree
		for _, node := range level {
			next = append(next, node.children...)
			tips += max(len(node.children)-1, 0)
		}
		if tips > legibleTips {
			break
		}
		level = next
	}
	return max(depth, 1)
}

// treeDrawing turns subtrees into branches, and remembers what the captions must explain.
type treeDrawing struct {
	misses                     [][]float64
	folded, measured, untested bool
}

func (d *treeDrawing) branch(s *subtree, depth int) *chart.Branch {
	b := &chart.Branch{Label: s.label}
	if depth > 0 && s.children != nil {
		for _, child := range s.children {
			b.Branches = append(b.Branches, d.branch(child, depth-1))
		}
		return b
	}
	b.Name, b.Folded = strconv.Itoa(s.first), s.last > s.first
	if b.Folded {
		b.Name, d.folded = fmt.Sprintf("%d–%d", s.first, s.last), true
	}
	misses := slices.Concat(d.misses[s.first-1 : s.last]...)
	if len(misses) < leastMisses {
		misses, d.untested = nil, true
	} else {
		d.measured = true
	}
	typical := frame.Median(misses)
	b.Measures = []chart.Measure{{Value: float64(s.rows), Text: chart.Number(float64(s.rows))}, {Value: typical, Text: chart.Share(typical)}}
	return b
}

// Tree draws a regression's zones and groups. misses holds each zone's held-out
// misses, as shares of the actual value.
func Tree(m *regress.Model, misses [][]float64) Picture {
	return Picture{"tree", func(look Look) *chart.Figure { return tree(m, misses, look) }}
}

func tree(m *regress.Model, misses [][]float64, look Look) *chart.Figure {
	root, d := grow(m, look.Depth > 0), treeDrawing{misses: misses}
	depth := cmp.Or(look.Depth, root.legibleDepth())
	branches := d.branch(root, depth)
	title, heading, caption := "One equation for "+m.Target, "Equation", "Each "+part(m)+" has its own equation. "
	switch {
	case m.Splits():
		title, heading = fmt.Sprintf("Model tree for %s: %s", m.Target, chart.Count(root.last, "zone")), "Zone"
	case m.Grouped():
		title = fmt.Sprintf("Equations for %s, by %s", m.Target, m.Fields[m.By].Name)
	default:
		caption = ""
	}
	if m.Grouped() {
		caption += "The pooled model is fitted on all rows. "
	}
	if d.measured {
		caption += "Miss is the typical gap between estimate and actual value, as a share of the actual, on rows held out from the fit. "
	}
	if d.untested {
		caption += "A dash stands where the model has no record of enough held-out rows."
	}
	f := look.figure(title)
	f.Caption(caption)
	if d.folded {
		f.Caption(fmt.Sprintf("Collapsed below depth %d: an orange box stands for several %ss. The option depth shows more.", depth, part(m)))
	}
	f.Tree(branches, heading, "Rows", "Miss")
	return f
}
