package rules

import (
	"math"
	"testing"
)

func TestChanceIsFishersExactTest(t *testing.T) {
	for counts, want := range map[Counts]float64{
		// Fisher's lady tasting tea: four cups right, or at least three.
		{Applies: 4, Concluded: 4, N: 4, Rows: 8}: 1.0 / 70,
		{Applies: 4, Concluded: 4, N: 3, Rows: 8}: 17.0 / 70,
		// Four or five hearts in a poker hand.
		{Applies: 5, Concluded: 13, N: 4, Rows: 52}: (715.0*39 + 1287) / 2598960,
	} {
		if got := math.Exp(counts.logChance()); math.Abs(got/want-1) > 1e-9 {
			t.Errorf("%+v: got %g, want %g", counts, got, want)
		}
	}
}
