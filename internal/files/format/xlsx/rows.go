package xlsx

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/reckon/reckon/internal/files/cell"
)

// maxColumns is the width of a sheet.
const maxColumns = 16384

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
func (r *Rows) Notes() (notes []string) {
	if r.failed != "" {
		notes = append(notes, "cells that show an error, as "+r.failed+", are NULL")
	}
	if r.uncomputed != "" {
		notes = append(notes, "formulas with no stored result, as "+r.uncomputed+", are NULL; open and save the workbook in a spreadsheet to compute them")
	}
	if r.merged != "" {
		notes = append(notes, "merged cells, as "+r.merged+", have their value in their first row only, and NULL below it")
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
			if t.err != nil {
				return cell.Row{}, t.err
			}
			return cell.Row{}, io.EOF
		case t.opens("col"):
			r.hidden.readColumns(t)
		case t.opens("row"):
			r.hidden.row = isTrue(t.attribute("hidden"))
			number, _ := strconv.Atoi(t.attribute("r"))
			if r.ahead = max(number, r.line+1); r.ahead > r.line+1 {
				return cell.Row{Line: r.line + 1}, nil
			}
		case t.opens("mergeCell") && r.merged == "":
			const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
			from, to, _ := strings.Cut(t.attribute("ref"), ":")
			if top, _ := strconv.Atoi(strings.TrimLeft(from, letters)); top > r.filled && strconv.Itoa(top) != strings.TrimLeft(to, letters) {
				r.merged = t.attribute("ref")
			}
		}
	}
	r.line, r.ahead, r.cells = r.ahead, 0, r.cells[:0]
	for column := -1; t.next() && !t.closes("row"); {
		if !t.opens("c") {
			continue
		}
		place := t.attribute("r")
		if column = max(column+1, columnOf(place)); column >= maxColumns {
			return cell.Row{}, damaged(t.part, fmt.Errorf("row %d is wider than a sheet", r.line))
		}
		if c := r.readCell(place); c.Kind != cell.Null {
			r.cells = append(append(r.cells, make([]cell.Cell, column-len(r.cells))...), c)
			r.hidden.see(r.line, column, place)
		}
	}
	if r.filled == 0 && len(r.cells) > 0 {
		r.filled = r.line
	}
	return cell.Row{Line: r.line, Cells: r.cells}, t.err
}

// columnOf returns the column of a reference such as AB12, from 0, or -1.
func columnOf(place string) int {
	column := 0
	for i := 0; i < len(place) && place[i] >= 'A' && column <= maxColumns; i++ {
		column = column*26 + int(place[i]&0x1f)
	}
	return column - 1
}

func (r *Rows) readCell(place string) cell.Cell {
	t, kind := r.t, r.t.attribute("t")
	var format style
	if s := t.attribute("s"); s != "" {
		if i, err := strconv.Atoi(s); err == nil && i >= 0 && i < len(r.book.styles) {
			format = r.book.styles[i]
		}
	}
	text, formula, inline := "", false, false
	for t.within() && !t.closes("c") {
		switch {
		case t.opens("v"):
			t.text = t.text[:0]
			t.appendText()
			text = string(t.text)
		case t.opens("is"):
			text, inline = t.richText("is"), true
		case t.opens("f"):
			formula = true
		}
	}
	switch {
	case inline:
	case text == "":
		if formula && kind != "str" && r.uncomputed == "" {
			r.uncomputed = place
		}
		return cell.Cell{}
	case kind == "s":
		i, err := strconv.Atoi(text)
		if err != nil || i < 0 || i >= len(r.book.shared) {
			t.err = damaged(t.part, fmt.Errorf("the text of cell %s is missing", place))
			return cell.Cell{}
		}
		text = r.book.shared[i]
	case kind == "e":
		if r.failed == "" {
			r.failed = text + " in " + place
		}
		return cell.Cell{}
	case kind == "str" || kind == "d":
		text = unescape(text)
	default:
		return r.book.number(text, format)
	}
	if r.book.Exact && format.text {
		return cell.Cell{Kind: cell.Exact, Text: text}
	}
	return cell.Cell{Kind: cell.Loose, Text: cell.Trim(strings.ReplaceAll(text, "\r\n", "\n"))}
}
