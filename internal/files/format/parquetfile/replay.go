package parquetfile

import (
	"errors"
	"io"
	"math"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/host"
)

// Replay gives visit the rows of a file that a Writer made. The slice is reused.
func Replay(data io.ReaderAt, size int64, visit func(row []host.Value) error) error {
	r, err := NewReader(data, size)
	if err != nil {
		return err
	}
	values := make([]host.Value, len(r.fields))
	for {
		row, err := r.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		for i, c := range row.Cells {
			values[i] = valueOf(c)
		}
		if err := visit(values); err != nil {
			return err
		}
	}
}

func valueOf(c cell.Cell) host.Value {
	switch c.Kind {
	case cell.Null:
		return host.Null
	case cell.Int64:
		return host.Integer(int64(c.Bits))
	case cell.Float64:
		return host.Real(math.Float64frombits(c.Bits))
	case cell.Blob:
		return host.Blob(c.Text)
	}
	return host.Text(c.Text)
}
