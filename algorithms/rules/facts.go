package rules

import "slices"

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
