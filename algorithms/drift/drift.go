// Package drift compares new rows with those that a model learnt from. A check
// fails only on a gap that is both too large for chance, at that number of rows,
// and large enough to matter.
package drift

import (
	"fmt"
	"math"
	"strconv"

	"gonum.org/v1/gonum/stat/distuv"
)

// Measure names what a check compares.
type Measure string

// The measures of outcomes, and then those of an input.
const (
	Bias     Measure = "bias"
	Coverage Measure = "coverage"
	Error    Measure = "error"
	Missing  Measure = "missing"
	Zero     Measure = "zero"
	Unseen   Measure = "unseen"
	Outside  Measure = "outside"
	Shift    Measure = "shift"
)

// Verdict is the result of a check.
type Verdict uint8

// The verdicts, worst first.
const (
	Failed Verdict = iota
	Passed
	Unjudged
)

// Check is one comparison. A value that is not known is NaN.
type Check struct {
	// Subject is the target or an input.
	Subject         string
	Measure         Measure
	Value, Expected float64
	Verdict         Verdict
	// Note words a failure, or says why there is no verdict.
	Note string
}

func (c *Check) fail(format string, args ...any) {
	c.Verdict, c.Note = Failed, fmt.Sprintf(format, args...)
}

// How often rows from the model's own population may fail by chance, at most.
// Estimates that run low get most of the allowance, since they are what spoils a plan.
const (
	runLowRisk   = 0.016
	runHighRisk  = 0.003
	coverageRisk = 0.003
	errorRisk    = 0.003
	inputsRisk   = 0.006 // shared by all the checks of inputs
)

// critical is the normal score that chance exceeds with the given probability.
func critical(risk float64) float64 { return -distuv.UnitNormal.Quantile(risk) }

// isBiased judges a normal score, which is positive where outcomes exceed their estimates.
func isBiased(score float64) bool {
	return score > critical(runLowRisk) || -score > critical(runHighRisk)
}

// proportion is a share of some rows.
type proportion struct {
	share float64
	rows  int
}

func shareOf(count, rows int) proportion { return proportion{float64(count) / float64(rows), rows} }

// exceeds returns a normal score for how far p lies above another share: the
// signed root of the likelihood ratio, which stays sound near 0 and 1.
func (p proportion) exceeds(other proportion) float64 {
	pooled := (p.share*float64(p.rows) + other.share*float64(other.rows)) / float64(p.rows+other.rows)
	deviance := 2 * (p.divergence(pooled) + other.divergence(pooled))
	return math.Copysign(math.Sqrt(max(deviance, 0)), p.share-other.share)
}

func (p proportion) divergence(from float64) float64 {
	sum := 0.0
	if p.share > 0 {
		sum += p.share * math.Log(p.share/from)
	}
	if p.share < 1 {
		sum += (1 - p.share) * math.Log((1-p.share)/(1-from))
	}
	return sum * float64(p.rows)
}

// score is a normal score for the gap between two samples' means, given one value's variance.
func score(gap, variance float64, rows, otherRows int) float64 {
	return gap / math.Sqrt(variance*(1/float64(rows)+1/float64(otherRows)))
}

// The variances of a uniform rank from 0 to 1, and of its distance from a half.
const (
	rankVariance     = 1.0 / 12
	distanceVariance = 1.0 / 48
)

func percent(share float64) string {
	return strconv.FormatFloat(math.Round(100*share), 'f', 0, 64) + "%"
}

// brief writes a number to three significant digits, or whole from 100 up.
func brief(x float64) string {
	if size := math.Abs(x); size >= 100 && size < 1e15 {
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', 3, 64)
}
