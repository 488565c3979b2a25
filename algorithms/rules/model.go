package rules

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/reckon/reckon/algorithms/discretize"
	"github.com/reckon/reckon/algorithms/formula"
	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/kmeans"
)

// Model is a set of rules with the intervals behind them. A decoded one is
// usable after Validate.
type Model struct {
	// Attributes are the inputs, then the outcomes.
	Attributes []Attribute `json:"attributes"`
	Rules      []Rule      `json:"rules"`
	// Rows is the number of rows that the rules were counted on.
	Rows int `json:"rows"`
	// Clusters is nil where no intervals came from clusters.
	Clusters *kmeans.Summary `json:"clusters,omitempty"`

	binned []discretize.Binned
	inputs []int // the attributes that some rule tests
	places []int // each such attribute's position in inputs
}

// Attribute is an input or outcome. An input that was not cut has no Counts.
type Attribute struct {
	discretize.Binned
	Outcome bool `json:"outcome,omitempty"`
	// Relevance is the largest share of an outcome's variance that an input explains.
	Relevance float64 `json:"relevance,omitempty"`
	// Min and Max bound a number's values.
	Min float64 `json:"min"`
	Max float64 `json:"max"`
	// Log says that outliers and clusters were judged on logarithms.
	Log bool `json:"log,omitempty"`
}

// Binned returns the attributes that were cut.
func (m *Model) Binned() []discretize.Binned { return m.binned }

// Rule says that rows which meet every condition of If tend to meet those of Then.
type Rule struct {
	If   []Condition `json:"if"`
	Then []Condition `json:"then"`
	Counts
}

// Counts are a rule's rows: those that meet If, those that meet Then, those that
// meet both, and all. A ratio with nothing to divide by is NaN.
type Counts struct {
	Applies   int `json:"applies"`
	Concluded int `json:"concluded"`
	N         int `json:"n"`
	Rows      int `json:"rows"`
}

// Support is the share of all rows that meet both sides.
func (c Counts) Support() float64 { return float64(c.N) / float64(c.Rows) }

// Confidence is P(Then | If).
func (c Counts) Confidence() float64 { return float64(c.N) / float64(c.Applies) }

// ReverseConfidence is P(If | Then).
func (c Counts) ReverseConfidence() float64 { return float64(c.N) / float64(c.Concluded) }

// Expected is P(Then).
func (c Counts) Expected() float64 { return float64(c.Concluded) / float64(c.Rows) }

// Lift is Confidence over Expected.
func (c Counts) Lift() float64 {
	return float64(c.N) * float64(c.Rows) / (float64(c.Applies) * float64(c.Concluded))
}

// possible reports whether some table could give a rule these counts.
func (c Counts) possible() bool {
	return c.N >= 1 && c.N <= min(c.Applies, c.Concluded) && max(c.Applies, c.Concluded) <= c.Rows
}

// Validate checks a decoded model and readies it for use.
func (m *Model) Validate() error {
	if !slices.ContainsFunc(m.Attributes, func(a Attribute) bool { return a.Outcome }) || m.Rows < 1 {
		return errors.New("it has no outcome, or no rows")
	}
	for _, a := range m.Attributes {
		countsFit, levelsFit := a.Counts == nil || len(a.Counts) == a.Bins(), a.Categorical || a.Levels == nil
		if !a.Cuts.Valid() || !countsFit || !levelsFit {
			return fmt.Errorf("the intervals of %s do not add up", a.Name)
		}
	}
	for i, r := range m.Rules {
		if !m.validSide(r.If, false) || !m.validSide(r.Then, true) || !r.possible() {
			return fmt.Errorf("rule %d has impossible conditions or counts", i+1)
		}
	}
	m.prepare()
	if m.Clusters != nil {
		return m.Clusters.Validate()
	}
	return nil
}

func (m *Model) validSide(side []Condition, outcome bool) bool {
	for _, c := range side {
		if c.Attribute < 0 || c.Attribute >= len(m.Attributes) {
			return false
		}
		if a := &m.Attributes[c.Attribute]; a.Outcome != outcome || !c.valid(a) {
			return false
		}
	}
	return len(side) > 0
}

func (m *Model) prepare() {
	m.binned = nil
	for j := range m.Attributes {
		if a := &m.Attributes[j]; a.Counts != nil {
			a.Prepare()
			m.binned = append(m.binned, a.Binned)
		}
	}
	m.inputs, m.places = m.tested(func(r Rule) []Condition { return r.If })
}

// tested returns the attributes that one side of the rules tests, and each
// attribute's position among them.
func (m *Model) tested(side func(Rule) []Condition) (attributes, places []int) {
	places = make([]int, len(m.Attributes))
	for _, r := range m.Rules {
		for _, c := range side(r) {
			attributes = append(attributes, c.Attribute)
		}
	}
	slices.Sort(attributes)
	attributes = slices.Compact(attributes)
	for at, j := range attributes {
		places[j] = at
	}
	return attributes, places
}

func (m *Model) fields(attributes []int) []frame.Field {
	fields := make([]frame.Field, len(attributes))
	for at, j := range attributes {
		fields[at] = m.Attributes[j].Field
	}
	return fields
}

// Inputs are the columns that the rules test.
func (m *Model) Inputs() []frame.Field { return m.fields(m.inputs) }

func meets(side []Condition, row []float64, places []int) bool {
	for i := range side {
		if c := &side[i]; !c.Holds(row[places[c.Attribute]]) {
			return false
		}
	}
	return true
}

// Predict returns the number, from 1, of the first rule that applies, or NaN.
// Of rules with the same antecedent, the first is the most confident.
func (m *Model) Predict(row []float64) float64 {
	for i := range m.Rules {
		if meets(m.Rules[i].If, row, m.places) {
			return float64(i + 1)
		}
	}
	return math.NaN()
}

// Formula is Predict as an expression.
func (m *Model) Formula() formula.Expr {
	var arms []formula.Expr
	for i, r := range m.Rules {
		arms = append(arms, m.Expr(r.If), formula.Number(float64(i+1)))
	}
	return formula.Case(append(arms, formula.Null())...)
}

// Score counts how a model's rules fare on other rows.
type Score struct {
	// Fields are the model's Inputs, then the outcomes that its rules conclude.
	Fields []frame.Field
	// Counts has one entry for each rule.
	Counts []Counts

	model  *Model
	places []int // of the outcomes
}

// NewScore returns a score of no rows.
func (m *Model) NewScore() *Score {
	outcomes, places := m.tested(func(r Rule) []Condition { return r.Then })
	return &Score{Fields: m.fields(slices.Concat(m.inputs, outcomes)), Counts: make([]Counts, len(m.Rules)), model: m, places: places}
}

// Add counts a row, which has one value for each field.
func (s *Score) Add(row []float64) {
	for i := range s.Counts {
		r, c := &s.model.Rules[i], &s.Counts[i]
		applies, concluded := meets(r.If, row, s.model.places), meets(r.Then, row[len(s.model.inputs):], s.places)
		c.Rows++
		if applies {
			c.Applies++
		}
		if concluded {
			c.Concluded++
		}
		if applies && concluded {
			c.N++
		}
	}
}
