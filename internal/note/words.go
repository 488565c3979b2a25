package note

import (
	"fmt"
	"strconv"
	"strings"
)

// Plural returns the word for n things.
func Plural(n int, thing string) string {
	if n == 1 {
		return thing
	}
	return thing + "s"
}

// Count words a number of things, as in "1 row" and "2 rows".
func Count(n int, thing string) string { return strconv.Itoa(n) + " " + Plural(n, thing) }

// List joins names for a message, and cuts a long list short.
func List(names []string) string {
	const most = 30
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
