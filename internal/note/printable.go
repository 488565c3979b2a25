package note

import (
	"fmt"
	"strings"
	"unicode"
)

// Printable spells out the control characters in text, such as ^[ for an
// escape, so that a terminal does not obey them. Tabs and line ends stay.
func Printable(text string) string {
	if !strings.ContainsFunc(text, unicode.IsControl) {
		return text
	}
	var out strings.Builder
	for i, r := range text {
		switch {
		case !unicode.IsControl(r), r == '\t', r == '\n', strings.HasPrefix(text[i:], "\r\n"):
			out.WriteRune(r)
		case r <= unicode.MaxASCII:
			out.Write([]byte{'^', byte(r) ^ '@'})
		default:
			fmt.Fprintf(&out, `\u%04x`, r)
		}
	}
	return out.String()
}
