package rules

import (
	"math"
	"slices"
)

// The tree is grown to this many leaves for each rule allowed, then cut back.
const overgrowth = 3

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
		// The evidence beyond the cost of the search, so that a rule is divided only
		// where its parts really differ.
		return max(-c.logChance()-c.searched, 0) + 1e-6*c.Confidence()
	}
	return float64(c.N-(c.Applies-c.N)) - 1
}
