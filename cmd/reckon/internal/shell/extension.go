package shell

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reckon/reckon/cmd/reckon/internal/display"
	"github.com/reckon/reckon/internal/files/exporter"
)

// refuseExtension fails if a file's name promises a format that no mode prints.
func refuseExtension(extension string) error {
	const asItIs = "--raw writes the mode's text under this name"
	switch extension {
	case ".parquet", ".arff", ".gz":
		return fmt.Errorf("the shell cannot write a %s file; use reckon export DB FILE SOURCE (%s)", extension, asItIs)
	case ".xls", ".xlsb", ".xlsm", ".ods", ".feather", ".arrow", ".pdf", ".docx", ".zip", ".bz2", ".xz", ".zst":
		return fmt.Errorf("the shell cannot write a %s file; reckon export writes %s (%s)", extension, exporter.Formats, asItIs)
	}
	return nil
}

// noteMismatch warns when the name of the file promises another text format than
// a result gets. It is no error, as scripts for sqlite3 count on the mode alone.
func (s *Shell) noteMismatch(extension string, columns int) {
	m := s.shownMode()
	separatedBy := func(separators ...string) bool {
		return m.Style == display.List && slices.Contains(separators, m.Separator)
	}
	var fits bool
	var fitting string
	switch extension {
	case ".csv":
		fits, fitting = m.name == "csv" || separatedBy(",", ";", "\t"), "csv"
	case ".tsv":
		fits, fitting = separatedBy("\t"), "tabs"
	case ".json":
		fits, fitting = m.Style == display.JSON, "json"
	case ".jsonl", ".ndjson":
		fits, fitting = m.Style == display.JSONLines, "jobject"
	case ".md", ".markdown":
		fits, fitting = m.Style == display.Markdown, "markdown"
	default:
		return
	}
	// One column in list mode may be lines that the query has made.
	ownLines := m.name == "list" && columns == 1
	if !fits && !ownLines {
		s.db.Note(fmt.Sprintf("the %s file is written in %s mode; for %s, use .mode %s or reckon export",
			extension, m.name, strings.ToUpper(extension[1:]), fitting))
	}
}
