package regress

import (
	"cmp"
	"math"
	"slices"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/moments"
)

// MaxBands is how many groups of levels a category is told apart by. Beyond
// it, levels with neighbouring means share a band, which bounds both the work
// and the chances to fit noise.
const MaxBands = 32

// Coding says how categories become numbers. The levels are ranked by their
// mean target, and indicator i is 1 from rank i up (Breiman's ordering).
type Coding struct {
	// Mode makes a missing category the commonest one. Otherwise each indicator
	// is filled with its mean.
	Mode bool
	// Weka gives every level a rank of its own, even one absent from the rows.
	Weka bool
}

// In a column with more than MaxBands levels, or more than crowdedLevels and
// under three rows for each, a level needs rareRows to be ranked by its own mean.
const (
	crowdedLevels = 12
	rareRows      = 5
)

// Ranking returns the term that ranks a categorical column's levels by their
// mean target, a missing value counting as the commonest.
func (t *Task) Ranking(j int) Term {
	if len(t.X.Columns[j].Levels) == 0 {
		return Term{Input: j}
	}
	r := rankLevels(t.X.Columns[j], t.Y, Coding{Mode: true})
	return Term{Input: j, Scores: r.ranks, Fill: r.ranks[r.mode]}
}

// ranking orders a category's levels by their mean target.
type ranking struct {
	ranks, counts []float64
	mode          int // the commonest level
	// pooled lists the levels that share one rank, being too rare to tell apart.
	pooled []int
}

func rankLevels(column frame.Column, y []float64, coding Coding) ranking {
	k := len(column.Levels)
	overall, squares := moments.Spread(y)
	r, sums := ranking{ranks: make([]float64, k), counts: make([]float64, k)}, make([]float64, k)
	missing, missingSum := 0.0, 0.0
	for i, x := range column.Values {
		if frame.Missing(x) {
			missing, missingSum = missing+1, missingSum+y[i]-overall
		} else {
			r.counts[int(x)]++
			sums[int(x)] += y[i] - overall
		}
	}
	order, sizes := frame.Sequence(k), slices.Clone(r.counts)
	if !coding.Weka {
		// Ties go by label, so that the order of the rows does not matter.
		order = slices.DeleteFunc(order, func(level int) bool { return sizes[level] == 0 })
		slices.SortFunc(order, func(a, b int) int { return cmp.Compare(column.Levels[a], column.Levels[b]) })
		order, r.pooled = pool(order, sizes, sums, squares, float64(len(y)))
	}
	if len(order) == 0 {
		return r
	}
	r.mode = slices.MaxFunc(order, func(a, b int) int { return cmp.Compare(sizes[a], sizes[b]) })
	if coding.Mode {
		sizes[r.mode] += missing
		sums[r.mode] += missingSum
	}
	means := sums
	for level, n := range sizes {
		means[level] /= max(n, 1)
		if !coding.Weka && squares > 0 {
			// Means that differ by rounding alone must tie in any unit.
			means[level] = math.Round(means[level] / math.Sqrt(squares/float64(len(y))) * 1e11)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(means[a], means[b]) })
	for position, level := range order {
		r.ranks[level] = float64(position)
		if len(order) > MaxBands && !coding.Weka {
			r.ranks[level] = float64(position * MaxBands / len(order))
		}
	}
	for _, level := range r.pooled {
		r.ranks[level] = r.ranks[r.pooled[0]]
	}
	for level, n := range r.counts {
		if n == 0 && !coding.Weka {
			r.ranks[level] = r.ranks[r.mode]
		}
	}
	return r
}

// pool merges a crowded column's rare levels into the first of them, and all its
// levels if the rest differ no more than chance would make them. Ranking many
// small levels by their own targets would hand a model the answers. It returns
// the levels that remain and those that were merged.
func pool(levels []int, sizes, sums []float64, squares, n float64) (remaining, pooled []int) {
	if k := len(levels); k <= MaxBands && (k <= crowdedLevels || n >= 3*float64(k)) {
		return levels, nil
	}
	between, common := 0.0, 0.0
	for _, level := range levels {
		if sizes[level] >= rareRows {
			between, common = between+sums[level]*sums[level]/sizes[level], common+1
		}
	}
	// By chance alone, between ÷ the variance is about χ² with common degrees of freedom.
	telling := between*n > (common+3*math.Sqrt(2*common))*squares
	for _, level := range levels {
		if telling && sizes[level] >= rareRows {
			remaining = append(remaining, level)
			continue
		}
		pooled = append(pooled, level)
		if len(pooled) == 1 {
			remaining = append(remaining, level)
		} else {
			sizes[pooled[0]] += sizes[level]
			sums[pooled[0]] += sums[level]
		}
	}
	return remaining, pooled
}
