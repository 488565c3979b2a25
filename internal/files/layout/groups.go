package layout

import (
	"errors"
	"io"
	"slices"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/note"
)

// outline reads a report in which each group's name and subtotal stand above
// its rows, and each level's labels have a column of their own:
//
//	Kim,,10
//	,Aster,4
//	,Birch,6
//
// It leaves out the headings, and gives their names to the rows below them.
type outline struct {
	// levels are the columns of the labels, the outermost first.
	levels []int
	// open holds the headings above the current row, the outermost first.
	open []heading
	// all tallies every row of data.
	all      []tally
	headings int
	// wrong is the first heading whose figures are not the sums of its rows.
	wrong *heading
	// proven is set by a heading that is the sum of several rows, and repeats by a row that has its group's name itself.
	proven, repeats bool
	// checked is set once some heading has proved to be the sum of its rows.
	checked bool
}

// heading is a row of subtotals, with a tally of the rows below it.
type heading struct {
	gridRow
	level int
	sums  []tally
	rows  int
	// strays is set by a row below it that names another group.
	strays bool
}

func (h *heading) hasSum() bool {
	return slices.ContainsFunc(h.Cells, func(c cell.Cell) bool {
		figure, ok := c.Figure()
		return ok && figure != 0
	})
}

func isName(c cell.Cell) bool { return c.Shape() == cell.LooksWord && !c.IsDuration() }

// newName returns the first column in which a row has a name and another row has nothing, or -1.
func newName(row, other gridRow) int {
	for i, c := range row.Cells {
		if isName(c) && cellAt(other, i).Blank() {
			return i
		}
	}
	return -1
}

// findLevels returns the columns of the labels, if each of the first rows adds a name to figures that stand above it.
func findLevels(head []gridRow) []int {
	if len(head) < 2 {
		return nil
	}
	outer := newName(head[0], head[1])
	if outer < 0 {
		outer = slices.IndexFunc(head[0].Cells, isName)
	}
	if outer < 0 {
		return nil
	}
	levels := []int{outer}
	for i, row := range head[:len(head)-1] {
		inner := newName(head[i+1], row)
		n := takeCensus(row)
		if inner < 0 || slices.Contains(levels, inner) || n.figures()+n.durations == 0 {
			break
		}
		levels = append(levels, inner)
	}
	return levels
}

// findOutline returns a reader for the rows if their first ones are such a report, and otherwise nil.
func findOutline(head []gridRow, whole bool) *outline {
	// What seems the innermost level may be a column of remarks.
	for levels := findLevels(head); len(levels) > 1; levels = levels[:len(levels)-1] {
		if isOutline(head, whole, levels) {
			return &outline{levels: levels}
		}
	}
	return nil
}

func isOutline(head []gridRow, whole bool, levels []int) bool {
	trial := &outline{levels: levels}
	for _, row := range head {
		trial.take(row.clone())
	}
	if whole {
		trial.closeFrom(0)
	}
	// Rows that each have their group's name are also what plain data looks like, so those need more evidence.
	consistent := trial.wrong == nil
	likely := consistent || trial.proven
	if trial.repeats {
		likely = consistent && trial.proven
	}
	// The first group may be longer than the head.
	unchecked := !whole && trial.headings < len(trial.levels)
	return likely && (trial.checked || unchecked)
}

// levelOf returns the innermost level at which a row has a label. A row with none is data, unless it is a footnote.
func (o *outline) levelOf(row gridRow) int {
	for level, column := range slices.Backward(o.levels) {
		if !cellAt(row, column).Blank() {
			return level
		}
	}
	if len(row.Cells) == 1 {
		return 0
	}
	return len(o.levels) - 1
}

// take reports whether a row is data, and if so fills in the names of its groups.
func (o *outline) take(row gridRow) bool {
	if level := o.levelOf(row); level < len(o.levels)-1 {
		o.closeFrom(level)
		o.open = append(o.open, heading{gridRow: row.clone(), level: level})
		o.headings++
		return false
	}
	o.all = addFigures(o.all, row)
	for i := range o.open {
		h := &o.open[i]
		h.sums, h.rows = addFigures(h.sums, row), h.rows+1
		column := o.levels[h.level]
		switch own := cellAt(row, column); {
		case !own.Blank():
			o.repeats = true
			h.strays = h.strays || own.Text != h.Cells[column].Text
		case column < len(row.Cells):
			row.Cells[column] = h.Cells[column]
		}
	}
	return true
}

func addFigures(sums []tally, row gridRow) []tally {
	for i, c := range row.Cells {
		if i == len(sums) {
			sums = append(sums, tally{})
		}
		if figure, ok := c.Figure(); ok {
			sums[i].add(figure)
		}
	}
	return sums
}

// closeFrom checks the open headings of a level and those within it.
func (o *outline) closeFrom(level int) {
	for len(o.open) > 0 {
		h := o.open[len(o.open)-1]
		if h.level < level {
			return
		}
		o.open = o.open[:len(o.open)-1]
		switch {
		case o.sumsUp(h):
			if h.rows > 0 && h.hasSum() {
				o.checked, o.proven = true, o.proven || h.rows > 1
			}
		case o.wrong == nil:
			o.wrong = &h
		}
	}
}

// sumsUp checks a heading. One with no rows of its own must be the total of all.
func (o *outline) sumsUp(h heading) bool {
	sums := h.sums
	if h.rows == 0 {
		sums = o.all
	}
	for i, c := range h.Cells {
		figure, ok := c.Figure()
		isSum := i < len(sums) && sums[i].gives(total, figure)
		if ok && figure != 0 && !isSum && !slices.Contains(o.levels, i) {
			return false
		}
	}
	return !h.strays
}

// readOutlined returns the next row of data in an outline.
func (g *Grid) readOutlined() (gridRow, error) {
	for {
		row, err := g.read()
		if err == nil && g.repeatsHeader(row) {
			g.repeats++
			continue
		}
		isData := err == nil && g.outline.take(row)
		if errors.Is(err, io.EOF) {
			g.outline.closeFrom(0)
		}
		if wrong := g.outline.wrong; wrong != nil {
			text := cell.Quote(firstText(wrong.gridRow)) + " stands like the subtotal of the rows below it, but its figures are not their sums"
			return row, g.refuse(wrong.Line, text, "export the rows without groups, or pass {} to read the subtotals as data", note.OptKeepRows.Set())
		}
		if isData || err != nil {
			return row, err
		}
	}
}

func (o *outline) note() note.Hint {
	text := "totals that head or close the groups are left out (" + note.Count(o.headings, "row") + "), and each group's name fills its rows"
	return note.Hint{Kind: note.Skipped, Text: text, Remedy: note.Advise("{} keeps them", note.OptKeepRows.Set())}
}
