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

// weigh returns the weights, none negative and adding up to 1, that minimise the
// members' blended held-out error (Breiman, Stacked Regressions, 1996).
func weigh(members []*member, y []float64) []float64 {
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
	// Move weight between two members at a time, as far as it helps.
	weights := slices.Repeat([]float64{1 / float64(k)}, k)
	for step := range 100 * k * k {
		a, b := step%k, step/k%k
		if curvature := cost[a][a] + cost[b][b] - 2*cost[a][b]; a != b && curvature > 0 {
			move := min(max((floats.Dot(cost[b], weights)-floats.Dot(cost[a], weights))/curvature, -weights[a]), weights[b])
			weights[a], weights[b] = weights[a]+move, weights[b]-move
		}
	}
	for a, weight := range weights {
		if weight < leastWeight {
			weights[a] = 0
		}
	}
	floats.Scale(1/floats.Sum(weights), weights)
	return weights
}

// combine folds the weights into the leaves, which leaves one sum of trees.
func (b *blend) combine(members []*member, weights []float64) *regress.Estimator {
	e := &regress.Estimator{Terms: slices.Clone(b.terms), Ensemble: &regress.Ensemble{}, Trees: []regress.Tree{{{}}}}
	line, coefficients := &e.Trees[0][0], make([]float64, len(b.terms))
	for a, m := range members {
		if weights[a] == 0 {
			continue
		}
		e.Ensemble.Members = append(e.Ensemble.Members, fmt.Sprintf("%3.0f%%  %s", 100*weights[a], m.name))
		line.Intercept += weights[a] * m.base.Intercept
		for k, j := range m.base.Terms {
			coefficients[j] += weights[a] * m.base.Coefficients[k]
		}
		for _, tree := range m.trees {
			adopt(e, tree, weights[a]/float64(m.count))
		}
	}
	for j, coefficient := range coefficients {
		if coefficient != 0 {
			line.Terms, line.Coefficients = append(line.Terms, j), append(line.Coefficients, coefficient)
		}
	}
	return e
}

// adopt adds a multiple of another estimator's tree to e. Numeric terms are the
// same in both; each indicator is the tree's own.
func adopt(e, from *regress.Estimator, weight float64) {
	tree, moved := from.Trees[0], make([]int, len(from.Terms))
	for i := range tree {
		tree[i].Intercept *= weight
		tree[i].Rows, tree[i].ErrorPct = 0, 0
		floats.Scale(weight, tree[i].Coefficients)
		for k, at := range tree[i].Terms {
			term := from.Terms[at]
			if term.Scores == nil {
				moved[at] = term.Input
			} else if moved[at] == 0 {
				moved[at], e.Terms = len(e.Terms), append(e.Terms, term)
			}
			tree[i].Terms[k] = moved[at]
		}
	}
	e.Trees = append(e.Trees, tree)
}
