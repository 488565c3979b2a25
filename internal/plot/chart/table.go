package chart

import (
	"slices"
	"strings"
)

// Table is a grid of shaded cells. Each heading is a list of lines.
type Table struct {
	// Corner heads the rows' headings.
	Corner        string
	Rows, Columns [][]string
	// Cells holds each row's cells, nil where there is nothing to show.
	Cells [][]*Cell
}

// Cell is text on a shade from -1, orange, to 1, blue.
type Cell struct {
	Lines []string
	Shade float64
	// Bar, above 0, is the share of the cell's width that a bar below the text fills.
	Bar float64
}

// Table adds a table. Columns that do not fit continue in further blocks, each
// with only the rows that have something in it.
func (f *Figure) Table(t Table) {
	const pad = 6
	side, need := plainText.width(t.Corner), 44.0
	for i, heading := range t.Rows {
		side = max(side, plainText.widest(heading))
		for _, cell := range t.Cells[i] {
			if cell != nil {
				need = max(need, plainText.widest(cell.Lines))
			}
		}
	}
	for _, heading := range t.Columns {
		need = max(need, boldText.widest(heading))
	}
	side, need = min(side+2*pad, max(0.3*f.Room(), 130)), min(need, 150)+2*pad+2
	most := max(int((f.Room()-side)/need), 1)
	blocks := (len(t.Columns) + most - 1) / most
	for first := 0; first < len(t.Columns); {
		count := (len(t.Columns) - first + blocks - 1) / blocks
		width := min((f.Room()-side)/float64(count), 220)
		left := func(k int) float64 { return margin + side + float64(k)*width }
		f.y += pad
		headings, tallest := make([][]string, count), 1
		for k := range headings {
			headings[k] = boldText.wrapAll(t.Columns[first+k], width-2*pad-2, 3)
			tallest = max(tallest, len(headings[k]))
		}
		for k, lines := range headings {
			f.hint(strings.Join(t.Columns[first+k], ", "), func() { f.lines(left(k)+pad, f.y+boldText.height(tallest-len(lines)), lines, boldText) })
		}
		f.lines(margin, f.y+boldText.height(tallest-1), []string{mutedText.clip(t.Corner, side-pad)}, mutedText)
		f.y += boldText.height(tallest) + pad
		for i, heading := range t.Rows {
			cells := t.Cells[i][first : first+count]
			if !slices.ContainsFunc(cells, func(c *Cell) bool { return c != nil }) {
				continue
			}
			lines := plainText.wrapAll(heading, side-pad, 3)
			height, texts := plainText.height(len(lines)), make([][]string, count)
			for k, cell := range cells {
				if cell == nil {
					continue
				}
				texts[k] = plainText.wrapAll(cell.Lines, width-2*pad-2, 2)
				if cell.Bar > 0 {
					height = max(height, plainText.height(len(texts[k]))+8)
				}
				height = max(height, plainText.height(len(texts[k])))
			}
			f.box(margin, f.y-1.5, left(count)-margin-2, 1, 0, faint)
			f.hint(strings.Join(heading, ", "), func() { f.lines(margin, f.y+pad-1, lines, plainText) })
			for k, cell := range cells {
				if cell == nil {
					continue
				}
				f.box(left(k), f.y, width-2, height+2*pad, 2, shade(cell.Shade))
				f.lines(left(k)+pad, f.y+pad-1, texts[k], plainText)
				if cell.Bar > 0 {
					f.box(left(k)+pad, f.y+plainText.height(len(texts[k]))+pad+3, max(cell.Bar*(width-2*pad-2), 1), 5, 0, ink)
				}
			}
			f.y += height + 2*pad + 2
		}
		first, blocks, f.y = first+count, blocks-1, f.y+pad
	}
}
