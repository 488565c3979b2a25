package shell

import (
	"strings"

	"github.com/reckon/reckon/cmd/reckon/internal/display"
	"github.com/reckon/reckon/internal/files/lines"
)

// guardFor returns what keeps text from becoming a formula in the file that
// results go to, or nil if no spreadsheet is likely to open that.
func (s *Shell) guardFor(r *redirect) func(text string) string {
	natural, named := map[string]string{".csv": ",", ".tsv": "\t"}[r.extension]
	quoted := s.mode.Style == display.List && s.mode.Quote == display.QuoteCSV
	if !r.guarded || !named && s.mode.name != "csv" {
		return nil
	}
	// Quotes hold a value together only for a reader that splits at the same separator.
	whole := quoted && (!named || s.mode.Separator == natural)
	breaks := lines.Separators + s.mode.Separator
	return func(text string) string {
		guarded := guardCell(text)
		if !whole {
			guarded = guardPieces(guarded, breaks)
		}
		if len(guarded) != len(text) {
			s.db.Note("text that a spreadsheet would run as a formula starts with an apostrophe; " +
				".once --raw or .output --raw writes it as it is")
		}
		return guarded
	}
}

// guardCell passes over text that is only a signed number, since .import stores numbers as text.
func guardCell(text string) string {
	if !lines.IsFormula(text) {
		return text
	}
	if signed := text[0] == '-' || text[0] == '+'; signed && strings.Trim(text[1:], "0123456789.") == "" {
		return text
	}
	return "'" + text
}

// guardPieces guards each part of text that a spreadsheet could take for a cell: what
// follows one of breaks, and what stands inside the quotes with which that may start.
func guardPieces(text, breaks string) string {
	if !strings.ContainsAny(text, breaks+`"`) {
		return text
	}
	var out strings.Builder
	for text != "" {
		content := strings.TrimLeft(text, breaks+`" `)
		out.WriteString(text[:len(text)-len(content)])
		end := strings.IndexAny(content, breaks)
		if end < 0 {
			end = len(content)
		}
		cell := strings.TrimRight(content[:end], `"`)
		out.WriteString(guardCell(cell) + content[len(cell):end])
		text = content[end:]
	}
	return out.String()
}
