// Package rules mines rules from management inputs to several outcomes at once,
// after Moreno García, Ramos Román, García Peñalvo and Toro Bonilla, "An
// association rule mining method for estimating the impact of project management
// policies on software quality, development time and effort".
package rules

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/reckon/reckon/algorithms/discretize"
	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/kmeans"
	"github.com/reckon/reckon/algorithms/moments"
	"github.com/reckon/reckon/algorithms/outliers"
)

// MaxRules limits the rules of one model.
const MaxRules = 1000

// Options say how to mine. Start from Defaults.
type Options struct {
	// Outliers leaves rows with an extreme outcome out of the intervals' making.
	Outliers bool
	// MinRelevance is the share of an outcome's variance that an input must
	// explain to enter the clusters and the grid.
	MinRelevance float64
	// OutcomeWeight multiplies an outcome's squared differences in the clusters.
	OutcomeWeight float64
	MinK, MaxK    int
	Seed          uint64
	// Cut, if not nil, makes BinCount intervals in place of the clusters.
	Cut      func(values []float64, bins int) discretize.Cuts
	BinCount int
	// Cuts are given boundaries, by the column's exact name. Rules divide
	// such a column nowhere else.
	Cuts map[string]discretize.Cuts

	// Grid makes every rule name an interval of each kept input, as the paper
	// does. Otherwise a tree gives each rule its own ranges.
	Grid bool
	// MaxRules is from 1 to the constant of that name.
	MaxRules int
	// Want holds, by an outcome's exact name, the value that rules must conclude:
	// a category, a number, an interval's label, "low" or "high".
	Want map[string]string
	// Reverse applies MinConfidence to P(If | Then).
	Reverse                            bool
	MinConfidence, MinSupport, MinLift float64
	// MinRows is the fewest rows that may meet both sides of a rule.
	MinRows int
	// Significance is the accepted chance of finding a rule in pure noise. At 1
	// nothing is tested.
	Significance float64
}

// Defaults returns the usual options.
func Defaults() Options {
	return Options{
		Outliers: true, MinRelevance: 0.1, OutcomeWeight: 3, MinK: 1, MaxK: 10, Seed: 1, BinCount: 3,
		MaxRules: 12, MinConfidence: 0.6, MinSupport: 0.01, MinLift: 1, MinRows: 3, Significance: 0.05,
	}
}

// Result is a fitted model with what the fit has to say.
type Result struct {
	Model *Model
	// Outliers are the rows that did not shape the intervals. Rules still count
	// them, so that anyone can recount a rule on the source.
	Outliers []int
	// LeftOut are the inputs that no rule could use.
	LeftOut []frame.Omission
	Notes   []string
}

// miner holds a fit in progress.
type miner struct {
	Options
	Result
	// data has a column for each attribute, and the rows with every outcome.
	data   frame.Frame
	inputs int // how many of the attributes are inputs
}

func (m *miner) note(format string, args ...any) {
	m.Notes = append(m.Notes, fmt.Sprintf(format, args...))
}

// Fit mines rules from inputs to outcomes, which have the same rows. Rows that
// lack an outcome are skipped. A model with no rules is not an error: a note
// says what came closest.
func Fit(ctx context.Context, inputs, outcomes frame.Frame, o Options) (Result, error) {
	m := &miner{Options: o}
	rows, err := m.load(inputs, outcomes)
	if err != nil {
		return Result{}, err
	}
	kept, err := m.makeIntervals(ctx)
	if err != nil {
		return Result{}, err
	}
	m.Result.Outliers = frame.Take(rows, m.Result.Outliers)
	target, err := m.classify()
	if err != nil {
		return Result{}, err
	}
	search := func(m *miner) ([]candidate, error) {
		if o.Grid {
			return m.searchGrid(ctx, kept, target)
		}
		return m.searchTree(ctx, target)
	}
	candidates, err := search(m)
	if err != nil {
		return Result{}, err
	}
	for _, c := range m.choose(candidates) {
		r := Rule{Counts: c.Counts}
		r.If, r.Then = c.sides(c.key)
		m.Model.Rules = append(m.Model.Rules, r)
	}
	if len(m.Model.Rules) == 0 {
		advice, err := m.advise(candidates, search)
		if err != nil {
			return Result{}, err
		}
		m.note("no rule passed: %s", advice)
	}
	m.Model.prepare()
	return m.Result, nil
}

// load sets up the data and attributes, and returns the rows that it kept.
func (m *miner) load(inputs, outcomes frame.Frame) ([]int, error) {
	for _, c := range outcomes.Columns {
		if frame.Sameness(c) == frame.ConstantOrMissing {
			return nil, fmt.Errorf("the outcome %s is %s", c.Name, frame.DescribeConstant(c))
		}
	}
	rows := frame.Sequence(outcomes.Rows)
	for _, c := range outcomes.Columns {
		rows = slices.DeleteFunc(rows, func(i int) bool { return frame.Missing(c.Values[i]) })
		if len(rows) == 0 {
			return nil, fmt.Errorf("no row has a value for %s and every other outcome; choose outcomes that are known", c.Name)
		}
	}
	if len(rows) < outcomes.Rows {
		inputs, outcomes = inputs.Take(rows), outcomes.Take(rows)
	}
	for _, c := range outcomes.Columns {
		if constant(c) {
			return nil, fmt.Errorf("the outcome %s is constant, so no rule can tell anything about it; choose an outcome that varies", c.Name)
		}
	}
	var columns []frame.Column
	for _, c := range inputs.Columns {
		cause := frame.Sameness(c)
		// A rule can tell a lone label from its absence.
		if cause == frame.ConstantOrMissing && c.Categorical {
			cause = frame.Varies
		}
		if len(c.Levels) > kmeans.MaxLevels {
			cause = frame.TooManyLevels
		}
		if cause == frame.Varies {
			columns = append(columns, c)
		} else {
			m.LeftOut = append(m.LeftOut, frame.Omission{Column: c, Cause: cause})
		}
	}
	m.inputs = len(columns)
	if m.inputs == 0 {
		message := "no input is left: every column is an outcome, an identifier or constant; give a source with an input that varies"
		for _, omission := range m.LeftOut[:min(len(m.LeftOut), 3)] {
			message += "; " + omission.String()
		}
		return nil, errors.New(message)
	}
	m.data = frame.New(append(columns, outcomes.Columns...)...)
	m.Model = &Model{Rows: len(rows), Rules: []Rule{}}
	for j, c := range m.data.Columns {
		a := Attribute{Field: c.Field, Outcome: j >= m.inputs}
		if !c.Categorical {
			a.Min, a.Max = discretize.Extent(c.Values)
		}
		m.Model.Attributes = append(m.Model.Attributes, a)
	}
	return rows, nil
}

// typical returns the data without its outliers, and records them.
func (m *miner) typical(ctx context.Context) (frame.Frame, []outliers.Scale, error) {
	scales, err := outliers.Scales(ctx, m.data.Columns[m.inputs:], true)
	if err != nil {
		return frame.Frame{}, nil, err
	}
	var found []outliers.Outlier
	if m.Options.Outliers {
		judged, err := outliers.WithoutZeros(ctx, m.data.Columns[m.inputs:], scales, true)
		if err != nil {
			return frame.Frame{}, nil, err
		}
		found = outliers.Find(judged, 3)
	}
	if found == nil {
		return m.data, scales, nil
	}
	rows := make([]int, 0, m.data.Rows)
	for i := range m.data.Rows {
		if len(found) > 0 && found[0].Row == i {
			m.Result.Outliers, found = append(m.Result.Outliers, i), found[1:]
		} else {
			rows = append(rows, i)
		}
	}
	typical := m.data.Take(rows)
	if slices.ContainsFunc(typical.Columns[m.inputs:], constant) {
		// The rare values are all that there is to learn about that outcome.
		m.Result.Outliers = nil
		return m.data, scales, nil
	}
	for j := range scales {
		scales[j].Values = frame.Take(scales[j].Values, rows)
	}
	return typical, scales, nil
}

func constant(c frame.Column) bool {
	return len(moments.Distinct(c.Values, 2)) < 2
}
