package frame

import (
	"strings"
	"unicode"
)

// Words splits a column's name into lower-case words, however they are joined:
// "Issue key", "issue_key" and "IssueKey" all give issue and key. A # is a word.
func Words(name string) []string {
	var spaced strings.Builder
	last := ' '
	for _, r := range name {
		switch {
		case r == '#':
			spaced.WriteString(" # ")
		case !unicode.IsLetter(r) && !unicode.IsDigit(r):
			spaced.WriteByte(' ')
		case unicode.IsUpper(r) && unicode.IsLower(last):
			spaced.WriteString(" " + string(r))
		default:
			spaced.WriteRune(r)
		}
		last = r
	}
	return strings.Fields(strings.ToLower(spaced.String()))
}
