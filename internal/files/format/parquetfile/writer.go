package parquetfile

import (
	"io"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/host"
)

// groupValues bounds a row group, which is held in memory until it is written.
const groupValues = 2 << 20

// Rows go to the library in batches of about this many values, or bytes of text.
const (
	batchValues = 4096
	batchBytes  = 1 << 20
)

// ordered is a group whose fields keep their order; a parquet.Group sorts them.
type ordered struct {
	parquet.Group
	fields []parquet.Field
}

func (o ordered) Fields() []parquet.Field { return o.fields }

// Writer writes a table with Snappy compression.
type Writer struct {
	out    *parquet.GenericWriter[any]
	fields []cell.Field
	// The rows of the batch are slices of values, whose text lies in bytes.
	rows   []parquet.Row
	values []parquet.Value
	bytes  []byte
}

// NewWriter starts a file. The fields have distinct names. A field of Dates
// takes ISO dates, and one of any type but Integer, Real and Bytes takes text.
func NewWriter(w io.Writer, fields []cell.Field) *Writer {
	root := ordered{Group: parquet.Group{}}
	for _, f := range fields {
		node := parquet.String()
		switch f.Type {
		case cell.Integer:
			node = parquet.Int(64)
		case cell.Real:
			node = parquet.Leaf(parquet.DoubleType)
		case cell.Dates:
			node = parquet.Date()
		case cell.Bytes:
			node = parquet.Leaf(parquet.ByteArrayType)
		}
		root.Group[f.Name] = parquet.Optional(node)
		root.fields = append(root.fields, parquet.Group{f.Name: root.Group[f.Name]}.Fields()...)
	}
	out := parquet.NewGenericWriter[any](w, parquet.NewSchema("table", root), parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(int64(groupValues/len(fields))))
	return &Writer{out: out, fields: fields}
}

// Row writes one row.
func (w *Writer) Row(values []host.Value) error {
	for i, v := range values {
		out, defined := parquet.NullValue(), 1
		switch kind := w.fields[i].Type; {
		case v.IsNull():
			defined = 0
		case kind == cell.Integer:
			out = parquet.Int64Value(v.Int())
		case kind == cell.Real:
			out = parquet.DoubleValue(v.Float())
		case kind == cell.Dates:
			day, _, _ := cell.ParseISO(v.Bytes())
			out = parquet.Int32Value(int32(day.Unix() / int64(24*time.Hour/time.Second)))
		default:
			start := len(w.bytes)
			w.bytes = append(w.bytes, v.String()...)
			out = parquet.ByteArrayValue(w.bytes[start:])
		}
		w.values = append(w.values, out.Level(0, defined, i))
	}
	w.rows = append(w.rows, w.values[len(w.values)-len(values):])
	if len(w.values) < batchValues && len(w.bytes) < batchBytes {
		return nil
	}
	return w.flush()
}

func (w *Writer) flush() error {
	_, err := w.out.WriteRows(w.rows)
	w.rows, w.values, w.bytes = w.rows[:0], w.values[:0], w.bytes[:0]
	return err
}

// Close completes the file.
func (w *Writer) Close() error {
	if err := w.flush(); err != nil {
		return err
	}
	return w.out.Close()
}
