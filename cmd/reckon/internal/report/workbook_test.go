package report_test

import (
	"bytes"
	"encoding/xml"
	"math"
	"slices"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/reckon/reckon/cmd/reckon/internal/report"
	"github.com/reckon/reckon/internal/files/exporter"
)

func workbook(t *testing.T, r *report.Report) *excelize.File {
	t.Helper()
	book := exporter.NewWorkbook()
	defer book.Close()
	var packed bytes.Buffer
	if err := r.AddSheets(book, ""); err != nil {
		t.Fatal(err)
	}
	if err := book.Write(&packed); err != nil {
		t.Fatal(err)
	}
	file, err := excelize.OpenReader(&packed)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// part decodes one XML file of a workbook.
func part(t *testing.T, file *excelize.File, name string, into any) {
	t.Helper()
	data, ok := file.Pkg.Load(name)
	if !ok {
		t.Fatalf("the workbook lacks %s", name)
	}
	if err := xml.Unmarshal(data.([]byte), into); err != nil {
		t.Fatal(err)
	}
}

func TestWorkbookHasSheetsAndCharts(t *testing.T) {
	db := open(t)
	for name, contents := range map[string]string{
		"m5p": "Zones", "auto": "Influence", "kmeans": "Clusters", "rules": "Rules", "psp": "Phases", "networks": "Networks",
	} {
		r, _ := build(t, db, report.Request{Model: name})
		file := workbook(t, r)
		if sheets := file.GetSheetList(); sheets[0] != "Summary" || !slices.Contains(sheets, contents) || !slices.Contains(sheets, "Validation") {
			t.Errorf("%s has the sheets %v", name, sheets)
		}
		charted := false
		for _, part := range file.Pkg.Range {
			text, _ := part.([]byte)
			charted = charted || bytes.Contains(text, []byte(contents+"&#39;!$A$2"))
		}
		if !charted && contents != "Networks" {
			t.Errorf("%s has no chart of its %s", name, contents)
		}
		if got, _ := file.GetCellValue("Zones", "E2"); name == "m5p" && got != db.Text("SELECT equation FROM model_zones('m5p') LIMIT 1") {
			t.Errorf("the first equation is %q", got)
		}
	}
}

func TestWorkbookWrapsAndPrintsWhole(t *testing.T) {
	r, _ := build(t, open(t), report.Request{Model: "m5p"})
	file := workbook(t, r)
	for sheet, cell := range map[string]string{"Summary": "B9", "Zones": "E2"} {
		id, _ := file.GetCellStyle(sheet, cell)
		if style, _ := file.GetStyle(id); style.Alignment == nil || !style.Alignment.WrapText {
			t.Errorf("%s!%s does not wrap", sheet, cell)
		}
		text, _ := file.GetCellValue(sheet, cell)
		column, row, _ := excelize.SplitCellName(cell)
		width, _ := file.GetColWidth(sheet, column)
		if height, _ := file.GetRowHeight(sheet, row); height < 15*math.Ceil(float64(len(text))/width) {
			t.Errorf("%s!%s is %v points high and %v wide, for %d characters", sheet, cell, height, width, len(text))
		}
	}
	for _, sheet := range file.GetSheetList() {
		props, _ := file.GetSheetProps(sheet)
		if layout, _ := file.GetPageLayout(sheet); props.FitToPage == nil || !*props.FitToPage || *layout.FitToWidth != 1 || *layout.FitToHeight != 0 {
			t.Errorf("%s does not print one page wide", sheet)
		}
	}
	var drawing struct {
		From []int `xml:"twoCellAnchor>from>row"`
		To   []int `xml:"twoCellAnchor>to>row"`
	}
	part(t, file, "xl/drawings/drawing1.xml", &drawing)
	apart := len(drawing.From) == 3 && drawing.To[0] < drawing.From[1] && drawing.To[1] < drawing.From[2]
	if cells, err := file.GetRows("Charts"); err != nil || len(cells) > 0 || !apart {
		t.Errorf("want three charts apart on an empty sheet; got rows %v, cells %v, %v", drawing, cells, err)
	}
	var scatter struct {
		Series []struct {
			X      string    `xml:"xVal>strRef>f"`
			Y      string    `xml:"yVal>numRef>f"`
			Stroke *struct{} `xml:"spPr>ln>solidFill"`
		} `xml:"chart>plotArea>scatterChart>ser"`
	}
	part(t, file, "xl/charts/chart2.xml", &scatter)
	const estimates, actual = "'Held out'!$B$2:$B$91", "'Held out'!$C$2:$C$91"
	s := scatter.Series
	hasPoints := len(s) == 2 && s[0].X == estimates && s[0].Y == actual && s[0].Stroke == nil
	hasDiagonal := len(s) == 2 && s[1].X == estimates && s[1].Y == estimates && s[1].Stroke != nil
	if !hasPoints || !hasDiagonal {
		t.Errorf("want points and a diagonal, got %+v", s)
	}
}

func TestWorkbookNamesEachTermsGroup(t *testing.T) {
	db := open(t)
	db.Exec(`SELECT model_save('by', linear_fit('SELECT size, iif(id % 2, ''web'', ''app'') AS g, 5 + size * iif(id % 2, 3, 11) AS y FROM t', 'y', '{by: g}'))`)
	r, _ := build(t, db, report.Request{Model: "by"})
	rows, _ := workbook(t, r).GetRows("Terms")
	for _, want := range [][]string{{"1", "g = web", "size", "3"}, {"2", "g = app", "size", "11"}} {
		if !slices.ContainsFunc(rows, func(row []string) bool { return slices.Equal(row, want) }) {
			t.Errorf("want %q in %q", want, rows)
		}
	}
}
