// Package exporter writes the rows of tables and queries as files.
package exporter

import (
	"bufio"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/files/lines"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
	"github.com/reckon/reckon/internal/source"
)

// Formats lists the values of Options.Format.
const Formats = "xlsx, csv, tsv, json, jsonl, md, arff or parquet"

// Options say how a file is written.
type Options struct {
	// Format is one of Formats.
	Format string
	Gzip   bool
	// Raw drops the guard against formulas from CSV and TSV, and BOM starts them
	// with the byte order mark by which Excel recognises UTF-8.
	Raw, BOM bool
}

// OptionsFor takes the format from the extension of path, unless one is given.
func OptionsFor(path, format string) (Options, error) {
	name, gzipped := strings.CutSuffix(strings.ToLower(path), ".gz")
	if format == "" {
		format = strings.TrimPrefix(filepath.Ext(name), ".")
	}
	format = strings.ToLower(format)
	switch format {
	case "markdown":
		format = "md"
	case "ndjson":
		format = "jsonl"
	case "xlsx", "csv", "tsv", "json", "jsonl", "md", "arff", "parquet":
	default:
		unknown := fmt.Errorf("%s: unknown format %q", path, format)
		return Options{}, note.Refuse(unknown, "end the name with, or pass as {}, "+Formats, note.OptFormat.Set())
	}
	return Options{Format: format, Gzip: gzipped}, nil
}

// Source is a table, a view or a SELECT, and the name of its sheet.
type Source struct{ Sheet, Text string }

// ParseSource reads [SHEET=]SOURCE. A sheet is named after its table by default.
func ParseSource(argument string) Source {
	sheet, text, named := strings.Cut(argument, "=")
	switch {
	case named && !isQuery(sheet):
		return Source{strings.TrimSpace(sheet), text}
	case isQuery(argument):
		return Source{Text: argument}
	}
	return Source{strings.Trim(argument, "\"`[] "), argument}
}

func isQuery(text string) bool {
	text = strings.ToLower(strings.TrimSpace(text))
	if strings.HasPrefix(text, "--") || strings.HasPrefix(text, "/*") {
		return true
	}
	end := strings.IndexAny(text, " \t\r\n(*")
	return end > 0 && (text[:end] == "select" || text[:end] == "values" || text[:end] == "with" && strings.Contains(text, "("))
}

// Summary describes what was written.
type Summary struct {
	Rows  int
	Notes []string
	// Guarded is whether any text got an apostrophe, which Options.Raw would prevent.
	Guarded bool
}

// table is an open source on its way into a file.
type table struct {
	*source.Cursor
	conn    host.Conn
	name    string
	summary *Summary
}

// each visits every row, and names the row at which visit fails.
func (t table) each(visit func(row []host.Value) error) error {
	for {
		row, err := t.Step()
		if row == nil {
			return err
		}
		t.summary.Rows++
		if err := visit(row); err != nil {
			return fmt.Errorf("%s: %w", t.Place(), err)
		}
	}
}

// distinctFields names the columns for a format that allows no name twice.
func (t table) distinctFields() []cell.Field {
	fields := make([]cell.Field, len(t.Columns))
	for i, column := range t.Columns {
		fields[i].Name = column.Name
	}
	for i, name := range new(cell.Namer).Add(fields) {
		if name != fields[i].Name {
			t.note("column %d, %q, is written as %s", i+1, fields[i].Name, name)
		}
		fields[i].Name = name
	}
	return fields
}

func (t table) note(format string, args ...any) { t.summary.note(format, args...) }

func (s *Summary) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(s.Notes, text) {
		s.Notes = append(s.Notes, text)
	}
}

// Write writes the sources to w. Only a workbook and Markdown hold several.
func Write(conn host.Conn, w io.Writer, options Options, sources ...Source) (summary Summary, err error) {
	if len(sources) > 1 && options.Format != "xlsx" && options.Format != "md" {
		return summary, fmt.Errorf("a %s file holds one source, not %d; write a file for each, or one .xlsx", options.Format, len(sources))
	}
	finish := func() error { return nil }
	if options.Gzip {
		packed := gzip.NewWriter(w)
		w, finish = packed, packed.Close
	}
	out := bufio.NewWriterSize(w, 256<<10)
	if options.Format == "xlsx" {
		err = writeWorkbook(conn, out, sources, &summary)
	} else {
		for i, s := range sources {
			if i > 0 {
				out.WriteString("\n")
			}
			if len(sources) > 1 {
				fmt.Fprintf(out, "## %s\n\n", lines.Markdown(sheetName(s.Sheet, i)))
			}
			if err = writeTable(conn, out, options, s, &summary); err != nil {
				break
			}
		}
	}
	if err == nil {
		err = out.Flush()
	}
	if err == nil {
		err = finish()
	}
	return summary, err
}

func writeTable(conn host.Conn, out *bufio.Writer, options Options, s Source, summary *Summary) error {
	cursor, err := source.Open(conn, s.Text)
	if err != nil {
		return err
	}
	defer cursor.Close()
	t := table{cursor, conn, s.Sheet, summary}
	switch options.Format {
	case "csv":
		return writeDelimited(out, t, ",", options)
	case "tsv":
		return writeDelimited(out, t, "\t", options)
	case "json":
		return writeJSON(out, t, lines.JSONArray)
	case "jsonl":
		return writeJSON(out, t, lines.JSONLines)
	case "md":
		return writeMarkdown(out, t)
	case "arff":
		return writeARFF(out, t)
	case "parquet":
		return writeParquet(out, t)
	}
	return fmt.Errorf("unknown format %q; the formats are %s", options.Format, Formats)
}

func appendNumber(out []byte, v host.Value) []byte {
	if v.Kind == host.KindInteger {
		return strconv.AppendInt(out, v.Int(), 10)
	}
	return cell.AppendReal(out, v.Float())
}

// textOf returns text, or a blob that is text, for a format that holds only UTF-8.
func textOf(v host.Value, column string) (string, error) {
	if !utf8.ValidString(v.Bytes()) {
		return "", fmt.Errorf("column %s holds bytes that are not text; select hex(%s) instead, or write Parquet", column, host.QuoteName(column))
	}
	return v.Bytes(), nil
}
