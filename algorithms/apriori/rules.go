package apriori

import (
	"cmp"
	"context"
	"fmt"
	"math/bits"
	"slices"
	"sort"
	"sync/atomic"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/parallel"
)

// Options say which rules to return.
type Options struct {
	MinSupport, MinConfidence float64
	// MaxLength limits the items on both sides together; 0 is no limit, and 1 is
	// not allowed.
	MaxLength int
	// MaxConsequent limits the items on the right, and is at least 1.
	MaxConsequent int
	// DropRedundant leaves out a rule when one with the same consequent and part of
	// its antecedent is at least as confident.
	DropRedundant bool
}

// Rule is an antecedent and a consequent, neither of them empty.
type Rule struct {
	set  *itemset
	then uint32 // which of the set's items, from the commonest, are the consequent
	// N transactions hold both sides, Applies the antecedent and Concluded the consequent.
	N, Applies, Concluded int32
}

// Confidence is P(consequent | antecedent).
func (r Rule) Confidence() float64 { return float64(r.N) / float64(r.Applies) }

// Result holds the rules, by falling confidence, then support.
type Result struct {
	Rules        []Rule
	Transactions int
	// Items are the frequent items.
	Items []Item
	// BestConfidence is the highest of any rule with enough support, or 0.
	BestConfidence float64
}

// Support is the share of transactions that hold both sides of a rule.
func (m *Result) Support(r Rule) float64 { return float64(r.N) / float64(m.Transactions) }

// Lift is a rule's confidence over its consequent's support.
func (m *Result) Lift(r Rule) float64 {
	return float64(r.N) * float64(m.Transactions) / (float64(r.Applies) * float64(r.Concluded))
}

// Sides appends the positions in Items of each side of a rule.
func (r Rule) Sides(antecedent, consequent []int32) (_, _ []int32) {
	for set, then := r.set, r.then; set != nil; set, then = set.parent, then>>1 {
		if then&1 == 1 {
			consequent = append(consequent, set.item)
		} else {
			antecedent = append(antecedent, set.item)
		}
	}
	return antecedent, consequent
}

// tooMany names the options that would still narrow the rules.
func (o *Options) tooMany() error {
	advice := "raise min_support or min_confidence, or narrow them with consequent or max_length"
	if o.MaxConsequent > 1 {
		advice = "lower max_consequent, " + advice
	}
	if !o.DropRedundant {
		advice = "set redundant: false to drop those that a shorter rule matches, " + advice
	}
	return fmt.Errorf("more than %d rules pass; %s", MaxRules, advice)
}

// Mine returns every rule over n transactions that passes the thresholds.
func Mine(ctx context.Context, n int, items []Item, o Options) (*Result, error) {
	// Divide rather than multiply: support × n can land just above a whole count
	// and exclude an itemset on the threshold.
	minCount := 1 + sort.Search(n, func(below int) bool { return float64(below+1)/float64(n) >= o.MinSupport })
	items = slices.DeleteFunc(slices.Clone(items), func(item Item) bool { return len(item.Rows) < minCount })
	slices.SortFunc(items, func(a, b Item) int { return cmp.Or(len(b.Rows)-len(a.Rows), cmp.Compare(a.Name, b.Name)) })
	roots, err := frequent(ctx, n, items, int32(minCount), o.MaxLength)
	if err != nil {
		return nil, err
	}
	var total atomic.Int64
	parts := make([]deriver, len(roots))
	err = parallel.For(ctx, len(roots), func(i int) error {
		parts[i] = deriver{ctx: ctx, Options: &o, items: items, roots: roots, total: &total}
		return parts[i].visit(&roots[i], make([]int32, 0, longest))
	})
	if err != nil {
		return nil, err
	}
	m := &Result{Transactions: n, Items: items, Rules: make([]Rule, 0, total.Load())}
	for i := range parts {
		m.Rules, parts[i].rules = append(m.Rules, parts[i].rules...), nil
		m.BestConfidence = max(m.BestConfidence, parts[i].best)
	}
	m.Rules = sortedBy(m.Rules, func(r Rule) float64 { return -float64(r.N) })
	m.Rules = sortedBy(m.Rules, func(r Rule) float64 { return -r.Confidence() })
	return m, ctx.Err()
}

// sortedBy returns the rules by ascending key, ties in their own order.
func sortedBy(rules []Rule, key func(Rule) float64) []Rule {
	keys, sorted := make([]float64, len(rules)), make([]Rule, len(rules))
	for i, r := range rules {
		keys[i] = key(r)
	}
	for i, at := range frame.Order(keys) {
		sorted[i] = rules[at]
	}
	return sorted
}

// deriver makes the rules of the itemsets under one item.
type deriver struct {
	*Options
	ctx   context.Context
	items []Item
	roots []itemset
	total *atomic.Int64
	rules []Rule
	best  float64
}

// visit derives the rules of a set and those below it. path holds the items of
// its parent.
func (d *deriver) visit(set *itemset, path []int32) error {
	path = append(path, set.item)
	if len(path) > 1 {
		if err := d.derive(set, path, 0, 0); err != nil {
			return err
		}
	}
	for i := range set.children {
		if err := d.visit(&set.children[i], path); err != nil {
			return err
		}
	}
	return nil
}

// derive tries each consequent that adds one item, from bit first on, to then.
// A larger consequent is never more confident, so a failure ends its branch.
func (d *deriver) derive(set *itemset, path []int32, then uint32, first int) error {
	if err := d.ctx.Err(); err != nil {
		return err
	}
	all := uint32(1)<<len(path) - 1
	for bit := first; bit < len(path); bit++ {
		r := Rule{set: set, then: then | 1<<bit, N: set.count}
		if r.then == all || d.items[path[len(path)-1-bit]].AntecedentOnly {
			continue
		}
		r.Applies = d.count(path, all&^r.then)
		d.best = max(d.best, r.Confidence())
		if r.Confidence() < d.MinConfidence {
			continue
		}
		if !d.DropRedundant || !d.redundant(r, path) {
			if d.total.Add(1) > MaxRules {
				return d.tooMany()
			}
			r.Concluded = d.count(path, r.then)
			d.rules = append(d.rules, r)
		}
		if bits.OnesCount32(r.then) < d.MaxConsequent {
			if err := d.derive(set, path, r.then, bit+1); err != nil {
				return err
			}
		}
	}
	return nil
}

// count returns the transactions that hold the part of a frequent set that mask
// picks. Bit 0 is the path's last item.
func (d *deriver) count(path []int32, mask uint32) int32 {
	var set *itemset
	for mask != 0 {
		bit := bits.Len32(mask) - 1
		item := path[len(path)-1-bit]
		mask &^= 1 << bit
		if set == nil {
			set = &d.roots[item]
			continue
		}
		children := set.children
		for len(children) > 1 {
			if half := len(children) / 2; children[half].item <= item {
				children = children[half:]
			} else {
				children = children[:half]
			}
		}
		set = &children[0]
	}
	return set.count
}

func (d *deriver) redundant(r Rule, path []int32) bool {
	antecedent := (uint32(1)<<len(path) - 1) &^ r.then
	matches := func(part uint32) bool {
		return part != 0 && int64(d.count(path, part|r.then))*int64(r.Applies) >= int64(r.N)*int64(d.count(path, part))
	}
	// Dropping one item settles most rules, and spares walking every subset.
	for left := antecedent; left != 0; left &= left - 1 {
		if matches(antecedent &^ (left & -left)) {
			return true
		}
	}
	for part := (antecedent - 1) & antecedent; part != 0; part = (part - 1) & antecedent {
		if matches(part) {
			return true
		}
	}
	return false
}
