package display

import (
	"bufio"
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/reckon/reckon/internal/files/lines"
	"github.com/reckon/reckon/internal/host"
)

const (
	// blockBytes bounds what a grid holds to measure its columns. A longer
	// result is printed in blocks, and a later block may be wider.
	blockBytes = 64 << 20
	// cellOverhead is the memory a held cell takes besides its text.
	cellOverhead = 56
	// narrowest is the width below which a column is not squeezed to fit the screen.
	narrowest = 12
)

// gridCell is a value as it is spelled.
type gridCell struct {
	text   string
	number bool
}

func (c gridCell) alignment() byte {
	if c.number {
		return 'R'
	}
	return 'L'
}

// grid prints rows in aligned columns.
type grid struct {
	Format
	frame    frame
	w        *bufio.Writer
	titles   []gridCell
	cells    []gridCell // the rows held, one after another
	held     int
	lines    [][]string // of each cell of the row being printed
	spelling []byte
	widths   []int
	textual  []bool // whether a column holds anything but numbers and NULL
	tall     bool   // whether any cell takes several lines
	started  bool
	records  *records // set once Auto finds that the columns cannot fit
}

func newGrid(f Format, w *bufio.Writer, names []string) *grid {
	if f.Style == Markdown { // where a second line would be another row
		f.Wrap, f.Screen, f.Widths = 0, 0, nil
	}
	n := len(names)
	g := &grid{Format: f, frame: f.frame(), w: w, widths: make([]int, n), textual: make([]bool, n), lines: make([][]string, n)}
	for _, title := range f.titles(names) {
		if f.Style == Markdown {
			title = lines.Markdown(title)
		}
		g.titles = append(g.titles, gridCell{text: title})
	}
	return g
}

func (g *grid) spell(v host.Value) string {
	const longestBlobShown = 24
	format := &g.Format
	if g.Style == Auto && g.Blob == BlobAuto && v.Kind == host.KindBlob && !utf8.ValidString(v.Bytes()) {
		format = &Format{Blob: BlobSQL}
		if len(v.Bytes()) > longestBlobShown {
			format.Blob = BlobSize
		}
	}
	g.spelling = format.appendCell(g.spelling[:0], v)
	if g.Style == Markdown && v.Bytes() != "" {
		return lines.Markdown(string(g.spelling))
	}
	return string(g.spelling)
}

func (g *grid) Row(row []host.Value) error {
	for i, v := range row {
		text := g.spell(v)
		g.cells = append(g.cells, gridCell{text, v.IsNumber()})
		g.held += len(text) + cellOverhead
		g.textual[i] = g.textual[i] || !v.IsNumber() && !v.IsNull()
	}
	if g.held < blockBytes {
		return nil
	}
	g.printBlock()
	return g.w.Flush()
}

func (g *grid) End() {
	switch {
	case g.isDocument():
		g.w.WriteString(strings.Join(appendLines(nil, g.cells[0].text, 0, false), "\n") + "\n")
	case g.isList():
		printAcross(g.w, g.cells, g.Screen)
	default:
		g.printBlock()
		if g.started && g.records == nil {
			g.w.WriteString(g.frame.draw(g.frame.bottom, g.widths))
		}
	}
}

// isDocument reports whether the result is a lone long value, such as a model's text, which reads best without a frame.
func (g *grid) isDocument() bool {
	if g.Style != Auto || g.started || len(g.cells) != 1 {
		return false
	}
	text := g.cells[0].text
	return strings.Contains(text, "\n") || g.Screen > 0 && g.frame.span([]int{len(text)}) > g.Screen
}

// isList reports whether the result is one column of single lines that Split can spread across the screen.
func (g *grid) isList() bool {
	bare := g.Style == Split && !g.Titles && len(g.titles) == 1 && !g.started
	return bare && !slices.ContainsFunc(g.cells, func(c gridCell) bool { return strings.ContainsAny(c.text, "\t\n") })
}

func (g *grid) printBlock() {
	if len(g.cells) == 0 {
		return
	}
	g.measure()
	fits := g.Screen == 0 || g.squeeze()
	if !fits && g.Style == Auto && !g.started {
		g.records = newRecords(g)
	}
	if g.records != nil {
		g.records.print(g.cells)
	} else {
		g.printTable()
	}
	g.cells, g.held, g.started = g.cells[:0], 0, true
}

func (g *grid) printTable() {
	if !g.started {
		g.w.WriteString(g.frame.draw(g.frame.top, g.widths))
	}
	if !g.started && g.Titles {
		g.printRow(g.titles, true)
		g.w.WriteString(g.frame.draw(g.frame.underTitles, g.widths))
	}
	between := ""
	switch {
	case g.tall && (g.Style == Column || g.Style == Split):
		between = "\n"
	case g.tall:
		between = g.frame.draw(g.frame.betweenRows, g.widths)
	}
	for row := range slices.Chunk(g.cells, len(g.titles)) {
		if g.started {
			g.w.WriteString(between)
		}
		g.printRow(row, false)
		g.started = true
	}
}

// measure sets the columns' widths for the titles and the rows held.
func (g *grid) measure() {
	measured := [][]gridCell{g.cells}
	if g.Titles {
		measured = append(measured, g.titles)
	}
	var split []string
	for _, cells := range measured {
		for i, c := range cells {
			column := i % len(g.titles)
			split = appendLines(split[:0], c.text, 0, false)
			g.tall = g.tall || len(split) > 1
			for _, line := range split {
				g.widths[column] = max(g.widths[column], width(line))
			}
		}
	}
	for i, natural := range g.widths {
		switch {
		case i < len(g.Widths) && g.Widths[i] != 0:
			g.widths[i] = max(g.Widths[i], -g.Widths[i])
		case g.Wrap > 0:
			g.widths[i] = min(natural, g.Wrap)
		}
		g.tall = g.tall || g.widths[i] < natural
	}
}

// squeeze narrows the widest columns of text until the table fits the screen,
// and reports whether it does. Auto leaves them whole if that cannot be done.
func (g *grid) squeeze() bool {
	if g.Style != Auto && !g.started && g.frame.span(g.widths) > g.Screen {
		g.frame.margin = 0
	}
	widths := slices.Clone(g.widths)
	for limit := min(slices.Max(widths), g.Screen); limit >= narrowest && g.frame.span(widths) > g.Screen; limit-- {
		for i := range widths {
			if g.textual[i] {
				widths[i] = min(widths[i], limit)
			}
		}
	}
	fits := g.frame.span(widths) <= g.Screen
	if fits || g.Style != Auto {
		g.tall = g.tall || !slices.Equal(widths, g.widths)
		g.widths = widths
	}
	return fits
}

func (g *grid) printRow(cells []gridCell, titles bool) {
	height := 1
	for i, c := range cells {
		g.lines[i] = g.limitLines(appendLines(g.lines[i][:0], c.text, g.widths[i], !g.MidWord))
		height = max(height, len(g.lines[i]))
	}
	for level := range height {
		line, lead := g.w.AvailableBuffer(), g.frame.row.left
		for i, c := range cells {
			alignment := byte('C')
			if !titles {
				alignment = g.alignment(i, c)
			}
			line = appendSpaces(append(line, lead...), g.frame.margin)
			line = appendAligned(line, lineAt(g.lines[i], level), g.widths[i], alignment)
			line, lead = appendSpaces(line, g.frame.margin), g.frame.row.cross
		}
		line = bytes.TrimRight(append(line, g.frame.row.right...), " ")
		g.w.Write(append(line, '\n'))
	}
}

func (g *grid) alignment(column int, c gridCell) byte {
	switch {
	case column < len(g.Align):
		return g.Align[column]
	case column < len(g.Widths) && g.Widths[column] < 0:
		return 'R'
	default:
		return c.alignment()
	}
}

// appendAligned pads text to size cells, on the side or sides that L, C or R calls for.
func appendAligned(line []byte, text string, size int, alignment byte) []byte {
	spare, indent := max(size-width(text), 0), 0
	switch alignment {
	case 'C':
		indent = spare / 2
	case 'R':
		indent = spare
	}
	return appendSpaces(append(appendSpaces(line, indent), text...), spare-indent)
}

func appendSpaces(line []byte, n int) []byte {
	for range n {
		line = append(line, ' ')
	}
	return line
}

// lineAt returns a line of a cell, or "" below its last.
func lineAt(cell []string, level int) string {
	if level < len(cell) {
		return cell[level]
	}
	return ""
}
