package rules

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

const (
	// The tree is grown to this many leaves for each rule allowed, then cut back.
	overgrowth = 3
	// A rule earns 1 for each row that it gets right. It pays missCost for each that
	// it gets wrong, and ruleCost for being one more rule to read.
	missCost, ruleCost = 0.75, 2.0
)

func payoff(right, applies float64) float64 { return right - missCost*(applies-right) }

// selection is a set of nodes' rules, none below another, and its worth.
type selection struct {
	rules []candidate
	worth float64
}

// prune returns the best set of at most MaxRules passing rules.
//
// With Want, each rule must beat chance allowing for the whole search that led to
// it. Without, the rules are a map of all the rows, and that test would blank its
// small regions; so one rule must pass it, to show that the inputs matter at all,
// and each must beat chance among the rules of the model.
func (g *grower) prune(root *node) []candidate {
	searched := func(n *node) float64 { return n.searched }
	if len(g.Want) == 0 {
		proven := false
		root.walk(func(n *node) {
			c, ok := g.candidate(n, n.searched)
			proven = proven || ok && g.significant(c)
		})
		if !proven {
			return nil
		}
		searched = func(*node) float64 { return 0 }
	}
	best := g.selections(root, searched)
	return slices.MaxFunc(best, func(a, b selection) int { return int(math.Copysign(1, a.worth-b.worth-1e-9)) }).rules
}

// selections returns, for each number of rules from 0, the best that lie at or
// below a node.
func (g *grower) selections(n *node, searched func(*node) float64) []selection {
	best := []selection{{}}
	if n.children != nil {
		left, right := g.selections(n.children[0], searched), g.selections(n.children[1], searched)
		for count := 1; count <= min(g.MaxRules, len(left)+len(right)-2); count++ {
			a := -1
			worth := func(a int) float64 { return left[a].worth + right[count-a].worth }
			for i := max(0, count-len(right)+1); i <= min(count, len(left)-1); i++ {
				if a < 0 || worth(i) > worth(a) {
					a = i
				}
			}
			best = append(best, selection{slices.Concat(left[a].rules, right[count-a].rules), worth(a)})
		}
	}
	if c, ok := g.candidate(n, searched(n)); ok && g.passes(c) {
		own := selection{[]candidate{c}, g.worth(c)}
		if len(best) == 1 {
			best = append(best, own)
		} else if own.worth >= best[1].worth {
			best[1] = own
		}
	}
	return best
}

// worth is what a rule adds to a set.
func (g *grower) worth(c candidate) float64 {
	if len(g.Want) > 0 {
		// The log-likelihood gained over the base rate, which favours a high lift. A
		// rule pays for part of its search, so it is divided only where its parts differ.
		gained := stat.KullbackLeibler([]float64{c.Confidence(), 1 - c.Confidence()}, []float64{c.Expected(), 1 - c.Expected()})
		return max(float64(c.Applies)*gained-c.searched/4, 1e-6*gained)
	}
	// Whatever passes the user's thresholds is worth a little.
	return max(payoff(float64(c.N), float64(c.Applies))-ruleCost, 1e-6*float64(c.N))
}

// better returns the optimal tree's rules in place of the greedy tree's, where
// there is such a tree and it does as well on the rows themselves.
func (g *grower) better(ctx context.Context, root *node, greedy []candidate) ([]candidate, error) {
	inputs := g.drivers(root)
	if inputs == nil || len(g.Want) > 0 || g.Reverse {
		return greedy, nil
	}
	optimal, err := g.optimalTree(ctx, inputs)
	total := func(rules []candidate) (sum float64) {
		for _, c := range rules {
			sum += g.worth(c)
		}
		return sum
	}
	// Greedy cuts are placed to suit single rows, which flatters each rule by a row
	// or two; but a tree that misses next to nothing has found sharp boundaries.
	missed := g.data.Rows
	for _, c := range greedy {
		missed -= c.N
	}
	flattery := min(2*len(greedy), missed/2)
	if len(optimal) > 0 && total(optimal) > total(greedy)-float64(flattery) {
		return optimal, err
	}
	return greedy, err
}
