package analogy

import (
	"math"
	"slices"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/moments"
	"github.com/reckon/reckon/algorithms/regress"
)

// Index finds the nearest rows for many queries, with a weight for each column.
// A number counts in standard deviations, of its logarithm if it is never negative.
// A different category, or a row's missing value, counts as 1.
type Index struct {
	rows    int
	columns []indexed
}

type indexed struct {
	input       int
	categorical bool
	term        regress.Term
	values      []float64
	// weight is what a difference of 1 adds to the squared distance, and scale turns a number into deviations.
	weight, scale float64
}

// NewIndex prepares x, whose columns have the given weights.
func NewIndex(x frame.Frame, weights []float64) *Index {
	task := regress.NewTask(x, nil, regress.Logs{All: true})
	index := &Index{rows: x.Rows}
	for j, column := range x.Columns {
		c := indexed{input: j, categorical: column.Categorical, term: task.Terms[j], values: slices.Clone(column.Values), weight: weights[j]}
		if !c.categorical {
			_, squares := moments.Spread(task.Values[j])
			c.scale = math.Sqrt(float64(x.Rows) / squares)
			for i, value := range column.Values {
				if !frame.Missing(value) {
					c.values[i] = task.Values[j][i] * c.scale
				}
			}
		}
		if c.weight > 0 && !math.IsInf(c.scale, 0) {
			index.columns = append(index.columns, c)
		}
	}
	return index
}

// Nearest returns up to k rows, the nearest first and, of equals, the later.
// Columns that the query lacks are not compared; if that is all of them, no row is near.
func (index *Index) Nearest(query []float64, k int) []int {
	var distances []float64
	for _, c := range index.columns {
		if frame.Missing(query[c.input]) {
			continue
		}
		if distances == nil {
			distances = make([]float64, index.rows)
		}
		c.add(distances, query[c.input])
	}
	var nearest []int
	for i, distance := range slices.Backward(distances) {
		at := len(nearest)
		for at > 0 && distance < distances[nearest[at-1]] {
			at--
		}
		if at < k {
			nearest = slices.Insert(nearest[:min(len(nearest), k-1)], at, i)
		}
	}
	return nearest
}

func (c *indexed) add(distances []float64, wanted float64) {
	if c.categorical {
		for i, level := range c.values {
			if level != wanted {
				distances[i] += c.weight
			}
		}
		return
	}
	wanted = c.term.Value(wanted) * c.scale
	for i, value := range c.values {
		square := (value - wanted) * (value - wanted)
		if frame.Missing(value) {
			square = 1
		}
		distances[i] += c.weight * square
	}
}
