package rules

import (
	"math"
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/discretize"
	"github.com/reckon/reckon/algorithms/formula"
	"github.com/reckon/reckon/algorithms/frame"
)

// Condition tests one attribute. A number has a bound or two, and a category none.
type Condition struct {
	Attribute int `json:"attribute"`
	// Low ≤ x < High, where nil is no bound.
	Low  *float64 `json:"low,omitempty"`
	High *float64 `json:"high,omitempty"`
	// Levels are the positions of the categories that pass, ascending.
	Levels []int `json:"levels,omitempty"`
	// Missing lets a missing value, and so an unseen category, pass too.
	Missing bool `json:"missing,omitempty"`
}

// inBin returns the condition that attribute j lies in one of its intervals.
func inBin(j int, a *Attribute, bin int) Condition {
	c := Condition{Attribute: j}
	if a.Categorical {
		c.Levels = []int{bin}
		return c
	}
	if bin > 0 {
		c.Low = &a.Cuts[bin-1]
	}
	if bin < len(a.Cuts) {
		c.High = &a.Cuts[bin]
	}
	return c
}

// Holds tests a value.
func (c *Condition) Holds(x float64) bool {
	switch {
	case frame.Missing(x):
		return c.Missing
	case c.Low != nil || c.High != nil:
		return (c.Low == nil || x >= *c.Low) && (c.High == nil || x < *c.High)
	default:
		_, found := slices.BinarySearch(c.Levels, int(x))
		return found
	}
}

func (c *Condition) valid(a *Attribute) bool {
	if bounded := c.Low != nil || c.High != nil; bounded || !a.Categorical {
		return bounded && !a.Categorical && len(c.Levels) == 0
	}
	if len(c.Levels) == 0 {
		return c.Missing && len(a.Levels) > 0
	}
	return slices.IsSorted(c.Levels) && c.Levels[0] >= 0 && c.Levels[len(c.Levels)-1] < len(a.Levels)
}

// tightened returns conditions with one more, keeping one for each attribute, in
// their order. A condition from deeper in a tree lies within the one it joins.
func tightened(conditions []Condition, c Condition) []Condition {
	conditions = slices.Clone(conditions)
	at, found := slices.BinarySearchFunc(conditions, c.Attribute, func(c Condition, j int) int { return c.Attribute - j })
	if !found {
		return slices.Insert(conditions, at, c)
	}
	if c.Low == nil {
		c.Low = conditions[at].Low
	}
	if c.High == nil {
		c.High = conditions[at].High
	}
	conditions[at] = c
	return conditions
}

// others returns the labels of the categories that fail.
func (c *Condition) others(a *Attribute) (labels []string) {
	for level, label := range a.Levels {
		if !c.Holds(float64(level)) {
			labels = append(labels, label)
		}
	}
	return labels
}

// Expr returns one side of a rule as an expression.
func (m *Model) Expr(side []Condition) formula.Expr {
	var all []formula.Expr
	for _, c := range side {
		a := &m.Attributes[c.Attribute]
		var tests []formula.Expr
		if c.Low != nil {
			tests = append(tests, formula.AtMost(formula.Number(*c.Low), formula.Column(a.Name)))
		}
		if c.High != nil {
			tests = append(tests, formula.Less(formula.Column(a.Name), formula.Number(*c.High)))
		}
		switch {
		case !a.Categorical && c.Missing:
			all = append(all, formula.Any(formula.All(tests...), formula.IsMissing(a.Name)))
		case !a.Categorical:
			all = append(all, tests...)
		case !c.Missing:
			all = append(all, formula.In(a.Name, frame.Take(a.Levels, c.Levels)...))
		default:
			// Unseen categories pass too, so only those that fail can be listed.
			if others := c.others(a); others != nil {
				fails := formula.Case(formula.In(a.Name, others...), formula.Number(1), formula.Number(0))
				all = append(all, formula.Less(fails, formula.Number(1)))
			}
		}
	}
	return formula.All(all...)
}

// Words returns one side of a rule as a person reads it.
func (m *Model) Words(side []Condition) string {
	parts := make([]string, len(side))
	for i, c := range side {
		parts[i] = c.words(&m.Attributes[c.Attribute])
	}
	return strings.Join(parts, " and ")
}

// coded reports whether a number is a flag or code: it has an interval for each
// whole number from Min to Max.
func (a *Attribute) coded() bool {
	for i, cut := range a.Cuts {
		if cut != a.Min+float64(i+1) || cut != math.Trunc(cut) {
			return false
		}
	}
	return len(a.Cuts) > 0 && a.Cuts[len(a.Cuts)-1] == a.Max
}

// only returns the one value of a flag or code that passes, if just one does.
func (c *Condition) only(a *Attribute) (x float64, ok bool) {
	low, high := a.Min, a.Max
	if c.Low != nil {
		low = math.Ceil(*c.Low)
	}
	if c.High != nil {
		high = math.Ceil(*c.High) - 1
	}
	return low, low == high && a.coded()
}

func (c *Condition) words(a *Attribute) string {
	var text string
	value, single := c.only(a)
	labels := frame.Take(a.Levels, c.Levels)
	switch {
	case single:
		text = a.Name + " = " + discretize.Format(value)
	case c.Low != nil && c.High != nil:
		text = discretize.Format(*c.Low) + " <= " + a.Name + " < " + discretize.Format(*c.High)
	case c.Low != nil:
		text = a.Name + " >= " + discretize.Format(*c.Low)
	case c.High != nil:
		text = a.Name + " < " + discretize.Format(*c.High)
	case len(labels) == 0:
		return a.Name + " is unknown"
	case len(labels) == 1:
		text = a.Name + " = " + labels[0]
	default:
		slices.Sort(labels)
		text = a.Name + " in {" + strings.Join(labels, ", ") + "}"
	}
	if c.Missing {
		return "(" + text + " or unknown)"
	}
	return text
}
