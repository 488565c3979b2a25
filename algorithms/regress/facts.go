package regress

import (
	"cmp"
	"math"
	"slices"

	"github.com/reckon/reckon/algorithms/frame"
)

// Quantity words what the model estimates.
func (m *Model) Quantity() string {
	if m.Classes != nil {
		return "the chance that " + m.Target + " is " + m.Classes.Event
	}
	return m.Target
}

// Grouped reports whether some groups have estimators of their own.
func (m *Model) Grouped() bool { return len(m.Estimators) > 1 }

// Splits reports whether any estimator's first tree has more than one leaf.
func (m *Model) Splits() bool {
	return slices.ContainsFunc(m.Estimators, func(e *Estimator) bool { return len(e.Trees[0]) > 1 })
}

// GroupNames words the rows that each estimator serves. It is nil unless the model is Grouped.
func (m *Model) GroupNames() map[*Estimator]string {
	if !m.Grouped() {
		return nil
	}
	by, names := m.Fields[m.By], map[*Estimator]string{}
	for level, g := range m.Groups {
		names[m.Estimators[g]] = by.Name + " = " + by.Levels[level]
	}
	names[m.Estimators[0]] = "any other " + by.Name + " (pooled)"
	return names
}

// Influence is an input's share of the variation in the estimates.
type Influence struct {
	Name  string
	Share float64
}

// Influences returns those of an ensemble, largest first. With groups, they are the pooled ensemble's.
func (m *Model) Influences() []Influence {
	var all []Influence
	for j, share := range m.Estimators[0].Ensemble.Influence {
		all = append(all, Influence{m.Fields[j].Name, share})
	}
	slices.SortStableFunc(all, func(a, b Influence) int { return cmp.Compare(b.Share, a.Share) })
	return all
}

// HeldOut returns the estimates that the fit made of rows it had set aside, and
// those rows' actual values. With groups, they are the pooled estimator's.
func (m *Model) HeldOut() (actual, predictions []float64) {
	e := m.Estimators[0].Errors
	for i, prediction := range e.Predictions {
		actual = append(actual, e.outcome(prediction, e.Residuals[i]))
	}
	return actual, e.Predictions
}

// leavesOf returns the position of the leaf that each of some rows reaches. An ensemble has none.
func (e *Estimator) leavesOf(x frame.Frame, rows []int) []int {
	tree := e.Trees[0]
	if e.Ensemble != nil || len(tree) == 1 {
		return nil
	}
	positions := map[*Node]int{}
	for at := range tree {
		positions[&tree[at]] = at
	}
	leaves, row := make([]int, len(rows)), make([]float64, len(x.Columns))
	for k, i := range rows {
		leaves[k] = positions[tree.Leaf(x.Row(i, row))]
	}
	return leaves
}

// ZoneMisses returns, for each zone in order, the misses of its rows when the fit
// held them out, as shares of the actual value. Format 1 has them only for a tree of one leaf.
func (m *Model) ZoneMisses() [][]float64 {
	var misses [][]float64
	for _, g := range m.order() {
		tree, e := m.Estimators[g].Trees[0], &m.Estimators[g].Errors
		misses = append(misses, make([][]float64, (len(tree)+1)/2)...)
		leaves := e.Leaves
		if len(tree) == 1 {
			leaves = make([]int, len(e.Residuals))
		}
		for k, at := range leaves[:min(len(leaves), len(e.Residuals))] {
			actual := e.outcome(e.Predictions[k], e.Residuals[k])
			if isLeaf := at >= 0 && at < len(tree) && tree[at].zone > 0; isLeaf && actual != 0 {
				zone := tree[at].zone - 1
				misses[zone] = append(misses[zone], math.Abs(e.Predictions[k]/actual-1))
			}
		}
	}
	return misses
}

// TextWithoutErrors is Text with no word of the fit's held-out misses, for a reader who is given others.
func (m *Model) TextWithoutErrors() string {
	bare := *m
	bare.Estimators = nil
	for _, e := range m.Estimators {
		bare.Estimators = append(bare.Estimators, &Estimator{
			Log: e.Log, Odds: e.Odds, Floor: e.Floor, Hard: e.Hard, Ceiling: e.Ceiling, HalfLife: e.HalfLife,
			Terms: e.Terms, Trees: e.Trees, Units: e.Units, Ensemble: e.Ensemble, Rows: e.Rows,
		})
	}
	return bare.Text()
}

// InfluenceOver returns each input's share of the variation in the pooled estimates of some rows.
func (m *Model) InfluenceOver(x frame.Frame) []float64 { return m.Estimators[0].influence(x) }

// Effect is how far a term moves an equation as its input goes from the least
// training value to the greatest, or as its condition comes to hold. Unlike a
// coefficient, it does not depend on the input's unit.
type Effect struct {
	Term              string
	Coefficient, Size float64
	// Condition marks a term that is 1 when it holds, and otherwise 0.
	Condition bool
}

// Effects returns those of a zone's terms, largest first.
func (m *Model) Effects(z Zone) []Effect {
	var effects []Effect
	for k, at := range z.Leaf.Terms {
		term, coefficient := &z.Estimator.Terms[at], z.Leaf.Coefficients[k]
		effect := Effect{Term: m.TermName(term), Coefficient: coefficient, Size: coefficient, Condition: true}
		if span := m.Spans[term.Input]; span != nil {
			least, greatest := span[0], span[1]
			effect.Size, effect.Condition = coefficient*(term.Value(greatest)-term.Value(least)), false
		}
		effects = append(effects, effect)
	}
	slices.SortStableFunc(effects, func(a, b Effect) int { return cmp.Compare(math.Abs(b.Size), math.Abs(a.Size)) })
	return effects
}
