package audit

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

const (
	// borrowedItems is the weight, in items, that the variance of all groups has in each group's own.
	borrowedItems = 6
	// usualSpread is the prior's median for the deviation between groups' true means, on logarithms.
	usualSpread = 0.15
	// spreadSteps is how many values of that deviation are weighed.
	spreadSteps = 200
)

// Groups audits the parts of a whole, none of them empty. Each group's Ratio is
// drawn toward the others', the more so the fewer its items and the more alike the
// groups are. This is the normal hierarchical model with a half-Cauchy prior, as
// in Gelman and others, Bayesian Data Analysis, section 5.4.
func Groups(groups []Items, whole Result) []Result {
	results := make([]Result, len(groups))
	within := 0.0
	for g, items := range groups {
		results[g] = measure(items)
		within += results[g].squares
	}
	if len(groups) == 1 {
		return []Result{whole}
	}
	// With too few repeats to show the variance within groups, all of it may be that.
	freedom := float64(whole.N - len(groups))
	pooled := (within + whole.squares/float64(whole.N-1)) / (freedom + 1)
	means := make([]normal, len(groups))
	for g, r := range results {
		// Overruns are skewed, so a group that was lucky also looks steady: never take it for steadier than the rest.
		variance := max((r.squares+borrowedItems*pooled)/float64(r.N-1+borrowedItems), pooled)
		means[g] = normal{r.mean, max(variance/float64(r.N), 1e-24)}
	}
	reach := margin(freedom + 1)
	for g, shrunk := range shrink(means) {
		r, deviation := &results[g], math.Sqrt(shrunk.variance)
		r.Ratio = math.Exp(shrunk.mean)
		r.Low, r.High = math.Exp(shrunk.mean-reach*deviation), math.Exp(shrunk.mean+reach*deviation)
		r.Above = distuv.UnitNormal.CDF((shrunk.mean - whole.mean) / max(deviation, 1e-9))
	}
	return results
}

// normal is a value with its uncertainty.
type normal struct{ mean, variance float64 }

// centre returns the common mean of groups whose true means have the given
// variance, and the logarithm of the likelihood of that variance.
func centre(means []normal, between float64) (common normal, logLikelihood float64) {
	precision := 0.0
	for _, m := range means {
		precision += 1 / (m.variance + between)
		common.mean += m.mean / (m.variance + between)
	}
	common = normal{common.mean / precision, 1 / precision}
	logLikelihood = math.Log(common.variance) / 2
	for _, m := range means {
		gap, variance := m.mean-common.mean, m.variance+between
		logLikelihood -= (math.Log(variance) + gap*gap/variance) / 2
	}
	return common, logLikelihood
}

// shrink returns each group's posterior mean and variance, averaged over the variance between groups.
func shrink(means []normal) []normal {
	var betweens, logLikelihoods [spreadSteps]float64
	var commons [spreadSteps]normal
	for k := range spreadSteps {
		// Steps of equal prior weight.
		spread := usualSpread * math.Tan(math.Pi/2*(float64(k)+0.5)/spreadSteps)
		betweens[k] = spread * spread
		commons[k], logLikelihoods[k] = centre(means, betweens[k])
	}
	total := floats.LogSumExp(logLikelihoods[:])
	shifts, squares := make([]float64, len(means)), make([]float64, len(means))
	for k, common := range commons {
		weight := math.Exp(logLikelihoods[k] - total)
		for g, m := range means {
			pull := m.variance / (m.variance + betweens[k])
			shift := pull * (common.mean - m.mean)
			shifts[g] += weight * shift
			squares[g] += weight * (shift*shift + (1-pull)*m.variance + pull*pull*common.variance)
		}
	}
	shrunk := make([]normal, len(means))
	for g, m := range means {
		shrunk[g] = normal{m.mean + shifts[g], max(squares[g]-shifts[g]*shifts[g], 0)}
	}
	return shrunk
}
