// Package display prints query results in the output modes of the sqlite3 shell.
package display

import (
	"bufio"

	"github.com/reckon/reckon/internal/files/lines"
	"github.com/reckon/reckon/internal/host"
)

// Style is a way to lay rows out.
type Style uint8

// The styles. All but Auto, which fits a table to a terminal, are sqlite3's.
const (
	List Style = iota
	Line
	JSON
	JSONLines
	Insert
	HTML
	Count
	Off
	Auto
	Box
	Table
	Column
	Split
	Markdown
)

// Aligned reports whether the style lines its columns up.
func (s Style) Aligned() bool { return s >= Auto }

// Format is a style and its settings. A limit or a width of 0 is none.
type Format struct {
	Style             Style
	Titles            bool
	Quote, TitleQuote Quoting
	Blob              BlobQuoting
	Escape            Escape
	Null              string
	Separator, RowEnd string
	// CharLimit cuts text short, LineLimit a cell's lines and TitleLimit a column's name.
	CharLimit, LineLimit, TitleLimit int

	// Settings of the aligned styles.
	NoBorder bool
	Align    string // a letter for each column: L, C or R
	Widths   []int  // negative to align a column to the right
	Wrap     int    // the width at which a cell breaks
	MidWord  bool   // whether it breaks there even inside a word
	Screen   int    // the width to keep within

	// Into is the table that Insert names, quoted as needed.
	Into string
	// MultiInsert is the size in bytes up to which rows share an INSERT.
	MultiInsert int

	// Terminal is whether the output goes to one.
	Terminal bool
	// Guard, if set, rewrites text so that it cannot become a formula in a spreadsheet.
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
	if f.Escape == EscapeAuto && (f.Style != List || f.Terminal) {
		f.Escape = EscapeASCII
	}
	switch f.Style {
	case List:
		rows := lines.Delimited(w, len(names), f.Separator, f.RowEnd, f.appendCell)
		if f.Titles {
			rows.Opening = lines.Delimited(w, len(names), f.Separator, f.RowEnd, f.forTitles().appendCell).Header(names)
		}
		return rows
	case JSON, JSONLines:
		f.Quote, f.Null = QuoteJSON, "null"
		if f.Style == JSON {
			return lines.JSONArray(w, names, f.appendCell)
		}
		return lines.JSONLines(w, names, f.appendCell)
	case Line:
		return f.linePrinter(w, names)
	case Insert:
		return f.insertPrinter(w, names)
	case HTML:
		return f.htmlPrinter(w, names)
	case Count, Off:
		return &counter{w: w, silent: f.Style == Off}
	default:
		return newGrid(f, w, names)
	}
}

// forTitles returns the format in which column names are spelled.
func (f Format) forTitles() *Format {
	f.Quote, f.CharLimit = f.TitleQuote, 0
	return &f
}
