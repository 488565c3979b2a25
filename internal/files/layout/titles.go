package layout

import (
	"slices"
	"strings"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/note"
)

// findHeader returns the position of the first row of names that is fuller than
// every row above it and about as full as those below. A first row that names
// every column is therefore always the header.
func (g *Grid) findHeader() int {
	counts := make([]census, len(g.head))
	fullest := 0
	for i, row := range g.head {
		counts[i] = takeCensus(row)
		fullest = max(fullest, counts[i].filled)
	}
	if g.hasRowLabels(fullest) {
		return 0
	}
	above, found := 0, 0 // the most cells in a row so far, and the header
	for i, row := range g.head[:min(len(g.head), headRows/2)] {
		n := counts[i]
		widens := i > 0 && n.filled > above && 2*n.filled > fullest
		if widens && g.fitsBelow(i) && g.namesColumns(i, counts, above) {
			found = i
		}
		if isDetail(row, n, fullest) {
			n.filled = 1
		}
		above = max(above, n.filled)
		wide := n.filled > 2 && 2*n.filled > fullest
		if n.data() > 0 && (found > 0 || wide) {
			break
		}
	}
	return found
}

// hasRowLabels reports whether the first row names every column but the first, as R and pandas write it.
func (g *Grid) hasRowLabels(fullest int) bool {
	first := g.head[0]
	return g.delimited() && first.Cells[0].Blank() && len(first.Cells) == fullest && takeCensus(first).filled == fullest-1
}

// namesColumns reports whether the row at position i is a header, below rows that fill at most above cells.
func (g *Grid) namesColumns(i int, counts []census, above int) bool {
	row, n := g.head[i], counts[i]
	belowTitle := above == 1
	if belowTitle && row.afterGap {
		return n.words > 0
	}
	hasNext := i+1 < len(counts)
	setApart := row.afterGap || belowTitle && g.delimited() && len(g.head[i-1].Cells) < len(row.Cells)
	aboveFigures := hasNext && counts[i+1].data() > 0 && n.years == 0
	muchWider := hasNext && 2*above <= n.filled
	return n.isNames() && (setApart || aboveFigures || muchWider)
}

// isDetail reports whether a row says one thing about the file: "Exported:" and its value, a comment, or a title and its date.
func isDetail(row gridRow, n census, fullest int) bool {
	text := firstText(row)
	keyed := n.filled <= 2 && strings.HasSuffix(text, ":")
	comment := strings.HasPrefix(text, "# ")
	stamped := n.filled == 2 && slices.ContainsFunc(row.Cells, isStamp)
	return keyed || n.filled < fullest && (comment || stamped)
}

// findBelowPairs returns the position of the header of a table of two columns,
// which details such as "Owner, Kim" above it match in width. That header is two
// words above a column of numbers or dates, but so is a row with a stray word.
func (g *Grid) findBelowPairs() (int, error) {
	const mostPairs = 12
	for i, row := range g.head[:min(len(g.head), mostPairs)] {
		n := takeCensus(row)
		if n.filled > 2 || i > 0 && sameTexts(row, g.head[0]) {
			break
		}
		twoNames := n.words == 2 && n.durations == 0 && !isUnits(row) && !isRule(row)
		if i == 0 || !twoNames || g.keeps(row.Line) {
			continue
		}
		setApart := g.startsBlock(i)
		if setApart && g.onlyWordsBelow(i) && g.detailsAbove(i) {
			return 0, g.headerOrData(row, firstText(row))
		}
		for column, c := range row.Cells {
			shape := g.shapeBelow(i, column)
			if c.Blank() || shape == cell.LooksEmpty {
				continue
			}
			alike := slices.ContainsFunc(g.head[:i], func(above gridRow) bool { return cellAt(above, column).Shape() == shape })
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

// startsBlock reports whether the row at position i has a gap above it and a row right below.
func (g *Grid) startsBlock(i int) bool {
	return g.head[i].afterGap && i+1 < len(g.head) && !g.head[i+1].afterGap
}

func (g *Grid) headerOrData(row gridRow, word string) error {
	return g.refuse(row.Line, cell.Quote(word)+" may be a name in the header, with details above it, or a word among the values below",
		"pass {} if it is the header, or {} if it is data", note.OptHeaderLine.To(row.Line), note.OptHeaderLine.To(g.head[0].Line))
}

func (g *Grid) onlyWordsBelow(at int) bool {
	return !slices.ContainsFunc(g.head[at+1:], hasFigure)
}

func hasFigure(row gridRow) bool { return takeCensus(row).figures() > 0 }

var usualKeys = strings.Fields(`author client company created customer date department exported generated id item key manager
	name owner period prepared printed project report source task team title updated version`)

// detailsAbove reports whether the rows before position at, above a table of only
// words, seem to describe the file. One pair alone may well be the header, so then
// the row at that position must look like one too.
func (g *Grid) detailsAbove(at int) bool {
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
func (g *Grid) fitsBelow(i int) bool {
	same := 0
	for _, row := range g.head[i+1:] {
		if len(row.Cells) == len(g.head[i].Cells) {
			same++
		}
	}
	most := 2*same >= len(g.head)-i-1
	return !g.delimited() || most && (same > 0 || g.head[i].afterGap)
}
