package kmeans

import (
	"math"
	"slices"
)

// Overall returns the profile of column j over all clusters.
func (s *Summary) Overall(j int) Feature {
	all := Feature{Shares: make([]float64, len(s.Fields[j].Levels))}
	rows := 0
	for _, c := range s.Clusters {
		rows += c.N
		all.Known += c.Profile[j].Known
	}
	for _, c := range s.Clusters {
		all.Mean += c.Profile[j].Mean * float64(c.Profile[j].Known) / float64(max(all.Known, 1))
		for level, share := range c.Profile[j].Shares {
			all.Shares[level] += share * float64(c.N) / float64(max(rows, 1))
		}
	}
	squares := 0.0
	for _, c := range s.Clusters {
		f := c.Profile[j]
		within := float64(max(f.Known-1, 0)) * f.StdDev * f.StdDev
		between := float64(f.Known) * (f.Mean - all.Mean) * (f.Mean - all.Mean)
		squares += within + between
	}
	all.StdDev = math.Sqrt(squares / float64(max(all.Known-1, 1)))
	return all
}

// Typical returns a profile's mean, or its commonest level; NaN if it has neither.
func (f Feature) Typical() float64 {
	switch {
	case len(f.Shares) > 0:
		return float64(slices.Index(f.Shares, slices.Max(f.Shares)))
	case f.Known > 0:
		return f.Mean
	}
	return math.NaN()
}
