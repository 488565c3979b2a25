// Package parquetfile reads and writes flat Parquet tables.
package parquetfile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
	"uuid"

	"github.com/reckon/reckon/internal/files/cell"
)

// Reader reads the rows of a file. The fields of a struct become columns with dotted names.
type Reader struct {
	fields  []cell.Field
	convert []func(parquet.Value) cell.Cell
	groups  []parquet.RowGroup
	rows    parquet.Rows
	buffer  []parquet.Row
	ready   []parquet.Row
	cells   []cell.Cell
	count   int
}

func damaged(cause error) error {
	return fmt.Errorf("it is not a Parquet file, or is damaged (%s)", cause.Error())
}

// NewReader reads the file's schema.
func NewReader(data io.ReaderAt, size int64) (*Reader, error) {
	file, err := parquet.OpenFile(data, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.ReadBufferSize(64<<10))
	if err != nil {
		return nil, damaged(err)
	}
	if err := checkPages(data, file.Metadata().RowGroups, maxPageBytes); err != nil {
		return nil, err
	}
	r := &Reader{groups: file.RowGroups(), buffer: make([]parquet.Row, 256)}
	for _, path := range file.Schema().Columns() {
		leaf, _ := file.Schema().Lookup(path...)
		if leaf.MaxRepetitionLevel > 0 {
			return nil, fmt.Errorf("column %s holds lists or maps, which do not fit a table; unnest it, or save it as JSON", path[0])
		}
		kind, convert := converter(leaf.Node.Type())
		r.fields = append(r.fields, cell.Field{Name: strings.Join(path, "."), Type: kind})
		r.convert = append(r.convert, convert)
	}
	r.cells = make([]cell.Cell, len(r.fields))
	return r, nil
}

// Fields returns the columns.
func (r *Reader) Fields() []cell.Field { return r.fields }

// Notes is empty, because nothing is left out.
func (r *Reader) Notes() []string { return nil }

// Next returns the next row, or io.EOF. Its slice of cells is reused.
func (r *Reader) Next() (cell.Row, error) {
	for len(r.ready) == 0 {
		if r.rows == nil {
			if len(r.groups) == 0 {
				return cell.Row{}, io.EOF
			}
			r.rows, r.groups = r.groups[0].Rows(), r.groups[1:]
		}
		n, err := r.rows.ReadRows(r.buffer)
		if err != nil && !errors.Is(err, io.EOF) {
			return cell.Row{}, damaged(err)
		}
		// The values borrow from the group, so it stays open until they are used.
		if r.ready = r.buffer[:n]; n == 0 {
			_ = r.rows.Close()
			r.rows = nil
		}
	}
	clear(r.cells)
	for _, v := range r.ready[0] {
		if !v.IsNull() {
			r.cells[v.Column()] = r.convert[v.Column()](v)
		}
	}
	r.ready = r.ready[1:]
	r.count++
	return cell.Row{Line: r.count, Cells: r.cells}, nil
}

func number(text string) cell.Cell { return cell.Cell{Kind: cell.Number, Text: text} }

func exact(text string) cell.Cell { return cell.Cell{Kind: cell.Exact, Text: text} }

func moment(t time.Time, clock bool) cell.Cell {
	return cell.Cell{Kind: cell.Date, Text: cell.ISO(t.UTC(), clock)}
}

func whole(v parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

func sinceEpoch(v parquet.Value, unit format.TimeUnit) time.Time {
	switch unit.Value.(type) {
	case *format.MilliSeconds:
		return time.UnixMilli(whole(v))
	case *format.MicroSeconds:
		return time.UnixMicro(whole(v))
	}
	return time.Unix(0, whole(v))
}

// converter chooses by a column's logical type, and else by its physical one.
func converter(t parquet.Type) (cell.Type, func(parquet.Value) cell.Cell) {
	logical := t.LogicalType()
	if logical == nil {
		logical = &format.LogicalType{}
	}
	switch logical := logical.Value.(type) {
	case *format.DateType:
		return cell.Dates, func(v parquet.Value) cell.Cell { return moment(time.Unix(whole(v)*86400, 0), false) }
	case *format.TimestampType:
		return cell.Dates, func(v parquet.Value) cell.Cell { return moment(sinceEpoch(v, logical.Unit), true) }
	case *format.TimeType:
		return cell.Text, func(v parquet.Value) cell.Cell {
			return exact(sinceEpoch(v, logical.Unit).UTC().Format("15:04:05.999999999"))
		}
	case *format.DecimalType:
		return cell.Any, func(v parquet.Value) cell.Cell { return number(decimal(v, int(logical.Scale))) }
	case *format.UUIDType:
		return cell.Text, func(v parquet.Value) cell.Cell { return exact(uuid.UUID(v.ByteArray()).String()) }
	case *format.Float16Type:
		return cell.Real, func(v parquet.Value) cell.Cell { return float(half(binary.LittleEndian.Uint16(v.ByteArray())), 32) }
	case *format.StringType, *format.EnumType, *format.JsonType:
		return cell.Text, func(v parquet.Value) cell.Cell { return exact(string(v.ByteArray())) }
	case *format.IntType:
		if !logical.IsSigned {
			mask := uint64(math.MaxUint64) >> (64 - uint(logical.BitWidth))
			return cell.Any, func(v parquet.Value) cell.Cell { return number(strconv.FormatUint(uint64(whole(v))&mask, 10)) }
		}
	}
	switch t.Kind() {
	case parquet.Boolean, parquet.Int32, parquet.Int64:
		return cell.Integer, func(v parquet.Value) cell.Cell { return number(strconv.FormatInt(whole(v), 10)) }
	case parquet.Int96:
		return cell.Dates, func(v parquet.Value) cell.Cell {
			const unixJulianDay = 2440588
			parts := v.Int96()
			return moment(time.Unix((int64(parts[2])-unixJulianDay)*86400, int64(parts[1])<<32|int64(parts[0])), true)
		}
	case parquet.Float:
		return cell.Real, func(v parquet.Value) cell.Cell { return float(float64(v.Float()), 32) }
	case parquet.Double:
		return cell.Real, func(v parquet.Value) cell.Cell { return float(v.Double(), 64) }
	}
	return cell.Bytes, func(v parquet.Value) cell.Cell { return cell.Cell{Kind: cell.Blob, Text: string(v.ByteArray())} }
}

func float(x float64, bits int) cell.Cell { return number(strconv.FormatFloat(x, 'g', -1, bits)) }

// half widens an IEEE 754 binary16.
func half(bits uint16) float64 {
	exponent, fraction := int(bits>>10&0x1f), float64(bits&0x3ff)
	x := math.Ldexp(fraction+1024*float64(min(exponent, 1)), max(exponent, 1)-25)
	if exponent == 0x1f {
		if x = math.Inf(1); fraction != 0 {
			x = math.NaN()
		}
	}
	return math.Copysign(x, float64(int16(bits)))
}

// decimal spells an unscaled integer, which bytes hold in two's complement.
func decimal(v parquet.Value, scale int) string {
	n := new(big.Int)
	if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
		n.SetInt64(whole(v))
	} else if bytes := v.ByteArray(); n.SetBytes(bytes).BitLen() == 8*len(bytes) && len(bytes) > 0 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(bytes))))
	}
	if scale == 0 {
		return n.String()
	}
	return n.String() + "e" + strconv.Itoa(-scale)
}
