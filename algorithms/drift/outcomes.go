package drift

import (
	"math"

	"github.com/reckon/reckon/algorithms/frame"
)

// The least gaps that matter.
const (
	// leastRankBias, in the mean rank, is about a fifth of a standard deviation.
	leastRankBias = 0.06
	// leastRankError, in the mean distance of a rank from a half, is misses about a third larger.
	leastRankError = 0.04
	leastCoverage  = 0.05
	// leastMiss keeps an exact model from failing on rounding.
	leastMiss = 0.005
)

// Outcome is what happened to a row that a model estimated.
type Outcome struct {
	Actual, Estimate float64
	// Rank is the probability that the model gave to less than Actual, with half of that for just as much.
	Rank    float64
	InRange bool
}

// Record is how a model fared on the rows that its fit held out.
type Record struct {
	Target            string
	Actual, Estimates []float64
	// Level is the share of actual values that a range should hold.
	Level float64
}

// misses sums up estimates by their errors as shares of the actual value.
type misses struct{ bias, size float64 }

func missesOf(actual, estimates []float64) misses {
	var signed, sizes []float64
	for i, a := range actual {
		if a != 0 {
			miss := (estimates[i] - a) / math.Abs(a)
			signed, sizes = append(signed, miss), append(sizes, math.Abs(miss))
		}
	}
	if signed == nil {
		return misses{math.NaN(), math.NaN()}
	}
	return misses{frame.Median(signed), frame.Median(sizes)}
}

// Checks compares new outcomes with the record: their bias, coverage and error.
// If the model is right, their ranks are uniform whatever the rows are like, so
// the tests are on those.
func (r Record) Checks(outcomes []Outcome) []Check {
	var actual, estimates []float64
	var lean, spread float64
	inRange, n, held := 0, len(outcomes), len(r.Actual)
	for _, o := range outcomes {
		actual, estimates = append(actual, o.Actual), append(estimates, o.Estimate)
		lean += (o.Rank - 0.5) / float64(n)
		spread += (math.Abs(o.Rank-0.5) - 0.25) / float64(n)
		if o.InRange {
			inRange++
		}
	}
	now, then, covered := missesOf(actual, estimates), missesOf(r.Actual, r.Estimates), shareOf(inRange, n)
	bias := Check{Subject: r.Target, Measure: Bias, Value: now.bias, Expected: then.bias, Verdict: Passed}
	coverage := Check{Subject: r.Target, Measure: Coverage, Value: covered.share, Expected: r.Level, Verdict: Passed}
	miss := Check{Subject: r.Target, Measure: Error, Value: now.size, Expected: then.size, Verdict: Passed}
	if held == 0 {
		coverage.Value = math.NaN()
		return unjudged("the model learnt from too few rows to know its own errors", bias, coverage, miss)
	}
	if n == 0 {
		return unjudged("no row has a value of "+r.Target+" yet", bias, coverage, miss)
	}
	if exact := now.size < leastMiss && then.size < leastMiss && covered.share >= r.Level-leastCoverage; exact {
		return []Check{bias, coverage, miss}
	}
	if math.Abs(lean) > leastRankBias && isBiased(score(lean, rankVariance, n, held)) {
		bias.Verdict, bias.Note = Failed, r.wordBias(now.bias, lean)
	}
	if covered.share < r.Level-leastCoverage && (proportion{r.Level, held}).exceeds(covered) > critical(coverageRisk) {
		coverage.fail("the ranges held %s of these rows' actual values (%d of %d), and should hold %s",
			percent(covered.share), inRange, n, percent(r.Level))
	}
	if spread > leastRankError && now.size > then.size && score(spread, distanceVariance, n, held) > critical(errorRisk) {
		miss.fail("the estimates typically missed these rows by %s, against %s when the model was tested",
			percent(now.size), percent(then.size))
	}
	return []Check{bias, coverage, miss}
}

func (r Record) wordBias(bias, lean float64) string {
	times := ""
	if ratio := 1 / (1 + bias); ratio > 0 && (ratio > 1) == (lean > 0) {
		times = ": " + r.Target + " was typically " + brief(math.Round(100*ratio)/100) + " times its estimate"
	}
	if lean > 0 {
		return "the estimates run low on these rows" + times + "; fit again on newer rows"
	}
	return "the estimates run high on these rows" + times + "; unless their work is unfinished, fit again on newer rows"
}

func unjudged(why string, checks ...Check) []Check {
	for k := range checks {
		checks[k].Verdict, checks[k].Note = Unjudged, why
	}
	return checks
}
