package layout

import (
	"strconv"
	"strings"

	"github.com/reckon/reckon/internal/files/cell"
)

// census counts a row's cells by what they look like.
type census struct {
	filled, words, years, missing int
	// durations counts the words such as 1:30, which only their column can show to be figures.
	durations int
}

func takeCensus(row gridRow) (n census) {
	for _, c := range row.Cells {
		switch c.Shape() {
		case cell.LooksEmpty:
			continue
		case cell.LooksWord:
			n.words++
			if c.IsDuration() {
				n.durations++
			}
		case cell.LooksMissing:
			n.missing++
		case cell.LooksNumber:
			if year, err := strconv.Atoi(c.Text); err == nil && year >= 1900 && year <= 2100 {
				n.years++
			}
		}
		n.filled++
	}
	return n
}

// data counts the numbers and dates that are unlikely names.
func (n census) data() int { return n.filled - n.words - n.years - n.missing }

// figures counts the numbers and dates.
func (n census) figures() int { return n.data() + n.years }

// isNames reports whether the row is words, with no cell that only data would hold.
func (n census) isNames() bool { return n.words > 0 && n.data()+n.missing == 0 }

// isLabelledFigures reports whether the row is one text and otherwise figures.
func (n census) isLabelledFigures() bool {
	return n.words-n.durations == 1 && n.figures()+n.durations > 0
}

func firstText(row gridRow) string {
	for _, c := range row.Cells {
		if !c.Blank() {
			return cell.Trim(c.Text)
		}
	}
	return ""
}

// cellAt returns a row's cell, or an empty one past its end.
func cellAt(row gridRow, column int) cell.Cell {
	if column < len(row.Cells) {
		return row.Cells[column]
	}
	return cell.Cell{}
}

// shapeBelow returns the shape, number or date, that a column has throughout the
// head after position at. For any other column it returns LooksEmpty.
func (g *Grid) shapeBelow(at, column int) (common cell.Shape) {
	for _, row := range g.head[at+1:] {
		shape := cellAt(row, column).Shape()
		if shape <= cell.LooksMissing || g.isNoData(row, g.head[at]) {
			continue
		}
		if shape == cell.LooksWord || common != cell.LooksEmpty && shape != common {
			return cell.LooksEmpty
		}
		common = shape
	}
	return common
}

// isNoData reports whether a row below a header is a total, or a header again.
func (g *Grid) isNoData(row, header gridRow) bool {
	return sameTexts(row, header) || g.repeatsHeader(row) || labelOf(row).statistic == total
}

// sameTexts reports whether two rows spell the same, letter case aside.
func sameTexts(a, b gridRow) bool {
	for i := range max(len(a.Cells), len(b.Cells)) {
		if !strings.EqualFold(cell.Trim(cellAt(a, i).Text), cell.Trim(cellAt(b, i).Text)) {
			return false
		}
	}
	return true
}
