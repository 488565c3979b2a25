package analogy

import (
	"cmp"
	"math"
	"slices"
	"sort"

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
	// The weightiest columns come first, and rule most rows out by themselves.
	slices.SortStableFunc(index.columns, func(a, b indexed) int { return cmp.Compare(b.weight, a.weight) })
	return index
}

// Nearest returns up to k > 0 rows, the nearest first and, of equals, the later.
// Columns that the query lacks are not compared; if that is all of them, no row is near.
func (index *Index) Nearest(query []float64, k int) []int {
	var asked []comparison
	for _, c := range index.columns {
		switch x := query[c.input]; {
		case frame.Missing(x):
		case c.categorical:
			asked = append(asked, comparison{c.values, x, c.weight, true})
		default:
			asked = append(asked, comparison{c.values, c.term.Value(x) * c.scale, c.weight, false})
		}
	}
	if asked == nil {
		return nil
	}
	var nearest []int
	var distances []float64
	limit := math.Inf(1)
	for i := index.rows - 1; i >= 0; i-- {
		distance := 0.0
		for j := 0; j < len(asked) && distance < limit; j++ {
			distance += asked[j].gap(i)
		}
		if distance >= limit {
			continue
		}
		at := sort.Search(len(distances), func(at int) bool { return distances[at] > distance })
		nearest, distances = slices.Insert(nearest, at, i), slices.Insert(distances, at, distance)
		if len(nearest) >= k {
			nearest, distances, limit = nearest[:k], distances[:k], distances[k-1]
		}
	}
	return nearest
}

// comparison is one column beside a query's value.
type comparison struct {
	values         []float64
	wanted, weight float64
	categorical    bool
}

// gap is what the column adds to row i's squared distance.
func (c *comparison) gap(i int) float64 {
	value := c.values[i]
	if c.categorical && value != c.wanted || frame.Missing(value) {
		return c.weight
	}
	return c.weight * (value - c.wanted) * (value - c.wanted)
}
