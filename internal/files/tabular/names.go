package tabular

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
func (g *grid) joinedNames(at int) []string {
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
			// A number in the lower row is a year, which names a column only beside another.
			word, left := g.head[at+1].Cells[i].Shape() == cell.LooksWord, g.head[at+1].Cells[i-1].Shape()
			spans = spans || g.shapeBelow(at+1, i) != cell.LooksEmpty && (word || upper == "" && left == cell.LooksNumber)
		} else {
			group = upper
		}
		if names[i] = lower[i]; group != "" && group != lower[i] {
			names[i] = group + "_" + lower[i]
		}
		needed = needed || slices.Contains(lower[:i], lower[i]) && !slices.Contains(names[:i], names[i])
	}
	if !spans || !needed {
		return nil
	}
	return names
}
