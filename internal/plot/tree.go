package plot

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/reckon/reckon/algorithms/regress"
	"github.com/reckon/reckon/internal/chart"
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
	if len(m.Estimators) == 1 {
		return walk(m.Estimators[0].Trees[0], 0, "All rows")
	}
	by, labels := m.Fields[m.By], make([]string, len(m.Estimators))
	for level, g := range m.Groups {
		labels[g] = by.Name + " = " + by.Levels[level]
	}
	var groups []*subtree
	for g, e := range m.Estimators[1:] {
		groups = append(groups, walk(e.Trees[0], 0, labels[g+1]))
	}
	if shown := legibleTips - 2; len(groups) > shown+1 && !everyGroup {
		rest := join(chart.Count(len(groups)-shown, "more value"), groups[shown:]...)
		rest.children = nil
		groups = append(groups[:shown], rest)
	}
	return join("All rows", append(groups, walk(m.Estimators[0].Trees[0], 0, "any other "+by.Name+" (pooled)"))...)
}

// legibleDepth returns the greatest depth with few enough tips.
func (s *subtree) legibleDepth() (depth int) {
	for level, tips := []*subtree{s}, 1; len(level) > 0; depth++ {
		var next []*subtree
		for _, node := range level {
			next, tips = append(next, node.children...), tips+max(len(node.children)-1, 0)
		}
		if level = next; tips > legibleTips {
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
	if b.Name, b.Folded = strconv.Itoa(s.first), s.last > s.first; b.Folded {
		b.Name, *folded = fmt.Sprintf("%d–%d", s.first, s.last), true
	}
	miss := math.Sqrt(s.squares / float64(max(s.rows, 1)))
	b.Measures = [2]chart.Measure{{Value: float64(s.rows), Text: chart.Number(float64(s.rows))}, {Value: miss, Text: chart.Number(math.Round(miss)) + "%"}}
	return b
}

func tree(m *regress.Model, look Look) *chart.Figure {
	root, folded := grow(m, look.Depth > 0), false
	depth := cmp.Or(look.Depth, root.legibleDepth())
	branches := root.branch(depth, &folded)
	f := look.figure(fmt.Sprintf("Model tree for %s: %s", m.Target, chart.Count(root.last, "zone")))
	f.Caption("Each zone has its own equation. Its error is the training RMSE as a share of the target's standard deviation.")
	if folded {
		f.Caption(fmt.Sprintf("Collapsed below depth %d: an orange box stands for several zones. The option depth shows more.", depth))
	}
	f.Tree(branches, [3]string{"Zone", "Rows", "Error"})
	return f
}

// Effect is how far a term moves an equation as its input goes from the least
// training value to the greatest, or as its condition comes to hold. Unlike a
// coefficient, it does not depend on the input's unit.
type Effect struct {
	Term              string
	Coefficient, Size float64
}

// Effects returns those of a zone's terms, largest first.
func Effects(m *regress.Model, z regress.Zone) (effects []Effect) {
	for k, at := range z.Leaf.Terms {
		term, reach := &z.Estimator.Terms[at], 1.0
		if span := m.Spans[term.Input]; span != nil {
			reach = term.Value(span[1]) - term.Value(span[0])
		}
		effects = append(effects, Effect{m.TermName(term), z.Leaf.Coefficients[k], z.Leaf.Coefficients[k] * reach})
	}
	slices.SortStableFunc(effects, func(a, b Effect) int { return cmp.Compare(math.Abs(b.Size), math.Abs(a.Size)) })
	return effects
}

func coefficients(m *regress.Model, look Look) *chart.Figure {
	zones, target := m.Zones(), m.Target
	if zones[0].Estimator.Log {
		target = "ln(" + target + ")"
	}
	f := look.figure("Coefficients for " + target)
	if len(zones) > 1 {
		coefficientTable(f, m, zones)
		return f
	}
	intercept, effects := chart.Number(zones[0].Leaf.Intercept), Effects(m, zones[0])
	if effects == nil {
		f.Caption("No input is used: " + target + " is always estimated as " + intercept + ".")
		return f
	}
	f.Caption("The number is the term's coefficient. The bar is its effect from the input's least training value to its greatest, " +
		"or when the condition holds. The intercept is " + intercept + ".")
	var bars []chart.Bar
	for _, e := range head(f, effects, 30, "terms of largest effect") {
		bars = append(bars, chart.Bar{Label: e.Term, Value: e.Size, Text: chart.Number(e.Coefficient)})
	}
	f.Bars(chart.Axis{Label: "Change in " + target}, bars)
	return f
}

func coefficientTable(f *chart.Figure, m *regress.Model, zones []regress.Zone) {
	f.Caption("Each zone's equation. Blue terms raise the estimate and orange ones lower it; the deeper the shade, the larger the effect over the input's range.")
	slices.SortStableFunc(zones, func(a, b regress.Zone) int { return b.Leaf.Rows - a.Leaf.Rows })
	zones = head(f, zones, 12, "largest zones")
	slices.SortFunc(zones, func(a, b regress.Zone) int { return a.Number - b.Number })
	t := chart.Table{Corner: "Term", Rows: [][]string{{"intercept"}}, Cells: [][]*chart.Cell{nil}}
	var terms []string
	cells, weights := map[string][]*chart.Cell{}, map[string]float64{}
	for k, z := range zones {
		t.Columns = append(t.Columns, []string{fmt.Sprint("Zone ", z.Number)})
		t.Cells[0] = append(t.Cells[0], &chart.Cell{Lines: []string{chart.Number(z.Leaf.Intercept)}})
		effects := Effects(m, z)
		for _, e := range effects {
			if cells[e.Term] == nil {
				terms, cells[e.Term] = append(terms, e.Term), make([]*chart.Cell, len(zones))
			}
			shade := e.Size / max(math.Abs(effects[0].Size), math.SmallestNonzeroFloat64)
			cells[e.Term][k] = &chart.Cell{Lines: []string{chart.Number(e.Coefficient)}, Shade: shade}
			weights[e.Term] += math.Abs(shade)
		}
	}
	slices.SortStableFunc(terms, func(a, b string) int { return cmp.Compare(weights[b], weights[a]) })
	for _, term := range head(f, terms, 20, "terms of largest effect") {
		t.Rows, t.Cells = append(t.Rows, []string{term}), append(t.Cells, cells[term])
	}
	f.Table(t)
}
