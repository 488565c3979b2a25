package regress

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/reckon/reckon/algorithms/frame"
)

// MaxTerms limits the columns of a fit once categories have become indicators.
const MaxTerms = 2000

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

// Design is a task's columns as terms: one for each numeric column, and the
// indicators of each categorical one.
type Design struct {
	*Task
	Terms []Term
	// First is the position of each column's first term, and last len(Terms).
	First []int
	// Ranks holds, for each categorical column, the term that gives its rank.
	Ranks []Term
}

// NewDesign encodes a task.
func NewDesign(task *Task, coding Coding) (*Design, error) {
	d := &Design{Task: task, Ranks: make([]Term, len(task.Terms))}
	for j, column := range task.X.Columns {
		d.First = append(d.First, len(d.Terms))
		if !column.Categorical {
			d.Terms = append(d.Terms, task.Terms[j])
		} else if len(column.Levels) > 0 {
			d.addIndicators(j, coding)
		}
		if len(d.Terms) > MaxTerms {
			return nil, fmt.Errorf("with categories as indicators there are more than %d columns, reached at %s; "+
				"choose fewer with features or ignore", MaxTerms, column.Name)
		}
	}
	d.First = append(d.First, len(d.Terms))
	return d, nil
}

func (d *Design) addIndicators(j int, coding Coding) {
	ranks, counts, mode := rankLevels(d.X.Columns[j], d.Y, coding)
	d.Ranks[j] = Term{Input: j, Scores: ranks, Fill: ranks[mode]}
	top := slices.Max(ranks)
	for rank := 1.0; rank <= top && len(d.Terms) <= MaxTerms; rank++ {
		term := Term{Input: j, Scores: make([]float64, len(ranks))}
		above, known := 0.0, 0.0
		for level, n := range counts {
			if known += n; ranks[level] >= rank {
				term.Scores[level] = 1
				above += n
			}
		}
		if term.Fill = above / max(known, 1); coding.Mode {
			term.Fill = term.Scores[mode]
		}
		for level, n := range counts {
			if n == 0 && !coding.Weka {
				term.Scores[level] = term.Fill
			}
		}
		d.Terms = append(d.Terms, term)
	}
}

// rankLevels returns each level's rank and count, and the commonest level.
func rankLevels(column frame.Column, y []float64, coding Coding) (ranks, counts []float64, mode int) {
	k, overall := len(column.Levels), Mean(y)
	counts, means := make([]float64, k), make([]float64, k)
	missing, missingSum := 0.0, 0.0
	for i, x := range column.Values {
		if frame.Missing(x) {
			missing, missingSum = missing+1, missingSum+y[i]-overall
		} else {
			counts[int(x)]++
			means[int(x)] += y[i] - overall
		}
	}
	// Ties go by label, so that the order of the rows does not matter.
	order := frame.Sequence(k)
	if !coding.Weka {
		order = slices.DeleteFunc(order, func(level int) bool { return counts[level] == 0 })
		slices.SortFunc(order, func(a, b int) int { return cmp.Compare(column.Levels[a], column.Levels[b]) })
	}
	ranks = make([]float64, k)
	if len(order) == 0 {
		return ranks, counts, 0
	}
	mode = slices.MaxFunc(order, func(a, b int) int { return cmp.Compare(counts[a], counts[b]) })
	if coding.Mode {
		counts[mode] += missing
		means[mode] += missingSum
	}
	low, high := Span(y)
	for level, n := range counts {
		if means[level] /= max(n, 1); !coding.Weka && high > low {
			// Means that differ by rounding alone must tie in any unit.
			means[level] = math.Round(means[level] / (high - low) * 1e12)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(means[a], means[b]) })
	for position, level := range order {
		if ranks[level] = float64(position); len(order) > MaxBands && !coding.Weka {
			ranks[level] = float64(position * MaxBands / len(order))
		}
	}
	for level, n := range counts {
		if n == 0 && !coding.Weka {
			ranks[level] = ranks[mode]
		}
	}
	return ranks, counts, mode
}

// Gather writes a term's value for each of the rows into dst.
func (d *Design) Gather(term int, rows []int32, dst []float64) {
	t := &d.Terms[term]
	values := d.Values[t.Input]
	dst = dst[:len(rows)]
	for i, row := range rows {
		dst[i] = values[row]
	}
	if t.Scores != nil {
		for i, level := range dst {
			if dst[i] = t.Fill; !frame.Missing(level) {
				dst[i] = t.Scores[int(level)]
			}
		}
	}
}

// Residuals writes the target minus an equation, for each of the rows, into dst.
func (d *Design) Residuals(e Equation, rows []int32, dst []float64) []float64 {
	dst = dst[:len(rows)]
	for i, row := range rows {
		dst[i] = d.Y[row] - e.Intercept
	}
	var block [256]float64
	for start := 0; start < len(rows); start += len(block) {
		part := rows[start:min(start+len(block), len(rows))]
		for k, term := range e.Terms {
			d.Gather(term, part, block[:])
			for i, x := range block[:len(part)] {
				dst[start+i] -= e.Coefficients[k] * x
			}
		}
	}
	return dst
}

// AllRows returns the position of every row.
func (t *Task) AllRows() []int32 {
	rows := make([]int32, len(t.Y))
	for i := range rows {
		rows[i] = int32(i)
	}
	return rows
}

// Ranking returns the term that ranks a categorical column's levels by their
// mean target, a missing value counting as the commonest.
func (t *Task) Ranking(j int) Term {
	if len(t.X.Columns[j].Levels) == 0 {
		return Term{Input: j}
	}
	ranks, _, mode := rankLevels(t.X.Columns[j], t.Y, Coding{Mode: true})
	return Term{Input: j, Scores: ranks, Fill: ranks[mode]}
}
