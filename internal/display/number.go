package display

import (
	"bytes"
	"math"
	"strconv"
)

// appendReal spells x as the sqlite3 shell does: 15 significant digits, always
// with a point, and with an exponent below 1e-4 and from 1e15.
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
	return withPoint(strconv.AppendFloat(dst, x, 'g', 15, 64), len(dst))
}

// appendExactReal spells x with the fewest digits that read back as x, in
// JSON or in SQL.
func appendExactReal(dst []byte, x float64) []byte {
	if x < 0 {
		dst = append(dst, '-')
	}
	switch x = math.Abs(x); {
	case math.IsInf(x, 0):
		return append(dst, "1e999"...)
	case x != 0 && x < 1e-4 || x >= 1e20:
		return withPoint(strconv.AppendFloat(dst, x, 'e', -1, 64), len(dst))
	case x >= 1<<53:
		return strconv.AppendFloat(dst, x, 'f', 1, 64)
	default:
		return withPoint(strconv.AppendFloat(dst, x, 'f', -1, 64), len(dst))
	}
}

// withPoint puts ".0" into the number at dst[start:] if it has no point.
func withPoint(dst []byte, start int) []byte {
	if bytes.IndexByte(dst[start:], '.') >= 0 {
		return dst
	}
	dst = append(dst, ".0"...)
	if e := bytes.IndexByte(dst[start:], 'e'); e >= 0 {
		copy(dst[start+e+2:], dst[start+e:])
		copy(dst[start+e:], ".0")
	}
	return dst
}
