package regress

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/words"
)

// proseRows is the most rows that words are learnt from.
const proseRows = 50000

// readProse returns the data with a score in place of each column of prose. A row's
// score comes from a model that had not seen the row, as a new row's will.
func readProse(ctx context.Context, data Data, seed uint64) (Data, error) {
	if !slices.ContainsFunc(data.X.Columns, func(c frame.Column) bool { return c.Prose }) {
		return data, nil
	}
	rows := frame.Sample(len(data.Y), proseRows, rand.New(rand.NewPCG(seed, 0x7e87)))
	y := normalScores(frame.Take(data.Y, rows))
	data.X.Columns = slices.Clone(data.X.Columns)
	for j, column := range data.X.Columns {
		if !column.Prose {
			continue
		}
		texts := make([]string, len(rows))
		for k, i := range rows {
			texts[k] = column.Label(i)
		}
		model, heldOut, err := words.Fit(ctx, texts, y)
		if err != nil {
			return data, err
		}
		scores := frame.Column{Name: column.Name, Words: model, Values: heldOut}
		if len(rows) < len(data.Y) {
			scores = frame.Derive(column, scores.Field)[0]
			for k, i := range rows {
				scores.Values[i] = heldOut[k]
			}
		}
		data.X.Columns[j] = scores
	}
	return data, nil
}

// normalScores replaces values by the normal quantiles of their ranks, so that no
// huge outcome decides what a word is worth.
func normalScores(y []float64) []float64 {
	order, scores := frame.Order(y), make([]float64, len(y))
	for start, end := 0, 0; start < len(y); start = end {
		for end < len(y) && y[order[end]] == y[order[start]] {
			end++
		}
		score := distuv.UnitNormal.Quantile(float64(start+end+1) / 2 / float64(len(y)+1))
		for _, i := range order[start:end] {
			scores[i] = score
		}
	}
	return scores
}

// Read returns some rows of the columns that the model was fitted on, as it
// predicts from them: with each column of prose scored. Call it before Trim.
func (m *Model) Read(x frame.Frame, rows []int) frame.Frame {
	x = x.Take(rows)
	for j, column := range x.Columns {
		if column.Prose {
			x.Columns[j] = frame.Derive(column, m.Fields[j])[0]
		}
	}
	return x
}

// writeWords lists the words that move each text's score most.
func (m *Model) writeWords(text *strings.Builder) {
	const listed = 24
	for _, field := range m.Fields {
		if field.Words == nil {
			continue
		}
		var more, less []string
		for _, e := range field.Words.Telling(listed) {
			if math.Signbit(e.Effect) {
				less = append(less, e.Word)
			} else {
				more = append(more, e.Word)
			}
		}
		fmt.Fprintf(text, "Words in %s that go with more %s: %s\n", field.Name, m.Target, strings.Join(more, ", "))
		fmt.Fprintf(text, "Words in %s that go with less: %s\n\n", field.Name, strings.Join(less, ", "))
	}
}
