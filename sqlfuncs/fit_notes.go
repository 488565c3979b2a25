package sqlfuncs

import (
	"fmt"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/regress"
	"github.com/reckon/reckon/internal/note"
)

// fitNotes says what a fit guessed or could not do.
func fitNotes(h *history, m *regress.Model) []string {
	var notes, empty, constant, gaps []string
	varies := false
	for _, column := range h.X.Columns {
		known := frame.CountKnown(column.Values)
		low, high := frame.Span(column.Values)
		switch varies = varies || low < high; {
		case known == 0:
			empty = append(empty, column.Name)
		case low == high && known < len(h.Y):
			notes = append(notes, "nothing to learn from "+column.Name+": it is "+frame.DescribeConstant(column))
		case low == high:
			constant = append(constant, column.Name)
		case known < len(h.Y):
			gaps = append(gaps, fmt.Sprintf("%s (%d)", column.Name, len(h.Y)-known))
		}
	}
	if empty != nil {
		notes = append(notes, "nothing to learn from columns that hold only NULL: "+note.List(empty))
	}
	if constant != nil {
		notes = append(notes, "nothing to learn from columns that never vary: "+note.List(constant))
	}
	if gaps != nil {
		notes = append(notes, "filled missing values with a typical one in "+note.List(gaps))
	}
	if !varies {
		notes = append(notes, "no input is left to learn from, so every estimate is the same")
	}
	if pooled := len(m.Groups) - (len(m.Estimators) - 1); pooled > 0 {
		notes = append(notes, fmt.Sprintf("the pooled model serves %s of %s with fewer than %d rows (min_group)",
			note.Count(pooled, "value"), m.Fields[m.By].Name, h.settings.MinGroup))
	}
	if len(h.Y) < regress.RowsFor(m.Level) {
		notes = append(notes, noRange(m))
	}
	return append(notes, m.Estimators[0].Notes...)
}

func noRange(m *regress.Model) string {
	return fmt.Sprintf("no range: level %g needs at least %d training rows", m.Level, regress.RowsFor(m.Level))
}
