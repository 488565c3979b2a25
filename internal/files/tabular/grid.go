package tabular

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/note"
)

// headRows is how many rows are studied to find the header.
const headRows = 100

// lines is a file of rows in which people lay out a table as they please.
type lines interface {
	Next() (cell.Row, error)
}

// gridRow is a row that is not blank.
type gridRow struct {
	cell.Row
	afterGap bool
}

func (r gridRow) clone() gridRow {
	r.Cells = slices.Clone(r.Cells)
	return r
}

// grid finds the table in a delimited file or a sheet: it leaves out blank rows,
// titles above the header, units below it, and totals and footnotes at the end.
type grid struct {
	source  lines
	options Options
	rules   *cell.Rules
	fields  []cell.Field
	// width is the number of fields in each record of a delimited file.
	width int
	// head holds rows that were read ahead, and headErr what ended them.
	head    []gridRow
	headErr error
	// footer holds the latest rows while they look like totals or footnotes.
	// If data follows, they move to ready.
	footer, ready []gridRow
	// label is that of the row last returned, and levels holds the line at which
	// each bare label other than a total first stood among the data.
	label  label
	levels map[string]int
	// headers are the rows that name the columns and their units, and repeats counts their later copies.
	headers []gridRow
	repeats int
	notes   []note.Hint
}

func newGrid(source lines, options Options, rules *cell.Rules) (*grid, error) {
	g := &grid{source: source, options: options, rules: rules, levels: map[string]int{}}
	for len(g.head) < headRows && g.headErr == nil {
		var row gridRow
		if row, g.headErr = g.readFilled(); g.headErr == nil {
			g.head = append(g.head, row.clone())
		}
	}
	if failed := g.headErr != nil && !errors.Is(g.headErr, io.EOF); failed && len(g.head) < 2 {
		return nil, g.headErr
	} else if len(g.head) == 0 {
		return nil, errEmpty
	}
	return g, g.readHeader()
}

func (g *grid) delimited() bool { return g.rules.Separator != 0 }

// keeps reports whether the user calls a line data, whatever it looks like.
func (g *grid) keeps(line int) bool {
	return g.options.KeepRows || slices.Contains(g.options.KeepLines, line)
}

// isLevel reports whether a label such as Average has stood among the data.
func (g *grid) isLevel(l label) bool { return g.levels[l.text] > 0 }

func (g *grid) readFilled() (gridRow, error) {
	for gap := false; ; {
		row, err := g.source.Next()
		if err != nil {
			return gridRow{}, err
		}
		filled := g.options.keepBlank || slices.ContainsFunc(row.Cells, func(c cell.Cell) bool { return !c.Blank() })
		if _, dropped := slices.BinarySearch(g.options.DropLines, row.Line); filled && !dropped && row.Line >= g.options.HeaderLine {
			return gridRow{row, gap}, nil
		}
		gap = gap || !filled
	}
}

func (g *grid) read() (row gridRow, err error) {
	switch {
	case len(g.head) > 0:
		row, g.head = g.head[0], g.head[1:]
		return row, nil
	case g.headErr != nil:
		return row, g.headErr
	}
	return g.readFilled()
}

// Fields implements records.
func (g *grid) Fields() []cell.Field { return g.fields }

// Notes implements records.
func (g *grid) Notes() []note.Hint {
	notes := slices.Clone(g.notes)
	if g.repeats > 0 {
		notes = append(notes, leftOut("the header recurs among the data, and is left out there ("+note.Count(g.repeats, g.rules.Unit)+")"))
	}
	return append(notes, notesOf(g.source)...)
}

// leftOut notes a row that is no data.
func leftOut(text string) note.Hint {
	return note.Hint{Kind: note.Skipped, Text: text, Remedy: note.Advise("{} keeps it", note.OptKeepRows.Set())}
}

func (g *grid) guess(text, advice string, setting note.Setting) {
	g.notes = append(g.notes, note.Hint{Kind: note.Guess, Text: text, Remedy: note.Advise(advice, setting)})
}

// refuse returns a failure in a row.
func (g *grid) refuse(line int, text, advice string, settings ...note.Setting) error {
	return g.rules.At(line, note.Refuse(errors.New(text), advice, settings...))
}

// Next implements records.
func (g *grid) Next() (cell.Row, error) {
	for len(g.ready) == 0 {
		row, err := g.read()
		if err != nil {
			return cell.Row{}, err
		}
		if g.repeatsHeader(row) {
			g.repeats++
			continue
		}
		g.label = g.labelOf(row)
		if g.mayClose(row) {
			g.footer = append(g.footer, row.clone())
			continue
		}
		if len(g.footer) == 0 {
			return g.fit(row.Row)
		}
		g.ready, g.footer = append(g.footer, row), nil
	}
	row := g.ready[0]
	g.ready, g.label = g.ready[1:], g.labelOf(row)
	if g.label.bare() && g.label.statistic != total && !g.isLevel(g.label) {
		g.levels[g.label.text] = row.Line
	}
	return g.fit(row.Row)
}

func (g *grid) labelOf(row gridRow) label {
	if g.options.judged || g.keeps(row.Line) {
		return label{}
	}
	return labelOf(row)
}

// mayClose reports whether the row just read could belong to a closing block of
// statistics, each named once, and footnotes.
func (g *grid) mayClose(row gridRow) bool {
	switch {
	case g.options.judged || g.keeps(row.Line) || len(g.footer) >= headRows:
		return false
	case g.label.bare():
		return !g.isLevel(g.label) && !slices.ContainsFunc(g.footer, func(held gridRow) bool { return firstText(held) == g.label.text })
	}
	return g.isFootnote(row)
}

// fit refuses a ragged record. A sheet's row may be of any length.
func (g *grid) fit(row cell.Row) (cell.Row, error) {
	if g.delimited() && len(row.Cells) != g.width {
		way, setting := "quote values that contain "+separatorName(g.rules.Separator)+", or name another {}", note.OptSeparator.Set()
		if joined := row.Cells[0].Text + "," + row.Cells[len(row.Cells)-1].Text; g.width == 1 && g.rules.Separator == ',' && cell.ShapeOf(joined) == cell.LooksNumber {
			way, setting = "if the comma is part of a number, as a decimal comma is, pass {}", note.OptSeparator.To(";")
		} else if len(row.Cells) < g.width {
			way, setting = "add the missing fields, or leave it out with {}", note.OptDropLine.To(row.Line)
		}
		return row, g.refuse(row.Line, fmt.Sprintf("%s, but the header has %d", note.Count(len(row.Cells), "field"), g.width), way, setting)
	}
	for len(g.fields) < len(row.Cells) {
		g.fields = append(g.fields, cell.Field{})
	}
	return row, nil
}

func separatorName(separator byte) string {
	switch separator {
	case ',':
		return "commas"
	case ';':
		return "semicolons"
	case '\t':
		return "tabs"
	}
	return fmt.Sprintf("%q", separator)
}
