package parquetfile

import (
	"errors"
	"io"
	"strconv"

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
			values[i] = valueOf(c, r.fields[i].Type)
		}
		if err := visit(values); err != nil {
			return err
		}
	}
}

func valueOf(c cell.Cell, kind cell.Type) host.Value {
	switch {
	case c.Kind == cell.Null:
		return host.Null
	case kind == cell.Integer:
		n, _ := strconv.ParseInt(c.Text, 10, 64)
		return host.Integer(n)
	case kind == cell.Real:
		x, _ := strconv.ParseFloat(c.Text, 64)
		return host.Real(x)
	case kind == cell.Bytes:
		return host.Blob(c.Text)
	}
	return host.Text(c.Text)
}
