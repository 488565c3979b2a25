package parquetfile

import (
	"bytes"
	"errors"
	"io"
	"math"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"

	"github.com/reckon/reckon/internal/files/cell"
)

// readColumn writes the values as a file's one column, and spells what is read back and noted.
func readColumn(t *testing.T, node parquet.Node, values []any, options ...parquet.WriterOption) string {
	var out bytes.Buffer
	w := parquet.NewWriter(&out, append(options, parquet.NewSchema("t", parquet.Group{"c": parquet.Optional(node)}))...)
	for _, value := range values {
		v := parquet.ValueOf(value)
		if !v.IsNull() {
			v = v.Level(0, 1, 0)
		}
		if _, err := w.ColumnWriters()[0].WriteRowValues([]parquet.Value{v}); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	r, err := NewReader(bytes.NewReader(out.Bytes()), int64(out.Len()))
	var texts []string
	for err == nil {
		var row cell.Row
		if row, err = r.Next(); err == nil {
			texts = append(texts, row.Cells[0].Text)
		}
	}
	if !errors.Is(err, io.EOF) {
		return "error: " + err.Error()
	}
	for _, hint := range r.Notes() {
		texts = append(texts, hint.Text)
	}
	return strings.Join(texts, "|")
}

func TestValues(t *testing.T) {
	const lost = "column c has dates that are infinite or outside the years 0 to 9999, as in row 2, stored as NULL "
	const lastDay = int32(2932896)
	for _, e := range []struct {
		node   parquet.Node
		values []any
		want   string
	}{
		{parquet.Date(), []any{lastDay, lastDay + 1, int32(math.MaxInt32), int32(-math.MaxInt32), nil}, "9999-12-31|||||" + lost + "(3)"},
		{parquet.Timestamp(parquet.Nanosecond), []any{int64(1e9), int64(math.MaxInt64), int64(math.MinInt64)}, "1970-01-01 00:00:01|||" + lost + "(2)"},
		{parquet.Timestamp(parquet.Millisecond), []any{int64(-1), int64(1e15)}, "1969-12-31 23:59:59.999||" + lost + "(1)"},
		{parquet.Decimal(2, 9, parquet.Int32Type), []any{int32(1250), int32(-1250), int32(-12), int32(5)}, "12.50|-12.50|-12e-2|5e-2"},
		{parquet.Decimal(1, 4, parquet.FixedLenByteArrayType(2)), []any{[2]byte{0xff, 0x85}, [2]byte{0, 0x85}}, "-12.3|13.3"},
	} {
		if got := readColumn(t, e.node, e.values); got != e.want {
			t.Errorf("%v: got %s, want %s", e.node.Type(), got, e.want)
		}
	}
}

func TestHalfPrecision(t *testing.T) {
	for bits, want := range map[uint16]float64{0x3c00: 1, 0xc100: -2.5, 0x7bff: 65504, 0x0001: 0x1p-24, 0x0400: 0x1p-14, 0xfc00: math.Inf(-1)} {
		if got := half(bits); got != want {
			t.Errorf("%#x: got %v, want %v", bits, got, want)
		}
	}
}

// likeSpark packs no bytes into no bytes, which is not valid in any codec's own terms.
type likeSpark struct{ compress.Codec }

func (c likeSpark) Encode(dst, src []byte) ([]byte, error) {
	if len(src) == 0 {
		return dst[:0], nil
	}
	return c.Codec.Encode(dst, src)
}

func TestPageWithNoValues(t *testing.T) {
	for _, codec := range []compress.Codec{&parquet.Snappy, &parquet.Gzip, &parquet.Zstd, &parquet.Brotli, &parquet.Lz4Raw} {
		got := readColumn(t, parquet.Leaf(parquet.FloatType), []any{nil, nil}, parquet.DataPageVersion(2), parquet.Compression(likeSpark{codec}))
		if got != "|" {
			t.Errorf("%v: got %q, want two empty cells", codec, got)
		}
	}
}
