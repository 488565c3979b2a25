package tabular

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/reckon/reckon/internal/files/cell"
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
		return nil, errEmpty
	}
	rows, err := t.open(ctx)
	if err == nil {
		err = sink.Start(fields)
	}
	var sums *totals
	if g, ok := rows.(*grid); ok && !t.layout.KeepRows && t.judged == nil {
		sums = newTotals(g, p.columns)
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
	notes := slices.Concat(notesOf(rows), p.notes)
	for _, c := range p.columns {
		notes = append(notes, c.Notes()...)
	}
	more, err := t.judge(sums)
	return append(notes, more...), err
}

// judge ends a reading, and returns notes on the totals and footnotes that it left out.
func (t *Table) judge(sums *totals) ([]note.Hint, error) {
	switch {
	case t.judged != nil:
		return t.judged.notes, nil
	case sums == nil:
		return nil, nil
	}
	if err := sums.finish(); err != nil || len(sums.subtotals) == 0 && sums.data == 0 {
		return sums.notes, err
	}
	drop := slices.Concat(t.layout.DropLines, sums.subtotals)
	for _, row := range sums.grid.footer {
		if row.Line != sums.data {
			drop = append(drop, row.Line)
		}
	}
	slices.Sort(drop)
	t.judged, t.layout.DropLines, t.layout.judged = sums, drop, true
	return nil, errJudged
}

// convertRow gives a row to sink, unless sums, which may be nil, finds it a subtotal.
func (t *Table) convertRow(p *plan, row cell.Row, values []host.Value, sums *totals, sink Sink) error {
	if len(row.Cells) > len(p.columns) {
		if p.whole {
			return errors.New("it changed while it was being read; try again")
		}
		return errResurvey
	}
	if sums != nil {
		if subtotal, err := sums.isSubtotal(row); subtotal || err != nil {
			return err
		}
	}
	for i, column := range p.columns {
		var c cell.Cell
		if i < len(row.Cells) {
			c = row.Cells[i]
		}
		var ok bool
		if values[i], ok = column.Convert(c); !ok && p.whole {
			return t.rules.At(row.Line, column.Misfit(c))
		} else if !ok {
			return errResurvey
		}
	}
	if sums != nil {
		sums.add(row.Line, values)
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
