package plot

import (
	"cmp"
	"fmt"
	"math"
	"strconv"

	"github.com/reckon/reckon/algorithms/regress"
	"github.com/reckon/reckon/internal/plot/chart"
)

// legibleTips is the most rows that a tree has unless its depth is given.
const legibleTips = 24

// subtree sums up a node's zones, which are numbered first to last.
type subtree struct {
	label       string
	children    []*subtree
	first, last int
	rows        int
	squares     float64 // Σ rows × error²
}

func join(label string, children ...*subtree) *subtree {
	s := &subtree{label: label, children: children, first: children[0].first, last: children[len(children)-1].last}
	for _, child := range children {
		s.rows, s.squares = s.rows+child.rows, s.squares+child.squares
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
			return &subtree{label: label, first: zone, last: zone, rows: node.Rows, squares: float64(node.Rows) * node.ErrorPct * node.ErrorPct}
		}
		return join(label, walk(tree, at+1, m.Condition(&node.Split, true)), walk(tree, node.Right, m.Condition(&node.Split, false)))
	}
	if !m.Grouped() {
		return walk(m.Estimators[0].Trees[0], 0, "All rows")
	}
	labels := m.GroupNames()
	var groups []*subtree
	for _, e := range m.Estimators[1:] {
		groups = append(groups, walk(e.Trees[0], 0, labels[e]))
	}
	if shown := legibleTips - 2; len(groups) > shown+1 && !everyGroup {
		rest := join(chart.Count(len(groups)-shown, "more value"), groups[shown:]...)
		rest.children = nil
		groups = append(groups[:shown], rest)
	}
	return join("All rows", append(groups, walk(m.Estimators[0].Trees[0], 0, labels[m.Estimators[0]]))...)
}

// legibleDepth returns the greatest depth with few enough tips.
func (s *subtree) legibleDepth() (depth int) {
	for level, tips := []*subtree{s}, 1; len(level) > 0; depth++ {
		var next []*subtree
		for _, node := range level {
			next, tips = append(next, node.children...), tips+max(len(node.children)-1, 0)
		}
		level = next
		if tips > legibleTips {
			break
		}
	}
	return max(depth, 1)
}

func (s *subtree) branch(depth int, folded *bool) *chart.Branch {
	b := &chart.Branch{Label: s.label}
	if depth > 0 && s.children != nil {
		for _, child := range s.children {
			b.Branches = append(b.Branches, child.branch(depth-1, folded))
		}
		return b
	}
	b.Name, b.Folded = strconv.Itoa(s.first), s.last > s.first
	if b.Folded {
		b.Name, *folded = fmt.Sprintf("%d–%d", s.first, s.last), true
	}
	miss := math.Sqrt(s.squares / float64(max(s.rows, 1)))
	b.Measures = []chart.Measure{
		{Value: float64(s.rows), Text: chart.Number(float64(s.rows))},
		{Value: miss, Text: chart.Number(math.Round(miss)) + "%"},
	}
	return b
}

func tree(m *regress.Model, look Look) *chart.Figure {
	root, folded := grow(m, look.Depth > 0), false
	depth := cmp.Or(look.Depth, root.legibleDepth())
	branches := root.branch(depth, &folded)
	title, heading, caption := "One equation for "+m.Target, "Equation", "Each "+part(m)+" has its own equation. "
	switch {
	case m.Splits():
		title, heading = fmt.Sprintf("Model tree for %s: %s", m.Target, chart.Count(root.last, "zone")), "Zone"
	case m.Grouped():
		title = fmt.Sprintf("Equations for %s, by %s", m.Target, m.Fields[m.By].Name)
	default:
		caption = ""
	}
	caption += "Its error is the training RMSE as a share of the target's standard deviation"
	if m.Estimators[0].Log {
		caption += ", both on logarithms"
	}
	if m.Grouped() {
		caption += ". That deviation is the group's own, and the pooled model is fitted on all rows"
	}
	f := look.figure(title)
	f.Caption(caption + ".")
	if folded {
		f.Caption(fmt.Sprintf("Collapsed below depth %d: an orange box stands for several %ss. The option depth shows more.", depth, part(m)))
	}
	f.Tree(branches, heading, "Rows", "Error")
	return f
}
