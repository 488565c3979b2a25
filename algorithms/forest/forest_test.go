package forest_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/reckon/reckon/algorithms/forest"
	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/regress"
)

// Geurts, Ernst and Wehenkel (2006, appendix E) prove that with one input, the mean of
// endlessly many full-grown trees joins the training points by straight lines.
func TestTheMeanOfManyTreesInterpolatesLinearly(t *testing.T) {
	const trees = 20000
	task := regress.NewTask(frame.New(frame.Numbers("x", []float64{0, 1, 3, 7, 8})), []float64{2, 5, 1, 9, 4}, regress.Logs{})
	random := rand.New(rand.NewPCG(1, 1))
	want, got := map[float64]float64{0.25: 2.75, 2: 3, 3: 1, 6: 7, 7.8: 5, 20: 4}, map[float64]float64{}
	for range trees {
		tree := forest.Grow(task, 1, random)
		for x := range want {
			got[x] += tree.Leaf([]float64{x}).Intercept / trees
		}
	}
	for x := range want {
		if math.Abs(got[x]-want[x]) > 0.08 {
			t.Errorf("at %v: got %v, want %v", x, got[x], want[x])
		}
	}
}

func TestALeafIsTheMeanOfTheRowsThatReachIt(t *testing.T) {
	const n, minLeaf = 300, 7
	random := rand.New(rand.NewPCG(2, 2))
	size, kind, y := make([]float64, n), make([]string, n), make([]float64, n)
	for i := range y {
		size[i], kind[i] = math.Exp(random.NormFloat64()), []string{"a", "b", "c", ""}[i%4]
		y[i] = size[i] + float64(i%4) + random.NormFloat64()
		if i%9 == 0 {
			size[i] = math.NaN()
		}
	}
	x := frame.New(frame.Numbers("size", size), frame.Categories("kind", kind))
	tree := forest.Grow(regress.NewTask(x, y, regress.Logs{All: true}), minLeaf, random)
	reached := map[*regress.Node][]float64{}
	for i := range y {
		leaf := tree.Leaf(x.Row(i, make([]float64, 2)))
		reached[leaf] = append(reached[leaf], y[i])
	}
	if len(reached) < 10 || len(reached) != (len(tree)+1)/2 {
		t.Errorf("rows reach %d leaves of %d nodes", len(reached), len(tree))
	}
	for leaf, targets := range reached {
		if want := stat.Mean(targets, nil); len(targets) < minLeaf || math.Abs(leaf.Intercept-want) > 1e-12 {
			t.Errorf("a leaf of %d rows: got %v, want %v", len(targets), leaf.Intercept, want)
		}
	}
}
