// Package analogy finds the past projects most like a new one (Shepperd and
// Schofield, Estimating Software Project Effort Using Analogies, 1997).
package analogy

import (
	"math"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/moments"
	"github.com/reckon/reckon/algorithms/regress"
)

// Distances returns each row's Euclidean distance from a query, which has a value
// for every column; NaN there stands for a category that no row has.
//
// A number counts in standard deviations, of its logarithm if logs is set and it
// has no negative value. A different category counts as 1. A missing value
// counts as far as a row picked at random would be.
func Distances(x frame.Frame, query []float64, logs bool) []float64 {
	distances, squares := make([]float64, x.Rows), make([]float64, x.Rows)
	// The task only takes logarithms and fills gaps, so any target will do.
	task := regress.NewTask(x, distances, regress.Logs{All: logs})
	for j, column := range x.Columns {
		_, spread := moments.Spread(task.Values[j])
		known, wanted := float64(frame.CountKnown(column.Values)), task.Terms[j].Value(query[j])
		clear(squares)
		sum := 0.0
		for i, value := range task.Values[j] {
			switch {
			case frame.Missing(column.Values[i]):
			case column.Categorical && value != query[j]:
				squares[i] = 1
			case !column.Categorical && spread > 0:
				squares[i] = (value - wanted) * (value - wanted) * (known - 1) / spread
			}
			sum += squares[i]
		}
		for i, value := range column.Values {
			distances[i] += squares[i]
			if frame.Missing(value) {
				distances[i] += sum / max(known, 1)
			}
		}
	}
	for i, squared := range distances {
		distances[i] = math.Sqrt(squared)
	}
	return distances
}
