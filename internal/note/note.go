// Package note holds what one layer has to tell another besides its result:
// notes and errors as values, so that no caller searches a sentence.
package note

import (
	"cmp"
	"slices"
)

// Kind says what a note is about. Models store it, so a kind keeps its spelling.
type Kind string

// The kinds.
const (
	// Leak is an input that gives the target away, and is in use.
	Leak Kind = "leak"
	// Withheld is an input that gives the target away, and was left out.
	Withheld Kind = "withheld"
	// Suspect is a value that looks wrong, and was used as it is.
	Suspect Kind = "suspect"
	// Skipped is rows that were not used.
	Skipped Kind = "skipped"
	// Guess is a reading of the input that could have been another.
	Guess Kind = "guess"
	// LeftOut is a column that was not used.
	LeftOut Kind = "left_out"
	// Remark is anything else.
	Remark Kind = "remark"
)

// byWeight lists the kinds, those that change a result most first.
var byWeight = []Kind{Leak, Withheld, Suspect, Skipped, Guess, LeftOut, Remark}

// Note says what was skipped, guessed or looks wrong.
type Note struct {
	Kind Kind `json:"kind"`
	// Column is the one column that the note is about, if any.
	Column string `json:"column,omitempty"`
	// Text says what happened, and Advice, if any, what to do about it.
	Text   string `json:"text"`
	Advice string `json:"advice,omitempty"`
}

func (n Note) String() string { return join(n.Text, n.Advice) }

func join(text, advice string) string {
	if advice == "" {
		return text
	}
	return text + "; " + advice
}

// Remarks returns a Remark for each text.
func Remarks(texts ...string) []Note {
	notes := make([]Note, len(texts))
	for i, text := range texts {
		notes[i] = Note{Kind: Remark, Text: text}
	}
	return notes
}

// Sort groups notes by kind, those that change a result most first.
func Sort(notes []Note) {
	slices.SortStableFunc(notes, func(a, b Note) int {
		return cmp.Compare(slices.Index(byWeight, a.Kind), slices.Index(byWeight, b.Kind))
	})
}

// Strings words each note.
func Strings(notes []Note) []string {
	texts := make([]string, len(notes))
	for i, n := range notes {
		texts[i] = n.String()
	}
	return texts
}
