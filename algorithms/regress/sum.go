package regress

import (
	"iter"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Unit is a hidden unit of a network. It adds Weight times its equation, where that is above zero.
type Unit struct {
	Equation
	Weight float64 `json:"weight"`
}

// arranged is an ensemble's trees, laid out for quick sums.
type arranged struct {
	constant scorer
	// others have terms in their leaves.
	others []Tree
}

func (e *Estimator) arrange() *arranged {
	a := &arranged{}
	var constant []Tree
	for _, tree := range e.Trees[1:] {
		if slices.ContainsFunc(tree, func(node Node) bool { return len(node.Terms) > 0 }) {
			a.others = append(a.others, tree)
		} else {
			constant = append(constant, tree)
		}
	}
	a.constant = newScorer(constant)
	e.arranged.Store(a)
	return a
}

// Sum returns the sum of the trees and units for a row, and the first tree's leaf.
func (e *Estimator) Sum(row []float64) (float64, *Node) {
	first := e.Trees[0].Leaf(row)
	if len(e.Trees) == 1 && len(e.Units) == 0 {
		sum := first.Intercept
		for k, at := range first.Terms {
			term := &e.Terms[at]
			sum += first.Coefficients[k] * term.Value(row[term.Input])
		}
		return sum, first
	}
	a := e.arranged.Load()
	if a == nil {
		a = e.arrange()
	}
	values := make([]float64, 0, 128)
	for k := range e.Terms {
		values = append(values, e.Terms[k].Value(row[e.Terms[k].Input]))
	}
	sum := first.Value(values) + a.constant.sum(row)
	for _, tree := range a.others {
		sum += tree.Leaf(row).Value(values)
	}
	for k := range e.Units {
		unit := &e.Units[k]
		sum += unit.Weight * max(unit.Value(values), 0)
	}
	return sum, first
}

// equations yields the equation of every leaf and unit.
func (e *Estimator) equations() iter.Seq[*Equation] {
	return func(yield func(*Equation) bool) {
		for _, tree := range e.Trees {
			for i := range tree {
				if !yield(&tree[i].Equation) {
					return
				}
			}
		}
		for k := range e.Units {
			if !yield(&e.Units[k].Equation) {
				return
			}
		}
	}
}

// Absorb adds weight times another estimator's sum to e's, and uses the other up.
// The first tree of e must be a lone leaf, and e must not have predicted yet.
func (e *Estimator) Absorb(other *Estimator, weight float64) {
	positions := make([]int, len(other.Terms))
	for k, term := range other.Terms {
		positions[k] = slices.IndexFunc(e.Terms, term.equals)
		if positions[k] < 0 {
			positions[k], e.Terms = len(e.Terms), append(e.Terms, term)
		}
	}
	for equation := range other.equations() {
		for k, at := range equation.Terms {
			equation.Terms[k] = positions[at]
		}
	}
	for _, unit := range other.Units {
		e.Units = append(e.Units, Unit{Equation: unit.Equation, Weight: weight * unit.Weight})
	}
	for _, tree := range other.Trees {
		for i := range tree {
			node := &tree[i]
			node.Intercept *= weight
			floats.Scale(weight, node.Coefficients)
			node.Rows, node.ErrorPct = 0, 0
		}
		if len(tree) == 1 {
			e.Trees[0][0].add(tree[0].Equation)
		} else {
			e.Trees = append(e.Trees, tree)
		}
	}
}

func (t Term) equals(u Term) bool {
	sameNumber := t.Log == u.Log && t.Smallest == u.Smallest && slices.Equal(t.Limits, u.Limits)
	return t.Input == u.Input && t.Fill == u.Fill && sameNumber && slices.Equal(t.Scores, u.Scores)
}

func (e *Equation) add(other Equation) {
	e.Intercept += other.Intercept
	for k, term := range other.Terms {
		if at := slices.Index(e.Terms, term); at >= 0 {
			e.Coefficients[at] += other.Coefficients[k]
		} else {
			e.Terms, e.Coefficients = append(e.Terms, term), append(e.Coefficients, other.Coefficients[k])
		}
	}
}
