package note

import (
	"fmt"
	"strings"
)

// Few joins the first few names for a note, and counts the rest.
func Few(names []string) string {
	const most = 8
	if len(names) > most+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// Finding is something that may be true of many columns, and takes one note for all.
type Finding struct {
	Kind Kind
	// One and Many are the note's text for one column and for several, with %s for the names.
	One, Many string
	Advice    string
}

// Findings gathers the columns of each finding, in the order in which they came.
// The zero value is empty.
type Findings struct {
	order   []Finding
	columns map[Finding][]string
}

// Add records a finding about a column.
func (f *Findings) Add(finding Finding, column string) {
	if f.columns == nil {
		f.columns = map[Finding][]string{}
	}
	if f.columns[finding] == nil {
		f.order = append(f.order, finding)
	}
	f.columns[finding] = append(f.columns[finding], column)
}

// Notes returns a note for each finding.
func (f *Findings) Notes() []Note {
	var notes []Note
	for _, finding := range f.order {
		columns := f.columns[finding]
		n, text := Note{Kind: finding.Kind, Advice: finding.Advice}, finding.Many
		if len(columns) == 1 {
			n.Column, text = columns[0], finding.One
		}
		n.Text = strings.Replace(text, "%s", Few(columns), 1)
		notes = append(notes, n)
	}
	return notes
}
