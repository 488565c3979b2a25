package source

import (
	"math"
	"strconv"
	"strings"
)

// spelling is what a piece of text is, as a value of a column.
type spelling uint8

const (
	word   spelling = iota
	number          // a finite decimal number
	code            // digits that a number would not keep: 007, or more than fit an integer
)

// spell classifies text, and returns its value unless it is a word.
func spell(text string) (float64, spelling) {
	text = strings.Trim(text, " ")
	whole := true
	for i := range len(text) {
		switch c := text[i]; {
		case c >= '0' && c <= '9', c == '-', c == '+':
		case c == '.', c == 'e' && i > 0, c == 'E' && i > 0:
			whole = false
		default:
			return 0, word
		}
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return 0, word
	}
	digits := strings.TrimLeft(text, "+-")
	padded := len(digits) > 1 && digits[0] == '0' && digits[1] >= '0' && digits[1] <= '9'
	if padded || whole && math.Abs(value) >= 1<<63 {
		return value, code
	}
	return value, number
}
