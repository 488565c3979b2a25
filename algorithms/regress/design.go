package regress

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/frame"
)

// MaxTerms limits the columns of a fit once categories have become indicators.
const MaxTerms = 2000

// Design is a task's columns as terms: one for each numeric column, and the
// indicators of each categorical one.
type Design struct {
	*Task
	Terms []Term
	// First is the position of each column's first term, and last len(Terms).
	First []int
	// Ranks holds, for each categorical column, the term that gives its rank.
	Ranks []Term
	// Notes say which levels were merged.
	Notes []string

	pooled []string // each column with merged levels, and how many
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
	const mostNamed = 8
	if more := len(d.pooled) - mostNamed; more > 0 {
		d.pooled = append(d.pooled[:mostNamed], fmt.Sprintf("and those of %d more", more))
	}
	if d.pooled != nil {
		d.Notes = []string{strings.Join(d.pooled, ", ") + " count as one, having too few rows each to tell them apart"}
	}
	return d, nil
}

func (d *Design) addIndicators(j int, coding Coding) {
	r := rankLevels(d.X.Columns[j], d.Y, coding)
	ranks, counts, mode := r.ranks, r.counts, r.mode
	if len(r.pooled) > 1 {
		d.pooled = append(d.pooled, fmt.Sprintf("%d values of %s", len(r.pooled), d.X.Columns[j].Name))
	}
	d.Ranks[j] = Term{Input: j, Scores: ranks, Fill: ranks[mode]}
	top := slices.Max(ranks)
	for rank := 1.0; rank <= top && len(d.Terms) <= MaxTerms; rank++ {
		term := Term{Input: j, Scores: make([]float64, len(ranks))}
		above, known := 0.0, 0.0
		for level, n := range counts {
			known += n
			if ranks[level] >= rank {
				term.Scores[level] = 1
				above += n
			}
		}
		term.Fill = above / max(known, 1)
		if coding.Mode {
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
			dst[i] = t.Fill
			if !frame.Missing(level) {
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
