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
	// depth is the column of the innermost labels.
	depth int
	// open holds the headings above the current row, the outermost first.
	open []heading
	// all tallies every row of data.
	all      []tally
	headings int
	// wrong is the first heading whose figures are not the sums of its rows.
	wrong *heading
	// proven is set by a heading that is the sum of several rows.
	proven bool
}

// heading is a row of subtotals, with a tally of the rows below it.
type heading struct {
	gridRow
	sums []tally
	rows int
}

// indent returns the column of a row's first filled cell.
func indent(row gridRow) int {
	return slices.IndexFunc(row.Cells, func(c cell.Cell) bool { return !c.Blank() })
}

// headsGroup reports whether a row is a label in a column and figures after it, above a row whose label is one column further in.
func headsGroup(row, next gridRow, column int) bool {
	stepped := indent(row) == column && indent(next) == column+1 && cellAt(row, column+1).Blank()
	return stepped && takeCensus(row).isLabelledFigures() && next.Cells[column+1].Shape() == cell.LooksWord
}

// findOutline returns a reader for the rows if their first ones are such a report, and otherwise nil.
func findOutline(head []gridRow, whole bool) *outline {
	depth := 0
	for depth+1 < len(head) && headsGroup(head[depth], head[depth+1], depth) {
		depth++
	}
	if depth == 0 {
		return nil
	}
	trial := &outline{depth: depth}
	for _, row := range head {
		trial.take(row.clone())
	}
	if whole {
		trial.finish()
	}
	if trial.wrong != nil && !trial.proven {
		return nil
	}
	return &outline{depth: depth}
}

// take reports whether a row is data, and if so fills in the names of its groups.
func (o *outline) take(row gridRow) bool {
	level := indent(row)
	if level < o.depth {
		o.closeFrom(level)
		o.open = append(o.open, heading{gridRow: row.clone()})
		o.headings++
		return false
	}
	o.all = addFigures(o.all, row)
	for i := range o.open {
		h := &o.open[i]
		h.sums, h.rows = addFigures(h.sums, row), h.rows+1
		column := indent(h.gridRow)
		row.Cells[column] = h.Cells[column]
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
		if indent(h.gridRow) < level {
			return
		}
		o.open = o.open[:len(o.open)-1]
		switch {
		case o.sumsUp(h):
			o.proven = o.proven || h.rows > 1
		case o.wrong == nil:
			o.wrong = &h
		}
	}
}

// finish closes the report, whose last row may be the total of all.
func (o *outline) finish() {
	if len(o.open) == 1 && o.open[0].rows == 0 {
		o.open[0].sums = o.all
	}
	o.closeFrom(0)
}

func (o *outline) sumsUp(h heading) bool {
	for i := o.depth + 1; i < len(h.Cells); i++ {
		figure, ok := h.Cells[i].Figure()
		if ok && figure != 0 && (i >= len(h.sums) || !h.sums[i].gives(total, figure)) {
			return false
		}
	}
	return h.sums != nil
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
			g.outline.finish()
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
