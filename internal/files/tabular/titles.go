package tabular

import (
	"slices"
	"strings"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/note"
)

// findHeader returns the position of the first row of names that is fuller than
// every row above it and about as full as those below. A first row that names
// every column is therefore always the header.
func (g *grid) findHeader() int {
	counts := make([]census, len(g.head))
	fullest := 0
	for i, row := range g.head {
		counts[i] = takeCensus(row)
		fullest = max(fullest, counts[i].filled)
	}
	if first := g.head[0]; g.delimited() && first.Cells[0].Blank() && counts[0].filled == fullest-1 && len(first.Cells) == fullest {
		return 0 // R and pandas give their column of row labels no name
	}
	above, found := 0, 0
	for i, row := range g.head[:min(len(g.head), headRows/2)] {
		n := counts[i]
		if i > 0 && n.filled > above && 2*n.filled > fullest && g.fitsBelow(i) {
			named := n.words > 0 && n.data()+n.missing == 0
			typedBelow := i+1 < len(counts) && counts[i+1].data() > 0
			setApart := row.afterGap || g.delimited() && len(g.head[i-1].Cells) < len(row.Cells) && above == 1
			if named && (setApart || typedBelow && n.years == 0 || 2*above <= n.filled && i+1 < len(counts)) || n.words > 0 && above == 1 && row.afterGap {
				found = i
			}
		}
		if text := firstText(row); n.filled <= 2 && strings.HasSuffix(text, ":") || n.filled < fullest && (strings.HasPrefix(text, "# ") || n.filled == 2 && slices.ContainsFunc(row.Cells, isStamp)) {
			n.filled = 1 // "Exported:" and its value, a comment, or a title and its date
		}
		if above = max(above, n.filled); n.data() > 0 && (found > 0 || n.filled > 2 && 2*n.filled > fullest) {
			break
		}
	}
	return found
}

// findBelowPairs returns the position of the header of a table of two columns,
// which details such as "Owner, Kim" above it match in width. That header is two
// words above a column of numbers or dates, but so is a row with a stray word.
func (g *grid) findBelowPairs() (int, error) {
	const mostPairs = 12
	for i, row := range g.head[:min(len(g.head), mostPairs)] {
		n := takeCensus(row)
		if n.filled > 2 || i > 0 && sameTexts(row, g.head[0]) {
			break
		}
		if i == 0 || n.words != 2 || g.keeps(row.Line) || isUnits(row) || isRule(row) {
			continue
		}
		if row.afterGap && i+1 < len(g.head) && !g.head[i+1].afterGap && g.onlyWordsBelow(i) && g.detailsAbove(i) {
			return 0, g.headerOrData(row, firstText(row))
		}
		for column, c := range row.Cells {
			shape := g.shapeBelow(i, column)
			if c.Blank() || shape == cell.LooksEmpty {
				continue
			}
			alike := slices.ContainsFunc(g.head[:i], func(above gridRow) bool { return cellAt(above, column).Shape() == shape })
			setApart := row.afterGap && !g.head[i+1].afterGap
			switch {
			case setApart && !alike && i > 1:
				return i, nil
			case setApart || !alike:
				return 0, g.headerOrData(row, c.Text)
			}
		}
	}
	return 0, nil
}

func (g *grid) headerOrData(row gridRow, word string) error {
	return g.refuse(row.Line, cell.Quote(word)+" may be a name in the header, with details above it, or a word among the values below",
		"pass {} if it is the header, or {} if it is data", note.OptHeaderLine.To(row.Line), note.OptHeaderLine.To(g.head[0].Line))
}

func (g *grid) onlyWordsBelow(at int) bool {
	return !slices.ContainsFunc(g.head[at+1:], hasFigure)
}

func hasFigure(row gridRow) bool {
	n := takeCensus(row)
	return n.data()+n.years > 0
}

var usualKeys = strings.Fields(`author client company created customer date department exported generated id item key manager
	name owner period prepared printed project report source task team title updated version`)

// detailsAbove reports whether the rows before position at, above a table of only
// words, seem to describe the file. One pair alone may well be the header, so then
// the row at that position must look like one too.
func (g *grid) detailsAbove(at int) bool {
	unusual := func(row gridRow) bool {
		key, rest, _ := strings.Cut(strings.ToLower(firstText(row)), " ")
		return !slices.Contains(usualKeys, key) || !slices.Contains([]string{"", "by", "for", "on", "date", "name"}, rest)
	}
	return slices.ContainsFunc(g.head[:at], hasFigure) || !slices.ContainsFunc(g.head[:max(at, 2)], unusual)
}

// isStamp reports whether a cell is words and a date, as "Printed 2024-03-01".
func isStamp(c cell.Cell) bool {
	words := strings.Fields(c.Text)
	return len(words) > 1 && cell.ShapeOf(words[len(words)-1]) == cell.LooksDate
}

// fitsBelow reports whether most records after position i have as many fields as it.
func (g *grid) fitsBelow(i int) bool {
	same := 0
	for _, row := range g.head[i+1:] {
		if len(row.Cells) == len(g.head[i].Cells) {
			same++
		}
	}
	return !g.delimited() || 2*same >= len(g.head)-i-1 && (same > 0 || g.head[i].afterGap)
}
