// Package document writes an answer for a reader who is no statistician, as one
// self-contained web page or as a workbook. All text stays text in both.
package document

import (
	"fmt"

	"github.com/reckon/reckon/internal/plot"
)

// Document is shown in the order of its fields, but an Unsound verdict comes first. What is empty is left out.
type Document struct {
	Title string
	// Subtitle says what the document is of, and when.
	Subtitle string
	// Alerts are what a reader must know before believing any figure.
	Alerts []string
	// Figures are the answer at a glance: up to four.
	Figures []Figure
	// Answer is the same in sentences.
	Answer   []string
	Verdict  Verdict
	Sections []*Section
}

// Figure is a number in large type, with what it measures below it.
type Figure struct{ Value, Label string }

// Verdict says how far to trust the answer.
type Verdict struct {
	Trust    Trust
	Headline string
	Reasons  []string
}

// Trust colours a verdict. Its words must say the same.
type Trust string

// The degrees of trust.
const (
	Sound    Trust = "sound"
	Doubtful Trust = "doubtful"
	Unsound  Trust = "unsound"
)

// Section is a part of a document, shown in the order of its fields.
type Section struct {
	Heading string
	// Folded hides the section on a screen until it is opened. It still prints.
	Folded     bool
	Paragraphs []string
	Bullets    []string
	Facts      []Fact
	// Pictures are on the page alone. A workbook draws the tables that are Charted.
	Pictures []plot.Picture
	// Tables are a workbook's sheets.
	Tables []*Table
	// Text keeps its layout, and is in a workbook unless the section is folded.
	Text string
	// SQL holds statements, without their semicolons.
	SQL []string
}

// Fact is a name with its value.
type Fact struct{ Name, Value string }

// Say adds a paragraph. Pass users' text as an argument, never in the format.
func (s *Section) Say(format string, args ...any) {
	s.Paragraphs = append(s.Paragraphs, fmt.Sprintf(format, args...))
}

func (s *Section) isEmpty() bool {
	return len(s.Paragraphs)+len(s.Bullets)+len(s.Facts)+len(s.Pictures)+len(s.Tables)+len(s.Text)+len(s.SQL) == 0
}
