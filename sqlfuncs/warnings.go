package sqlfuncs

import (
	"context"
	"slices"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/profile"
	"github.com/reckon/reckon/internal/note"
	"github.com/reckon/reckon/internal/source"
)

// leakNotes warns of inputs that give a target away. It runs inside compute.
func leakNotes(ctx context.Context, inputs frame.Frame, target frame.Column) ([]note.Note, error) {
	leaks, err := profile.Leaks(ctx, inputs, target)
	notes := make([]note.Note, len(leaks))
	for i, leak := range leaks {
		name := inputs.Columns[leak.Column].Name
		notes[i] = note.Note{Kind: note.Leak, Column: name, Text: name + " " + leak.Reason, Advice: "unless it is known beforehand, name it in ignore"}
	}
	return notes, err
}

// noteLeaks warns of the inputs that give a history's target away.
func (c *call) noteLeaks(h *history) error {
	var notes []note.Note
	err := c.compute(func(ctx context.Context) (err error) {
		notes, err = leakNotes(ctx, h.X, frame.Numbers(h.Target, h.Y))
		return err
	})
	c.note(notes...)
	return err
}

// noteMissingCodes warns of numbers such as -1 among a table's features and targets.
func (c *call) noteMissingCodes(table *source.Table, targets []string) {
	columns := slices.Clone(table.Features.Columns)
	for _, name := range targets {
		columns = append(columns, table.Column(name))
	}
	for _, column := range columns {
		for _, note := range profile.MissingCodes(column) {
			c.remark("in " + column.Name + ", " + note)
		}
	}
}
