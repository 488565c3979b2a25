package regress

import (
	"math"
	"math/rand/v2"
	"testing"
)

const testLevels = 5

// randomTree splits numeric inputs 0 to 2 at a few shared cuts, and the category in input 3.
func randomTree(tree Tree, leaves int, random *rand.Rand) Tree {
	if leaves == 1 {
		return append(tree, Node{Intercept: float64(random.IntN(1000))})
	}
	split := Split{Input: random.IntN(4), MissingLeft: random.IntN(2) == 0}
	if split.Input < 3 {
		split.Cut = float64(random.IntN(20) - 10)
	}
	for split.Input == 3 && len(split.Sides) < testLevels {
		split.Sides += string("LR"[random.IntN(2)])
	}
	at, left := len(tree), 1+random.IntN(leaves-1)
	tree = randomTree(append(tree, Node{Split: split}), left, random)
	tree[at].Right = len(tree)
	return randomTree(tree, leaves-left, random)
}

// Walking each tree is the independent answer. Whole numbers make the sums exact.
func TestTheScorerReachesTheLeavesThatWalkingDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, size := range []struct{ trees, leaves int }{{0, 1}, {3, 1}, {40, 33}, {5, 1500}, {1100, 40}} {
		trees := make([]Tree, size.trees)
		for k := range trees {
			trees[k] = randomTree(nil, 1+random.IntN(size.leaves), random)
		}
		s := newScorer(trees)
		for range 200 {
			row := []float64{float64(random.IntN(24) - 12), 9 * random.NormFloat64(), -0.5, float64(random.IntN(testLevels))}
			if gap := random.IntN(8); gap < len(row) {
				row[gap] = math.NaN()
			}
			want := 0.0
			for _, tree := range trees {
				want += tree.Leaf(row).Intercept
			}
			if got := s.sum(row); got != want {
				t.Fatalf("%v, row %v: got %v, want %v", size, row, got, want)
			}
		}
	}
}
