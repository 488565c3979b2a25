package regress

import (
	"math"

	"github.com/reckon/reckon/algorithms/formula"
	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/words"
)

// Formula returns Predict as an expression over the inputs' names. An input with
// Words stands there for its score, which no expression computes.
func (m *Model) Formula() formula.Expr {
	var cases []formula.Expr
	for level, g := range m.Groups {
		if g > 0 {
			by := m.Fields[m.By]
			cases = append(cases, formula.In(by.Name, by.Levels[level]), m.groupFormula(g))
		}
	}
	return formula.Case(append(cases, m.groupFormula(0))...)
}

func (m *Model) groupFormula(g int) formula.Expr {
	return m.withFallback(&m.Estimators[g].Errors, m.estimatorFormula(m.Estimators[g]))
}

func (m *Model) estimatorFormula(e *Estimator) formula.Expr {
	terms := make([]formula.Expr, len(e.Terms))
	for k := range e.Terms {
		terms[k] = m.termFormula(&e.Terms[k])
	}
	trees := make([]formula.Expr, len(e.Trees))
	for i, tree := range e.Trees {
		trees[i] = m.nodeFormula(tree, 0, terms)
	}
	for _, unit := range e.Units {
		hinge := formula.Greatest(equationFormula(unit.Equation, terms), formula.Number(0))
		trees = append(trees, formula.Product(formula.Number(unit.Weight), hinge))
	}
	sum := formula.Sum(trees...)
	switch {
	case e.Odds:
		return probabilityFormula(sum)
	case e.Log && e.Hard && e.Ceiling != nil:
		return formula.Exp(between(sum, math.Log(e.Floor), math.Log(*e.Ceiling)))
	case e.Log:
		return formula.Exp(between(sum, -maxLog, maxLog))
	case e.Hard:
		sum = formula.Greatest(sum, formula.Number(e.Floor))
	case e.Floor > 0:
		sum = formula.PositiveOr(sum, e.Floor)
	}
	if e.Ceiling != nil {
		return formula.Least(sum, formula.Number(*e.Ceiling))
	}
	return sum
}

// number is the value of a numeric input.
func number(field frame.Field) formula.Expr {
	if field.Tag != "" {
		return formula.Case(formula.Tagged(field.List, words.Spellings(field.Tag)...), formula.Number(1), formula.Number(0))
	}
	return formula.Column(field.Name)
}

func between(x formula.Expr, low, high float64) formula.Expr {
	return formula.Least(formula.Greatest(x, formula.Number(low)), formula.Number(high))
}

func (m *Model) termFormula(t *Term) formula.Expr {
	field := m.Fields[t.Input]
	if field.Categorical {
		var scores []float64
		labels := map[float64][]string{}
		for level, score := range t.Scores {
			if score != t.Fill {
				if labels[score] == nil {
					scores = append(scores, score)
				}
				labels[score] = append(labels[score], field.Levels[level])
			}
		}
		var cases []formula.Expr
		for _, score := range scores {
			cases = append(cases, formula.In(field.Name, labels[score]...), formula.Number(score))
		}
		return formula.Case(append(cases, formula.Number(t.Fill))...)
	}
	// The fill is a mean, so its inverse passes through the steps below unchanged.
	x := formula.Fill(number(field), t.Invert(t.Fill))
	if t.Limits != nil {
		x = between(x, t.Limits[0], t.Limits[1])
	}
	switch {
	case !t.Log:
		return x
	case t.Smallest == 0:
		return formula.Ln(formula.Sum(formula.Number(1), formula.Greatest(x, formula.Number(0))))
	case t.Limits != nil && t.Limits[0] > 0:
		return formula.Ln(x)
	default:
		return formula.Ln(formula.PositiveOr(x, t.Smallest))
	}
}

// nodeFormula writes a subtree. A split's last branch joins the same CASE, to
// keep the nesting shallow.
func (m *Model) nodeFormula(tree Tree, at int, terms []formula.Expr) formula.Expr {
	var cases []formula.Expr
	for tree[at].Right != 0 {
		// The condition is that of the side which a missing value does not take.
		node, taken, other := &tree[at], at+1, tree[at].Right
		if node.MissingLeft {
			taken, other = other, taken
		}
		cases, at = append(cases, m.sideFormula(&node.Split, !node.MissingLeft), m.nodeFormula(tree, taken, terms)), other
	}
	return formula.Case(append(cases, equationFormula(tree[at].Equation, terms))...)
}

func equationFormula(e Equation, terms []formula.Expr) formula.Expr {
	sum := []formula.Expr{formula.Number(e.Intercept)}
	for k, term := range e.Terms {
		sum = append(sum, formula.Product(formula.Number(e.Coefficients[k]), terms[term]))
	}
	return formula.Sum(sum...)
}

func (m *Model) sideFormula(s *Split, left bool) formula.Expr {
	switch field := m.Fields[s.Input]; {
	case !field.Categorical && left:
		return formula.AtMost(number(field), formula.Number(s.Cut))
	case !field.Categorical:
		return formula.Less(formula.Number(s.Cut), number(field))
	default:
		if labels := labelsWhere(field, func(level int) bool { return s.Left(float64(level)) == left }); labels != nil {
			return formula.In(field.Name, labels...)
		}
		return formula.Any()
	}
}
