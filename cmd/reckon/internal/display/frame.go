package display

import "strings"

// rule is a horizontal line, or with an empty fill the frame of a row.
type rule struct{ left, fill, cross, right string }

// frame is how a grid is drawn. A zero rule is left out.
type frame struct {
	top, underTitles, betweenRows, bottom, row rule
	// margin is the number of spaces on each side of a cell.
	margin int
}

func (f *Format) frame() frame {
	bars := rule{"|", "", "|", "|"}
	var drawn frame
	switch f.Style {
	case Column, Split:
		return frame{underTitles: rule{fill: "-", cross: "  "}, row: rule{cross: "  "}}
	case Markdown:
		return frame{underTitles: rule{"|", "-", "|", "|"}, row: bars, margin: 1}
	case Table:
		line := rule{"+", "-", "+", "+"}
		drawn = frame{top: line, underTitles: line, betweenRows: line, bottom: line, row: bars, margin: 1}
	default:
		drawn = frame{
			top: rule{"╭", "─", "┬", "╮"}, underTitles: rule{"╞", "═", "╪", "╡"}, betweenRows: rule{"├", "─", "┼", "┤"},
			bottom: rule{"╰", "─", "┴", "╯"}, row: rule{"│", "", "│", "│"}, margin: 1,
		}
	}
	if f.NoBorder {
		drawn.top, drawn.bottom = rule{}, rule{}
		for _, r := range []*rule{&drawn.underTitles, &drawn.betweenRows, &drawn.row} {
			r.left, r.right = "", ""
		}
	}
	return drawn
}

// span returns the width of a table with such columns.
func (f *frame) span(widths []int) int {
	total := width(f.row.left+f.row.right) + width(f.row.cross)*(len(widths)-1)
	for _, n := range widths {
		total += n + 2*f.margin
	}
	return total
}

// draw returns a rule's line over such columns.
func (f *frame) draw(r rule, widths []int) string {
	if r.fill == "" {
		return ""
	}
	parts := make([]string, len(widths))
	for i, n := range widths {
		parts[i] = strings.Repeat(r.fill, n+2*f.margin)
	}
	return r.left + strings.Join(parts, r.cross) + r.right + "\n"
}
