package lines

import (
	"strings"

	"github.com/reckon/reckon/internal/files/cell"
)

// Separators are the characters at which a spreadsheet may split text that is not in quotes.
const Separators = ",;|\t\r\n"

// IsFormula reports whether a spreadsheet would run text as a formula. An apostrophe before it prevents that.
func IsFormula(text string) bool {
	if text == "" || IsAlphanumeric(text[0]) {
		return false
	}
	start := cell.Trim(text)
	for _, sign := range []string{"=", "+", "-", "@", "＝", "＋", "－", "＠"} {
		if strings.HasPrefix(start, sign) {
			return true
		}
	}
	return text[0] == '\t' || text[0] == '\r'
}
