package display

import (
	"bufio"
	"fmt"
	"slices"
	"strings"
)

// records prints each row as a list of names and values, for a table that is
// too wide for the screen.
type records struct {
	w                     *bufio.Writer
	names                 []gridCell
	nameWidth, valueWidth int
	count                 int
}

const recordBar = " │ "

// newRecords takes over from a grid that has been measured.
func newRecords(g *grid) *records {
	r := &records{w: g.w, names: g.titles, nameWidth: 1}
	for _, name := range g.titles {
		for _, line := range appendLines(nil, name.text, max(g.Screen/2, 1), true) {
			r.nameWidth = max(r.nameWidth, width(line))
		}
	}
	r.valueWidth = max(min(slices.Max(g.widths), g.Screen-r.nameWidth-width(recordBar)), 1)
	return r
}

// print prints the rows that cells holds, one after another.
func (r *records) print(cells []gridCell) {
	for row := range slices.Chunk(cells, len(r.names)) {
		r.count++
		title := fmt.Sprintf("── row %d ", r.count)
		fmt.Fprintln(r.w, title+strings.Repeat("─", max(r.nameWidth+width(recordBar)+r.valueWidth-width(title), 2)))
		for i, cell := range row {
			names, values := appendLines(nil, r.names[i].text, r.nameWidth, true), appendLines(nil, cell.text, r.valueWidth, true)
			for level := range max(len(names), len(values)) {
				name := lineAt(names, level)
				line := name + strings.Repeat(" ", max(r.nameWidth-width(name), 0)) + recordBar + lineAt(values, level)
				fmt.Fprintln(r.w, strings.TrimRight(line, " "))
			}
		}
	}
}
