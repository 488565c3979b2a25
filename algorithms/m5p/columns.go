package m5p

import (
	"context"
	"math"
	"slices"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/parallel"
)

// column holds the rows in order of one input. It is sorted once: splitting a
// node partitions it stably, which leaves both halves sorted.
type column struct {
	input       int
	categorical bool
	entries     []entry
}

// entry is a row with the rank of its value. A cut may fall between two ranks.
type entry struct{ row, rank int32 }

func (t *tree) sortColumns(ctx context.Context) error {
	t.columns = make([]column, len(t.design.X.Columns))
	size := max(1, parallelRows/len(t.rows))
	err := parallel.Blocks(ctx, len(t.columns), size, func(start, end int) error {
		for j := start; j < end; j++ {
			if t.design.First[j+1] > t.design.First[j] {
				t.columns[j] = t.sortColumn(j)
			}
		}
		return nil
	})
	t.columns = slices.DeleteFunc(t.columns, func(c column) bool { return c.entries == nil || c.constant(0, len(c.entries)) })
	return err
}

func (t *tree) sortColumn(j int) column {
	c := column{input: j, categorical: t.design.X.Columns[j].Categorical, entries: make([]entry, len(t.rows))}
	values := t.design.Values[j]
	if c.categorical {
		values = slices.Clone(values)
		for i, level := range values {
			values[i] = t.design.Ranks[j].Value(level)
		}
	}
	order := frame.Order(values)
	rank, previous := int32(0), values[order[0]]
	for i, row := range order {
		x := values[row]
		if c.categorical {
			rank = int32(x)
		} else if t.differ(previous, x) {
			rank++
		}
		c.entries[i], previous = entry{row, rank}, x
	}
	return c
}

// differ reports whether b is far enough above a for a cut between them.
func (t *tree) differ(a, b float64) bool {
	if t.Weka {
		return b-a >= 1e-10
	}
	return b-a > 2e-15*math.Abs(b)
}

func (c *column) constant(start, end int) bool { return c.entries[start].rank == c.entries[end-1].rank }

// partition moves the rows that a cut sends left to the front of the node.
func (t *tree) partition(start, end int, by cut) {
	for i, e := range t.columns[by.column].entries[start:end] {
		t.rows[start+i], t.goesLeft[e.row] = e.row, 0
		if i < by.rows {
			t.goesLeft[e.row] = 1
		}
	}
	if !t.splittable(max(by.rows, end-start-by.rows)) {
		return
	}
	goesLeft, spare := t.goesLeft, t.spare[start:end]
	for j := range t.columns {
		// A constant column is never read again below this node.
		if j == by.column || t.columns[j].constant(start, end) {
			continue
		}
		// Writing each entry to both sides avoids a branch that cannot be predicted.
		entries, left, right := t.columns[j].entries[start:end], 0, 0
		for _, e := range entries {
			side := int(goesLeft[e.row])
			entries[left], spare[right] = e, e
			left, right = left+side, right+1-side
		}
		copy(entries[left:], spare)
	}
}
