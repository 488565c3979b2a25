package cell

import (
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// CleanName makes a header's text a column name: one line, trimmed, in NFC.
func CleanName(text string) string {
	text = Trim(strings.ReplaceAll(text, "\x00", ""))
	if strings.ContainsAny(text, "\r\n\t\u00a0") {
		text = strings.Join(strings.Fields(text), " ")
	}
	return norm.NFC.String(text)
}

// Namer gives columns names that differ in more than letter case. A blank name
// becomes column_3 by its position, and a repeated one effort_2 by its count.
type Namer struct {
	count int
	uses  map[string]int
}

// Add names further columns. A made-up name never takes that of a later field.
func (n *Namer) Add(fields []Field) []string {
	if n.uses == nil {
		n.uses = map[string]int{}
	}
	names := make([]string, len(fields))
	for _, nested := range []bool{false, true} {
		for i, field := range fields {
			name := CleanName(field.Name)
			if field.Nested == nested && name != "" && n.uses[strings.ToLower(name)] == 0 {
				names[i], n.uses[strings.ToLower(name)] = name, 1
			}
		}
	}
	for i, field := range fields {
		n.count++
		if names[i] != "" {
			continue
		}
		base := CleanName(field.Name)
		if base == "" {
			base = "column_" + strconv.Itoa(n.count)
		}
		key := strings.ToLower(base)
		for names[i] = base; n.uses[strings.ToLower(names[i])] > 0; {
			n.uses[key]++
			names[i] = base + "_" + strconv.Itoa(n.uses[key])
		}
		n.uses[strings.ToLower(names[i])] = 1
	}
	return names
}

// Names lists the fields' names.
func Names(fields []Field) []string {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = field.Name
	}
	return names
}
