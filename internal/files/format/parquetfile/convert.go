package parquetfile

import (
	"encoding/binary"
	"math"
	"math/big"
	"strconv"
	"time"
	"uuid"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/reckon/reckon/internal/files/cell"
)

const daySeconds = 24 * 60 * 60

// converter turns a value that is not null into a cell, which is empty if none can hold it.
type converter func(parquet.Value) cell.Cell

func number(text string) cell.Cell { return cell.Cell{Kind: cell.Number, Text: text} }

func exact(text string) cell.Cell { return cell.Cell{Kind: cell.Exact, Text: text} }

// moment returns no date beyond those that SQLite's functions read.
func moment(t time.Time, clock bool) cell.Cell {
	t = t.UTC()
	if year := t.Year(); year < 0 || year > 9999 {
		return cell.Cell{}
	}
	return cell.Cell{Kind: cell.Date, Text: cell.ISO(t, clock)}
}

// timestamp returns no date for the extremes, by which DuckDB and PostgreSQL
// mean infinity, although as nanoseconds they fall in 1677 and 2262.
func timestamp(v parquet.Value, unit format.TimeUnit) cell.Cell {
	if n := whole(v); n == math.MaxInt64 || n <= -math.MaxInt64 {
		return cell.Cell{}
	}
	return moment(sinceEpoch(v, unit), true)
}

// int96 reads the timestamp of Impala and Spark: nanoseconds of the day, then a Julian day.
func int96(v parquet.Value) cell.Cell {
	const unixJulianDay = 2440588
	words := v.Int96()
	nanoseconds, julianDay := int64(words[1])<<32|int64(words[0]), int64(words[2])
	return moment(time.Unix((julianDay-unixJulianDay)*daySeconds, nanoseconds), true)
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

// converterFor chooses by a column's logical type, and else by its physical one.
func converterFor(t parquet.Type) (cell.Type, converter) {
	logical := t.LogicalType()
	if logical == nil {
		logical = &format.LogicalType{}
	}
	switch logical := logical.Value.(type) {
	case *format.DateType:
		return cell.Dates, func(v parquet.Value) cell.Cell { return moment(time.Unix(whole(v)*daySeconds, 0), false) }
	case *format.TimestampType:
		return cell.Dates, func(v parquet.Value) cell.Cell { return timestamp(v, logical.Unit) }
	case *format.TimeType:
		return cell.Text, func(v parquet.Value) cell.Cell {
			return exact(sinceEpoch(v, logical.Unit).UTC().Format("15:04:05.999999999"))
		}
	case *format.DecimalType:
		return cell.Any, func(v parquet.Value) cell.Cell { return number(decimal(v, int(logical.Scale))) }
	case *format.UUIDType:
		return cell.Text, func(v parquet.Value) cell.Cell { return exact(uuid.UUID(v.ByteArray()).String()) }
	case *format.Float16Type:
		return cell.Real, func(v parquet.Value) cell.Cell { return single(half(binary.LittleEndian.Uint16(v.ByteArray()))) }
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
		return cell.Integer, func(v parquet.Value) cell.Cell { return cell.Cell{Kind: cell.Int64, Bits: uint64(whole(v))} }
	case parquet.Int96:
		return cell.Dates, int96
	case parquet.Float:
		return cell.Real, func(v parquet.Value) cell.Cell { return single(float64(v.Float())) }
	case parquet.Double:
		return cell.Real, func(v parquet.Value) cell.Cell {
			return cell.Cell{Kind: cell.Float64, Bits: math.Float64bits(v.Double())}
		}
	}
	return cell.Bytes, func(v parquet.Value) cell.Cell { return cell.Cell{Kind: cell.Blob, Text: string(v.ByteArray())} }
}

// single reads a float32 as the shortest decimal that rounds to it: 0.7, not 0.699999988.
func single(x float64) cell.Cell { return number(strconv.FormatFloat(x, 'g', -1, 32)) }

// half widens an IEEE 754 binary16: a sign, five bits of exponent and ten of fraction.
func half(bits uint16) float64 {
	const fractionBits, maxExponent, bias = 10, 0x1f, 15
	exponent, fraction := int(bits>>fractionBits&maxExponent), float64(bits%(1<<fractionBits))
	var x float64
	switch {
	case exponent == maxExponent && fraction != 0:
		return math.NaN()
	case exponent == maxExponent:
		x = math.Inf(1)
	case exponent == 0:
		x = math.Ldexp(fraction, 1-bias-fractionBits)
	default:
		x = math.Ldexp(1<<fractionBits+fraction, exponent-bias-fractionBits)
	}
	return math.Copysign(x, float64(int16(bits)))
}

// decimal spells a number that is stored as an integer times 10^-scale.
func decimal(v parquet.Value, scale int) string {
	digits := unscaled(v)
	switch whole := len(digits) - scale; {
	case scale == 0:
		return digits
	case scale > 0 && whole > 0 && digits[whole-1] != '-':
		return digits[:whole] + "." + digits[whole:] // quicker to read than an exponent
	}
	return digits + "e" + strconv.Itoa(-scale)
}

// unscaled spells a decimal's integer, which bytes hold in two's complement.
func unscaled(v parquet.Value) string {
	if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
		return strconv.FormatInt(whole(v), 10)
	}
	bytes := v.ByteArray()
	n := new(big.Int).SetBytes(bytes)
	if negative := len(bytes) > 0 && bytes[0] >= 0x80; negative {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(bytes))))
	}
	return n.String()
}
