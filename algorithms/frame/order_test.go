package frame

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestOrderAndNthAgreeWithAStableSort(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	shapes := []func() float64{
		random.NormFloat64,
		func() float64 { return float64(random.IntN(5) - 2) },
		func() float64 { return 1e9 + random.Float64() },
		func() float64 { return math.Copysign(0, random.NormFloat64()) },
		func() float64 { return math.Ldexp(random.NormFloat64(), random.IntN(2000)-1000) },
	}
	for shape, draw := range shapes {
		for _, n := range []int{1, 2, 59, 500, 7000} {
			values, want := make([]float64, n), make([]int32, n)
			for i := range values {
				values[i], want[i] = draw(), int32(i)
			}
			slices.SortStableFunc(want, func(a, b int32) int { return cmp.Compare(values[a], values[b]) })
			if !slices.Equal(Order(values), want) {
				t.Errorf("shape %d, %d values: Order differs", shape, n)
			}
			k := random.IntN(n)
			if got := Nth(slices.Clone(values), k); got != values[want[k]] {
				t.Errorf("shape %d, %d values: Nth(%d) = %v, want %v", shape, n, k, got, values[want[k]])
			}
		}
	}
}
