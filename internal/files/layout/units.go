package layout

import (
	"slices"
	"strings"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/note"
)

// skipUnits leaves out rules and units below the header.
func (g *Grid) skipUnits() error {
	for len(g.head) > 0 && !g.keeps(g.head[0].Line) {
		row := g.head[0]
		place := g.rules.Place(row.Line)
		switch numeric, words, units := g.countAboveNumbers(); {
		case isRule(row):
			g.notes = append(g.notes, leftOut(place+" holds only dashes and is left out"))
		case units > 0 && isUnits(row):
			g.notes = append(g.notes, leftOut(place+" holds units and is left out"))
		case units > 0 || words >= 2 && words == numeric:
			return g.refuse(row.Line, "it has words above columns of numbers, like units or a second header", "pass {}, {}, or {} if it is data",
				note.OptDropLine.To(row.Line), note.OptHeaderLine.To(row.Line), note.OptKeepLine.To(row.Line))
		default:
			return nil
		}
		g.head, g.headers = g.head[1:], append(slices.Clip(g.headers), row)
	}
	return nil
}

// countAboveNumbers counts the first row's cells that stand above columns of
// numbers, and the words and units among them. A row with a number has none.
func (g *Grid) countAboveNumbers() (numeric, words, units int) {
	if hasFigure(g.head[0]) {
		return 0, 0, 0
	}
	for i, c := range g.head[0].Cells {
		if g.shapeBelow(0, i) != cell.LooksNumber {
			continue
		}
		numeric++
		if c.Shape() != cell.LooksWord || c.IsDuration() {
			continue
		}
		words++
		if isUnit(c) {
			units++
		}
	}
	return numeric, words, units
}

func isUnit(c cell.Cell) bool {
	text := cell.Trim(c.Text)
	return cell.IsUnit(strings.TrimPrefix(text, "in ")) || strings.HasPrefix(text, "(") || strings.HasPrefix(text, "[")
}

// isUnits reports whether every word of a row is a unit, and none could be a size such as M.
func isUnits(row gridRow) bool {
	return !slices.ContainsFunc(row.Cells, func(c cell.Cell) bool {
		return c.Shape() > cell.LooksMissing && (!isUnit(c) || c.Text == "S" || c.Text == "M")
	})
}

// isRule reports whether a row is dashes, as below the header in Markdown and
// database reports, or in place of units. A lone dash is a missing value.
func isRule(row gridRow) bool {
	text := firstText(row)
	dashed := strings.Contains(text, "---") || strings.ContainsAny(text, "-–—") && len(row.Cells) > 1
	return dashed && !slices.ContainsFunc(row.Cells, func(c cell.Cell) bool { return strings.Trim(c.Text, "-–—: ") != "" })
}
