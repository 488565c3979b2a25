// Package host is the part of SQLite that reckon's functions are written
// against. The embedded engine and the loadable extension each implement it.
package host

import (
	"math"
	"strconv"
	"strings"
)

// Kind is a SQLite storage class.
type Kind uint8

// The storage classes.
const (
	KindNull Kind = iota
	KindInteger
	KindReal
	KindText
	KindBlob
)

// Value is one SQL value. The zero Value is NULL.
//
// Text and blobs that a host hands out are borrowed from SQLite: they last
// until the callback returns or the statement steps again. Clone keeps one.
type Value struct {
	Kind  Kind
	bits  uint64
	bytes string
}

// Null is the SQL NULL.
var Null Value

// Integer returns an INTEGER.
func Integer[T int | int32 | int64](n T) Value { return Value{Kind: KindInteger, bits: uint64(n)} }

// Real returns a REAL, or NULL for NaN as SQLite would store it.
func Real(x float64) Value {
	if math.IsNaN(x) {
		return Null
	}
	return Value{Kind: KindReal, bits: math.Float64bits(x)}
}

// Text returns a TEXT value.
func Text(s string) Value { return Value{Kind: KindText, bytes: s} }

// TextOrNull returns a TEXT value, or NULL for the empty string.
func TextOrNull(s string) Value {
	if s == "" {
		return Null
	}
	return Text(s)
}

// Blob returns a BLOB holding the bytes of s.
func Blob(s string) Value { return Value{Kind: KindBlob, bytes: s} }

// Bool returns 1 or 0.
func Bool(b bool) Value {
	if b {
		return Integer(1)
	}
	return Integer(0)
}

// IsNull reports whether v is NULL.
func (v Value) IsNull() bool { return v.Kind == KindNull }

// IsNumber reports whether v is an INTEGER or a REAL.
func (v Value) IsNumber() bool { return v.Kind == KindInteger || v.Kind == KindReal }

// Int returns an INTEGER's value, a REAL's whole part, and otherwise 0.
func (v Value) Int() int64 {
	if v.Kind == KindReal {
		return int64(math.Float64frombits(v.bits))
	}
	return int64(v.bits)
}

// Float returns the value of an INTEGER or a REAL, and otherwise 0.
func (v Value) Float() float64 {
	if v.Kind == KindReal {
		return math.Float64frombits(v.bits)
	}
	return float64(int64(v.bits))
}

// Bytes returns the content of TEXT or a BLOB, and otherwise "".
func (v Value) Bytes() string { return v.bytes }

// String spells v: text and blobs as they are, NULL as "", and numbers with
// the fewest digits that read back exactly, so that 3 and 3.0 are both "3".
func (v Value) String() string {
	switch v.Kind {
	case KindInteger:
		return strconv.FormatInt(v.Int(), 10)
	case KindReal:
		x := v.Float()
		if x == 0 {
			return "0"
		}
		if size := math.Abs(x); size >= 1e-6 && size < 1e21 {
			return strconv.FormatFloat(x, 'f', -1, 64)
		}
		return strconv.FormatFloat(x, 'g', -1, 64)
	default:
		return v.bytes
	}
}

// Clone returns a copy of v that borrows nothing.
func (v Value) Clone() Value {
	v.bytes = strings.Clone(v.bytes)
	return v
}
