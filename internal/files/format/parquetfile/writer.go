package parquetfile

import (
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/host"
)

// size counts values, and the bytes of their text.
type size struct{ values, bytes int }

func (s size) reaches(limit size) bool { return s.values >= limit.values || s.bytes >= limit.bytes }

var (
	// groupSize bounds a row group, which is held in memory until it is written.
	groupSize = size{values: 2 << 20, bytes: 64 << 20}
	batchSize = size{values: 32 << 10, bytes: 1 << 20}
)

// ordered is a group whose fields keep their order; a parquet.Group sorts them.
type ordered struct {
	parquet.Group
	fields []parquet.Field
}

func (o ordered) Fields() []parquet.Field { return o.fields }

// batch is some rows, end to end. Their text lies in text, and its value here is only its length.
type batch struct {
	values []host.Value
	text   []byte
}

func (b *batch) size() size { return size{values: len(b.values), bytes: len(b.text)} }

// Writer writes a table with Snappy compression. It encodes one batch of rows
// on another goroutine while its caller supplies the next.
type Writer struct {
	out               *parquet.GenericWriter[any]
	fields            []cell.Field
	filling, encoding batch
	columns           [][]parquet.Value // the batch being encoded, by column
	group             size
	// encoded gives the outcome of the batch being encoded, and is nil if there is none.
	encoded chan error
}

// NewWriter starts a file. The fields have distinct names. A field of Dates
// takes ISO dates, and one of any type but Integer, Real and Bytes takes text.
// The caller must end with Close or Wait.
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
	return &Writer{
		out:     parquet.NewGenericWriter[any](w, parquet.NewSchema("table", root), parquet.Compression(&parquet.Snappy)),
		fields:  fields,
		columns: make([][]parquet.Value, len(fields)),
	}
}

// Row writes one row.
func (w *Writer) Row(values []host.Value) error {
	b := &w.filling
	b.values = append(b.values, values...)
	row := b.values[len(b.values)-len(values):]
	for i := range row {
		switch kind := w.fields[i].Type; {
		case kind == cell.Integer || kind == cell.Real || row[i].IsNull():
		case kind == cell.Dates:
			day, _, _ := cell.ParseISO(row[i].Bytes())
			row[i] = host.Integer(day.Unix() / daySeconds)
		default:
			text := row[i].String()
			b.text = append(b.text, text...)
			row[i] = host.Integer(len(text))
		}
	}
	if !b.size().reaches(batchSize) {
		return nil
	}
	if err := w.Wait(); err != nil {
		return err
	}
	w.filling, w.encoding = w.encoding, w.filling
	encoded := make(chan error, 1)
	w.encoded = encoded
	go func() { encoded <- w.encode(&w.encoding) }()
	return nil
}

// transpose sorts a batch's values into w.columns.
func (w *Writer) transpose(b *batch) {
	const unrepeated, null, defined = 0, 0, 1 // Parquet's levels of repetition and definition
	for i := range w.columns {
		w.columns[i] = w.columns[i][:0]
	}
	text := b.text
	for row := range slices.Chunk(b.values, len(w.fields)) {
		for i := range row {
			var value parquet.Value
			level := defined
			switch v, kind := &row[i], w.fields[i].Type; {
			case v.IsNull():
				level = null
			case kind == cell.Integer:
				value = parquet.Int64Value(v.Int())
			case kind == cell.Real:
				value = parquet.DoubleValue(v.Float())
			case kind == cell.Dates:
				value = parquet.Int32Value(int32(v.Int()))
			default:
				value, text = parquet.ByteArrayValue(text[:v.Int()]), text[v.Int():]
			}
			w.columns[i] = append(w.columns[i], value.Level(unrepeated, level, i))
		}
	}
}

// encode empties a batch into the file.
func (w *Writer) encode(b *batch) error {
	w.transpose(b)
	for i, column := range w.out.ColumnWriters() {
		if _, err := column.WriteRowValues(w.columns[i]); err != nil {
			return err
		}
	}
	w.group.values += len(b.values)
	w.group.bytes += len(b.text)
	b.values, b.text = b.values[:0], b.text[:0]
	if !w.group.reaches(groupSize) {
		return nil
	}
	w.group = size{}
	return w.out.Flush()
}

// Wait returns once nothing is being written.
func (w *Writer) Wait() (err error) {
	if w.encoded != nil {
		err = <-w.encoded
		w.encoded = nil
	}
	return err
}

// Close completes the file.
func (w *Writer) Close() error {
	if err := w.Wait(); err != nil {
		return err
	}
	if err := w.encode(&w.filling); err != nil {
		return err
	}
	return w.out.Close()
}
