package display

import (
	"bytes"
	"math"
	"strconv"
)

// The significant digits of a REAL: for reading, and for giving it back exactly.
const shortDigits, exactDigits = 15, 20

// appendReal spells x as list and CSV modes do.
func appendReal(dst []byte, x float64) []byte {
	if x < 0 {
		dst, x = append(dst, '-'), -x
	}
	// Most stored numbers have few decimals. One that is the nearest double to
	// a decimal of at most 15 digits prints as that decimal.
	if scaled := math.RoundToEven(x * 1e6); x < 1e9 && (x >= 1e-4 || x == 0) && scaled/1e6 == x {
		whole, part := uint64(scaled)/1e6, uint32(uint64(scaled)%1e6)
		dst = append(strconv.AppendUint(dst, whole, 10), '.')
		for {
			dst, part = append(dst, byte('0'+part/1e5)), part%1e5*10
			if part == 0 {
				return dst
			}
		}
	}
	if math.IsInf(x, 0) {
		return append(dst, "Inf"...)
	}
	return appendDigits(dst, x, shortDigits)
}

// appendExactReal spells x so that it reads back as x, in JSON or in SQL.
func appendExactReal(dst []byte, x float64) []byte {
	if x < 0 {
		dst = append(dst, '-')
	}
	switch x = math.Abs(x); {
	case math.IsInf(x, 0):
		return append(dst, "1e999"...)
	case x == 0:
		return append(dst, "0.0"...)
	default:
		return appendDigits(dst, x, exactDigits)
	}
}

// appendDigits spells a positive x as C's %g does, but always with a point.
func appendDigits(dst []byte, x float64, count int) []byte {
	if x >= 1e100 {
		// Here sqlite3 divides by an inexact power of ten and loses the value.
		if count == exactDigits {
			count = -1
		}
		text := strconv.FormatFloat(x, 'g', count, 64)
		if text[1] == 'e' {
			text = text[:1] + ".0" + text[1:]
		}
		return append(dst, text...)
	}
	var room [exactDigits]byte
	exponent := decimalDigits(room[:count], x)
	digits := room[:len(bytes.TrimRight(room[:count], "0"))]
	scientific := exponent < -4 || exponent >= count
	switch {
	case scientific:
		dst, digits = append(dst, digits[0], '.'), digits[1:]
	case exponent < 0:
		dst = append(dst, "0.000"[:1-exponent]...)
	default:
		dst, digits = append(append(dst, room[:exponent+1]...), '.'), digits[min(exponent+1, len(digits)):]
	}
	if dst = append(dst, digits...); len(digits) == 0 {
		dst = append(dst, '0')
	}
	if !scientific {
		return dst
	}
	sign := "e+0"
	if exponent < 0 {
		sign, exponent = "e-0", -exponent
	}
	if exponent >= 10 {
		sign = sign[:2]
	}
	return strconv.AppendInt(append(dst, sign...), int64(exponent), 10)
}
