package auto

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/regress"
)

const (
	// The weights are drawn toward equal ones with the force of this many rows.
	evenness = 16
	// A member with less weight is dropped.
	leastWeight = 0.02
)

// member is one learner in a blend.
type member struct {
	name      string
	estimator *regress.Estimator
	// heldOut predicts the first rows of the blend's sample without having learnt from them.
	heldOut []float64
}

// single returns the estimator of one equation.
func single(terms []regress.Term, e regress.Equation) *regress.Estimator {
	e.Terms, e.Coefficients = slices.Clone(e.Terms), slices.Clone(e.Coefficients)
	return &regress.Estimator{Terms: slices.Clone(terms), Trees: []regress.Tree{{{Equation: e}}}}
}

// weighBySquares returns the weights, none negative and adding up to 1, that minimise
// the members' blended held-out error (Breiman, Stacked Regressions, 1996).
func weighBySquares(members []member, sample *regress.Task) []float64 {
	y := sample.Y[:len(members[0].heldOut)]
	k := len(members)
	misses, typical := make([][]float64, k), make([]float64, len(y))
	for a, m := range members {
		misses[a] = floats.SubTo(make([]float64, len(y)), m.heldOut, y)
	}
	for i := range y {
		typical[i] = math.Inf(1)
		for a := range members {
			typical[i] = min(typical[i], math.Abs(misses[a][i]))
		}
	}
	// A row that every member misses by far is an outlier, and counts for less.
	limit := 6 * frame.Median(typical)
	for i, miss := range typical {
		for a := 0; a < k && miss > limit && limit > 0; a++ {
			misses[a][i] *= math.Sqrt(limit / miss)
		}
	}
	for i := 0; sample.Weights != nil && i < len(y); i++ {
		for a := range misses {
			misses[a][i] *= math.Sqrt(sample.Weights[i])
		}
	}
	cost, least := make([][]float64, k), math.Inf(1)
	for a := range cost {
		for b := range k {
			cost[a] = append(cost[a], floats.Dot(misses[a], misses[b]))
		}
		least = min(least, cost[a][a]/float64(len(y)))
	}
	for a := range cost {
		cost[a][a] += evenness * least
	}
	return leastOnSimplex(cost)
}

// leastOnSimplex returns the weights w that minimise wᵀ·cost·w. It moves weight
// between two members at a time, as far as that helps.
func leastOnSimplex(cost [][]float64) []float64 {
	k := len(cost)
	weights := slices.Repeat([]float64{1 / float64(k)}, k)
	for step := range 100 * k * k {
		a, b := step%k, step/k%k
		curvature := cost[a][a] + cost[b][b] - 2*cost[a][b]
		if a == b || curvature <= 0 {
			continue
		}
		slope := floats.Dot(cost[b], weights) - floats.Dot(cost[a], weights)
		move := min(max(slope/curvature, -weights[a]), weights[b])
		weights[a], weights[b] = weights[a]+move, weights[b]-move
	}
	return weights
}

// weighByLoss is weighBySquares for the absolute error, or for two classes the log loss.
func weighByLoss(members []member, sample *regress.Task) []float64 {
	k, n := len(members), len(members[0].heldOut)
	cost := func(weights []float64) float64 {
		total := 0.0
		for i, sum := range blended(members, weights) {
			loss := math.Abs(sample.Y[i] - sum)
			if sample.Classes {
				loss = regress.LogLoss(sample.Y[i], sum)
			}
			if sample.Weights != nil {
				loss *= sample.Weights[i]
			}
			total += loss
		}
		return total * (1 + evenness/2*floats.Dot(weights, weights)/float64(n))
	}
	// Move weight between two members at a time, in ever smaller steps.
	weights := slices.Repeat([]float64{1 / float64(k)}, k)
	least := cost(weights)
	for step := 0.25; step > leastWeight/2; {
		improved := false
		for pair := range k * k {
			a, b := pair/k, pair%k
			if a == b || weights[b] == 0 {
				continue
			}
			moved, move := slices.Clone(weights), min(step, weights[b])
			moved[a], moved[b] = moved[a]+move, moved[b]-move
			if c := cost(moved); c < least*(1-1e-6) {
				weights, least, improved = moved, c, true
			}
		}
		if !improved {
			step /= 2
		}
	}
	return weights
}

// blended returns the members' weighted held-out predictions.
func blended(members []member, weights []float64) []float64 {
	sums := make([]float64, len(members[0].heldOut))
	for a, m := range members {
		floats.AddScaled(sums, weights[a], m.heldOut)
	}
	return sums
}

// combine sets slight weights to zero and folds the rest into the leaves, which leaves one sum of trees.
func combine(members []member, weights []float64) *regress.Estimator {
	for a, weight := range weights {
		if weight < leastWeight {
			weights[a] = 0
		}
	}
	floats.Scale(1/floats.Sum(weights), weights)
	e := single(nil, regress.Equation{})
	e.Ensemble = &regress.Ensemble{}
	for a, m := range members {
		if weights[a] > 0 {
			e.Ensemble.Members = append(e.Ensemble.Members, fmt.Sprintf("%3.0f%%  %s", 100*weights[a], m.name))
			e.Absorb(m.estimator, weights[a])
		}
	}
	return e
}
