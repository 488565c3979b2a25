// Package layout finds the table in a delimited file or a sheet, where people lay
// one out as they please: with titles, units, subtotals and footnotes around its rows.
package layout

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

// ErrEmpty reports a file or sheet with nothing in it.
var ErrEmpty = errors.New("it is empty; a table needs at least a header")

// Lines is a file's rows, whatever they hold.
type Lines interface {
	Next() (cell.Row, error)
	// Notes says what the file's format has left out so far.
	Notes() []note.Hint
}

// Options settle what a layout leaves open.
type Options struct {
	// HeaderLine is the line or sheet row of the header; 0 finds it.
	HeaderLine int
	// NoHeader reads the first row as data.
	NoHeader bool
	// DropLines are lines or sheet rows to leave out, in order, and KeepLines those to read as data.
	DropLines, KeepLines []int
	// KeepRows reads rows of units, totals and footnotes as data.
	KeepRows bool
	// KeepBlank reads an empty row as a row of NULLs.
	KeepBlank bool

	judged bool // DropLines holds every row of totals and every footnote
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

// Grid is the table among a file's rows. It leaves out blank rows,
// titles above the header, units below it, and totals and footnotes at the end.
type Grid struct {
	source  Lines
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
	// outline is set for a report whose subtotals stand above their rows.
	outline *outline
	notes   []note.Hint
}

// New reads the rows up to the first of the data.
func New(source Lines, options Options, rules *cell.Rules) (*Grid, error) {
	g := &Grid{source: source, options: options, rules: rules, levels: map[string]int{}}
	for len(g.head) < headRows && g.headErr == nil {
		var row gridRow
		if row, g.headErr = g.readFilled(); g.headErr == nil {
			g.head = append(g.head, row.clone())
		}
	}
	whole := errors.Is(g.headErr, io.EOF)
	switch {
	case len(g.head) < 2 && !whole:
		return nil, g.headErr
	case len(g.head) == 0:
		return nil, ErrEmpty
	}
	if err := g.readHeader(); err != nil {
		return nil, err
	}
	if !options.KeepRows {
		g.outline = findOutline(g.head, whole)
	}
	return g, nil
}

func (g *Grid) delimited() bool { return g.rules.Separator != 0 }

// keeps reports whether the user calls a line data, whatever it looks like.
func (g *Grid) keeps(line int) bool {
	return g.options.KeepRows || slices.Contains(g.options.KeepLines, line)
}

// isLevel reports whether a label such as Average has stood among the data.
func (g *Grid) isLevel(l label) bool { return g.levels[l.text] > 0 }

func (g *Grid) readFilled() (gridRow, error) {
	for gap := false; ; {
		row, err := g.source.Next()
		if err != nil {
			return gridRow{}, err
		}
		filled := g.options.KeepBlank || slices.ContainsFunc(row.Cells, func(c cell.Cell) bool { return !c.Blank() })
		_, dropped := slices.BinarySearch(g.options.DropLines, row.Line)
		if filled && !dropped && row.Line >= g.options.HeaderLine {
			return gridRow{row, gap}, nil
		}
		gap = gap || !filled
	}
}

func (g *Grid) read() (row gridRow, err error) {
	switch {
	case len(g.head) > 0:
		row, g.head = g.head[0], g.head[1:]
		return row, nil
	case g.headErr != nil:
		return row, g.headErr
	}
	return g.readFilled()
}

// Fields names the columns. A sheet's longer rows add to them.
func (g *Grid) Fields() []cell.Field { return g.fields }

// Notes says what has been guessed or left out so far.
func (g *Grid) Notes() []note.Hint {
	notes := slices.Clone(g.notes)
	if g.repeats > 0 {
		times := note.Count(g.repeats, g.rules.Unit)
		notes = append(notes, leftOut("the header recurs among the data, and is left out there ("+times+")"))
	}
	if g.outline != nil {
		notes = append(notes, g.outline.note())
	}
	return append(notes, g.source.Notes()...)
}

// leftOut notes a row that is no data.
func leftOut(text string) note.Hint {
	return note.Hint{Kind: note.Skipped, Text: text, Remedy: note.Advise("{} keeps it", note.OptKeepRows.Set())}
}

func (g *Grid) guess(text, advice string, setting note.Setting) {
	g.notes = append(g.notes, note.Hint{Kind: note.Guess, Text: text, Remedy: note.Advise(advice, setting)})
}

// refuse returns a failure in a row.
func (g *Grid) refuse(line int, text, advice string, settings ...note.Setting) error {
	return g.rules.At(line, note.Refuse(errors.New(text), advice, settings...))
}

// Next returns a row of data, whose slice of cells it may reuse, or io.EOF.
func (g *Grid) Next() (cell.Row, error) {
	if g.outline != nil {
		row, err := g.readOutlined()
		if err != nil {
			return cell.Row{}, err
		}
		return g.fit(row.Row)
	}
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

func (g *Grid) labelOf(row gridRow) label {
	if g.options.judged || g.keeps(row.Line) {
		return label{}
	}
	return labelOf(row)
}

// mayClose reports whether the row just read could belong to a closing block of
// statistics, each named once, and footnotes.
func (g *Grid) mayClose(row gridRow) bool {
	switch {
	case g.options.judged || g.keeps(row.Line) || len(g.footer) >= headRows:
		return false
	case g.label.bare():
		repeated := slices.ContainsFunc(g.footer, func(held gridRow) bool { return firstText(held) == g.label.text })
		return !repeated && !g.isLevel(g.label)
	}
	return g.isFootnote(row)
}

// fit refuses a ragged record. A sheet's row may be of any length.
func (g *Grid) fit(row cell.Row) (cell.Row, error) {
	if g.delimited() && len(row.Cells) != g.width {
		return row, g.ragged(row)
	}
	for len(g.fields) < len(row.Cells) {
		g.fields = append(g.fields, cell.Field{})
	}
	return row, nil
}

func (g *Grid) ragged(row cell.Row) error {
	text := fmt.Sprintf("%s, but the header has %d", note.Count(len(row.Cells), "field"), g.width)
	if g.width != len(g.fields) {
		text = fmt.Sprintf("%s, but the rows above have %d", note.Count(len(row.Cells), "field"), g.width)
	}
	joined := row.Cells[0].Text + "," + row.Cells[len(row.Cells)-1].Text
	splitNumber := g.width == 1 && g.rules.Separator == ',' && cell.ShapeOf(joined) == cell.LooksNumber
	switch {
	case splitNumber:
		return g.refuse(row.Line, text, "if the comma is part of a number, as a decimal comma is, pass {}", note.OptSeparator.To(";"))
	case len(row.Cells) < g.width:
		return g.refuse(row.Line, text, "add the missing fields, or leave it out with {}", note.OptDropLine.To(row.Line))
	}
	advice := "quote values that contain " + separatorName(g.rules.Separator) + ", or name another {}"
	return g.refuse(row.Line, text, advice, note.OptSeparator.Set())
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
