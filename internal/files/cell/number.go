package cell

import (
	"math"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"github.com/reckon/reckon/internal/host"
)

// number is text read as a number. Its value is NULL if the text is none.
type number struct {
	value host.Value
	// unit is a currency, a percent sign or a unit of measure beside the digits.
	unit string
	// code marks digits that a number would not keep: leading zeros, a
	// telephone's plus sign, or more than an int64 holds.
	code bool
	// marked is set if a point or a comma stands among the digits.
	marked bool
}

func (n number) valid() bool { return !n.value.IsNull() }

// spelling returns the number as its writer saw it: a workbook stores 1.1 as 1.1000000000000001.
func (n number) spelling(kind Kind, text string) string {
	if kind == Number {
		return n.value.String()
	}
	return text
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// parsePlain reads the common case quickly: a minus sign, at most 15 digits and
// a decimal mark. Both the digits and the power of ten are then exact in a
// float64, so their quotient is correctly rounded.
func parsePlain(text string, decimal byte) (digits int64, places int, ok bool) {
	start := 0
	if text != "" && text[0] == '-' {
		start = 1
	}
	size := text[start:]
	leadingZero := len(size) > 1 && size[0] == '0' && size[1] != decimal
	if size == "" || len(size) > 15 || !isDigit(size[0]) || leadingZero {
		return 0, 0, false
	}
	for i := start; i < len(text); i++ {
		switch c := text[i]; {
		case isDigit(c):
			digits = digits*10 + int64(c-'0')
		case c == decimal && places == 0 && i < len(text)-1:
			places = len(text) - 1 - i
		default:
			return 0, 0, false
		}
	}
	if start == 1 {
		digits = -digits
	}
	return digits, places, true
}

// parseNumber reads trimmed text whose decimal mark is '.' or ','. The other
// mark, a space or an apostrophe may group its thousands.
func parseNumber(text string, decimal byte) number {
	if digits, places, ok := parsePlain(text, decimal); ok {
		if places == 0 {
			return number{value: host.Integer(digits)}
		}
		return number{value: host.Real(float64(digits) / math.Pow10(places)), marked: true}
	}
	if len(text) > 400 {
		return number{}
	}
	sign, body, unit := splitAffixes(narrow(text))
	var buffer [48]byte
	plain, whole, ok := ungroup(append(buffer[:0], sign...), body, decimal)
	if !ok {
		return number{}
	}
	leadingZero := len(body) > 1 && body[0] == '0' && isDigit(body[1])
	telephone := sign == "+" && whole && len(body) >= 8
	n := number{unit: unit, code: leadingZero || telephone, marked: strings.ContainsAny(body, ".,")}
	if unit == "%" {
		plain, whole = append(plain, "e-2"...), false
	}
	if whole {
		if i, err := strconv.ParseInt(string(plain), 10, 64); err == nil {
			n.value = host.Integer(i)
			return n
		}
		n.code = true
	}
	if x, err := strconv.ParseFloat(string(plain), 64); err == nil {
		n.value = host.Real(x)
	}
	return n
}

// narrow spells full-width digits and typographic signs and spaces in ASCII.
func narrow(text string) string {
	for i := range len(text) {
		if text[i] >= 0x80 {
			return strings.Map(func(r rune) rune {
				switch r {
				case '−', '–':
					return '-'
				case '\u00a0', '\u202f', '\u2009':
					return ' '
				case '’':
					return '\''
				}
				return r
			}, width.Narrow.String(text))
		}
	}
	return text
}

// ungroup appends text as strconv reads it. Groups hold three digits, or two
// before the last, as in India.
func ungroup(plain []byte, text string, decimal byte) (_ []byte, whole, ok bool) {
	var mark byte
	i, run, inner, digits := 0, 0, 0, 0
	for ; i < len(text); i++ {
		c := text[i]
		if isDigit(c) {
			plain, run, digits = append(plain, c), run+1, digits+1
			continue
		}
		if c == decimal || c != '.' && c != ',' && c != ' ' && c != '\'' {
			break
		}
		if mark == 0 && (run == 0 || run > 3 || text[0] == '0') {
			return nil, false, false
		}
		if mark != 0 {
			uneven := inner != 0 && run != inner
			fullGroup := run == 3 || run == 2 && c == ','
			if c != mark || uneven || !fullGroup {
				return nil, false, false
			}
			inner = run
		}
		mark, run = c, 0
	}
	if mark != 0 && run != 3 {
		return nil, false, false
	}
	whole = i == len(text)
	if !whole && text[i] == decimal {
		plain = append(plain, '.')
		for i++; i < len(text) && isDigit(text[i]); i++ {
			plain, digits = append(plain, text[i]), digits+1
		}
	}
	if exponent := text[i:]; exponent != "" && (exponent[0]|0x20 != 'e' || strings.Trim(exponent[1:], "+-0123456789") != "") {
		return nil, false, false
	}
	return append(plain, text[i:]...), whole, digits > 0
}

// parseInfinity reads the ways that programs write an infinite number.
func parseInfinity(text string) (host.Value, bool) {
	if len(text) > len("-infinity") {
		return host.Null, false
	}
	size, negative := strings.CutPrefix(text, "-")
	switch strings.ToLower(strings.TrimPrefix(size, "+")) {
	case "inf", "infinity", "∞", "1e999", "9e999", "9.0e+999":
		if negative {
			return host.Real(math.Inf(-1)), true
		}
		return host.Real(math.Inf(1)), true
	}
	return host.Null, false
}

// AppendReal writes x with the fewest digits that read back exactly, and so
// that it reads back as a real: 3 is "3.0". Infinity is SQLite's 9.0e+999.
func AppendReal(out []byte, x float64) []byte {
	switch size := math.Abs(x); {
	case math.IsInf(x, 1):
		return append(out, "9.0e+999"...)
	case math.IsInf(x, -1):
		return append(out, "-9.0e+999"...)
	case size >= 1e15 || size < 1e-5 && x != 0:
		return strconv.AppendFloat(out, x, 'e', -1, 64)
	case x == math.Trunc(x):
		return append(strconv.AppendInt(out, int64(x), 10), ".0"...)
	default:
		return strconv.AppendFloat(out, x, 'f', -1, 64)
	}
}
