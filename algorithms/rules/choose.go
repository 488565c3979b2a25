package rules

import (
	"cmp"
	"math"
	"slices"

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
func (o *Options) supported(c Counts) bool { return c.Support() >= o.MinSupport && c.N >= o.MinRows }
func (o *Options) confident(c Counts) bool { return o.confidence(c) >= o.MinConfidence }

// lifted is strict at 1, where a rule says nothing.
func (o *Options) lifted(c Counts) bool {
	return c.Lift() > o.MinLift || c.Lift() == o.MinLift && o.MinLift != 1
}

func (o *Options) passes(c candidate) bool {
	return o.supported(c.Counts) && o.confident(c.Counts) && o.lifted(c.Counts) && o.significant(c)
}

// choose returns the candidates that pass: by lift with Want, and
// otherwise by support.
func (m *miner) choose(candidates []candidate) []candidate {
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
	return passed
}
