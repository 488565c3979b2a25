package report

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/reckon/reckon/internal/exporter"
	"github.com/reckon/reckon/internal/host"
)

// mostBars is how many rows of a sheet its bar chart shows.
const mostBars = 40

// AddSheets adds the report to a workbook: a summary, then each table with its
// chart. prefix starts each sheet's name.
func (r *Report) AddSheets(book *exporter.Workbook, prefix string) error {
	for _, t := range slices.Concat([]*Table{r.summary()}, r.Model.Tables, r.validation()) {
		if err := t.addSheet(book, prefix); err != nil {
			return err
		}
	}
	return nil
}

// summary has a row for each sentence, since a cell does not wrap.
func (r *Report) summary() *Table {
	t := &Table{Name: "Summary", Columns: []Column{{"Item", Words}, {"Value", Words}}}
	t.say("Title", r.Title)
	t.say("Warning", r.Warning, r.Leak)
	t.say("Summary", r.Summary...)
	for _, fact := range r.Facts {
		t.add(host.Text(fact.Name), host.Text(fact.Value))
	}
	t.say("Validation", r.Accuracy.Paragraphs...)
	for _, table := range slices.Concat(r.Accuracy.Tables, r.Model.Tables) {
		t.say("Key", table.Key)
	}
	for _, note := range r.Notes {
		t.add(host.Text("Note"), host.Text(note))
	}
	for _, sql := range r.SQL {
		t.add(host.Text("SQL"), host.Text(sql+";"))
	}
	return t
}

func (t *Table) say(item string, paragraphs ...string) {
	for _, paragraph := range paragraphs {
		for sentence := range strings.SplitAfterSeq(paragraph, ". ") {
			if sentence != "" {
				t.add(host.Text(item), host.Text(strings.TrimSpace(sentence)))
			}
		}
	}
}

// validation returns the accuracy tables, or one that says why there are none.
func (r *Report) validation() []*Table {
	if r.Accuracy.Tables != nil {
		return r.Accuracy.Tables
	}
	t := &Table{Name: "Validation", Columns: []Column{{"Item", Words}, {"Value", Words}}}
	t.say("Validation", r.Accuracy.Paragraphs...)
	return []*Table{t}
}

func (t *Table) addSheet(book *exporter.Workbook, prefix string) error {
	names := make([]string, len(t.Columns))
	for j, c := range t.Columns {
		names[j] = c.Name
	}
	if err := book.StartSheet(prefix+t.Name, names); err != nil {
		return err
	}
	for _, row := range t.Rows {
		row = slices.Clone(row)
		for j, v := range row {
			if text := v.Bytes(); len(text) > excelize.TotalCellChars {
				row[j] = host.Text(strings.ToValidUTF8(text[:excelize.TotalCellChars-1], "") + "…")
				book.Notes = append(book.Notes, fmt.Sprintf("cut short a cell of the sheet %s that was too long; model_text gives the model whole", t.Name))
			}
		}
		if err := book.Row(row); err != nil {
			return err
		}
	}
	file, err := book.Excelize()
	if err != nil || len(t.Rows) == 0 {
		return err
	}
	sheets := file.GetSheetList()
	sheet := sheets[len(sheets)-1]
	if err := t.formatNumbers(file, sheet); err != nil || t.Charted == nil {
		return err
	}
	return t.addChart(file, sheet)
}

// formatNumbers shows shares as percentages and amounts by their size, while the
// cells keep every digit.
func (t *Table) formatNumbers(file *excelize.File, sheet string) error {
	formats := map[Format][][2]string{
		Share:  {{"ISNUMBER(@)", "0.0%"}},
		Amount: {{"ABS(@)>=1000", "#,##0"}, {"AND(ABS(@)>=0.1,@<>INT(@))", "0.0##"}},
	}
	for j, c := range t.Columns {
		var rules []excelize.ConditionalFormatOptions
		top := fmt.Sprintf("%c2", 'A'+j)
		for _, f := range formats[c.Format] {
			style, err := file.NewConditionalStyle(&excelize.Style{CustomNumFmt: &f[1]})
			if err != nil {
				return err
			}
			rules = append(rules, excelize.ConditionalFormatOptions{Type: "formula", Criteria: strings.ReplaceAll(f[0], "@", top), Format: &style, StopIfTrue: true})
		}
		if rules == nil {
			continue
		}
		if err := file.SetConditionalFormat(sheet, fmt.Sprintf("%s:%c%d", top, 'A'+j, len(t.Rows)+1), rules); err != nil {
			return err
		}
	}
	return nil
}

// addChart puts a native chart beside the table, or below one of a few rows.
func (t *Table) addChart(file *excelize.File, sheet string) error {
	title := func(text string) excelize.ChartTitle {
		return excelize.ChartTitle{Paragraph: []excelize.RichTextRun{{Text: text, Font: &excelize.Font{Color: "1C242C"}}}}
	}
	first, rows := t.Columns[t.Charted[1]], min(len(t.Rows), mostBars)
	c := &excelize.Chart{
		Type: excelize.Col, Title: title(t.Name), VaryColors: new(false), Dimension: excelize.ChartDimension{Width: 640, Height: 360},
		Legend: excelize.ChartLegend{Position: "bottom"},
		XAxis:  excelize.ChartAxis{Title: title(t.Columns[t.Charted[0]].Name), Font: excelize.Font{Color: "1C242C"}},
		YAxis:  excelize.ChartAxis{MajorGridLines: true, Font: excelize.Font{Color: "1C242C"}},
	}
	if len(t.Charted) == 2 {
		c.YAxis.Title, c.Legend.Position = title(first.Name), "none"
	}
	if first.Format == Share {
		c.YAxis.NumFmt.CustomNumFmt, c.YAxis.Maximum = "0%", new(1.0)
	}
	if !slices.ContainsFunc(t.Rows, func(row []host.Value) bool { return row[t.Charted[1]].Float() < 0 }) {
		c.YAxis.Minimum = new(0.0)
	}
	if t.Scatter {
		c.Type, rows = excelize.Scatter, len(t.Rows)
	} else if rows < len(t.Rows) {
		c.Title = title(fmt.Sprintf("%s: the first %d", t.Name, rows))
	}
	quoted := "'" + strings.ReplaceAll(sheet, "'", "''") + "'!"
	cells := func(j int) string { return fmt.Sprintf("%s$%c$2:$%[2]c$%d", quoted, 'A'+j, rows+1) }
	for k, j := range t.Charted[1:] {
		fill := excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{[]string{"0072B2", "E69F00"}[k]}}
		series := excelize.ChartSeries{Name: fmt.Sprintf("%s$%c$1", quoted, 'A'+j), Categories: cells(t.Charted[0]), Values: cells(j), Fill: fill}
		if t.Scatter {
			series.Marker = excelize.ChartMarker{Symbol: "circle", Size: 4, Fill: fill}
		}
		c.Series = append(c.Series, series)
	}
	column, row := len(t.Columns)+2, 2
	if len(t.Rows) <= 15 {
		column, row = 1, len(t.Rows)+3
	}
	corner, err := excelize.CoordinatesToCellName(column, row)
	return errors.Join(err, file.AddChart(sheet, corner, c))
}
