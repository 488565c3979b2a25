// Package lines writes rows as lines of text, for exported files and for the shell's modes.
package lines

import (
	"bufio"
	"slices"

	"github.com/reckon/reckon/internal/host"
)

// Writer writes each row as it comes. The bufio.Writer reports any failure when flushed.
type Writer struct {
	W *bufio.Writer
	// Opening and Closing surround the rows, if there are any, and Between stands between two.
	Opening, Between, Closing string
	// Before holds what precedes each cell of a row, and RowEnd what follows the last.
	Before []string
	RowEnd string
	Cell   Cell

	started bool
}

// Cell appends a value as it is written.
type Cell func(dst []byte, v host.Value) []byte

// Leads returns a Writer's Before for n cells.
func Leads(n int, first, others string) []string {
	before := slices.Repeat([]string{others}, n)
	before[0] = first
	return before
}

// Delimited returns a Writer that puts a separator between cells, as CSV does.
func Delimited(w *bufio.Writer, columns int, separator, rowEnd string, cell Cell) *Writer {
	return &Writer{W: w, Before: Leads(columns, "", separator), RowEnd: rowEnd, Cell: cell}
}

// JSONLines returns a Writer of one JSON object a line.
func JSONLines(w *bufio.Writer, names []string, cell Cell) *Writer {
	before := Leads(len(names), "{", ",")
	for i, name := range names {
		before[i] += string(AppendJSON(nil, name)) + ":"
	}
	return &Writer{W: w, Before: before, RowEnd: "}\n", Cell: cell}
}

// JSONArray returns a Writer of an array of JSON objects.
func JSONArray(w *bufio.Writer, names []string, cell Cell) *Writer {
	array := JSONLines(w, names, cell)
	array.Opening, array.RowEnd, array.Between, array.Closing = "[", "}", ",\n", "]\n"
	return array
}

// Row writes a row.
func (l *Writer) Row(row []host.Value) error {
	lead := l.Between
	if !l.started {
		lead, l.started = l.Opening, true
	}
	_, err := l.W.Write(l.AppendRow(append(l.W.AvailableBuffer(), lead...), row))
	return err
}

// AppendRow appends a row without what stands between rows.
func (l *Writer) AppendRow(dst []byte, row []host.Value) []byte {
	for i, v := range row {
		if before := l.Before[i]; len(before) == 1 {
			dst = append(dst, before[0]) // much faster than a copy
		} else {
			dst = append(dst, before...)
		}
		dst = l.Cell(dst, v)
	}
	return append(dst, l.RowEnd...)
}

// Header returns the names as a row of them would be written.
func (l *Writer) Header(names []string) string {
	row := make([]host.Value, len(names))
	for i, name := range names {
		row[i] = host.Text(name)
	}
	return string(l.AppendRow(nil, row))
}

// Started reports whether a row has been written.
func (l *Writer) Started() bool { return l.started }

// End writes what follows the last row.
func (l *Writer) End() {
	if l.started {
		l.W.WriteString(l.Closing)
	}
}
