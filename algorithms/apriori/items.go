package apriori

import (
	"slices"

	"github.com/reckon/reckon/algorithms/frame"
)

// Item is something that a transaction may hold.
type Item struct {
	Name string
	// Rows are the transactions that hold it, counted from 0 and strictly ascending.
	Rows []int32
	// Group, unless 0, is shared by items that never occur together.
	Group int
	// AntecedentOnly keeps the item out of consequents.
	AntecedentOnly bool
}

// ColumnItems returns an item "column=level" for each level of a categorical
// column, whose rows are the transactions. A missing value is no item.
func ColumnItems(c frame.Column, group int) []Item {
	counts := make([]int, len(c.Levels))
	for _, x := range c.Values {
		if !frame.Missing(x) {
			counts[int(x)]++
		}
	}
	items, store := make([]Item, len(counts)), make([]int32, len(c.Values))
	next := make([]int, len(counts))
	used := 0
	for level, count := range counts {
		items[level] = Item{Name: c.Name + "=" + c.Levels[level], Rows: store[used : used+count], Group: group}
		next[level], used = used, used+count
	}
	for i, x := range c.Values {
		if !frame.Missing(x) {
			store[next[int(x)]] = int32(i)
			next[int(x)]++
		}
	}
	return items
}

// BasketItems returns an item for each level of item, held by the levels of
// transaction that stand beside it. Both are categorical. Repeats count once,
// and a row that lacks either is no item.
func BasketItems(transaction, item frame.Column) []Item {
	items := ColumnItems(item, 0)
	for level := range items {
		held := items[level].Rows[:0]
		for _, row := range items[level].Rows {
			if x := transaction.Values[row]; !frame.Missing(x) {
				held = append(held, int32(x))
			}
		}
		slices.Sort(held)
		items[level].Name, items[level].Rows = item.Levels[level], slices.Compact(held)
	}
	return items
}
