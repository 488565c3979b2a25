package rules

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/discretize"
	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/kmeans"
	"github.com/reckon/reckon/algorithms/moments"
	"github.com/reckon/reckon/algorithms/outliers"
	"github.com/reckon/reckon/algorithms/parallel"
)

const (
	// A numeric column with at most this many values, such as a 0/1 flag, gets an
	// interval for each. A wanted one, such as a grade, may have more.
	fewValues, fewWanted = 3, 10
	// Only this many inputs, the most relevant, shape the clusters: more would
	// drown the outcomes.
	mostClustered = 20
)

// makeIntervals cuts the outcomes and the relevant inputs, and returns those inputs.
func (m *miner) makeIntervals(ctx context.Context) (kept []int, err error) {
	typical, outcomeScales, err := m.typical(ctx)
	if err != nil {
		return nil, err
	}
	kept, err = m.relevant(ctx, typical, outcomeScales)
	if err != nil {
		return nil, err
	}
	attributes := m.Model.Attributes
	all := append(slices.Clone(kept), frame.Sequence(len(attributes))[m.inputs:]...)
	var open []int // those still to cut
	for _, j := range all {
		a, few := &attributes[j], fewValues
		if _, wanted := m.Want[a.Name]; wanted {
			few = fewWanted
		}
		if given, ok := m.Cuts[a.Name]; ok || a.Categorical {
			a.Cuts = given
		} else if distinct := moments.Distinct(m.data.Columns[j].Values, few+1); len(distinct) <= few && m.Cut == nil {
			a.Cuts = discretize.Each(distinct)
		} else {
			open = append(open, j)
		}
	}
	// A tree needs only the outcomes' intervals, which may be settled already.
	needsClusters := open != nil && (m.Grid || slices.Max(open) >= m.inputs)
	if m.Cut == nil && needsClusters {
		err = m.cutAtClusters(ctx, typical, outcomeScales, all, open)
	} else {
		cut := m.Cut
		if cut == nil {
			cut = discretize.Frequency
		}
		err = parallel.For(ctx, len(open), func(at int) error {
			attributes[open[at]].Cuts = cut(typical.Columns[open[at]].Values, m.BinCount)
			return nil
		})
	}
	if err != nil {
		return nil, err
	}
	m.rescue(kept, len(open) > 0 && m.Cut == nil)
	m.markCodes()
	for _, j := range all {
		a := &attributes[j]
		if a.uncut() && (a.Outcome || m.Grid) {
			m.note("%s is left with one interval, so no rule names it; give it cuts, or choose other bins or k", a.Name)
		}
	}
	return kept, parallel.For(ctx, len(all), func(at int) error {
		a := &attributes[all[at]]
		a.Counts = make([]int, a.Bins())
		for _, x := range m.data.Columns[all[at]].Values {
			if !frame.Missing(x) {
				a.Counts[a.Bin(x)]++
			}
		}
		return nil
	})
}

// uncut reports whether the attribute is a number with only one interval.
func (a *Attribute) uncut() bool { return !a.Categorical && a.Bins() == 1 }

// markCodes makes Attribute.coded true of flags and codes that were not cut, and
// false of a column with fractions whose cuts happen to look like a code's.
func (m *miner) markCodes() {
	for j, column := range m.data.Columns {
		a := &m.Model.Attributes[j]
		if a.Categorical {
			continue
		}
		if a.Cuts == nil && !a.Outcome && !m.Grid {
			if distinct := moments.Distinct(column.Values, fewValues+1); len(distinct) <= fewValues {
				a.Cuts = discretize.Each(distinct)
			}
		}
		if a.coded() && slices.ContainsFunc(column.Values, func(x float64) bool { return math.Abs(x-math.Trunc(x)) > 0 }) {
			a.Max = math.Nextafter(a.Max, math.Inf(1))
		}
	}
}

// cutAtClusters clusters the numeric inputs and the outcomes among all, and
// cuts the open attributes between the clusters.
func (m *miner) cutAtClusters(ctx context.Context, typical frame.Frame, outcomeScales []outliers.Scale, all, open []int) error {
	attributes := m.Model.Attributes
	all = slices.DeleteFunc(slices.Clone(all), func(j int) bool { return j < m.inputs && attributes[j].Categorical })
	scales, err := outliers.Scales(ctx, frame.Take(typical.Columns, all[:len(all)-len(outcomeScales)]), true)
	if err != nil {
		return err
	}
	scales = append(scales, outcomeScales...)
	scaled, weights := typical.Select(all), make([]float64, len(all))
	var logged []string
	for at, j := range all {
		scaled.Columns[at].Values, weights[at] = scales[at].Values, 1
		if j >= m.inputs {
			weights[at] = m.OutcomeWeight
		}
		attributes[j].Log = scales[at].Log
		if scales[at].Log {
			logged = append(logged, attributes[j].Name)
		}
	}
	ranked := frame.Sequence(len(all) - len(outcomeScales))
	slices.SortStableFunc(ranked, func(a, b int) int { return cmp.Compare(attributes[all[b]].Relevance, attributes[all[a]].Relevance) })
	if len(ranked) > mostClustered {
		for _, at := range ranked[mostClustered:] {
			weights[at] = 0
		}
		m.note("only the %d most relevant numeric inputs shape the clusters", mostClustered)
	}
	if logged != nil {
		m.note("clustered on logarithms, for their heavy tails: %s", strings.Join(logged, ", "))
	}
	fit, err := kmeans.Fit(ctx, scaled, kmeans.Options{MinK: m.MinK, MaxK: m.MaxK, Starts: 10, Weights: weights, Seed: m.Seed})
	if err != nil {
		return fmt.Errorf("clustering for the intervals: %w", err)
	}
	m.Model.Clusters = &fit.Model.Summary
	if err := m.Model.Clusters.Describe(ctx, typical.Select(all), fit.Labels); err != nil {
		return err
	}
	return parallel.For(ctx, len(open), func(at int) error {
		j := open[at]
		scale := scales[slices.Index(all, j)]
		clusters := moments.ByGroup(scale.Values, fit.Labels, len(fit.Model.Clusters))
		attributes[j].Cuts, attributes[j].Spans = discretize.Clusters(clusters, scale.Restore, m.data.Columns[j].Values)
		return nil
	})
}

// rescue cuts by equal frequency where the clusters left nothing to mine: no
// outcome, not a wanted one, or no input for a grid.
func (m *miner) rescue(kept []int, clustered bool) {
	attributes := m.Model.Attributes
	uncut := func(side []int) bool {
		return !slices.ContainsFunc(side, func(j int) bool { return attributes[j].Bins() > 1 })
	}
	outcomes := frame.Sequence(len(attributes))[m.inputs:]
	noOutcome, noInput := uncut(outcomes), m.Grid && uncut(kept)
	for _, j := range slices.Concat(kept, outcomes) {
		a := &attributes[j]
		_, wanted := m.Want[a.Name]
		_, given := m.Cuts[a.Name]
		sideIsBare := a.Outcome && noOutcome || !a.Outcome && noInput
		needsCuts := a.uncut() && (wanted || sideIsBare)
		if clustered && !given && needsCuts {
			a.Cuts = discretize.Frequency(m.data.Columns[j].Values, m.BinCount)
			m.note("the clusters do not separate %s, so it is cut by equal frequency", a.Name)
		}
	}
}
