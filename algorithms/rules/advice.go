package rules

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// advise says which thresholds to relax when no rule passes. It searches again
// with them, so that the rule it names is one that the advice brings out.
func (m *miner) advise(candidates []candidate, search func(*miner) ([]candidate, error)) (string, error) {
	if len(candidates) == 0 {
		return fmt.Sprintf("no input divides the %d rows into groups of %d or more with different outcomes; add rows or inputs, or lower min_support",
			m.data.Rows, m.minLeaf()), nil
	}
	nearest, again := m.nearestMiss(candidates), miner{Model: m.Model, data: m.data, inputs: m.inputs}
	var steps []string
	again.Options, steps = m.relaxed(nearest)
	found, err := search(&again)
	if err != nil {
		return "", err
	}
	found = again.choose(found)
	if len(found) == 0 {
		return m.describe(nearest) + "; add rows or inputs, or choose fewer outcomes or intervals", nil
	}
	var shown candidate
	doubt := fmt.Sprintf(" (p = %.2g, allowing for the search)", math.Exp(nearest.logAdjusted()))
	if at := slices.IndexFunc(found, func(c candidate) bool { return c.Counts == nearest.Counts }); at >= 0 {
		shown = found[at]
	} else {
		shown, doubt = slices.MinFunc(found, func(a, b candidate) int { return cmp.Compare(a.logChance(), b.logChance()) }), ""
	}
	advice := m.describe(shown) + "; to see it, " + strings.Join(steps, ", and ")
	if !m.significant(nearest) {
		advice += ", though chance could explain it" + doubt
	}
	return advice, nil
}

func (m *miner) describe(c candidate) string {
	antecedent, consequent := c.sides(c.key)
	text := fmt.Sprintf("the best candidate, if %.300s then %.300s, holds in %d of %d rows",
		m.Model.Words(antecedent), m.Model.Words(consequent), c.N, c.Applies)
	if m.Reverse {
		text += fmt.Sprintf(", but min_confidence tests its reverse confidence: %d of the %d rows with that outcome", c.N, c.Concluded)
	}
	return text
}

// nearestMiss returns the candidate that fails the fewest thresholds, and among
// those is the most confident or, where chance could explain it, the hardest to
// put down to chance. One with enough rows comes before any without.
func (m *miner) nearestMiss(candidates []candidate) candidate {
	enough := max(m.MinRows, 2)
	best := candidates[0]
	_, fewest := m.relaxed(best)
	for _, c := range candidates[1:] {
		rows := cmp.Compare(min(c.N, enough), min(best.N, enough))
		if rows < 0 {
			continue
		}
		_, failed := m.relaxed(c)
		stronger := m.confidence(c.Counts) > m.confidence(best.Counts)
		if !m.significant(c) || !m.significant(best) {
			stronger = c.logChance() < best.logChance()
		}
		nearer := len(failed) < len(fewest) || len(failed) == len(fewest) && stronger
		if rows > 0 || nearer {
			best, fewest = c, failed
		}
	}
	return best
}

// relaxed returns options that a candidate passes, and each change in words.
func (o *Options) relaxed(c candidate) (relaxed Options, steps []string) {
	relaxed = *o
	lower := func(option string, reached float64) float64 {
		// Round down, so that the advice works as typed.
		unit := math.Pow(10, 2-math.Floor(math.Log10(reached)))
		reached = math.Floor(reached*unit) / unit
		steps = append(steps, fmt.Sprintf("%s to %.3g", option, reached))
		return reached
	}
	if !o.supported(c.Counts) {
		relaxed.MinSupport, relaxed.MinRows = lower("set min_support", c.Support()), 0
	}
	if !o.confident(c.Counts) {
		relaxed.MinConfidence = lower("lower min_confidence", o.confidence(c.Counts))
	}
	if !o.lifted(c.Counts) {
		relaxed.MinLift = lower("lower min_lift", c.Lift()*(1-1e-9))
	}
	if !o.significant(c) {
		relaxed.Significance, steps = 1, append(steps, "set significance to 1")
	}
	return relaxed, steps
}
