package regress

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// MaxDepth limits a tree. A split leaves at least a fifth of its rows on each
// side, so no fit comes near it.
const MaxDepth = 200

// Validate checks a decoded model and makes it ready for use.
func (m *Model) Validate() error {
	switch {
	case len(m.Estimators) == 0 || slices.Contains(m.Estimators, nil):
		return errors.New("an estimator is missing")
	case len(m.Spans) != len(m.Fields) || slices.ContainsFunc(m.Spans, notPair):
		return errors.New("the spans do not match the inputs")
	case m.Level < 0 || m.Level >= 1:
		return errors.New("the level is not a fraction")
	case m.By >= 0 && !m.covers(m.By, len(m.Groups), true),
		slices.ContainsFunc(m.Groups, func(g int) bool { return g < 0 || g >= len(m.Estimators) }),
		m.By < 0 && len(m.Estimators) > 1:
		return errors.New("the groups do not match the estimators")
	}
	for _, field := range m.Fields {
		if err := field.Validate(); err != nil {
			return err
		}
	}
	for _, e := range m.Estimators {
		if err := m.validateEstimator(e); err != nil {
			return err
		}
	}
	m.prepare()
	return nil
}

func notPair(values []float64) bool { return values != nil && len(values) != 2 }

// covers reports whether input j exists, is of the given kind, and has that many levels.
func (m *Model) covers(j, levels int, categorical bool) bool {
	return j >= 0 && j < len(m.Fields) && m.Fields[j].Categorical == categorical && len(m.Fields[j].Levels) == levels
}

func (m *Model) validateEstimator(e *Estimator) error {
	switch {
	case len(e.Trees) == 0 || e.Ensemble == nil && len(e.Trees) > 1:
		return errors.New("the number of trees is wrong")
	case (e.Ensemble != nil) != m.IsEnsemble() || e.Ensemble != nil && len(e.Ensemble.Influence) != len(m.Fields):
		return errors.New("the ensemble does not match the inputs")
	case e.Odds != (m.Classes != nil):
		return errors.New("the classes do not match the estimators")
	case slices.ContainsFunc(e.Units, func(u Unit) bool { return e.Ensemble == nil || !e.fits(u.Equation) }):
		return errors.New("a unit of the network does not match the terms")
	case e.Log && e.Hard && e.Floor <= 0, e.Ceiling != nil && *e.Ceiling < e.Floor:
		return errors.New("the floor or the ceiling is impossible")
	case e.Steps != nil && len(e.Steps.Values) != len(e.Steps.Cuts)+1:
		return errors.New("the steps do not match their values")
	case len(e.Errors.Predictions) != len(e.Errors.Residuals) || !slices.IsSorted(e.Errors.Predictions):
		return errors.New("the residuals do not match their predictions")
	}
	for k, term := range e.Terms {
		if !m.covers(term.Input, len(term.Scores), term.Scores != nil) || notPair(term.Limits) || term.Smallest < 0 {
			return fmt.Errorf("term %d does not match its input", k)
		}
	}
	if err := m.validateErrors(&e.Errors); err != nil {
		return err
	}
	for _, tree := range slices.Concat(e.Trees, e.Errors.Below, e.Errors.Above) {
		if end, err := m.validateNode(e, tree, 0, 0); err != nil {
			return err
		} else if end != len(tree) {
			return errors.New("a tree has nodes that no row can reach")
		}
	}
	return nil
}

func (m *Model) validateErrors(e *Errors) error {
	damaged := func(p *Pool) bool {
		return len(p.Residuals) == 0 || !slices.IsSorted(p.Residuals) || p.Zeros < 0 || p.Zeros >= 1
	}
	for _, band := range e.Bands {
		if damaged(&band.Pool) || len(e.Residuals) == 0 {
			return errors.New("a band of errors is empty or out of order")
		}
	}
	for _, blank := range e.Blanks {
		if blank.Input < 0 || blank.Input >= len(m.Fields) || blank.Pool != nil && damaged(blank.Pool) {
			return errors.New("the errors of a missing input do not match it")
		}
	}
	if e.Fallback != nil && damaged(&e.Fallback.Pool) {
		return errors.New("the fallback has no errors")
	}
	if notPair(e.Span) {
		return errors.New("the span of the outcomes is no pair")
	}
	return nil
}

// fits reports whether an equation has a coefficient for each of its terms, which are all the estimator's.
func (e *Estimator) fits(equation Equation) bool {
	unknown := func(k int) bool { return k < 0 || k >= len(e.Terms) }
	return len(equation.Terms) == len(equation.Coefficients) && !slices.ContainsFunc(equation.Terms, unknown)
}

// validateNode checks the subtree that starts at a position and returns its end.
func (m *Model) validateNode(e *Estimator, tree Tree, at, depth int) (int, error) {
	if at >= len(tree) || depth > MaxDepth {
		return 0, fmt.Errorf("a tree is cut short, or more than %d levels deep", MaxDepth)
	}
	node := &tree[at]
	if !e.fits(node.Equation) {
		return 0, fmt.Errorf("the equation of node %d does not match the terms", at)
	}
	if node.Right == 0 {
		return at + 1, nil
	}
	if !m.covers(node.Input, len(node.Sides), node.Sides != "") || strings.Trim(node.Sides, "LR") != "" {
		return 0, fmt.Errorf("the split of node %d does not match its input", at)
	}
	end, err := m.validateNode(e, tree, at+1, depth+1)
	if err != nil {
		return 0, err
	}
	if end != node.Right {
		return 0, fmt.Errorf("node %d points to the wrong child", at)
	}
	return m.validateNode(e, tree, end, depth+1)
}
