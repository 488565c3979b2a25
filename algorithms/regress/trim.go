package regress

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/parallel"
)

// Influence is measured on at most this many rows.
const influenceRows = 200

// Trim readies a model for keeping: it measures each input's influence on an
// ensemble over x, the training rows, and drops the terms and inputs that are
// not used. Call it once, before sharing the model.
func (m *Model) Trim(x frame.Frame) {
	var inputs []*int
	if m.By >= 0 {
		inputs = append(inputs, &m.By)
	}
	sample := m.Read(x, frame.Sample(x.Rows, influenceRows, rand.New(rand.NewPCG(1, 1))))
	for _, e := range m.Estimators {
		if e.Ensemble != nil {
			e.Ensemble.Influence = e.influence(sample)
		}
		var terms []*int
		for k := range e.Errors.Blanks {
			inputs = append(inputs, &e.Errors.Blanks[k].Input)
		}
		for _, tree := range slices.Concat(e.Trees, e.Errors.Below, e.Errors.Above) {
			for i := range tree {
				node := &tree[i]
				if node.Right != 0 {
					inputs = append(inputs, &node.Input)
				}
			}
		}
		for equation := range e.equations() {
			for k := range equation.Terms {
				terms = append(terms, &equation.Terms[k])
			}
		}
		e.Terms = frame.Take(e.Terms, renumber(terms, len(e.Terms)))
		for k := range e.Terms {
			inputs = append(inputs, &e.Terms[k].Input)
		}
	}
	kept := renumber(inputs, len(m.Fields))
	m.Fields, m.Spans = frame.Take(m.Fields, kept), frame.Take(m.Spans, kept)
	for _, e := range m.Estimators {
		// Both hold the inputs' former positions.
		e.arranged.Store(nil)
		e.Errors.scaler = newScaler(e.Errors.Below, e.Errors.Above)
		if e.Ensemble != nil {
			e.Ensemble.Influence = frame.Take(e.Ensemble.Influence, kept)
		}
	}
}

// influence returns each input's share of how far the sum moves, on a sample of
// rows, when that input is swapped for another row's.
func (e *Estimator) influence(x frame.Frame) []float64 {
	rows := frame.Sample(x.Rows, 2*e.Rows, rand.New(rand.NewPCG(1, 1)))
	others := frame.Take(rows, frame.Shuffled(len(rows), 1))
	const block = 25
	moves := make([][]float64, (len(rows)+block-1)/block)
	// Nothing here can fail, or takes long enough to need cancelling.
	_ = parallel.Blocks(context.Background(), len(rows), block, func(start, end int) error {
		moves[start/block] = e.moves(x, rows[start:end], others[start:end])
		return nil
	})
	shares := make([]float64, len(x.Columns))
	for _, part := range moves {
		floats.Add(shares, part)
	}
	if total := floats.Sum(shares); total > 0 {
		floats.Scale(1/total, shares)
	}
	return shares
}

// moves adds up, for each input, how far the sum moves when each row takes the value of its other.
func (e *Estimator) moves(x frame.Frame, rows, others []int) []float64 {
	moves, row := make([]float64, len(x.Columns)), make([]float64, len(x.Columns))
	for k, i := range rows {
		sum, _ := e.Sum(x.Row(i, row))
		for j, column := range x.Columns {
			if other := column.Values[others[k]]; other != row[j] {
				row[j] = other
				swapped, _ := e.Sum(row)
				moves[j] += math.Abs(swapped - sum)
				row[j] = column.Values[i]
			}
		}
	}
	return moves
}

// renumber rewrites references to n things as references to those of them that
// are referred to, and returns their former positions.
func renumber(references []*int, n int) []int {
	used := make([]bool, n)
	for _, at := range references {
		used[*at] = true
	}
	kept := slices.DeleteFunc(frame.Sequence(n), func(i int) bool { return !used[i] })
	now := make([]int, n)
	for position, former := range kept {
		now[former] = position
	}
	for _, at := range references {
		*at = now[*at]
	}
	return kept
}
