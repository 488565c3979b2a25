package analogy_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/reckon/reckon/algorithms/analogy"
	"github.com/reckon/reckon/algorithms/frame"
)

// With equal weights, the order is that of Distances, which looks at every row in full.
func TestIndexAgreesWithDistances(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	sizes, teams := make([]float64, 300), make([]float64, 300)
	for i := range sizes {
		sizes[i], teams[i] = math.Exp(random.NormFloat64()), random.NormFloat64()
	}
	x := frame.New(frame.Numbers("size", sizes), frame.Numbers("team", teams))
	index := analogy.NewIndex(x, []float64{1, 1})
	for range 50 {
		query := []float64{math.Exp(random.NormFloat64()), random.NormFloat64()}
		var want []int
		for _, i := range frame.Order(analogy.Distances(x, query, true))[:4] {
			want = append(want, int(i))
		}
		if got := index.Nearest(query, 4); !slices.Equal(got, want) {
			t.Errorf("%v: got %v, want %v", query, got, want)
		}
	}
	if got := index.Nearest([]float64{math.NaN(), math.NaN()}, 4); got != nil {
		t.Errorf("a blank query is near %v", got)
	}
}
