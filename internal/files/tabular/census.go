package tabular

import (
	"strconv"
	"strings"

	"github.com/reckon/reckon/internal/files/cell"
)

// census counts a row's cells by what they look like.
type census struct {
	filled, words, years, missing int
}

func takeCensus(row gridRow) (n census) {
	for _, c := range row.Cells {
		switch c.Shape() {
		case cell.LooksEmpty:
			continue
		case cell.LooksWord:
			n.words++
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
func (g *grid) shapeBelow(at, column int) (common cell.Shape) {
	for _, row := range g.head[at+1:] {
		shape := cellAt(row, column).Shape()
		if shape <= cell.LooksMissing || labelOf(row).statistic == total || sameTexts(row, g.head[at]) || g.repeatsHeader(row) {
			continue
		}
		if shape == cell.LooksWord || common != cell.LooksEmpty && shape != common {
			return cell.LooksEmpty
		}
		common = shape
	}
	return common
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
