package xlsx

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/note"
)

// Rows reads the rows of one sheet.
type Rows struct {
	book  *Book
	t     *tokens
	more  []string // the parts that continue the sheet
	line  int      // of the last row returned
	ahead int      // the number of a row whose tag has been read, or 0
	cells []cell.Cell
	// The first cell of each kind that is read as NULL.
	failed, uncomputed, merged string
	filled                     int // the first row with a value
	hidden                     hidden
}

// Rows starts reading the sheet at a position in Sheets.
func (b *Book) Rows(sheet int) (*Rows, error) {
	parts := b.sheets[sheet].parts
	t, err := b.openPart(parts[0], MaxUnpacked)
	return &Rows{book: b, t: t, more: parts[1:], hidden: hidden{sheet: b.sheets[sheet].hidden}}, err
}

// Extent counts a sheet's rows with values, up to 50, and the most values in one of them.
func (b *Book) Extent(sheet int) (width, height int, err error) {
	rows, err := b.Rows(sheet)
	for err == nil && height < 50 {
		var row cell.Row
		row, err = rows.Next()
		filled := 0
		for _, c := range row.Cells {
			if !c.Blank() {
				filled++
			}
		}
		width, height = max(width, filled), height+min(filled, 1)
	}
	if errors.Is(err, io.EOF) {
		return width, height, nil
	}
	return width, height, err
}

// Notes says which cells have been read as NULL, and which were hidden.
func (r *Rows) Notes() (notes []note.Hint) {
	if r.failed != "" {
		notes = append(notes, note.Hint{Kind: note.Suspect, Text: "cells that show an error, as " + r.failed + ", are NULL"})
	}
	if r.uncomputed != "" {
		remedy := note.Advise("open and save the workbook in a spreadsheet to compute them")
		notes = append(notes, note.Hint{Kind: note.Suspect, Text: "formulas with no stored result, as " + r.uncomputed + ", are NULL", Remedy: remedy})
	}
	if r.merged != "" {
		text := "merged cells, as " + r.merged + ", have their value in their first row only, and NULL below it"
		notes = append(notes, note.Hint{Kind: note.Suspect, Text: text})
	}
	return append(notes, r.hidden.notes()...)
}

// Next returns the next row, or io.EOF. One empty row stands for any that the
// sheet leaves out. The slice of cells is reused.
func (r *Rows) Next() (cell.Row, error) {
	row, err := r.next()
	for errors.Is(err, io.EOF) && len(r.more) > 0 {
		r.t, err = r.book.openPart(r.more[0], MaxUnpacked)
		r.more = r.more[1:]
		for i := 0; i < 2 && err == nil; i++ { // past the repeated header
			row, err = r.next()
		}
	}
	return row, err
}

func (r *Rows) next() (cell.Row, error) {
	t := r.t
	for r.ahead == 0 {
		switch {
		case !t.next():
			return cell.Row{}, cmp.Or(t.err, io.EOF)
		case t.opens("col"):
			r.hidden.readColumns(t)
		case t.opens("row"):
			r.hidden.row = isTrue(t.attribute("hidden"))
			number, _ := strconv.Atoi(t.attribute("r"))
			r.ahead = max(number, r.line+1)
			if r.ahead > r.line+1 {
				return cell.Row{Line: r.line + 1}, nil
			}
		case t.opens("mergeCell") && r.merged == "":
			r.readMerge(t.attribute("ref"))
		}
	}
	r.line, r.ahead = r.ahead, 0
	r.readCells()
	if r.filled == 0 && len(r.cells) > 0 {
		r.filled = r.line
	}
	return cell.Row{Line: r.line, Cells: r.cells}, t.err
}

// readMerge keeps a range such as A2:A4 if it joins rows below the first.
func (r *Rows) readMerge(cells string) {
	from, to, _ := strings.Cut(cells, ":")
	if top := rowOf(from); top > r.filled && top != rowOf(to) {
		r.merged = cells
	}
}

// readCells reads the row whose tag has just opened.
func (r *Rows) readCells() {
	t := r.t
	r.cells = r.cells[:0]
	at := place{row: r.line, column: -1}
	for t.until("row") {
		if !t.opens("c") {
			continue
		}
		t.spent = 0
		stored := readStored(t)
		at.column = max(at.column+1, columnOf(stored.reference))
		if at.column >= maxColumns {
			t.fail(fmt.Errorf("row %d is wider than a sheet", r.line))
			return
		}
		if c := r.toCell(&stored, at); c.Kind != cell.Null {
			for len(r.cells) < at.column {
				r.cells = append(r.cells, cell.Cell{})
			}
			r.cells = append(r.cells, c)
			r.hidden.see(at)
		}
	}
}

// stored is a cell as the sheet holds it (ECMA-376 part 1, 18.3.1.4).
type stored struct {
	reference, kind, style string
	text                   string
	hasValue, hasFormula   bool
}

// readStored reads the cell whose tag has just opened.
func readStored(t *tokens) (s stored) {
	for _, a := range t.attributes {
		switch a.name {
		case "r":
			s.reference = a.value
		case "t":
			s.kind = a.value
		case "s":
			s.style = a.value
		}
	}
	for t.until("c") {
		switch {
		case t.opens("v"):
			s.text, s.hasValue = t.content(), true
		case t.opens("is"):
			s.text, s.kind, s.hasValue = t.richText("is"), "inlineStr", true
		case t.opens("f"):
			s.hasFormula = true
		}
	}
	return s
}

func (r *Rows) toCell(s *stored, at place) cell.Cell {
	format := r.book.style(s.style)
	switch {
	case s.kind == "inlineStr" && s.hasValue:
		return r.book.text(s.text, format)
	case s.text == "":
		givesEmptyText := s.kind == "str" && s.hasValue
		if s.hasFormula && !givesEmptyText && r.uncomputed == "" {
			r.uncomputed = at.String()
		}
	case s.kind == "s":
		i, err := strconv.Atoi(cell.Trim(s.text))
		if err == nil && i >= 0 && i < len(r.book.shared) {
			return r.book.text(r.book.shared[i], format)
		}
		r.t.fail(fmt.Errorf("the text of cell %s is missing", at))
	case s.kind == "e":
		if r.failed == "" {
			r.failed = s.text + " in " + at.String()
		}
	case s.kind == "str":
		return r.book.text(unescape(s.text), format)
	case s.kind == "d":
		return isoCell(cell.Trim(s.text), format)
	default:
		return r.book.number(cell.Trim(s.text), format)
	}
	return cell.Cell{}
}

func (b *Book) text(text string, s style) cell.Cell {
	if b.Exact && s.text {
		return cell.Cell{Kind: cell.Exact, Text: text}
	}
	return cell.Cell{Kind: cell.Loose, Text: cell.Trim(strings.ReplaceAll(text, "\r\n", "\n"))}
}
