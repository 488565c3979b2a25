// Package display prints query results in the output modes of the sqlite3 shell.
package display

import (
	"bufio"
	"fmt"
	"html"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/reckon/reckon/internal/host"
)

// Mode is a way to print rows.
type Mode string

// The modes. All but Auto, which fits a table to a terminal, are sqlite3's.
const (
	Auto     Mode = "auto"
	Box      Mode = "box"
	Column   Mode = "column"
	CSV      Mode = "csv"
	HTML     Mode = "html"
	Insert   Mode = "insert"
	JSON     Mode = "json"
	Line     Mode = "line"
	List     Mode = "list"
	Markdown Mode = "markdown"
	Quote    Mode = "quote"
	Table    Mode = "table"
)

// Format is a mode and its settings.
type Format struct {
	Mode      Mode
	Headers   bool
	Separator string
	RowEnd    string
	Null      string
	// Wrap is the width at which Box, Column and Table break a cell; 0 for none.
	Wrap int
	// Screen is the width that Auto keeps within; 0 for any.
	Screen int
	// Into is the table that Insert names, quoted as needed.
	Into string
	// KeepNewlines lets Insert write line ends inside strings.
	KeepNewlines bool
	// Guard, if set, rewrites text in CSV and List so that it cannot become a formula.
	Guard func(text string) string
}

// Printer prints one result. It prints nothing for a result with no rows.
type Printer interface {
	// Row prints a borrowed row, or keeps a copy to print later.
	Row(row []host.Value) error
	// End prints whatever remains. The writer reports any failure when flushed.
	End()
}

// NewPrinter returns a printer for a result with the named columns.
func (f Format) NewPrinter(w *bufio.Writer, names []string) Printer {
	switch f.Mode {
	case Auto, Box, Column, Markdown, Table:
		return newGrid(f, w, names)
	case CSV:
		return f.delimited(w, names, f.appendCSV)
	case Quote:
		return f.delimited(w, names, appendLiteral)
	case JSON:
		return jsonStream(w, names)
	case Line:
		return f.lineStream(w, names)
	case Insert:
		return f.insertStream(w, names)
	case HTML:
		return f.htmlStream(w, names)
	default:
		return f.delimited(w, names, func(dst []byte, v host.Value) []byte { return appendPlain(dst, v, f.Null) })
	}
}

// stream prints each row as it comes: the text before each cell, the cell,
// and after the last the row's end.
type stream struct {
	w                *bufio.Writer
	opening, closing string // around the whole result
	between, rowEnd  string
	before           []string
	cell             func(dst []byte, v host.Value) []byte
	started          bool
}

func (s *stream) Row(row []host.Value) error {
	lead := s.between
	if !s.started {
		lead, s.started = s.opening, true
	}
	_, err := s.w.Write(s.appendRow(append(s.w.AvailableBuffer(), lead...), row))
	return err
}

func (s *stream) appendRow(dst []byte, row []host.Value) []byte {
	for i, v := range row {
		if before := s.before[i]; len(before) == 1 {
			dst = append(dst, before[0])
		} else {
			dst = append(dst, before...)
		}
		dst = s.cell(dst, v)
	}
	return append(dst, s.rowEnd...)
}

func (s *stream) End() {
	if s.started {
		s.w.WriteString(s.closing)
	}
}

// header returns the names as the stream would print a row of them.
func (s *stream) header(names []string) string {
	row := make([]host.Value, len(names))
	for i, name := range names {
		row[i] = host.Text(name)
	}
	return string(s.appendRow(nil, row))
}

// leads returns what goes before each of n cells.
func leads(n int, first, others string) []string {
	before := []string{first}
	for len(before) < n {
		before = append(before, others)
	}
	return before
}

func (f Format) delimited(w *bufio.Writer, names []string, cell func([]byte, host.Value) []byte) *stream {
	s := &stream{w: w, before: leads(len(names), "", f.Separator), rowEnd: f.RowEnd, cell: cell}
	if f.Guard != nil {
		s.cell = func(dst []byte, v host.Value) []byte {
			if !v.IsNumber() && !v.IsNull() {
				v = host.Text(f.Guard(v.Bytes()))
			}
			return cell(dst, v)
		}
	}
	if f.Headers {
		s.opening = s.header(names)
	}
	return s
}

func (f *Format) appendCSV(dst []byte, v host.Value) []byte {
	switch {
	case v.IsNumber() && !f.separatorInNumbers(), v.IsNull():
		return appendPlain(dst, v, f.Null)
	default:
		return appendCSV(dst, Text(v), f.Separator)
	}
}

// separatorInNumbers reports whether a number's spelling might hold the separator.
func (f *Format) separatorInNumbers() bool {
	return f.Separator != "," && strings.Trim(f.Separator, "0123456789+-.eInf") == ""
}

func jsonStream(w *bufio.Writer, names []string) *stream {
	before := leads(len(names), "{", ",")
	for i, name := range names {
		before[i] += string(appendJSON(nil, host.Text(name))) + ":"
	}
	return &stream{w: w, opening: "[", closing: "]\n", between: ",\n", rowEnd: "}", before: before, cell: appendJSON}
}

func (f Format) lineStream(w *bufio.Writer, names []string) *stream {
	width := 5
	for _, name := range names {
		width = max(width, utf8.RuneCountInString(name))
	}
	before := leads(len(names), "", f.RowEnd)
	for i, name := range names {
		before[i] += fmt.Sprintf("%*s = ", width, name)
	}
	return &stream{w: w, between: f.RowEnd, rowEnd: f.RowEnd, before: before,
		cell: func(dst []byte, v host.Value) []byte { return appendPlain(dst, v, f.Null) }}
}

func (f Format) insertStream(w *bufio.Writer, names []string) *stream {
	into := f.Into
	if f.Headers {
		quoted := make([]string, len(names))
		for i, name := range names {
			quoted[i] = Name(name)
		}
		into += "(" + strings.Join(quoted, ",") + ")"
	}
	return &stream{w: w, rowEnd: ");\n", before: leads(len(names), "INSERT INTO "+into+" VALUES(", ","),
		cell: func(dst []byte, v host.Value) []byte {
			if v.Kind == host.KindText && !f.KeepNewlines && (strings.Contains(v.Bytes(), "\n") || strings.Contains(v.Bytes(), "\r")) {
				return append(dst, onOneLine(v.Bytes())...)
			}
			if x := v.Float(); v.Kind == host.KindReal && x == math.Trunc(x) && math.Abs(x) < 1<<63 {
				return append(strconv.AppendInt(dst, int64(x), 10), ".0"...)
			}
			return appendLiteral(dst, v)
		}}
}

func (f Format) htmlStream(w *bufio.Writer, names []string) *stream {
	cell := func(dst []byte, v host.Value) []byte {
		text := html.EscapeString(string(appendPlain(nil, v, f.Null)))
		return append(dst, strings.ReplaceAll(text, "&#34;", "&quot;")...)
	}
	row := func(tag string) *stream {
		open, end := "<"+tag+">", "</"+tag+">\n"
		return &stream{w: w, rowEnd: end + "</TR>\n", before: leads(len(names), "<TR>"+open, end+open), cell: cell}
	}
	s := row("TD")
	if f.Headers {
		s.opening = row("TH").header(names)
	}
	return s
}
