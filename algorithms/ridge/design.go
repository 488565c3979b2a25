package ridge

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/moments"
	"github.com/reckon/reckon/algorithms/regress"
)

// Categories join the main fit until it has this many columns. Those that would
// take it further are fitted to what it leaves.
const mostColumns = 200

// design is the rows as a sparse matrix: a 1, each number in standard units, and
// an indicator of each category's level.
type design struct {
	task   *regress.Task
	size   int
	groups []group
	wide   []int // the categories left for later
	// Each row has one entry for the intercept and one for each group.
	at     []int32
	values []float64
}

// group is the columns that come from one input.
type group struct {
	input, start, end int
	mean, scale       float64
	// For a category: each level's column, or 0 for one that does not occur, and
	// last the column of missing values.
	columns []int
}

func newDesign(task *regress.Task) *design {
	d := &design{task: task, size: 1}
	n := len(task.Y)
	for j, column := range task.X.Columns {
		g := group{input: j, start: d.size, end: d.size + 1}
		if column.Categorical {
			g.end, g.columns = d.size, make([]int, len(column.Levels)+1)
			for _, level := range column.Values {
				if slot := &g.columns[slotOf(column, level)]; *slot == 0 {
					*slot, g.end = g.end, g.end+1
				}
			}
			levels := g.end - g.start
			overflows := levels > 2 && g.end > mostColumns
			if overflows || levels > mostColumns/2 {
				d.wide = append(d.wide, j)
				continue
			}
		} else {
			var squares float64
			g.mean, squares = moments.Spread(task.Values[j])
			g.scale = math.Sqrt(squares / float64(n))
		}
		if g.scale > 0 || g.end-g.start > 1 {
			d.groups, d.size = append(d.groups, g), g.end
		}
	}
	width := len(d.groups) + 1
	d.at, d.values = make([]int32, n*width), slices.Repeat([]float64{1}, n*width)
	for k, g := range d.groups {
		for i, x := range task.Values[g.input] {
			if g.columns != nil {
				d.at[i*width+k+1] = int32(g.columns[slotOf(task.X.Columns[g.input], x)])
			} else {
				d.at[i*width+k+1], d.values[i*width+k+1] = int32(g.start), (x-g.mean)/g.scale
			}
		}
	}
	return d
}

// slotOf is a level's position, with missing values last.
func slotOf(column frame.Column, level float64) int {
	if frame.Missing(level) {
		return len(column.Levels)
	}
	return int(level)
}

func (d *design) row(i int) ([]int32, []float64) {
	width := len(d.groups) + 1
	return d.at[i*width : (i+1)*width], d.values[i*width : (i+1)*width]
}

// equation states the coefficients in the inputs' own units. A category becomes
// one term whose scores are its levels' effects.
func (d *design) equation(beta []float64) ([]regress.Term, regress.Equation) {
	terms, e := slices.Clone(d.task.Terms), regress.Equation{Intercept: beta[0]}
	for _, g := range d.groups {
		coefficient := 1.0
		if g.columns == nil {
			coefficient = beta[g.start] / g.scale
			e.Intercept -= coefficient * g.mean
		} else {
			effects := make([]float64, len(g.columns))
			missing := 0.0
			if column := g.columns[len(effects)-1]; column != 0 {
				missing = beta[column]
			}
			for slot, column := range g.columns {
				effects[slot] = missing
				if column != 0 {
					effects[slot] = beta[column]
				}
			}
			terms[g.input] = scored(g.input, effects)
		}
		e.Terms, e.Coefficients = append(e.Terms, g.input), append(e.Coefficients, coefficient)
	}
	return terms, e
}

func scored(input int, effects []float64) regress.Term {
	last := len(effects) - 1
	return regress.Term{Input: input, Scores: effects[:last], Fill: effects[last]}
}

// addWideCategory gives each level of column j the mean of its rows' misses,
// shrunk by how much of their variance lies between levels.
func (r *regression) addWideCategory(result *Result, j int) {
	column, weights := r.task.X.Columns[j], r.given
	if r.task.Classes {
		weights = r.weights
	}
	sums, counts := make([]float64, len(column.Levels)+1), make([]float64, len(column.Levels)+1)
	// Two rows of one level covary by the variance between levels.
	var squares, products, pairs float64
	for i, level := range column.Values {
		w, miss, slot := weights[i], r.y[i]-result.HeldOut[i], slotOf(column, level)
		squares += w * miss * miss
		products += w * miss * sums[slot]
		pairs += w * counts[slot]
		sums[slot] += w * miss
		counts[slot] += w
	}
	if pairs == 0 || products <= 0 {
		return
	}
	between := products / pairs
	within := (squares - between*floats.Sum(weights)) / float64(len(r.y))
	shrink := max(within/between, 0.1)
	for i, level := range column.Values {
		w, miss, slot := weights[i], r.y[i]-result.HeldOut[i], slotOf(column, level)
		result.HeldOut[i] += (sums[slot] - w*miss) / (counts[slot] - w + shrink)
	}
	effects, missing := make([]float64, 0, len(sums)), len(column.Levels)
	for slot, n := range counts {
		if n == 0 {
			slot, n = missing, counts[missing]
		}
		effects = append(effects, sums[slot]/(n+shrink))
	}
	result.Terms[j] = scored(j, effects)
	result.Equation.Terms = append(result.Equation.Terms, j)
	result.Equation.Coefficients = append(result.Equation.Coefficients, 1)
}
