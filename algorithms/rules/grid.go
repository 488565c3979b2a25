package rules

import (
	"context"
	"errors"
	"math"
)

// searchGrid counts every pair of a cell of the kept inputs and a class.
func (m *miner) searchGrid(ctx context.Context, kept []int, t *target) ([]candidate, error) {
	kept = m.divided(kept)
	if len(kept) == 0 {
		return nil, errors.New("every input is left with one interval; give an input cuts, raise bin_count, or use search: tree")
	}
	cells, first := m.cells(kept)
	applies, pairs := make([]int, len(first)), newNumbering(len(first)*len(t.sizes))
	var rows, counts []int // of each pair
	for i, cell := range cells {
		if cell < 0 {
			continue
		}
		applies[cell]++
		pair := int(pairs.of(int(cell)*len(t.sizes) + int(t.classes[i])))
		if pair == len(rows) {
			rows, counts = append(rows, i), append(counts, 0)
		}
		counts[pair]++
	}
	concludable := len(t.sizes)
	if len(m.Want) > 0 {
		concludable = 1
	}
	// Conditions are written only for the few candidates that are shown.
	sides := func(row int) (antecedent, consequent []Condition) {
		return m.cellOf(row, kept), t.then(int(t.classes[row]))
	}
	var candidates []candidate
	for pair, row := range rows {
		if class := t.classes[row]; len(m.Want) == 0 || class == 1 {
			candidates = append(candidates, candidate{
				Applies: applies[cells[row]], Concluded: t.sizes[class], N: counts[pair], Rows: m.data.Rows,
				sides: sides, key: row, searched: math.Log(float64(len(first) * concludable)),
			})
		}
	}
	return candidates, ctx.Err()
}
