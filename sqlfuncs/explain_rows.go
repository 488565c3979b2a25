package sqlfuncs

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sort"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/parallel"
	"github.com/reckon/reckon/algorithms/regress"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/options"
	"github.com/reckon/reckon/internal/source"
)

func explainRowsFunctions() []*Function {
	return []*Function{{
		Name: "explain_rows", Group: Predict, Args: []string{"model", "source"}, Options: []options.Spec{idOption}, rows: explainRows,
		Columns: []string{"id", "feature", "value", "contribution"},
		Summary: "Takes apart the estimate of each row of a source, as predict_reasons does for one. " +
			"id is as in predict_rows, and a row's contributions add up to its prediction there.",
		Example: "SELECT name, feature, value, round(contribution)\n  FROM explain_rows('effort', 'backlog') JOIN backlog USING (id) LIMIT 4",
	}}
}

// explained is one row's inputs.
type explained struct {
	row []float64
	// words holds the telling words of each input that is a text. It is nil where there is none.
	words []string
}

// explained copies the current row.
func (in *inputs) explained() explained {
	e := explained{row: slices.Clone(in.row)}
	for j, field := range in.Fields {
		if field.Words != nil {
			e.words = append(e.words, make([]string, j+1-len(e.words))...)
			e.words[j] = tellingWords(field.Words, in.texts[j])
		}
	}
	return e
}

// reasonLines returns feature, value and contribution for the baseline, for each
// input from the largest contribution down, and for the floor or ceiling if one applied.
func reasonLines(fields []frame.Field, inputs explained, reasons regress.Reasons) [][]host.Value {
	row := inputs.row
	order := frame.Sequence(len(fields))
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Compare(math.Abs(reasons.Contributions[b]), math.Abs(reasons.Contributions[a]))
	})
	lines := [][]host.Value{{host.Text("(baseline)"), host.Null, host.Real(reasons.Baseline)}}
	for _, j := range order {
		value := wholeOrReal(row[j])
		if fields[j].Categorical && !frame.Missing(row[j]) {
			value = host.Text(fields[j].Levels[int(row[j])])
		} else if fields[j].Words != nil {
			value = host.TextOrNull(inputs.words[j])
		}
		lines = append(lines, []host.Value{host.Text(fields[j].Name), value, host.Real(reasons.Contributions[j])})
	}
	bound := "(floor)"
	if reasons.Lost {
		bound = "(too little known)"
	} else if reasons.Floor < 0 {
		bound = "(ceiling)"
	}
	if reasons.Floor != 0 {
		lines = append(lines, []host.Value{host.Text(bound), host.Null, host.Real(reasons.Floor)})
	}
	return lines
}

func explainRows(c *call) (host.Rows, error) {
	m, r, err := c.regression()
	if err != nil {
		return nil, err
	}
	rows, ids, err := c.identifiedRows(m, r.Fields)
	if err != nil {
		return nil, err
	}
	reasons := make([]regress.Reasons, len(rows))
	err = c.compute(func(ctx context.Context) error {
		explainer, meter := r.Explainer(), parallel.Expect(ctx, len(rows))
		return parallel.For(ctx, len(rows), func(i int) error {
			reasons[i] = explainer.Explain(rows[i].row)
			meter.Advance(1)
			return nil
		})
	})
	// starts holds each row's first line, and last the number of lines.
	starts := make([]int, len(rows)+1)
	for i := range rows {
		starts[i+1] = starts[i] + 1 + len(r.Fields)
		if reasons[i].Floor != 0 {
			starts[i+1]++
		}
	}
	var lines [][]host.Value
	current := -1
	return host.Indexed(starts[len(rows)], func(line int, row []host.Value) {
		if i := sort.SearchInts(starts, line+1) - 1; i != current {
			current, lines = i, reasonLines(r.Fields, rows[i], reasons[i])
		}
		row[0] = ids.At(current)
		copy(row[1:], lines[line-starts[current]])
	}), err
}

// identifiedRows reads the inputs of the source in argument 1, and its ids.
func (c *call) identifiedRows(m *model, fields []frame.Field) (rows []explained, ids source.IDs, err error) {
	var identifier *source.Identifier
	opened := func(cursor *source.Cursor) error {
		// The fit's id column goes on identifying rows, in a source that has it.
		_ = cursor.UseID(m.Option("id"))
		err := cursor.UseID(c.opts.Text("id"))
		identifier = source.NewIdentifier(cursor, fields)
		return err
	}
	err = c.scan(1, newInputs(fields), opened, func(_ *source.Cursor, _ []host.Value, in *inputs) error {
		rows = append(rows, in.explained())
		return identifier.Add(2*len(fields), 0)
	})
	if err != nil {
		return nil, ids, err
	}
	ids, notes := identifier.Finish()
	c.note(notes...)
	return rows, ids, nil
}
