package tabular

import (
	"context"
	"slices"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
)

// Rows is a whole table in memory.
type Rows struct {
	Columns []cell.Field
	Values  [][]host.Value
	// Lines holds each row's line in the file.
	Lines []int
	Hints []note.Hint
}

// Start implements Sink.
func (r *Rows) Start(columns []cell.Field) error {
	*r = Rows{Columns: columns}
	return nil
}

// Row implements Sink.
func (r *Rows) Row(line int, values []host.Value) error {
	r.Values, r.Lines = append(r.Values, slices.Clone(values)), append(r.Lines, line)
	return nil
}

// ReadFile reads the first table of a file into memory.
func ReadFile(ctx context.Context, path string, options Options) (*Rows, error) {
	f, err := Open(ctx, path, options)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	rows := &Rows{}
	notes, err := f.Tables[0].Read(ctx, rows)
	rows.Hints = notes
	return rows, err
}
