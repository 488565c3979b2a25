package xlsx

import (
	"fmt"
	"strconv"
)

// hidden records the values that a spreadsheet would not show.
type hidden struct {
	sheet   bool
	row     bool   // the current one
	columns []bool // by position; nil if none is hidden

	rows, firstRow, lastRow int
	inColumn                string // the first cell with a value in a hidden column
}

// readColumns takes in a col tag, which covers a range of columns.
func (h *hidden) readColumns(t *tokens) {
	if !isTrue(t.attribute("hidden")) {
		return
	}
	if h.columns == nil {
		h.columns = make([]bool, maxColumns)
	}
	from, _ := strconv.Atoi(t.attribute("min"))
	to, _ := strconv.Atoi(t.attribute("max"))
	for column := max(from, 1); column <= min(to, maxColumns); column++ {
		h.columns[column-1] = true
	}
}

// see is told of each cell with a value.
func (h *hidden) see(row, column int, place string) {
	if h.row && row != h.lastRow {
		if h.rows, h.lastRow = h.rows+1, row; h.rows == 1 {
			h.firstRow = row
		}
	}
	if h.columns != nil && h.columns[column] && h.inColumn == "" {
		h.inColumn = place
	}
}

func (h *hidden) notes() (notes []string) {
	if h.sheet {
		notes = append(notes, "the sheet is hidden, but is imported; --sheet chooses sheets")
	}
	if h.rows > 0 {
		notes = append(notes, fmt.Sprintf("hidden or filtered rows, as row %d, are imported too (%d)", h.firstRow, h.rows))
	}
	if h.inColumn != "" {
		notes = append(notes, "hidden columns, as that of "+h.inColumn+", are imported too")
	}
	return notes
}
