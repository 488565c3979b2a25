// Package discretize cuts a numeric column into intervals: of equal width, of
// equal frequency, or around clusters.
package discretize

import (
	"math"
	"slices"
	"strconv"

	"github.com/reckon/reckon/algorithms/frame"
)

// MaxBins limits the intervals of one column.
const MaxBins = 1000

// Cuts are the ascending boundaries between intervals. The outer intervals are
// open, and a value on a cut belongs to the interval above it.
type Cuts []float64

// Valid reports whether the cuts ascend strictly and are not too many.
func (c Cuts) Valid() bool {
	for i := 1; i < len(c); i++ {
		if !(c[i-1] < c[i]) {
			return false
		}
	}
	return len(c) < MaxBins
}

// Bin returns the interval, counted from 0, of a value that is not missing.
func (c Cuts) Bin(x float64) int {
	first := 0
	for n := len(c); n > 0; n /= 2 {
		// Multiplying spares a branch that the processor cannot predict.
		above := 0
		if c[first+n/2] <= x {
			above = 1
		}
		first += above * (n - n/2)
	}
	return first
}

// Bounds returns the ends of an interval, which are infinite where it is open.
func (c Cuts) Bounds(bin int) (low, high float64) {
	low, high = math.Inf(-1), math.Inf(1)
	if bin > 0 {
		low = c[bin-1]
	}
	if bin < len(c) {
		high = c[bin]
	}
	return low, high
}

// Label names an interval, as in "(-inf, 10)", "[10, 20)" and "[20, inf)".
func (c Cuts) Label(bin int) string {
	low, high := "(-inf", "inf"
	if bin > 0 {
		low = "[" + Format(c[bin-1])
	}
	if bin < len(c) {
		high = Format(c[bin])
	}
	return low + ", " + high + ")"
}

// Labels names every interval.
func (c Cuts) Labels() []string {
	labels := make([]string, len(c)+1)
	for bin := range labels {
		labels[bin] = c.Label(bin)
	}
	return labels
}

// Format writes a cut exactly, with an exponent only where it is very large or small.
func Format(x float64) string {
	if size := math.Abs(x); size >= 1e21 || size < 1e-7 && size > 0 {
		return strconv.FormatFloat(x, 'g', -1, 64)
	}
	return strconv.FormatFloat(x+0, 'f', -1, 64)
}

// shortest returns the number with the fewest digits that is within tolerance
// of x, above below and not above above.
func shortest(x, tolerance, below, above float64) float64 {
	for digits := range 16 {
		short, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', digits, 64), 64)
		if math.Abs(short-x) <= tolerance && below < short && short <= above {
			return short
		}
	}
	if below < x {
		return x
	}
	return above
}

// Between returns a readable cut near the middle of two neighbouring values.
// Between whole numbers it is whole.
func Between(below, above float64) float64 {
	cut := shortest(below/2+above/2, above/8-below/8, below, above)
	if whole(below) && whole(above) {
		return math.Ceil(cut)
	}
	return cut
}

func whole(x float64) bool { return x == math.Trunc(x) && !math.IsInf(x, 0) }

// tidy drops the digits of a cut that are finer than tolerance and decide no
// value's side, so that labels are both short and exact. Between whole numbers it
// drops the fraction too.
func tidy(values []float64, cut, tolerance float64) float64 {
	below, above := math.Inf(-1), math.Inf(1)
	for _, x := range values {
		if x < cut && x > below {
			below = x
		} else if x >= cut && x < above {
			above = x
		}
	}
	cut = shortest(cut, tolerance, below, above)
	if whole(below) && whole(above) {
		return math.Ceil(cut)
	}
	return cut
}

// Extent returns the least and greatest known values, or zeros without any.
func Extent(values []float64) (low, high float64) {
	first := slices.IndexFunc(values, func(x float64) bool { return !frame.Missing(x) })
	if first < 0 {
		return 0, 0
	}
	low, high = values[first], values[first]
	for _, x := range values[first:] {
		if x < low {
			low = x
		} else if x > high {
			high = x
		}
	}
	return low, high
}

// Width cuts the range of the known values into equally wide intervals.
func Width(values []float64, bins int) Cuts {
	low, high := Extent(values)
	width := high/float64(bins) - low/float64(bins)
	var cuts Cuts
	for i := 1; i < bins && width > 0; i++ {
		// Rounding error must not lift a cut above a value that lies on it.
		cut := shortest(low+float64(i)*width, width*1e-12, low, high)
		cuts = append(cuts, tidy(values, cut, width*1e-4))
	}
	return slices.Compact(cuts)
}

// Frequency cuts the known values into intervals with nearly equal counts. Equal
// values stay together, so ties can leave fewer intervals.
func Frequency(values []float64, bins int) Cuts {
	known := frame.Known(values)
	n := len(known)
	if bins > 8 {
		slices.Sort(known)
	}
	var cuts Cuts
	for i := 1; i < bins && n > 1; i++ {
		rank := min(max((i*n+bins/2)/bins, 1), n-1)
		var run tieRun
		if bins > 8 {
			run = sortedRun(known, rank)
		} else {
			run = scannedRun(known, frame.Nth(known, rank))
		}
		// Cut at the nearer end of the run of equal values that holds the rank.
		if run.start > 0 && (run.end == n || rank-run.start <= run.end-rank) {
			cuts = append(cuts, Between(run.below, run.value))
		} else if run.end < n {
			cuts = append(cuts, Between(run.value, run.above))
		}
	}
	return slices.Compact(cuts)
}

// tieRun is where a value's copies stand in sorted order, with its neighbours.
type tieRun struct {
	start, end          int
	below, value, above float64
}

func sortedRun(sorted []float64, rank int) tieRun {
	run := tieRun{value: sorted[rank], end: Cuts(sorted).Bin(sorted[rank])}
	run.start, _ = slices.BinarySearch(sorted, run.value)
	run.below, run.above = sorted[max(run.start-1, 0)], sorted[min(run.end, len(sorted)-1)]
	return run
}

func scannedRun(values []float64, value float64) tieRun {
	run := tieRun{end: len(values), below: math.Inf(-1), value: value, above: math.Inf(1)}
	for _, x := range values {
		if x < value {
			run.start, run.below = run.start+1, max(run.below, x)
		} else if x > value {
			run.end, run.above = run.end-1, min(run.above, x)
		}
	}
	return run
}

// Each gives each of the distinct values an interval of its own.
func Each(distinct []float64) Cuts {
	sorted := slices.Sorted(slices.Values(distinct))
	var cuts Cuts
	for i := 1; i < len(sorted); i++ {
		cuts = append(cuts, Between(sorted[i-1], sorted[i]))
	}
	return cuts
}
