package parquetfile

import (
	"io"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/reckon/reckon/internal/cell"
	"github.com/reckon/reckon/internal/host"
)

// groupValues bounds a row group, which is held in memory until it is written.
const groupValues = 2 << 20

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
	rows   []parquet.Row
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
	return &Writer{out: out, fields: fields, rows: []parquet.Row{make(parquet.Row, len(fields))}}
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
			out = parquet.ByteArrayValue([]byte(v.String()))
		}
		w.rows[0][i] = out.Level(0, defined, i)
	}
	_, err := w.out.WriteRows(w.rows)
	return err
}

// Close completes the file.
func (w *Writer) Close() error { return w.out.Close() }
