package schema

import (
	"strings"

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
