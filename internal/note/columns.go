package note

import (
	"fmt"
	"slices"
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

// Condense puts one finding in place of all those of its kind, if there are several
// and they name so many columns that nobody would read each one's reason.
func (f *Findings) Condense(summary Finding) {
	const most = 12
	isCovered := func(finding Finding) bool { return finding.Kind == summary.Kind }
	var columns []string
	findings := 0
	for _, finding := range f.order {
		if isCovered(finding) {
			columns = append(columns, f.columns[finding]...)
			findings++
		}
	}
	if findings > 1 && len(columns) > most {
		f.order = append(slices.DeleteFunc(f.order, isCovered), summary)
		f.columns[summary] = columns
	}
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
