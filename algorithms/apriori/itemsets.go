// Package apriori mines association rules. It returns the rules that the Apriori
// algorithm (Agrawal and Srikant, 1994) would, but finds the frequent itemsets
// depth first by intersecting bitsets, as Eclat does.
package apriori

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/reckon/reckon/algorithms/parallel"
)

// The budgets of one mining.
const (
	MaxItemsets = 2_000_000
	MaxRules    = 5_000_000
	// An itemset any longer has more subsets than MaxItemsets, all frequent.
	longest = 20
)

var errItemsets = fmt.Errorf("more than %d itemsets are frequent; raise min_support, or set max_length", MaxItemsets)

// itemset is a node in the trie of frequent itemsets. Items are numbered from the
// most frequent; a path names them in falling order, and children ascend.
type itemset struct {
	item, count int32
	parent      *itemset // nil for a single item
	children    []itemset
}

// transactions holds each transaction's frequent items, ascending.
type transactions struct {
	starts []int32
	items  []int32
}

func transpose(ctx context.Context, n int, items []Item) (transactions, error) {
	t := transactions{starts: make([]int32, n+2)}
	for _, item := range items {
		for _, row := range item.Rows {
			t.starts[row+2]++
		}
	}
	for i := range n {
		t.starts[i+2] += t.starts[i+1]
	}
	// Filling moves each start up to the next, which is why they begin one place on.
	t.items = make([]int32, t.starts[n+1])
	return t, parallel.Blocks(ctx, n, max(1<<14, n/64), func(start, end int) error {
		for number, item := range items {
			first, _ := slices.BinarySearch(item.Rows, int32(start))
			for _, row := range item.Rows[first:] {
				if int(row) >= end {
					break
				}
				t.items[t.starts[row+1]] = int32(number)
				t.starts[row+1]++
			}
		}
		return nil
	})
}

// bitsets returns a bit for each transaction that holds each item.
func bitsets(ctx context.Context, n int, items []Item) ([][]uint64, error) {
	all := make([][]uint64, len(items))
	return all, parallel.For(ctx, len(items), func(i int) error {
		own := make([]uint64, (n+63)/64)
		for _, row := range items[i].Rows {
			own[row>>6] |= 1 << (row & 63)
		}
		all[i] = own
		return nil
	})
}

// search finds the itemsets under one item at a time. It is reused, as its
// buffers are large.
type search struct {
	ctx       context.Context
	minCount  int32
	maxLength int
	groups    []int32 // of each item
	found     *atomic.Int64

	slots  []int32 // each item's place in the first level, plus one
	levels [longest + 1]level
}

// level holds the ways to extend one itemset: for each, the item, and a bit for
// each transaction that says whether it holds the extended set.
type level struct {
	sets  []itemset
	bits  [][]uint64
	store []uint64
}

// frequent returns the trie of the frequent itemsets of items, which are frequent
// and in order of falling count.
func frequent(ctx context.Context, n int, items []Item, minCount int32, maxLength int) ([]itemset, error) {
	roots, groups, occurrences := make([]itemset, len(items)), make([]int32, len(items)), 0
	for i, item := range items {
		roots[i], groups[i] = itemset{item: int32(i), count: int32(len(item.Rows))}, int32(item.Group)
		occurrences += len(item.Rows)
	}
	// Intersecting every pair of items suits a table. Baskets are too sparse for it:
	// there, only the pairs that occur are visited.
	dense, top := 16*occurrences >= n*len(items), level{sets: slices.Clone(roots)}
	var t transactions
	var err error
	if dense {
		top.bits, err = bitsets(ctx, n, items)
	} else {
		t, err = transpose(ctx, n, items)
	}
	if err != nil {
		return nil, err
	}
	var found atomic.Int64
	if found.Add(int64(len(items))) > MaxItemsets {
		return nil, errItemsets
	}
	searches := sync.Pool{New: func() any {
		return &search{ctx: ctx, minCount: minCount, maxLength: maxLength, groups: groups, found: &found, slots: make([]int32, len(items))}
	}}
	meter := parallel.Expect(ctx, len(items))
	return roots, parallel.For(ctx, len(items), func(i int) error {
		s := searches.Get().(*search)
		defer searches.Put(s)
		defer meter.Advance(1)
		if dense {
			s.intersect(&top, i, &s.levels[1])
		} else {
			s.project(t, int32(i), items[i].Rows)
		}
		return s.extend(&roots[i], 1)
	})
}

// project fills the first level from the transactions that hold an item. Only
// commoner items extend it, so the bits never outnumber the items' occurrences.
func (s *search) project(t transactions, item int32, rows []int32) {
	words := (len(rows) + 63) / 64
	l, slots := &s.levels[1], s.slots
	var met []int32
	store := l.store[:0]
	for i, row := range rows {
		word, bit := i/64-words, uint64(1)<<(i%64)
		for _, other := range t.items[t.starts[row]:] {
			if other == item {
				break
			}
			if slots[other] == 0 {
				met, store = append(met, other), append(store, make([]uint64, words)...)
				slots[other] = int32(len(met))
			}
			store[int(slots[other])*words+word] |= bit
		}
	}
	slices.Sort(met)
	l.sets, l.bits, l.store = l.sets[:0], l.bits[:0], store
	for _, other := range met {
		own := store[int(slots[other]-1)*words:][:words]
		if count := countBoth(own, own); count >= s.minCount {
			l.sets, l.bits = append(l.sets, itemset{item: other, count: count}), append(l.bits, own)
		}
		slots[other] = 0
	}
}

// extend gives a set of the given length the children in that level, and theirs.
func (s *search) extend(set *itemset, length int) error {
	l := &s.levels[length]
	if len(l.sets) == 0 {
		return nil
	}
	if length == longest || s.found.Add(int64(len(l.sets))) > MaxItemsets {
		return errItemsets
	}
	set.children = slices.Clone(l.sets)
	for i := range set.children {
		child := &set.children[i]
		child.parent = set
		if length+1 == s.maxLength {
			continue
		}
		if err := s.ctx.Err(); err != nil {
			return err
		}
		s.intersect(l, i, &s.levels[length+1])
		if err := s.extend(child, length+1); err != nil {
			return err
		}
	}
	return nil
}

// intersect fills next with the frequent unions of set i and each before it.
func (s *search) intersect(l *level, i int, next *level) {
	own, group := l.bits[i], s.groups[l.sets[i].item]
	next.sets, next.bits = next.sets[:0], next.bits[:0]
	for j, other := range l.sets[:i] {
		if group != 0 && group == s.groups[other.item] {
			continue
		}
		if count := countBoth(own, l.bits[j]); count >= s.minCount {
			next.sets, next.bits = append(next.sets, itemset{item: other.item, count: count}), append(next.bits, l.bits[j])
		}
	}
	if len(next.sets) < 2 {
		return // no bits will be read
	}
	// Squeezing out the transactions that lack set i costs as much as several
	// intersections, and shortens all that follow.
	words, short := len(own), int(l.sets[i].count)/64+2
	squeezing := len(next.sets) >= 6 && 2*short < words
	if squeezing {
		words = short
	}
	next.store = slices.Grow(next.store[:0], words*len(next.sets))[:words*len(next.sets)]
	if squeezing {
		squeeze(next.store, words, next.bits, own)
	}
	for j, from := range next.bits {
		to := next.store[j*words:][:words]
		next.bits[j] = to
		if !squeezing {
			for w, word := range own {
				to[w] = word & from[w]
			}
		}
	}
}
