package document

import (
	"math"
	"slices"
	"strconv"

	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/plot/chart"
)

// Table holds values unrounded, as a workbook needs them.
type Table struct {
	// Name is that of its sheet.
	Name    string
	Columns []Column
	Rows    [][]host.Value
	// Totals are rows that sum up the others, and stand below them.
	Totals [][]host.Value
	// Key explains the columns.
	Key string
	// Chart, if set, is drawn in a workbook.
	Chart *Chart
	// SheetOnly keeps the table off the page, where a picture says the same.
	SheetOnly bool
	// Shown, if not 0, is how many rows the page lists. A sheet has them all.
	Shown int
	// Highlight is the row, counted from 1, that stands out.
	Highlight int
}

// Chart names the columns of a workbook's chart.
type Chart struct {
	X string
	// Y holds one column or two.
	Y []string
	// Scatter draws points around the line y = x, and not bars.
	Scatter bool
}

// Bars returns a chart with a bar of each y for each x.
func Bars(x string, y ...string) *Chart { return &Chart{X: x, Y: y} }

// Column is a heading, and how its values read.
type Column struct {
	Name   string
	Format Format
	// SheetOnly keeps the column off the page.
	SheetOnly bool
}

// Format is a way to show values.
type Format uint8

// The formats.
const (
	Words  Format = iota
	Label         // short text, a date, or a number that names something
	Amount        // a number
	Share         // a fraction, shown as a percentage
	Detail        // words that the page puts on a line of their own, below the row
)

// Named returns a column of this format.
func (f Format) Named(name string) Column { return Column{Name: name, Format: f} }

// NewTable returns a table with no rows.
func NewTable(name string, columns ...Column) *Table { return &Table{Name: name, Columns: columns} }

// Add appends a row, with a value for each column. It keeps the values, so clone borrowed ones.
func (t *Table) Add(row ...host.Value) { t.Rows = append(t.Rows, row) }

// Index returns the position of the named column, or -1.
func (t *Table) Index(name string) int {
	return slices.IndexFunc(t.Columns, func(c Column) bool { return c.Name == name })
}

// DropEmpty removes the columns in which no row has a value.
func (t *Table) DropEmpty() {
	for j := range slices.Backward(t.Columns) {
		if slices.ContainsFunc(t.Rows, func(row []host.Value) bool { return row[j].String() != "" }) {
			continue
		}
		t.Columns = slices.Delete(t.Columns, j, j+1)
		for _, rows := range [][][]host.Value{t.Rows, t.Totals} {
			for i := range rows {
				rows[i] = slices.Delete(rows[i], j, j+1)
			}
		}
	}
}

// Text returns a value as the page shows it.
func (f Format) Text(v host.Value) string {
	switch {
	case v.Kind == host.KindBlob:
		return strconv.Quote(v.Bytes())
	case v.Kind == host.KindText:
		return v.String()
	case f == Amount:
		return chart.Number(Number(v))
	case f == Share:
		return chart.Share(Number(v))
	}
	return v.String()
}

// Number returns a value as a number, or NaN for NULL.
func Number(v host.Value) float64 {
	if v.IsNull() {
		return math.NaN()
	}
	return v.Float()
}
