package tabular

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/reckon/reckon/internal/cell"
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

func (g *grid) readHeader() error {
	if g.options.NoHeader {
		g.width = len(g.head[0].Cells)
		g.fields = make([]cell.Field, g.width)
		return nil
	}
	if g.options.HeaderLine == 0 {
		if err := g.skipTitles(); err != nil {
			return err
		}
	}
	header := g.head[0]
	g.head, g.width = g.head[1:], len(header.Cells)
	for _, c := range header.Cells {
		g.fields = append(g.fields, cell.Field{Name: cell.CleanName(c.Text)})
	}
	if g.delimited() {
		g.allowTrailingSeparator(header)
	}
	if len(g.head) > 0 && isRule(g.head[0]) && !g.options.KeepRows {
		g.notes = append(g.notes, g.rules.Place(g.head[0].Line)+" underlines the header and is left out")
		g.head = g.head[1:]
	}
	if g.options.KeepRows || len(g.head) < 2 {
		return nil
	}
	return g.skipUnits()
}

func (g *grid) skipTitles() error {
	if at := g.findHeader(); at > 0 {
		g.notes = append(g.notes, fmt.Sprintf("the header is %s; what stands above it, from %s, is left out (--header-line overrides that)",
			g.rules.Place(g.head[at].Line), cell.Quote(firstText(g.head[0]))))
		g.head = g.head[at:]
	}
	header := g.head[0]
	n := takeCensus(header)
	if n.data() > 0 && n.data() >= n.words && (n.words == 0 || len(g.head) > 1 && sameShapes(header, g.head[1])) {
		return fmt.Errorf("%s: it looks like data, not a header; pass --no-header, or --header-line %d if it does name the columns", g.rules.Place(header.Line), header.Line)
	} else if n.data() > 0 {
		g.notes = append(g.notes, fmt.Sprintf("%s is the header although it holds numbers or dates; --no-header reads it as data", g.rules.Place(header.Line)))
	}
	return nil
}

func sameShapes(a, b gridRow) bool {
	return slices.EqualFunc(a.Cells, b.Cells, func(x, y cell.Cell) bool {
		return x.Shape() == y.Shape() || min(x.Shape(), y.Shape()) <= cell.LooksMissing
	})
}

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
		if text := firstText(row); n.filled <= 2 && strings.HasSuffix(text, ":") || strings.HasPrefix(text, "# ") && n.filled < fullest {
			n.filled = 1 // "Exported:" and its value, or a comment
		}
		if above = max(above, n.filled); n.data() > 0 && (found > 0 || n.filled > 2 && 2*n.filled > fullest) {
			break
		}
	}
	return found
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

// allowTrailingSeparator accepts a separator that ends the header or every record, but not both.
func (g *grid) allowTrailingSeparator(header gridRow) {
	if len(g.head) == 0 {
		return
	}
	width := len(g.head[0].Cells)
	for _, row := range append([]gridRow{header}, g.head...) {
		surplus := row.Cells[min(width, g.width, len(row.Cells)):]
		if row.Line != header.Line && len(row.Cells) != width || slices.ContainsFunc(surplus, func(c cell.Cell) bool { return !c.Blank() }) {
			return
		}
	}
	g.width = width
}

// skipUnits looks for a second header row: words above columns of numbers.
func (g *grid) skipUnits() error {
	first := g.head[0]
	if n := takeCensus(first); n.data()+n.years > 0 {
		return nil
	}
	var numeric, words, units int
	for i, c := range first.Cells {
		if !g.isNumericBelow(i) {
			continue
		}
		if numeric++; c.Shape() == cell.LooksWord {
			text := cell.Trim(c.Text)
			if words++; cell.IsUnit(strings.TrimPrefix(text, "in ")) || strings.ContainsAny(text[:1], "([") {
				units++
			}
		}
	}
	place := g.rules.Place(first.Line)
	switch {
	case units > 0:
		g.head = g.head[1:]
		g.notes = append(g.notes, place+" holds units and is left out; --keep-rows keeps it")
	case words >= 2 && words == numeric:
		return fmt.Errorf("%s: it has words above columns of numbers, like units or a second header; pass --drop-line %d, --header-line %[2]d, or --keep-rows if it is data", place, first.Line)
	}
	return nil
}

func (g *grid) isNumericBelow(column int) (numeric bool) {
	for _, row := range g.head[1:] {
		if column >= len(row.Cells) || isTotal(row) {
			continue
		}
		shape := row.Cells[column].Shape()
		if shape > cell.LooksNumber {
			return false
		}
		numeric = numeric || shape == cell.LooksNumber
	}
	return numeric
}

// isRule reports whether a row is dashes, as below the header in Markdown and database reports.
func isRule(row gridRow) bool {
	return strings.Contains(firstText(row), "---") && !slices.ContainsFunc(row.Cells, func(c cell.Cell) bool { return strings.Trim(c.Text, "-: ") != "" })
}
