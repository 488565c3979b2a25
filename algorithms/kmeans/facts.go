package kmeans

import (
	"cmp"
	"math"
	"slices"
)

// Overall returns the profile of column j over all clusters. Its Shares are of all the rows.
func (s *Summary) Overall(j int) Feature {
	all := Feature{Shares: make([]float64, len(s.Fields[j].Levels))}
	rows := 0
	for _, c := range s.Clusters {
		rows += c.N
		all.Known += c.Profile[j].Known
	}
	for _, c := range s.Clusters {
		all.Mean += c.Profile[j].Mean * float64(c.Profile[j].Known) / float64(max(all.Known, 1))
		for level, share := range c.Profile[j].SharesOfAll(c.N) {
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

// Trait is a way in which a cluster stands out.
type Trait struct {
	Column string
	// Level is the category that is commoner here, or "" for a number.
	Level string
	// Own and Overall are the means, or the level's shares, in the cluster and in all rows.
	Own, Overall float64
	// size is the gap in standard deviations, or its like for a share.
	size float64
}

// Traits returns what sets cluster k, counted from 0, apart from the rest, the most striking first.
func (s *Summary) Traits(k int) []Trait {
	const least, shareDeviation = 0.35, 0.45
	cluster := s.Clusters[k]
	var traits []Trait
	for j, field := range s.Fields {
		own, all := cluster.Profile[j], s.Overall(j)
		t := Trait{Column: field.Name, Own: own.Mean, Overall: all.Mean}
		if own.Known > 0 && all.StdDev > 0 {
			t.size = math.Abs(own.Mean-all.Mean) / all.StdDev
		}
		for level, share := range own.SharesOfAll(cluster.N) {
			if size := (share - all.Shares[level]) / shareDeviation; size > t.size {
				t = Trait{Column: field.Name, Level: field.Levels[level], Own: share, Overall: all.Shares[level], size: size}
			}
		}
		if t.size >= least {
			traits = append(traits, t)
		}
	}
	slices.SortStableFunc(traits, func(a, b Trait) int { return cmp.Compare(b.size, a.size) })
	return traits
}
