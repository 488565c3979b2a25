package display

import (
	"math"
	"math/bits"
)

// extended is a positive number with the 64-bit mantissa of an x86 long
// double: mantissa × 2^(exponent−63), with the mantissa's top bit set.
//
// sqlite3 3.40 finds a number's digits in that arithmetic. Its rounding shows
// in the last two of 20 digits, and now and then in the last of 15, so strconv,
// which rounds correctly, would not print the same bytes.
type extended struct {
	mantissa uint64
	exponent int
}

func extend(x float64) extended {
	fraction, exponent := math.Frexp(x)
	return extended{uint64(int64(fraction*(1<<53))) << 11, exponent - 1}
}

func (a extended) less(b extended) bool {
	return a.exponent < b.exponent || a.exponent == b.exponent && a.mantissa < b.mantissa
}

// rounded returns the nearest value, or on a tie the even one, given the bits
// that follow the mantissa.
func (a extended) rounded(rest uint64) extended {
	if rest|a.mantissa&1 > 1<<63 {
		if a.mantissa++; a.mantissa == 0 {
			return extended{1 << 63, a.exponent + 1}
		}
	}
	return a
}

// normal rounds the non-zero 128-bit number high:low × 2^(exponent−127).
func normal(high, low uint64, exponent int) extended {
	shift := bits.LeadingZeros64(high)
	return extended{high<<shift | low>>(64-shift), exponent - shift}.rounded(low << shift)
}

func (a extended) times(b extended) extended {
	high, low := bits.Mul64(a.mantissa, b.mantissa)
	return normal(high, low, a.exponent+b.exponent+1)
}

func (a extended) over(b extended) extended {
	high, rest := bits.Div64(a.mantissa>>1, a.mantissa<<63, b.mantissa)
	low, rest := bits.Div64(rest, 0, b.mantissa)
	return normal(high, low|min(rest, 1), a.exponent-b.exponent)
}

// split returns the whole part of a number from 1 to 16, and 64 bits of the rest.
func (a extended) split() (whole, fraction uint64) {
	return a.mantissa >> (63 - a.exponent), a.mantissa << (a.exponent + 1)
}

// decimalDigits fills digits with the leading digits of a positive x below
// 1e100, and returns the power of ten of the first.
func decimalDigits(digits []byte, x float64) (exponent int) {
	v, one, ten := extend(x), extend(1), extend(10)
	scale := one
	for x >= 1e10 && !v.less(scale.times(extend(1e10))) {
		scale, exponent = scale.times(extend(1e10)), exponent+10
	}
	for next := scale.times(ten); !v.less(next); next = scale.times(ten) {
		scale, exponent = next, exponent+1
	}
	if exponent > 0 {
		v = v.over(scale)
	}
	for x < 1e-8 && v.less(extend(1e-8)) {
		v, exponent = v.times(extend(1e8)), exponent-8
	}
	for v.less(one) {
		v, exponent = v.times(ten), exponent-1
	}
	whole, fraction := v.split()
	if len(digits) == shortDigits {
		// Half of the last digit. That of 20 digits is lost in the mantissa.
		const halfDigit = 5e-15 * (1 << 63)
		half := uint64(halfDigit/float64(int(1)<<v.exponent)+0.5) << (v.exponent + 1)
		var carry uint64
		fraction, carry = bits.Add64(fraction, half, 0)
		whole += carry
	}
	if whole >= 10 {
		whole, fraction, exponent = 1, 0, exponent+1
	}
	for i := range digits {
		digits[i] = byte('0' + whole)
		// A product needs rounding only while its last four bits are in use.
		if whole, fraction = bits.Mul64(fraction, 10); whole > 0 && fraction&15 != 0 {
			whole, fraction = normal(whole, fraction, 63).split()
		}
	}
	return exponent
}
