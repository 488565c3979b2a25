// Package flags words the settings that the file libraries advise as the command's flags.
package flags

import (
	"strings"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/note"
)

// Spell writes a setting as it is typed at a shell's prompt.
func Spell(s note.Setting) string {
	flag := "--" + strings.ReplaceAll(string(s.Option), " ", "-")
	value := s.Value
	if s.Column != "" {
		value = s.Column + "=" + s.Value
	}
	switch {
	case value == "":
		return flag
	case s.Option == note.OptNull:
		return flag + " " + cell.Quote(value)
	case s.Option != note.OptDates && strings.ContainsAny(value, " \"#$&'()*;<>?[]`|"):
		return flag + " '" + strings.ReplaceAll(value, "'", `'\''`) + "'"
	}
	return flag + " " + value
}

// Error words the advice in err, which may be nil.
func Error(err error) error { return note.SpellError(err, Spell) }

// Notes words hints, those that change a result most first.
func Notes(hints []note.Hint) []note.Note {
	notes := make([]note.Note, len(hints))
	for i, hint := range hints {
		notes[i] = hint.Note(Spell)
	}
	note.Sort(notes)
	return notes
}
