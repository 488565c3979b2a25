package rules

import (
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/discretize"
	"github.com/reckon/reckon/algorithms/frame"
)

// OutcomeNames returns the columns that rules may lead to.
func (m *Model) OutcomeNames() []string {
	return m.namesWhere(func(j int) bool { return m.Attributes[j].Outcome })
}

// InputNames returns the columns that rules may start from.
func (m *Model) InputNames() []string {
	return m.namesWhere(func(j int) bool { return !m.Attributes[j].Outcome })
}

// UsedInputNames returns the columns that some rule starts from.
func (m *Model) UsedInputNames() []string {
	return m.namesWhere(func(j int) bool { return !m.Attributes[j].Outcome && len(m.ConditionsOn(j)) > 0 })
}

// ConditionsOn returns the conditions that the rules, on either side, put on attribute j.
func (m *Model) ConditionsOn(j int) []Condition {
	var conditions []Condition
	for _, rule := range m.Rules {
		for _, c := range slices.Concat(rule.If, rule.Then) {
			if c.Attribute == j {
				conditions = append(conditions, c)
			}
		}
	}
	return conditions
}

func (m *Model) namesWhere(keep func(j int) bool) []string {
	var names []string
	for j, a := range m.Attributes {
		if keep(j) {
			names = append(names, a.Name)
		}
	}
	return names
}

// UsedCuts returns, in order, the bounds that the rules put on attribute j.
func (m *Model) UsedCuts(j int) []float64 {
	var cuts []float64
	for _, c := range m.ConditionsOn(j) {
		for _, bound := range []*float64{c.Low, c.High} {
			if bound != nil {
				cuts = append(cuts, *bound)
			}
		}
	}
	slices.Sort(cuts)
	return slices.Compact(cuts)
}

// Prose returns a condition as Words does, with no symbols.
func (m *Model) Prose(c Condition) string {
	a := &m.Attributes[c.Attribute]
	var choices []string
	value, single := c.only(a)
	switch {
	case single:
		choices = []string{discretize.Format(value)}
	case c.Low != nil && c.High != nil:
		choices = []string{"from " + discretize.Format(*c.Low) + " to under " + discretize.Format(*c.High)}
	case c.Low != nil:
		choices = []string{"at least " + discretize.Format(*c.Low)}
	case c.High != nil:
		choices = []string{"under " + discretize.Format(*c.High)}
	default:
		choices = slices.Sorted(slices.Values(frame.Take(a.Levels, c.Levels)))
	}
	if c.Missing {
		choices = append(choices, "unknown")
	}
	return a.Name + " is " + strings.Join(choices, " or ")
}
