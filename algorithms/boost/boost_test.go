package boost

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"testing"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/regress"
)

// mixedTask has a number, a number with gaps, and a category of 300 levels with gaps.
func mixedTask(n int) *regress.Task {
	random := rand.New(rand.NewPCG(1, 2))
	a, b, labels, y := make([]float64, n), make([]float64, n), make([]string, n), make([]float64, n)
	for i := range y {
		level := random.IntN(300)
		a[i], b[i], labels[i] = random.NormFloat64(), float64(random.IntN(9)), fmt.Sprint("c", level)
		y[i] = math.Sin(2*a[i])*b[i] + float64(level%3) + 0.1*random.NormFloat64()
		if i%7 == 0 {
			b[i], y[i] = math.NaN(), y[i]+3
		}
		if i%11 == 0 {
			labels[i] = ""
		}
	}
	return regress.NewTask(frame.New(frame.Numbers("a", a), frame.Numbers("b", b), frame.Categories("c", labels)), y, regress.Logs{})
}

func TestExportedTreesGiveTheScoresThatTrainingHad(t *testing.T) {
	task := mixedTask(2*windowRows + 100)
	table, err := newTable(t.Context(), task.X)
	if err != nil {
		t.Fatal(err)
	}
	b := newBooster(Options{Leaves: 150, Rate: 0.1}, task, table, regress.Fold{Learn: frame.Shuffled(len(task.Y), 1)}, 0)
	if err := b.grow(t.Context(), 7); err != nil {
		t.Fatal(err)
	}
	trees, row := b.export(), make([]float64, 3)
	for _, w := range b.windows {
		if err := b.catchUp(t.Context(), w, b.trees); err != nil {
			t.Fatal(err)
		}
		for k, i := range w.rows {
			got := 0.0
			for _, tree := range trees {
				got += tree.Leaf(task.X.Row(i, row)).Intercept
			}
			if math.Abs(got-w.scores[k]) > 1e-12 {
				t.Fatalf("row %v: got %v, want %v", row, got, w.scores[k])
			}
		}
	}
}

func TestTheNumberOfCoresChangesNothing(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	task, method := mixedTask(windowRows+20000), Defaults()
	method.Limit = 20
	var fits [][]regress.Tree
	for _, cores := range []int{1, 5} {
		runtime.GOMAXPROCS(cores)
		e, err := method.Fit(t.Context(), task)
		if err != nil {
			t.Fatal(err)
		}
		fits = append(fits, e.Trees)
	}
	if !reflect.DeepEqual(fits[0], fits[1]) {
		t.Error("the trees differ")
	}
}

// Trying every way to send six levels and the missing values left or right is the independent answer.
func TestACategoryIsCutAsWellAsByBruteForce(t *testing.T) {
	const levels = 6
	for seed := range uint64(50) {
		random := rand.New(rand.NewPCG(seed, 1))
		var h histogram
		j := judge{least: 1}
		for bin := range levels + 1 {
			h[bin] = sums(random.IntN(2001)-1000)<<curvatureBits + sums(10+random.IntN(100))
			j.total += h[bin]
		}
		want := 0.0
		for subset := range 1 << (levels + 1) {
			var left sums
			for bin := range levels + 1 {
				left += h[bin] * sums(subset>>bin&1)
			}
			if right := j.total - left; left != 0 && right != 0 {
				want = max(want, math.Pow(left.gradient(), 2)/left.curvature()+math.Pow(right.gradient(), 2)/right.curvature())
			}
		}
		if got := j.cutLevels(&h, levels, nil).score; math.Abs(got/want-1) > 1e-12 {
			t.Errorf("seed %d: got %v, want %v", seed, got, want)
		}
	}
}

func TestBinsKeepTheOrderOfTheirValues(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, distinct := range []int{2, 254, 255, 256, 5000} {
		values := make([]float64, 8000)
		for i := range values {
			values[i] = float64(random.IntN(distinct)) / 7
		}
		c := binNumbers(0, values, frame.Sequence(len(values)))[0]
		if want := min(distinct, mostBins); c.last < want*9/10 || c.last > want || distinct <= mostBins && c.last != want {
			t.Errorf("%d values: got %d bins", distinct, c.last)
		}
		for i, x := range values {
			want := 1
			for _, cut := range c.cuts {
				if x > cut {
					want++
				}
			}
			if int(c.bins[i]) != want {
				t.Fatalf("%d values: %v is in bin %d, want %d", distinct, x, c.bins[i], want)
			}
		}
	}
}
