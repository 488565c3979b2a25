package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/reckon/reckon/internal/files/exporter"
	"github.com/reckon/reckon/internal/host"
)

// AddSheets adds the report to a workbook: a summary, each table, and then their
// charts. prefix starts each sheet's name.
func (r *Report) AddSheets(book *exporter.Workbook, prefix string) error {
	var charts []*excelize.Chart
	for _, t := range slices.Concat([]*Table{r.summary()}, r.Model.Tables, r.validation()) {
		sheet, err := t.addSheet(book, prefix)
		if err != nil {
			return err
		}
		if t.Charted != nil && len(t.Rows) > 0 {
			charts = append(charts, t.chart(sheet))
		}
	}
	return addCharts(book, prefix+"Charts", charts)
}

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
	t.say("Note", r.Notes...)
	for _, sql := range r.SQL {
		// A row for each line, since a row's height has a limit.
		t.say("SQL", strings.Split(sql+";", "\n")...)
	}
	return t
}

func (t *Table) say(item string, paragraphs ...string) {
	for _, paragraph := range paragraphs {
		if paragraph != "" {
			t.add(host.Text(item), host.Text(paragraph))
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

// addSheet returns the name that the sheet got.
func (t *Table) addSheet(book *exporter.Workbook, prefix string) (string, error) {
	names := make([]string, len(t.Columns))
	for j, c := range t.Columns {
		names[j] = c.Name
	}
	sheet, err := book.StartPrintedSheet(prefix+t.Name, names)
	if err != nil {
		return "", err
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
			return "", err
		}
	}
	file, err := book.Excelize()
	if err != nil || len(t.Rows) == 0 {
		return sheet, err
	}
	return sheet, t.formatNumbers(file, sheet)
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
