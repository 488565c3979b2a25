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
func (s *Shell) noteMismatch(extension string, f display.Format, columns int) {
	separatedBy := func(separators ...string) bool {
		return (f.Mode == display.List || f.Mode == display.CSV) && slices.Contains(separators, f.Separator)
	}
	// One column in list mode may be lines that the query has made.
	fits, way := f.Mode == display.List && columns == 1, "reckon export"
	switch extension {
	case ".csv":
		fits, way = fits || f.Mode == display.CSV || separatedBy(",", ";", "\t"), ".mode csv or "+way
	case ".tsv":
		fits, way = fits || separatedBy("\t"), ".mode tabs or "+way
	case ".json":
		fits, way = fits || f.Mode == display.JSON, ".mode json or "+way
	case ".md", ".markdown":
		fits, way = fits || f.Mode == display.Markdown, ".mode markdown or "+way
	case ".jsonl", ".ndjson":
	default:
		return
	}
	if !fits {
		s.db.Note(fmt.Sprintf("the %s file is written in %s mode; for %s, use %s", extension, f.Mode, strings.ToUpper(extension[1:]), way))
	}
}
