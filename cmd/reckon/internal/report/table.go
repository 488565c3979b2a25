package report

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
	// Key explains the columns.
	Key string
	// Charted lists the columns of a workbook's chart, after the one that labels it.
	Charted []int
	// Scatter makes that chart one of points, not bars.
	Scatter bool
	// SheetOnly keeps the table off the page, where a picture says the same.
	SheetOnly bool
	// Sides gives the page's whole width to two columns of words, below the row's figures.
	Sides bool
	// Highlight is the row, counted from 1, that stands for the model itself.
	Highlight int
}

// Column is a heading, and how its values read.
type Column struct {
	Name   string
	Format Format
}

// Format is a way to show values.
type Format uint8

// The formats.
const (
	Words  Format = iota
	Label         // short text or a number that names something
	Amount        // a number
	Share         // a fraction, shown as a percentage
)

func (t *Table) add(row ...host.Value) { t.Rows = append(t.Rows, row) }

// fill adds the rows of a query.
func (t *Table) fill(conn host.Conn, sql string) (err error) {
	t.Rows, err = host.Query(conn, sql)
	return err
}

// dropEmpty removes the columns in which no row has a value.
func (t *Table) dropEmpty() {
	for j := range slices.Backward(t.Columns) {
		if slices.ContainsFunc(t.Rows, func(row []host.Value) bool { return row[j].String() != "" }) {
			continue
		}
		t.Columns = slices.Delete(t.Columns, j, j+1)
		for i := range t.Rows {
			t.Rows[i] = slices.Delete(t.Rows[i], j, j+1)
		}
	}
}

func (f Format) text(v host.Value) string {
	switch {
	case f == Amount && v.Kind != host.KindText:
		return chart.Number(number(v))
	case f == Share:
		return chart.Share(number(v))
	case v.Kind == host.KindBlob:
		return strconv.Quote(v.Bytes())
	}
	return v.String()
}

// number returns a value as a number, or NaN for NULL.
func number(v host.Value) float64 {
	if v.IsNull() {
		return math.NaN()
	}
	return v.Float()
}
