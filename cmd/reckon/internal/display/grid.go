package display

import (
	"bufio"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"

	"github.com/reckon/reckon/internal/files/exporter"
	"github.com/reckon/reckon/internal/host"
)

const (
	// blockBytes bounds what a grid holds to measure its columns. A longer
	// result is printed in blocks, and a later block may be wider.
	blockBytes = 64 << 20
	// cellOverhead is the memory a held cell takes besides its text.
	cellOverhead = 48
	// narrowest is the width below which Auto does not squeeze a column.
	narrowest = 12
	tabStop   = 8
)

// rule is a horizontal line, or with an empty fill the frame of a row.
type rule struct{ left, fill, cross, right string }

// frame is how a grid is drawn. A zero rule is left out.
type frame struct{ top, underHeader, betweenRows, bottom, row rule }

func frameOf(mode Mode) frame {
	bars := rule{"| ", "", " | ", " |"}
	switch mode {
	case Column:
		return frame{underHeader: rule{"", "-", "  ", ""}, row: rule{cross: "  "}}
	case Markdown:
		return frame{underHeader: rule{"|-", "-", "-|-", "-|"}, row: bars}
	case Table:
		line := rule{"+-", "-", "-+-", "-+"}
		return frame{line, line, line, line, bars}
	default:
		line := rule{"├─", "─", "─┼─", "─┤"}
		return frame{rule{"┌─", "─", "─┬─", "─┐"}, line, line, rule{"└─", "─", "─┴─", "─┘"}, rule{"│ ", "", " │ ", " │"}}
	}
}

// grid prints rows in aligned columns.
type grid struct {
	Format
	frame
	w        *bufio.Writer
	names    []string
	cells    []string // the rows held, one after another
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
	g := &grid{Format: f, frame: frameOf(f.Mode), w: w, widths: make([]int, len(names)), textual: make([]bool, len(names)),
		lines: make([][]string, len(names))}
	for _, name := range names {
		g.names = append(g.names, g.spell(host.Text(name)))
	}
	if f.Mode == Auto || f.Mode == Markdown {
		g.Wrap = 0
	}
	return g
}

func (g *grid) spell(v host.Value) string {
	g.spelling = appendPlain(g.spelling[:0], v, g.Null)
	switch text := string(g.spelling); {
	case g.Mode == Markdown && !v.IsNumber() && !v.IsNull():
		return exporter.MarkdownCell(text)
	case g.Mode == Auto && v.Kind == host.KindBlob && !utf8.ValidString(text):
		return describeBlob(v)
	default:
		return text
	}
}

func describeBlob(v host.Value) string {
	const shown = 24
	if size := len(v.Bytes()); size > shown {
		return "(a blob of " + host.Integer(size).String() + " bytes)"
	}
	return string(appendLiteral(nil, v))
}

func (g *grid) Row(row []host.Value) error {
	for i, v := range row {
		text := g.spell(v)
		g.cells = append(g.cells, text)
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
	if g.Mode == Auto && !g.started && len(g.cells) == 1 && (strings.Contains(g.cells[0], "\n") || g.Screen > 0 && len(g.cells[0]) > g.Screen-4) {
		// A lone document, such as a model's text, reads best without a frame.
		g.w.WriteString(strings.Join(appendLines(nil, g.cells[0], 0, false), "\n") + "\n")
		return
	}
	if g.printBlock(); g.started && g.records == nil {
		g.printRule(g.bottom)
	}
}

func (g *grid) printBlock() {
	if len(g.cells) == 0 {
		return
	}
	g.measure()
	if g.Mode == Auto && g.Screen > 0 && !g.squeeze() && !g.started {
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
	if !g.started && (g.Mode != Column || g.Headers) {
		g.printRule(g.top)
		g.printRow(g.names, true)
		g.printRule(g.underHeader)
	}
	for row := range slices.Chunk(g.cells, len(g.names)) {
		if g.started && g.tall && g.Mode == Column {
			g.w.WriteByte('\n')
		} else if g.started && g.tall {
			g.printRule(g.betweenRows)
		}
		g.printRow(row, false)
		g.started = true
	}
}

// measure widens the columns to hold the names and the rows held.
func (g *grid) measure() {
	var lines []string
	for _, cells := range [][]string{g.names, g.cells} {
		for i, cell := range cells {
			column := i % len(g.names)
			lines = appendLines(lines[:0], cell, g.Wrap, false)
			g.tall = g.tall || len(lines) > 1
			for _, line := range lines {
				g.widths[column] = max(g.widths[column], width(line))
			}
		}
	}
}

// squeeze narrows the widest columns of text until the table fits the screen.
// If that cannot be done, they stay whole and it returns false.
func (g *grid) squeeze() bool {
	for limit := min(slices.Max(g.widths), g.Screen); limit >= min(narrowest, slices.Max(g.widths)); limit-- {
		widths, total := slices.Clone(g.widths), 1
		for i := range widths {
			if g.textual[i] {
				widths[i] = min(widths[i], limit)
			}
			total += widths[i] + 3
		}
		if total <= g.Screen {
			g.tall = g.tall || !slices.Equal(widths, g.widths)
			g.widths = widths
			return true
		}
	}
	return false
}

func (g *grid) printRule(r rule) {
	if r.fill == "" {
		return
	}
	parts := make([]string, len(g.widths))
	for i, n := range g.widths {
		parts[i] = strings.Repeat(r.fill, n)
	}
	g.w.WriteString(r.left + strings.Join(parts, r.cross) + r.right + "\n")
}

func (g *grid) printRow(cells []string, header bool) {
	lines, height := g.lines, 1
	for i, cell := range cells {
		if g.Mode == Auto {
			lines[i] = appendLines(lines[i][:0], cell, g.widths[i], true)
		} else {
			lines[i] = appendLines(lines[i][:0], cell, g.Wrap, false)
		}
		height = max(height, len(lines[i]))
	}
	for level := range height {
		line, lead := g.w.AvailableBuffer(), g.row.left
		for i := range cells {
			text := lineAt(lines[i], level)
			spare, indent := max(g.widths[i]-width(text), 0), 0
			if header && g.Mode != Column {
				indent = spare / 2
			} else if g.Mode == Auto && !g.textual[i] {
				indent = spare
			}
			for _, part := range [...]string{lead, strings.Repeat(" ", indent), text, strings.Repeat(" ", spare-indent)} {
				line = append(line, part...)
			}
			lead = g.row.cross
		}
		g.w.Write(append(append(line, g.row.right...), '\n'))
	}
}

// lineAt returns a line of a cell, or "" below its last.
func lineAt(lines []string, level int) string {
	if level < len(lines) {
		return lines[level]
	}
	return ""
}

func isPlain(text string) bool {
	for _, c := range []byte(text) {
		if c < ' ' || c >= unicode.MaxASCII {
			return false
		}
	}
	return true
}

// width counts the terminal cells that a line takes.
func width(line string) int {
	if isPlain(line) {
		return len(line)
	}
	return runewidth.StringWidth(line)
}

// appendLines splits text into lines of at most limit cells, or any length for
// 0, if possible between words. Tabs become spaces, and any other control
// character ends a line, so that none reaches a terminal.
func appendLines(lines []string, text string, limit int, betweenWords bool) []string {
	if isPlain(text) && (limit == 0 || len(text) <= limit) {
		return append(lines, text)
	}
	var line []byte
	used := 0
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if unicode.IsControl(r) && r != '\t' {
			lines, line, used = append(lines, string(line)), line[:0], 0
			continue
		}
		size, repeat := runewidth.RuneWidth(r), 1
		if r == '\t' {
			r, size, repeat = ' ', 1, tabStop-used%tabStop
		}
		for range repeat {
			if limit > 0 && used > 0 && used+size > limit {
				whole := string(line)
				cut := len(whole)
				if space := strings.LastIndexByte(whole, ' '); betweenWords && space > 0 {
					cut = space + 1
				}
				lines, line, used = append(lines, whole[:cut]), append(line[:0], whole[cut:]...), width(whole[cut:])
			}
			line, used = utf8.AppendRune(line, r), used+size
		}
	}
	if len(line) > 0 || len(lines) == 0 {
		lines = append(lines, string(line))
	}
	return lines
}
