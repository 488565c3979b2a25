package kmeans

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"testing"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/moments"
)

func fit(t *testing.T, f frame.Frame, k int) Result {
	t.Helper()
	result, err := Fit(t.Context(), f, Options{MinK: k, MaxK: k, Starts: 10, Unscaled: true, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// inertiaOf is the sum of squares within the groups.
func inertiaOf(f frame.Frame, labels []int32, k int) (sum float64) {
	for _, c := range f.Columns {
		for _, m := range moments.ByGroup(c.Values, labels, k) {
			sum += m.Squares
		}
	}
	return sum
}

func column(name string, n int, value func(i int) float64) frame.Column {
	values := make([]float64, n)
	for i := range values {
		values[i] = value(i)
	}
	return frame.Numbers(name, values)
}

func TestTinyFitsReachTheBestOfAllPartitions(t *testing.T) {
	const rows, k = 8, 3
	missed := 0
	for seed := range uint64(40) {
		r := rand.New(rand.NewPCG(seed, 1))
		normal := func(int) float64 { return r.NormFloat64() }
		f, best, labels := frame.New(column("a", rows, normal), column("b", rows, normal)), math.Inf(1), make([]int32, rows)
		for code := range int32(math.Pow(k, rows-1)) {
			for i := range labels {
				labels[i], code = code%k, code/k
			}
			best = min(best, inertiaOf(f, labels, k))
		}
		result := fit(t, f, k)
		got := result.Model.Inertia()
		if own := inertiaOf(f, result.Labels, k); math.Abs(got-own) > 1e-9 {
			t.Fatalf("seed %d: inertia %g, but its labels give %g", seed, got, own)
		}
		if got > best+1e-9 {
			missed++
		}
	}
	if missed > 2 { // k-means promises only a local optimum
		t.Errorf("%d of 40 fits missed the optimum", missed)
	}
}

func TestCategoriesCountAsTheirIndicators(t *testing.T) {
	const rows = 500
	r, labels := rand.New(rand.NewPCG(2, 2)), make([]string, rows)
	for i := range labels {
		labels[i] = []string{"", "a", "b", "c", "c"}[r.IntN(5)]
	}
	x, kind := column("x", rows, func(int) float64 { return r.Float64() }), frame.Categories("kind", labels)
	wide := []frame.Column{x}
	for level, share := range shares(kind, nil, 1)[0] {
		wide = append(wide, column(fmt.Sprint(level), rows, func(i int) float64 {
			if frame.Missing(kind.Values[i]) {
				return share
			}
			return 1 - min(1, math.Abs(kind.Values[i]-float64(level)))
		}))
	}
	for _, k := range []int{1, 3, 6} {
		result := fit(t, frame.New(kind, x), k)
		if got, want := result.Model.Inertia(), inertiaOf(frame.New(wide...), result.Labels, k); math.Abs(got-want) > 1e-9 {
			t.Errorf("k = %d: got inertia %g, want %g", k, got, want)
		}
	}
}

// Large data is first clustered on samples, which must not lose the three far rows.
func TestLargeFitsKeepTinyClustersOnAnyCores(t *testing.T) {
	const rows = 90_000
	r, truth := rand.New(rand.NewPCG(3, 3)), make([]int32, rows)
	for i := range truth {
		truth[i] = int32(i % 4)
		if i%30_000 == 17 {
			truth[i] = 4
		}
	}
	f := frame.New(column("a", rows, func(i int) float64 { return []float64{0, 9, 18, 27, 900}[truth[i]] + r.NormFloat64() }),
		column("b", rows, func(int) float64 { return r.NormFloat64() }))
	result := fit(t, f, 5)
	if got, want := result.Model.Inertia(), inertiaOf(f, truth, 5); got > want*1.0001 || result.Model.Clusters[4].N != 3 {
		t.Errorf("got inertia %g and a last cluster of %d, want %g and 3", got, result.Model.Clusters[4].N, want)
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	if !reflect.DeepEqual(result, fit(t, f, 5)) {
		t.Error("one core gives another result")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Fit(ctx, f, Options{MinK: 2, MaxK: 9, Starts: 1}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after cancelling", err)
	}
}

func TestRareDistinctRowsEachGetACluster(t *testing.T) {
	f := frame.New(column("a", 20_000, func(i int) float64 { return float64(max(0, i-19_995)) }))
	if m := fit(t, f, 5).Model; m.Inertia() > 1e-12 || m.Clusters[4].N != 1 {
		t.Errorf("got inertia %g and clusters %v", m.Inertia(), m.Clusters)
	}
}

func TestAnEmptyClusterIsRefilled(t *testing.T) {
	f := frame.New(frame.Numbers("a", []float64{0, 1, 10, 11}))
	p, err := newPoints(t.Context(), f, newSpace(f.Fields(), []Axis{{Scale: 1, Mean: []float64{0}}}))
	if err != nil {
		t.Fatal(err)
	}
	if s, err := p.refine(t.Context(), [][]float64{{5}, {1000}}, 0); err != nil || math.Abs(s.inertia-1) > 1e-12 {
		t.Errorf("got %+v, %v; want inertia 1", s, err)
	}
}
