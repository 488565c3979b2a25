package frame

import (
	"strconv"
	"strings"
)

// Twin returns the other spelling of a label that is a whole number, "3.0" for
// "3" and the reverse, or "" for any other label. The two are one category, as
// programs write a column of codes either way.
func Twin(label string) string {
	whole, pointed := strings.CutSuffix(label, ".0")
	if whole == "" || whole[0] > '9' {
		return "" // spares most words the cost of an error
	}
	if n, err := strconv.ParseInt(whole, 10, 50); err != nil || strconv.FormatInt(n, 10) != whole {
		return ""
	}
	if pointed {
		return whole
	}
	return whole + ".0"
}
