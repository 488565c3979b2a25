package schema

import (
	"strconv"
	"strings"

	"github.com/reckon/reckon/algorithms/drift"
	"github.com/reckon/reckon/internal/note"
)

// typeNotes gives kinds to the notes of format 1, which are bare sentences. Only
// its advice marks a leak there.
func typeNotes(sentences []string) []note.Note {
	const leakAdvice = "unless it is known beforehand, name it in ignore"
	notes := note.Remarks(sentences...)
	for i, sentence := range sentences {
		if text, leak := strings.CutSuffix(sentence, "; "+leakAdvice); leak {
			notes[i] = note.Note{Kind: note.Leak, Text: text, Advice: leakAdvice}
		}
	}
	return notes
}

// profileColumns gives the columns of format 1 what it knows of them: how many of
// their values were missing, which only a sentence says.
func (m *Model) profileColumns() {
	var gaps string
	for _, sentence := range m.Sentences {
		if list, found := strings.CutPrefix(sentence, "filled missing values with a typical one in "); found {
			gaps = ", " + list
		}
	}
	for j := range m.Columns {
		_, after, _ := strings.Cut(gaps, ", "+m.Columns[j].Name+" (")
		count, _, _ := strings.Cut(after, ")")
		missing, _ := strconv.Atoi(count) // 0 for a column that is not listed
		m.Columns[j].Profile = &drift.Profile{Rows: m.Rows, Missing: missing}
	}
}
