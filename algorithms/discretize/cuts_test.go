package discretize

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/reckon/reckon/algorithms/moments"
)

func TestKnownCuts(t *testing.T) {
	nan := math.NaN()
	same := func(x float64) float64 { return x }
	clusters := func(values []float64, labels ...int32) Cuts {
		cuts, _ := Clusters(moments.ByGroup(values, labels, 4), same, nil)
		return cuts
	}
	for name, c := range map[string]struct{ got, want Cuts }{
		"width":                 {Width([]float64{nan, 0, 1, 9}, 3), Cuts{3, 6}},
		"width on a value":      {Width([]float64{0, 0.3, 0.4}, 4), Cuts{0.1, 0.2, 0.3}},
		"width of a constant":   {Width([]float64{2, 2}, 3), nil},
		"frequency":             {Frequency([]float64{60, 10, nan, 20, 30, 40, 50}, 3), Cuts{25, 45}},
		"frequency with ties":   {Frequency([]float64{1, 1, 1, 1, 1, 1, 1, 2, 5}, 3), Cuts{2}},
		"frequency of none":     {Frequency([]float64{nan}, 3), nil},
		"whole numbers":         {Width([]float64{1971, 1979, 1980, 1987}, 3), Cuts{1977, 1982}},
		"whole neighbours":      {Each([]float64{1, 4, 5}), Cuts{3, 5}},
		"a fraction in the way": {Width([]float64{0, 2.7, 5}, 2), Cuts{2.5}},
		// 2 ± 2 and 20 ± 4 leave a gap from 4 to 16.
		"a gap": {clusters([]float64{0, 2, 4, 16, 20, 24}, 1, 1, 1, 0, 0, 0), Cuts{10}},
		// 4 ± 4 and 9 ± 2 overlap from 7 to 8, and their means are 1.25 deviations apart.
		"an overlap": {clusters([]float64{0, 4, 8, 7, 9, 11}, 0, 0, 0, 1, 1, 1), Cuts{7.5}},
		// 4 ± 4 and 8 ± 4 merge into 6 ± √17.6, which meets the single value 100.
		"a merger": {clusters([]float64{0, 4, 8, 4, 8, 12, 100}, 0, 0, 0, 1, 1, 1, 2), Cuts{55.1}},
	} {
		if !slices.Equal(c.got, c.want) {
			t.Errorf("%s: got %v, want %v", name, c.got, c.want)
		}
	}
}

func TestFrequencyFillsBinsEvenly(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for bins := 2; bins < 30; bins++ {
		values := make([]float64, bins*(1+r.IntN(20)))
		for i := range values {
			values[i] = math.Exp(20 * r.NormFloat64())
		}
		cuts, counts := Frequency(values, bins), make([]int, bins)
		for _, x := range values {
			counts[cuts.Bin(x)]++
			if low, high := cuts.Bounds(cuts.Bin(x)); x < low || x >= high {
				t.Fatalf("%g is not in %s", x, cuts.Label(cuts.Bin(x)))
			}
		}
		if !cuts.Valid() || slices.Min(counts) != slices.Max(counts) {
			t.Errorf("%d bins hold %v", bins, counts)
		}
	}
}

func TestBetweenSeparatesAnyNeighbours(t *testing.T) {
	for _, pair := range [][2]float64{{1, math.Nextafter(1, 2)}, {-math.MaxFloat64, math.MaxFloat64}, {0, 5e-324}, {-0.3, 0.1}} {
		if cut := Between(pair[0], pair[1]); cut <= pair[0] || cut > pair[1] {
			t.Errorf("got %g between %v", cut, pair)
		}
	}
}
