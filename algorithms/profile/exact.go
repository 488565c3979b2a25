package profile

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/moments"
)

const (
	// Two numbers are the same when they differ by no more than this share.
	closeEnough = 0.01
	// A formula holds when it misses no more than this share of the rows, which allows for slips.
	slips = 0.1
	// An exact copy shows among fewer rows than a correlation does.
	copyRows = 6
)

// rounding is how a column's values seem to have been rounded.
type rounding struct {
	// step is the unit of their last digit, or 0 where they have many.
	step float64
	// share is the step as a share of a typical value.
	share float64
}

// coarse reports whether a step is so much of a typical value that the values may
// well be exact counts or grades.
func (r rounding) coarse() bool { return r.share > 0.05 }

func roundingOf(values []float64) rounding {
	var sizes []float64
	for _, x := range values {
		if x != 0 && !frame.Missing(x) {
			sizes = append(sizes, math.Abs(x))
		}
	}
	for _, step := range []float64{1, 0.5, 0.25, 0.1, 0.01, 0.001, 0.0001} {
		between := func(x float64) bool { return math.Abs(x/step-math.Round(x/step)) > 1e-6 }
		if sizes != nil && !slices.ContainsFunc(sizes, between) {
			return rounding{step: step, share: step / frame.Median(sizes)}
		}
	}
	return rounding{}
}

// trial sets a formula of one or two columns against the target, in any unit.
type trial struct {
	formula func(a, b float64) float64
	a, b, y *series
	// rows are those where the formula has a value and the target is not 0.
	rows []int
	// results and targets have an entry for each of those rows.
	results, targets []float64
	// unit is the typical ratio of target to result.
	unit float64
}

// newTrial tries a formula on at most limit rows.
func newTrial(formula func(a, b float64) float64, a, b, y *series, limit int) *trial {
	t := &trial{formula: formula, a: a, b: b, y: y}
	for i := 0; i < len(y.values) && len(t.rows) < limit; i++ {
		result := formula(a.values[i], b.values[i])
		if finite(result+y.values[i]) && y.values[i] != 0 {
			t.rows, t.results, t.targets = append(t.rows, i), append(t.results, result), append(t.targets, y.values[i])
		}
	}
	t.unit = frame.Median(floats.DivTo(make([]float64, len(t.rows)), t.targets, t.results))
	return t
}

func first(a, _ float64) float64 { return a }

// gap is how far the result in the trial's row k lies above the target, beyond what is close enough.
func (t *trial) gap(k int, unit float64) float64 {
	gap := unit*t.results[k] - t.targets[k]
	return math.Copysign(max(0, math.Abs(gap)-closeEnough*math.Abs(t.targets[k])), gap)
}

// count returns the number of rows whose result equals the target, and lies below it.
func (t *trial) count() (equal, below int) {
	for k := range t.rows {
		switch gap := t.gap(k, t.unit); {
		case gap == 0:
			equal++
		case gap < 0:
			below++
		}
	}
	return equal, below
}

// nearlyAll reports whether a number of rows is all but the slips. Among the
// fewest rows, chance alone could come within a slip.
func (t *trial) nearlyAll(rows int) bool {
	n := len(t.rows)
	return rows == n || n >= 2*leakRows && float64(n-rows) <= slips*float64(n)
}

// holds reports whether the formula gives the target in nearly every row, as far
// as the rounding of one of its columns allows.
func (t *trial) holds() bool {
	if equal, _ := t.count(); t.nearlyAll(equal) {
		return true
	}
	return t.holdsRounded(t.y.rounding, func(int) float64 { return t.y.rounding.step }) ||
		t.holdsRounded(t.a.rounding, func(k int) float64 { return t.effect(k, t.a.rounding.step, 0) }) ||
		t.holdsRounded(t.b.rounding, func(k int) float64 { return t.effect(k, 0, t.b.rounding.step) })
}

// mostlyHolds is a lenient holds, for a few rows: half of them are within a step of each column.
func (t *trial) mostlyHolds() bool {
	within := 0
	for k := range t.rows {
		allowed := t.y.rounding.step + t.effect(k, t.a.rounding.step, 0) + t.effect(k, 0, t.b.rounding.step)
		if math.Abs(t.gap(k, t.unit)) <= allowed {
			within++
		}
	}
	return 2*within > len(t.rows)
}

// effect is how far the result in row k moves when its columns are shifted.
func (t *trial) effect(k int, shiftA, shiftB float64) float64 {
	i := t.rows[k]
	return math.Abs(t.unit * (t.formula(t.a.values[i]+shiftA, t.b.values[i]+shiftB) - t.results[k]))
}

// holdsRounded is holds for one column's rounding, of which a step moves the
// result in row k by effect(k).
func (t *trial) holdsRounded(r rounding, effect func(k int) float64) bool {
	if r.step == 0 {
		return false
	}
	within := 0
	if !r.coarse() {
		for k := range t.rows {
			// A whole step, as some programs cut digits off.
			if math.Abs(t.gap(k, t.unit)) <= effect(k) {
				within++
			}
		}
		return t.nearlyAll(within)
	}
	// A good predictor in small whole numbers also comes within half a step. But its
	// misses crowd the middle, where those of rounding spread evenly: a quarter of a
	// step on average. The unit comes from least squares, as rounding biases a median.
	unit, steps := floats.Dot(t.targets, t.targets)/floats.Dot(t.targets, t.results), make([]float64, len(t.rows))
	doubt := 0.5 / math.Sqrt(float64(len(t.rows))) // of a step, from not knowing the unit exactly
	for k := range t.rows {
		steps[k] = math.Abs(unit*t.results[k]-t.targets[k]) / effect(k)
		if math.Abs(t.gap(k, unit)) <= (0.5+doubt)*effect(k) {
			within++
		}
	}
	const leastSpread = 0.2
	followed := correlationOf(t.results, t.targets) >= 0.95
	return followed && 100*within >= 99*len(t.rows) && stat.Mean(steps, nil) >= leastSpread
}

// telling reports whether there are at least so many rows, and their targets
// differ enough that a constant could not match them.
func (t *trial) telling(rows int) bool {
	if len(t.rows) < rows || len(moments.Distinct(t.targets, 3)) < 3 {
		return false
	}
	return finite(t.unit) && t.unit != 0
}

// copying says how a column copies the target, in the words of a Leak's reason, and
// whether that is certain. Rows where the column is 0 are passed over, as trackers
// write 0 for none.
func copying(s *suspect, y *series) (reason string, certain bool) {
	t := newTrial(first, s.nonZero, s.nonZero, y, sampleRows)
	if !t.telling(copyRows) || !t.beatsConstant() {
		return "", false
	}
	equal, below := t.count()
	n := len(t.rows)
	above, unit := n-equal-below, ""
	if math.Abs(t.unit-1) > closeEnough {
		unit = " in another unit"
	}
	equals := fmt.Sprintf("equals %s%s in %d%% of the rows", y.name, unit, 100*equal/n)
	hardlyAny := func(rows int) bool { return n >= leakRows && 100*rows <= n }
	switch {
	case equal < n && t.nearlyAll(equal):
		return equals, true
	case t.holds():
		return "reproduces " + y.name + ", as a copy" + unit, true
	// A total with subtasks is never less than the task's own time.
	case hardlyAny(below) && 2*equal > n:
		return equals + ", and is above it in the rest", true
	// One person's share of the time looks like this, but so does an estimate that
	// people log unless they overrun. Only its name can tell.
	case hardlyAny(above) && 2*equal > n:
		return equals + ", and is below it in the rest", namedAsOutcome(s.name, y.name)
	default:
		return "", false
	}
}

// namedAsOutcome reports whether a column is named as time that was really spent, or
// as the target with more words, and not as a plan.
func namedAsOutcome(name, target string) bool {
	words := frame.Words(name)
	has := func(word string) bool { return slices.Contains(words, word) }
	if slices.ContainsFunc(words, func(word string) bool { return derivedWords[word] < 0 }) {
		return false
	}
	targetWords := frame.Words(target)
	extendsTarget := len(targetWords) > 1 && !slices.ContainsFunc(targetWords, func(word string) bool { return !has(word) })
	return extendsTarget || slices.ContainsFunc([]string{"actual", "spent", "logged", "worked", "completed"}, has)
}

// padded reports whether a column is the target itself in over a quarter of the rows,
// and hardly ever less, as an effort is that was scaled up for the phases it lacked.
func padded(s *suspect, y *series) bool {
	t := newTrial(first, s.nonZero, s.nonZero, y, sampleRows)
	t.unit = 1
	equal, below := t.count()
	return 4*equal > len(t.rows) && 100*below <= len(t.rows)
}

// beatsConstant reports whether the formula misses at most two thirds as many rows
// as the commonest target would, or follows the target closely all the same.
func (t *trial) beatsConstant() bool {
	equal, _ := t.count()
	missedByConstant := misses(make([]float64, len(t.rows)), t.targets)
	return 3*(len(t.rows)-equal) <= 2*missedByConstant || correlationOf(t.results, t.targets) >= 0.95
}
