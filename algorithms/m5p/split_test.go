package m5p

import (
	"math"
	"math/rand/v2"
	"testing"
)

// The search discards a cut on the strength of these bounds.
func TestChordsBoundTheFifthRoot(t *testing.T) {
	random, roots := rand.New(rand.NewPCG(1, 1)), rootChords()
	for range 100000 {
		x := math.Ldexp(random.Float64(), 3-random.IntN(140))
		want := math.Pow(x, 0.2)
		if bound := roots.below(x); bound > want*(1+1e-13) || withSlack(bound, 1) < want {
			t.Fatalf("the root of %v is %v, and its bound %v", x, want, bound)
		}
		if got := roots.exact(x); math.Abs(got-want) > 1e-14*want {
			t.Fatalf("the root of %v: got %v, want %v", x, got, want)
		}
	}
}
