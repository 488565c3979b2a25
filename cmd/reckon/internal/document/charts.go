package document

import (
	"errors"
	"fmt"
	"slices"

	"github.com/xuri/excelize/v2"

	"github.com/reckon/reckon/internal/files/exporter"
	"github.com/reckon/reckon/internal/host"
)

// mostBars is how many rows of a sheet its bar chart shows.
const mostBars = 40

// Two charts of this size in pixels, each given chartRows rows, fit a page of A4 or Letter.
const (
	chartWidth, chartHeight = 600, 360
	chartRows               = 22
)

const ink = "1C242C"

// addCharts stacks charts on a sheet of their own. Beside a table, rows that wrap
// would stretch them and a page's edge would cut them.
func addCharts(book *exporter.Workbook, name string, charts []*excelize.Chart) error {
	file, err := book.Excelize()
	if err != nil || charts == nil {
		return err
	}
	sheet, err := book.AddBlankSheet(name)
	if err != nil {
		return err
	}
	err = file.SetSheetView(sheet, 0, &excelize.ViewOptions{ShowGridLines: new(false)})
	for k, c := range charts {
		corner := fmt.Sprint("A", k*chartRows+1)
		err = errors.Join(err, file.AddChart(sheet, corner, c))
		if k > 0 && k%2 == 0 {
			err = errors.Join(err, file.InsertPageBreak(sheet, corner))
		}
	}
	return err
}

func chartTitle(text string) excelize.ChartTitle {
	return excelize.ChartTitle{Paragraph: []excelize.RichTextRun{{Text: text, Font: &excelize.Font{Color: ink}}}}
}

func solid(colour string) excelize.Fill {
	return excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{colour}}
}

// chart returns a native chart of the table's cells on the given sheet.
func (t *Table) chart(sheet string) *excelize.Chart {
	x, y := t.Index(t.Chart.X), t.Index(t.Chart.Y[0])
	c := &excelize.Chart{
		Type: excelize.Col, Title: chartTitle(t.Name), VaryColors: new(false),
		Dimension: excelize.ChartDimension{Width: chartWidth, Height: chartHeight},
		Legend:    excelize.ChartLegend{Position: "bottom"},
		XAxis:     excelize.ChartAxis{Title: chartTitle(t.Chart.X), Font: excelize.Font{Color: ink}},
		YAxis:     excelize.ChartAxis{MajorGridLines: true, Font: excelize.Font{Color: ink}},
	}
	if len(t.Chart.Y) == 1 {
		c.YAxis.Title, c.Legend.Position = chartTitle(t.Chart.Y[0]), "none"
	}
	if t.Columns[y].Format == Share {
		c.YAxis.NumFmt.CustomNumFmt, c.YAxis.Maximum = "0%", new(1.0)
	}
	if !slices.ContainsFunc(t.Rows, func(row []host.Value) bool { return row[y].Float() < 0 }) {
		c.YAxis.Minimum = new(0.0)
	}
	rows := len(t.Rows)
	if rows > mostBars && !t.Chart.Scatter {
		rows, c.Title = mostBars, chartTitle(fmt.Sprintf("%s: the first %d", t.Name, mostBars))
	}
	cells := func(j int) string {
		return exporter.Reference(sheet, fmt.Sprintf("$%s$2:$%[1]s$%d", letter(j), rows+1))
	}
	series := func(j int, colour string) excelize.ChartSeries {
		heading := exporter.Reference(sheet, "$"+letter(j)+"$1")
		return excelize.ChartSeries{Name: heading, Categories: cells(x), Values: cells(j), Fill: solid(colour)}
	}
	for k, name := range t.Chart.Y {
		c.Series = append(c.Series, series(t.Index(name), []string{"0072B2", "E69F00"}[k]))
	}
	if t.Chart.Scatter {
		// The estimates against themselves lie on y = x, so the line needs no cells of its own.
		diagonal := series(x, ink)
		diagonal.Line, diagonal.Marker.Symbol = excelize.LineOptions{Type: excelize.LineSolid, Width: 1}, "none"
		c.Series[0].Marker = excelize.ChartMarker{Symbol: "circle", Size: 4, Fill: c.Series[0].Fill}
		c.Type, c.Series = excelize.Scatter, append(c.Series, diagonal)
		c.Title = chartTitle(t.Name + ": points on the line were estimated exactly")
	}
	return c
}
