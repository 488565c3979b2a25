package tabular

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/files/layout"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
)

func (t *Table) convert(ctx context.Context, p *plan, sink Sink) ([]note.Hint, error) {
	var fields []cell.Field
	for i, c := range p.columns {
		if p.keep[i] {
			fields = append(fields, c.Field)
		}
	}
	if len(fields) == 0 {
		return nil, layout.ErrEmpty
	}
	rows, err := t.open(ctx)
	if err == nil {
		err = sink.Start(fields)
	}
	var sums *layout.Totals
	if g, ok := rows.(*layout.Grid); ok && err == nil {
		sums = g.Totals(p.columns)
	}
	values := make([]host.Value, len(p.columns))
	for err == nil {
		var row cell.Row
		if row, err = rows.Next(); err == nil {
			err = t.convertRow(p, row, values, sums, sink)
		}
	}
	if !errors.Is(err, io.EOF) {
		return nil, err
	}
	notes := slices.Concat(rows.Notes(), p.notes)
	for _, c := range p.columns {
		notes = append(notes, c.Notes()...)
	}
	more, err := t.judge(sums)
	return append(notes, more...), err
}

// judge ends a reading, and returns notes on the totals and footnotes that it left out.
func (t *Table) judge(sums *layout.Totals) ([]note.Hint, error) {
	switch {
	case t.judged != nil:
		return t.judged.Notes, nil
	case sums == nil:
		return nil, nil
	}
	verdict, err := sums.Finish()
	if verdict.Again == nil {
		return verdict.Notes, err
	}
	t.judged, t.layout = &verdict, *verdict.Again
	return nil, errJudged
}

// convertRow gives a row to sink, unless sums, which may be nil, finds it a subtotal.
func (t *Table) convertRow(p *plan, row cell.Row, values []host.Value, sums *layout.Totals, sink Sink) error {
	if len(row.Cells) > len(p.columns) {
		if p.whole {
			return errors.New("it changed while it was being read; try again")
		}
		return errResurvey
	}
	if sums != nil {
		if subtotal, err := sums.IsSubtotal(row); subtotal || err != nil {
			return err
		}
	}
	clear(values)
	for i, c := range row.Cells {
		if c.Absent() {
			continue
		}
		var fits bool
		values[i], fits = p.columns[i].Convert(c)
		switch {
		case fits:
		case p.whole:
			return t.rules.At(row.Line, p.columns[i].Misfit(c))
		default:
			return errResurvey
		}
	}
	if sums != nil {
		sums.Add(row.Line, values)
	}
	kept := 0
	for i, keep := range p.keep {
		if keep {
			values[kept] = values[i]
			kept++
		}
	}
	return sink.Row(row.Line, values[:kept])
}
