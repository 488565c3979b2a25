package tabular

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/reckon/reckon/internal/cell"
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
	subtotal      int // the line of the first totals row that data followed
	notes         []string
}

func newGrid(source lines, options Options, rules *cell.Rules) (*grid, error) {
	g := &grid{source: source, options: options, rules: rules}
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

func (g *grid) readFilled() (gridRow, error) {
	for gap := false; ; gap = true {
		row, err := g.source.Next()
		if err != nil {
			return gridRow{}, err
		}
		filled := g.options.keepBlank || slices.ContainsFunc(row.Cells, func(c cell.Cell) bool { return !c.Blank() })
		if filled && row.Line >= g.options.HeaderLine && !slices.Contains(g.options.DropLines, row.Line) {
			return gridRow{row, gap}, nil
		}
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
func (g *grid) Notes() []string {
	if source, ok := g.source.(interface{ Notes() []string }); ok {
		return slices.Concat(g.notes, source.Notes())
	}
	return g.notes
}

// Next implements records.
func (g *grid) Next() (cell.Row, error) {
	for len(g.ready) == 0 {
		row, err := g.read()
		if err != nil {
			return cell.Row{}, err
		}
		if !g.options.KeepRows && len(g.footer) < headRows && (isTotal(row) || g.isFootnote(row)) {
			g.footer = append(g.footer, row.clone())
			continue
		}
		if len(g.footer) == 0 {
			return g.fit(row.Row)
		}
		if g.subtotal == 0 && isTotal(g.footer[0]) {
			g.subtotal = g.footer[0].Line
		}
		g.ready, g.footer = append(g.footer, row), nil
	}
	row := g.ready[0]
	g.ready = g.ready[1:]
	return g.fit(row.Row)
}

// fit refuses a ragged record. A sheet's row may be of any length.
func (g *grid) fit(row cell.Row) (cell.Row, error) {
	if g.delimited() && len(row.Cells) != g.width {
		way := fmt.Sprintf("quote values that contain %s, or name another --separator", separatorName(g.rules.Separator))
		if len(row.Cells) < g.width {
			way = fmt.Sprintf("add the missing fields, or leave it out with --drop-line %d", row.Line)
		}
		return row, fmt.Errorf("line %d: %s, but the header has %d; %s", row.Line, Count(len(row.Cells), "field"), g.width, way)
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

// Count spells a number of things.
func Count(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return fmt.Sprintf("%d %s", n, thing)
}
