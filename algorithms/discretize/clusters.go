package discretize

import (
	"cmp"
	"slices"

	"github.com/reckon/reckon/algorithms/moments"
)

// Span is a cluster's place on one column: its mean ± its sample deviation.
type Span struct {
	// Cluster counts from 1.
	Cluster int     `json:"cluster"`
	N       int     `json:"n"`
	Low     float64 `json:"low"`
	Mean    float64 `json:"mean"`
	High    float64 `json:"high"`
}

// Overlapping neighbours merge when their means are within this many of the
// larger deviation: the paper's "includes the mean of the other or is very close".
const closeness = 1.1

// Clusters cuts a column between the clusters of its rows, after Moreno García,
// Ramos Román, García Peñalvo and Toro Bonilla, "An association rule mining method
// for estimating the impact of project management policies on software quality,
// development time and effort", section 5.1.
//
// The clusters are measured on some increasing function of the column, which
// restore undoes; cuts and spans are in the column's own units. Cuts are rounded,
// but never past one of values.
func Clusters(clusters []moments.Moments, restore func(float64) float64, values []float64) (Cuts, []Span) {
	var spans []Span
	var groups []moments.Moments
	for cluster, m := range clusters {
		if m.N > 0 {
			s := m.StdDev()
			groups = append(groups, m)
			spans = append(spans, Span{cluster + 1, m.N, restore(m.Mean - s), restore(m.Mean), restore(m.Mean + s)})
		}
	}
	slices.SortStableFunc(spans, func(a, b Span) int { return cmp.Compare(a.Mean, b.Mean) })
	slices.SortStableFunc(groups, func(a, b moments.Moments) int { return cmp.Compare(a.Mean, b.Mean) })
	for at := closest(groups); at >= 0; at = closest(groups) {
		groups = slices.Replace(groups, at, at+2, groups[at].Pool(groups[at+1]))
	}
	var cuts Cuts
	for i := 1; i < len(groups); i++ {
		a, b := groups[i-1], groups[i]
		cut := restore((a.Mean + a.StdDev() + b.Mean - b.StdDev()) / 2)
		cuts = append(cuts, tidy(values, cut, min(cut-restore(a.Mean), restore(b.Mean)-cut)*1e-3))
	}
	return slices.Compact(cuts), spans
}

// closest returns the first of the two neighbours to merge next, or -1.
func closest(groups []moments.Moments) int {
	best, least := -1, 0.0
	for i := 1; i < len(groups); i++ {
		a, b := groups[i-1].StdDev(), groups[i].StdDev()
		gap := groups[i].Mean - groups[i-1].Mean
		if gap == 0 {
			return i - 1
		}
		apart := gap / max(a, b)
		mergeable := gap <= a+b && apart <= closeness
		if mergeable && (best < 0 || apart < least) {
			best, least = i-1, apart
		}
	}
	return best
}
