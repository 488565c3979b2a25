package rules

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/combin"
)

// candidate is a rule that has yet to pass the thresholds.
type candidate struct {
	Counts
	sides func(key int) (antecedent, consequent []Condition)
	key   int
	// searched is the logarithm of the number of rules that it was the best of.
	searched float64
}

// logChance is the logarithm of the chance that unrelated sides would meet in
// as many rows or more: Fisher's one-sided exact test.
func (c Counts) logChance() float64 {
	if c.Lift() <= 1 {
		return 0
	}
	n, applies, concluded, rows := float64(c.N), float64(c.Applies), float64(c.Concluded), float64(c.Rows)
	first := logChoose(concluded, n) + logChoose(rows-concluded, applies-n) - logChoose(rows, applies)
	sum := 1.0
	for term := 1.0; term > 1e-12*sum; n++ {
		term *= (concluded - n) * (applies - n) / ((n + 1) * (rows - concluded - applies + n + 1))
		sum += term
	}
	return first + math.Log(sum)
}

func logChoose(n, k float64) float64 { return combin.LogGeneralizedBinomial(n, k) }

// logAdjusted is logChance with Bonferroni's allowance for the search.
func (c candidate) logAdjusted() float64 { return min(0, c.logChance()+c.searched) }

func (o *Options) significant(c candidate) bool {
	return o.Significance >= 1 || c.logAdjusted() <= math.Log(o.Significance)
}

func (o *Options) confidence(c Counts) float64 {
	if o.Reverse {
		return c.ReverseConfidence()
	}
	return c.Confidence()
}

// The thresholds divide rather than multiply: 0.28 × 25 lands just above 7.
func (o *Options) supported(c Counts) bool { return c.Support() >= o.MinSupport }
func (o *Options) confident(c Counts) bool { return o.confidence(c) >= o.MinConfidence }

// lifted is strict at 1, where a rule says nothing.
func (o *Options) lifted(c Counts) bool {
	return c.Lift() > o.MinLift || c.Lift() == o.MinLift && o.MinLift != 1
}

func (o *Options) passes(c candidate) bool {
	return o.supported(c.Counts) && o.confident(c.Counts) && o.lifted(c.Counts) && o.significant(c)
}

// choose makes rules of the candidates that pass: by lift with Want, and
// otherwise by support.
func (m *miner) choose(candidates []candidate) {
	var passed []candidate
	for _, c := range candidates {
		if m.passes(c) {
			passed = append(passed, c)
		}
	}
	slices.SortStableFunc(passed, func(a, b candidate) int {
		if len(m.Want) > 0 {
			return cmp.Or(cmp.Compare(b.Lift(), a.Lift()), b.N-a.N)
		}
		return cmp.Or(b.N-a.N, a.Applies-b.Applies)
	})
	if len(passed) > m.MaxRules {
		m.note("%d rules pass, of which the first %d are kept; raise max_rules or min_support", len(passed), m.MaxRules)
		passed = passed[:m.MaxRules]
	}
	for _, c := range passed {
		r := Rule{Counts: c.Counts}
		r.If, r.Then = c.sides(c.key)
		m.Model.Rules = append(m.Model.Rules, r)
	}
	if len(passed) == 0 {
		m.note("no rule passed: %s", m.nearestMiss(candidates))
	}
}

// nearestMiss describes the candidate that fails the fewest thresholds, and
// among those is the most confident or, where chance could explain it, the hardest
// to put down to chance.
func (m *miner) nearestMiss(candidates []candidate) string {
	var best candidate
	var fewest []string
	for _, c := range candidates {
		if fewest != nil && c.N < min(best.N, 2) {
			continue
		}
		failed := m.failures(c)
		stronger := m.confidence(c.Counts) > m.confidence(best.Counts)
		if fewest != nil && (!m.significant(c) || !m.significant(best)) {
			stronger = c.logChance() < best.logChance()
		}
		if fewest == nil || len(failed) < len(fewest) || len(failed) == len(fewest) && stronger {
			best, fewest = c, failed
		}
	}
	if fewest == nil {
		return fmt.Sprintf("no input divides the %d rows into groups of %d or more with different outcomes; add rows or inputs, or lower min_support",
			m.data.Rows, m.minLeaf())
	}
	antecedent, consequent := best.sides(best.key)
	return fmt.Sprintf("the best candidate, if %.300s then %.300s, holds in %d of %d rows; to see it, %s",
		m.Model.Words(antecedent), m.Model.Words(consequent), best.N, best.Applies, strings.Join(fewest, ", and "))
}

func (o *Options) failures(c candidate) (failed []string) {
	lower := func(option string, reached float64) {
		// Round down, so that the advice works as typed.
		unit := math.Pow(10, 2-math.Floor(math.Log10(reached)))
		failed = append(failed, fmt.Sprintf("lower %s to %.3g", option, math.Floor(reached*unit)/unit))
	}
	if !o.supported(c.Counts) {
		lower("min_support", c.Support())
	}
	if !o.confident(c.Counts) {
		lower("min_confidence", o.confidence(c.Counts))
	}
	if !o.lifted(c.Counts) {
		lower("min_lift", c.Lift()*(1-1e-9))
	}
	if !o.significant(c) {
		failed = append(failed, fmt.Sprintf("set significance to 1, though chance could explain it (p = %.2g, allowing for the search)", math.Exp(c.logAdjusted())))
	}
	return failed
}
