package layout

import (
	"slices"

	"github.com/reckon/reckon/internal/files/cell"
)

func namesOf(row gridRow) []string {
	names := make([]string, len(row.Cells))
	for i, c := range row.Cells {
		names[i] = cell.CleanName(c.Text)
	}
	return names
}

// joinedNames reads the row at a position and the next as one header, in which a
// group's name spans several columns: Effort above Plan and Actual gives Effort_Plan
// and Effort_Actual. It returns nil if they are no such header, or if the lower
// row names every column by itself. Merged cells need not be known, because all
// but the first of them are blank, in a sheet and in the CSV saved from it.
func (g *Grid) joinedNames(at int) []string {
	if at+2 >= len(g.head) || g.head[at+1].afterGap || g.keeps(g.head[at+1].Line) {
		return nil
	}
	above, below := takeCensus(g.head[at]), takeCensus(g.head[at+1])
	if above.filled < 2 || above.data() > 0 || below.data() > 0 {
		return nil
	}
	width := max(len(g.head[at].Cells), len(g.head[at+1].Cells))
	names, lower := make([]string, width), make([]string, width)
	copy(names, namesOf(g.head[at]))
	copy(lower, namesOf(g.head[at+1]))
	var group string
	var spans, needed bool
	for i, upper := range names {
		if lower[i] == "" {
			group, needed = "", needed || upper != ""
			continue
		}
		if group != "" && (upper == "" || upper == group) {
			spans = spans || g.namesFigures(at+1, i, upper == "")
		} else {
			group = upper
		}
		names[i] = lower[i]
		if group != "" && group != lower[i] {
			names[i] = group + "_" + lower[i]
		}
		toldApart := slices.Contains(lower[:i], lower[i]) && !slices.Contains(names[:i], names[i])
		needed = needed || toldApart
	}
	if !spans || !needed {
		return nil
	}
	return names
}

// namesFigures reports whether a cell of the row at a position is a name above numbers or dates.
// A number there is a year, which names a column only beside another and below a merged cell.
func (g *Grid) namesFigures(at, column int, merged bool) bool {
	cells := g.head[at].Cells
	named := cells[column].Shape() == cell.LooksWord || merged && cells[column-1].Shape() == cell.LooksNumber
	return named && g.shapeBelow(at, column) != cell.LooksEmpty
}
