package boost

import (
	"slices"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/regress"
)

// windowRows is the most rows that one tree learns from. A row's position in
// its window fits 16 bits, and the window stays in the processor's cache.
const windowRows = 1 << 16

// binColumn holds a window's bins of one column. No position can exceed it, so
// the inner loops check no bounds.
type binColumn = [windowRows]uint8

// window is a copy of some rows, with the sum of the trees so far for each.
type window struct {
	rows               []int
	columns            []*binColumn
	y, weights, scores []float64
	// applied counts the trees that the scores include.
	applied int
	// positions lists every row, in any order.
	positions, spare []uint16
}

// load copies the window's rows.
func (w *window) load(task *regress.Task, t table, intercept float64) {
	n := len(w.rows)
	// Each column's array runs on into the next, and the last into the padding.
	memory := make([]uint8, len(t)*n+windowRows)
	for c, column := range t {
		bins := memory[c*n:]
		for i, row := range w.rows {
			bins[i] = column.bins[row]
		}
		w.columns = append(w.columns, (*binColumn)(bins))
	}
	w.y, w.scores = frame.Take(task.Y, w.rows), slices.Repeat([]float64{intercept}, n)
	if task.Weights != nil {
		w.weights = frame.Take(task.Weights, w.rows)
	}
	w.positions, w.spare = make([]uint16, n), make([]uint16, n)
	for i := range w.positions {
		w.positions[i] = uint16(i)
	}
}

// apply adds a subtree's values to the scores of some rows, which it reorders.
func (w *window) apply(t tree, at int, positions []uint16) {
	n := &t[at]
	if n.sides == nil {
		w.add(n.value, positions)
		return
	}
	left := partition(positions, w.spare, w.columns[n.column], n.sides)
	w.apply(t, n.left, positions[:left])
	w.apply(t, n.left+1, positions[left:])
}

func (w *window) add(value float64, positions []uint16) {
	scores := w.scores
	for _, i := range positions {
		scores[i] += value
	}
}

// partition moves the rows that go left to the front, keeps the order within
// each side, and returns how many go left.
//
//go:noinline
func partition(positions, spare []uint16, bins *binColumn, left *sides) int {
	spare = spare[:len(positions)]
	_, _ = bins[0], left[0]
	lefts := 0
	for k, i := range positions {
		positions[lefts], spare[k-lefts] = i, i
		lefts += int(left[bins[i]])
	}
	copy(positions[lefts:], spare)
	return lefts
}
