package document

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/reckon/reckon/internal/files/exporter"
	"github.com/reckon/reckon/internal/host"
)

// WriteWorkbook writes the document as an .xlsx file. The notes say what a sheet could not hold.
func (d *Document) WriteWorkbook(w io.Writer) (notes []string, err error) {
	book := exporter.NewWorkbook()
	defer book.Close()
	if err := d.AddSheets(book, ""); err != nil {
		return nil, err
	}
	err = book.Write(w)
	return book.Notes, err
}

// AddSheets adds the document to a workbook: its words, each table, and then
// their charts. prefix starts each sheet's name.
func (d *Document) AddSheets(book *exporter.Workbook, prefix string) error {
	tables := []*Table{d.summary()}
	for _, s := range d.Sections {
		tables = append(tables, s.Tables...)
	}
	var charts []*excelize.Chart
	for _, t := range tables {
		sheet, err := t.addSheet(book, prefix)
		if err != nil {
			return err
		}
		if t.Chart != nil && len(t.Rows) > 0 {
			charts = append(charts, t.chart(sheet))
		}
	}
	return addCharts(book, prefix+"Charts", charts)
}

func (d *Document) summary() *Table {
	t := NewTable("Summary", Words.Named("Item"), Words.Named("Value"))
	say := func(item string, paragraphs ...string) {
		for _, paragraph := range paragraphs {
			if paragraph != "" {
				t.Add(host.Text(item), host.Text(paragraph))
			}
		}
	}
	say("Title", d.Title, d.Subtitle)
	say("Warning", d.Alerts...)
	for _, figure := range d.Figures {
		say("At a glance", figure.Value+": "+figure.Label)
	}
	say("Summary", d.Answer...)
	say("Verdict", d.Verdict.Headline)
	say("Verdict", d.Verdict.Reasons...)
	for _, s := range d.Sections {
		say(s.Heading, slices.Concat(s.Paragraphs, s.Bullets)...)
		if !s.Folded {
			say(s.Heading, s.Text)
		}
		for _, fact := range s.Facts {
			say(fact.Name, fact.Value)
		}
		for _, table := range s.Tables {
			say("Key to "+table.Name, table.Key)
		}
		for _, sql := range s.SQL {
			// A row for each line, since a row's height has a limit.
			say("SQL", strings.Split(sql+";", "\n")...)
		}
	}
	return t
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
	for _, row := range slices.Concat(t.Rows, t.Totals) {
		row = slices.Clone(row)
		for j, v := range row {
			if text := v.Bytes(); len(text) > excelize.TotalCellChars {
				row[j] = host.Text(strings.ToValidUTF8(text[:excelize.TotalCellChars-1], "") + "…")
				book.Notes = append(book.Notes, fmt.Sprintf("cut short a cell of the sheet %s that was too long for a spreadsheet", t.Name))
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

// numberFormat is how a cell looks when a formula, with @ for the cell, is true.
type numberFormat struct{ when, look string }

var numberFormats = map[Format][]numberFormat{
	Share:  {{"ISNUMBER(@)", "0.0%"}},
	Amount: {{"ABS(@)>=100", "#,##0"}, {"AND(ABS(@)>=10,@<>INT(@))", "0.0"}, {"AND(ABS(@)>=0.1,@<>INT(@))", "0.0##"}},
}

// letter names column j of a sheet.
func letter(j int) string {
	name, _ := excelize.ColumnNumberToName(j + 1) // no table has thousands of columns
	return name
}

// formatNumbers shows shares as percentages and amounts by their size, while the
// cells keep every digit.
func (t *Table) formatNumbers(file *excelize.File, sheet string) error {
	for j, c := range t.Columns {
		var rules []excelize.ConditionalFormatOptions
		top, bottom := letter(j)+"2", fmt.Sprint(letter(j), len(t.Rows)+len(t.Totals)+1)
		for _, f := range numberFormats[c.Format] {
			style, err := file.NewConditionalStyle(&excelize.Style{CustomNumFmt: &f.look})
			if err != nil {
				return err
			}
			criteria := strings.ReplaceAll(f.when, "@", top)
			rules = append(rules, excelize.ConditionalFormatOptions{Type: "formula", Criteria: criteria, Format: &style, StopIfTrue: true})
		}
		if rules == nil {
			continue
		}
		if err := file.SetConditionalFormat(sheet, top+":"+bottom, rules); err != nil {
			return err
		}
	}
	return nil
}
