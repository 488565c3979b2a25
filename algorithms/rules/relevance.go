package rules

import (
	"context"
	"fmt"
	"strings"

	"github.com/reckon/reckon/algorithms/discretize"
	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/moments"
	"github.com/reckon/reckon/algorithms/outliers"
	"github.com/reckon/reckon/algorithms/parallel"
)

// relevant measures each input and returns those that pass, or all if none does.
// An input with given cuts passes.
func (m *miner) relevant(ctx context.Context, typical frame.Frame, outcomes []outliers.Scale) (kept []int, err error) {
	attributes := m.Model.Attributes
	err = parallel.For(ctx, m.inputs, func(j int) error {
		groups, count := quintiles(typical.Columns[j])
		for at, scale := range outcomes {
			var share float64
			if levels := len(attributes[m.inputs+at].Levels); levels == 0 {
				share = varianceExplained(scale.Values, groups, count)
			} else {
				share = impurityExplained(scale.Values, levels, groups, count)
			}
			if share > attributes[j].Relevance { // false for NaN, where the variance underflows
				attributes[j].Relevance = share
			}
		}
		return nil
	})
	var dropped []string
	for j, a := range attributes[:m.inputs] {
		if _, given := m.Cuts[a.Name]; given || a.Relevance >= m.MinRelevance {
			kept = append(kept, j)
		} else {
			dropped = append(dropped, fmt.Sprintf("%s (%.1f%%)", a.Name, 100*a.Relevance))
		}
	}
	switch {
	case kept == nil:
		kept = frame.Sequence(m.inputs)
		if m.Grid {
			m.note("no input explains %.4g%% of an outcome's variance, so all are kept", 100*m.MinRelevance)
		}
	case dropped != nil && m.Grid:
		m.note("left out for explaining under %.4g%% of every outcome's variance: %s", 100*m.MinRelevance, strings.Join(dropped, ", "))
	}
	return kept, err
}

// quintiles returns each row's quintile or category, with missing values in a
// group of their own, and the number of groups.
func quintiles(c frame.Column) (groups []int32, count int) {
	a := discretize.Binned{Field: c.Field}
	if !c.Categorical {
		a.Cuts = discretize.Frequency(thinned(c.Values), 5)
	}
	groups, count = make([]int32, len(c.Values)), a.Bins()+1
	for i, x := range c.Values {
		if frame.Missing(x) {
			groups[i] = int32(count - 1)
		} else {
			groups[i] = int32(a.Bin(x))
		}
	}
	return groups, count
}

// thinned returns enough of the values to find their quantiles: one from each of
// equal stretches, at a place that varies so that no period in the rows shows.
func thinned(values []float64) []float64 {
	const enough = 20_000
	stride := len(values) / enough
	if stride < 2 {
		return values
	}
	thin := make([]float64, len(values)/stride)
	for i := range thin {
		thin[i] = values[i*stride+int(uint64(i)*0x9e3779b97f4a7c15>>40)%stride]
	}
	return thin
}

// varianceExplained is the correlation ratio: the share of the variance that
// lies between the groups.
func varianceExplained(values []float64, groups []int32, count int) float64 {
	var all moments.Moments
	within := 0.0
	for _, group := range moments.ByGroup(values, groups, count) {
		if group.N > 0 {
			all, within = all.Pool(group), within+group.Squares
		}
	}
	return 1 - within/all.Squares
}

// impurityExplained is varianceExplained for a category's indicators, which is
// Goodman and Kruskal's tau.
func impurityExplained(codes []float64, levels int, groups []int32, count int) float64 {
	members := make([][]int32, count)
	totals, counts := make([]float64, levels), make([]float64, levels)
	for i, group := range groups {
		members[group] = append(members[group], int32(codes[i]))
		totals[int(codes[i])]++
	}
	// Each is the expected number of rows that a guess by the shares gets right.
	var before, after float64
	for _, total := range totals {
		before += total * total / float64(len(codes))
	}
	for _, group := range members {
		for _, level := range group {
			counts[level]++
		}
		for _, level := range group {
			after += counts[level] * counts[level] / float64(len(group))
			counts[level] = 0
		}
	}
	return (after - before) / (float64(len(codes)) - before)
}
