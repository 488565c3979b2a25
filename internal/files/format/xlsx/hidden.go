package xlsx

import (
	"fmt"
	"strconv"

	"github.com/reckon/reckon/internal/note"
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
func (h *hidden) see(at place) {
	if h.row && at.row != h.lastRow {
		if h.rows == 0 {
			h.firstRow = at.row
		}
		h.rows++
		h.lastRow = at.row
	}
	if h.columns != nil && h.columns[at.column] && h.inColumn == "" {
		h.inColumn = at.String()
	}
}

func (h *hidden) notes() (notes []note.Hint) {
	if h.sheet {
		remedy := note.Advise("{} chooses sheets", note.OptSheet.Set())
		notes = append(notes, note.Hint{Kind: note.Remark, Text: "the sheet is hidden, but is imported", Remedy: remedy})
	}
	if h.rows > 0 {
		text := fmt.Sprintf("hidden or filtered rows, as row %d, are imported too (%d)", h.firstRow, h.rows)
		notes = append(notes, note.Hint{Kind: note.Suspect, Text: text})
	}
	if h.inColumn != "" {
		notes = append(notes, note.Hint{Kind: note.Remark, Text: "hidden columns, as that of " + h.inColumn + ", are imported too"})
	}
	return notes
}
