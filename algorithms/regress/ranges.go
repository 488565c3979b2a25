package regress

import (
	"math"
	"slices"
)

// Errors often grow or shrink with the estimate, so ranges are set apart for
// up to mostBands bands of estimates, each with at least bandRows residuals.
const (
	mostBands = 8
	bandRows  = 100
)

// band is the range of the estimates up to a limit: factors for ratio errors,
// and otherwise offsets.
type band struct {
	limit, low, high float64
	ratio            bool
}

// RowsFor returns how many rows a range at the given level needs.
func RowsFor(level float64) int { return max(3, int(math.Ceil(2/(1-level)-1-1e-9))) }

// bands returns conformal ranges, or nil when there are too few residuals: of
// n, the range runs from the k-th smallest to the k-th largest, where
// k = ⌊(n + 1)(1 − level)/2⌋ (Vovk, Gammerman and Shafer, 2005).
func (e *Errors) bands(level float64) []band {
	total := len(e.Residuals)
	if total < RowsFor(level) {
		return nil
	}
	bands := make([]band, min(max(total/max(bandRows, 5*RowsFor(level)), 1), mostBands))
	start := 0
	for b := range bands {
		end := (b + 1) * total / len(bands)
		residuals := slices.Sorted(slices.Values(e.Residuals[start:end]))
		n := len(residuals)
		k := min(max(int(float64(n+1)*(1-level)/2+1e-9), 1), n)
		// A range always holds its estimate.
		low, high := min(residuals[k-1], 0), max(residuals[n-k], 0)
		if e.Ratio {
			low, high = math.Exp(low), math.Exp(high)
		}
		// The margin keeps an estimate that equals the limit in its band in any unit.
		limit := e.Predictions[end-1]
		bands[b], start = band{limit: limit + 1e-9*math.Abs(limit), low: low, high: high, ratio: e.Ratio}, end
	}
	return bands
}

// around returns the range of an estimate, or NaN when there are no bands.
func around(bands []band, estimate float64) (low, high float64) {
	if len(bands) == 0 {
		return math.NaN(), math.NaN()
	}
	for len(bands) > 1 && estimate > bands[0].limit {
		bands = bands[1:]
	}
	if b := &bands[0]; b.ratio {
		return estimate * b.low, estimate * b.high
	}
	return estimate + bands[0].low, estimate + bands[0].high
}
