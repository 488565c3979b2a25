package tabular_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"strconv"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/reckon/reckon/internal/files/format/xlsx"
)

// workbook saves rows from B2 on. formats holds the number formats of some columns.
func workbook(t *testing.T, from1904 bool, formats map[string]string, rows ...[]any) string {
	f := excelize.NewFile()
	err := f.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904})
	for column, format := range formats {
		style, failure := f.NewStyle(&excelize.Style{CustomNumFmt: &format})
		err = errors.Join(err, failure, f.SetColStyle("Sheet1", column, style))
	}
	for i, row := range rows {
		err = errors.Join(err, f.SetSheetRow("Sheet1", "B"+strconv.Itoa(i+2), &row))
	}
	var out strings.Builder
	if err := errors.Join(err, f.Write(&out)); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// declaring returns an archive with a part that claims to unpack to size.
func declaring(t *testing.T, name string, size uint64) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	_, err := w.CreateRaw(&zip.FileHeader{Name: name, UncompressedSize64: size})
	if err := errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestWorkbooks(t *testing.T) {
	dates := map[string]string{"B": "dd/mm/yyyy", "C": "yyyy-mm-dd hh:mm", "D": "yyyy-mm-dd hh:mm"}
	const days = "a|b|c / '2024-01-31'|'2024-01-31 12:00:00'|'2024-01-31'"
	head := []any{"a", "b", "c"}
	whole := workbook(t, false, nil, head)
	check(t, "x.xlsx", map[string]example{
		"1900": {content: workbook(t, false, dates, head, []any{45322, 45322.5, 45322}), want: days},
		"1904": {content: workbook(t, true, dates, head, []any{43860, 43860.5, 43860}), want: days},
		"formats": {
			content: workbook(t, false, map[string]string{"B": `0 "days"`, "C": "0000", "D": "[h]:mm"}, head, []any{12.625, 42, 1.5}),
			want:    "a|b|c / 12.625|'0042'|36.0",
		},
		"typed": {content: workbook(t, false, nil, head, []any{" 12", "007", true}, []any{3, 100, "n/a"}), want: "a|b|c / 12|'007'|1 / 3|'100'|NULL"},
		"layout": {
			content: workbook(t, false, nil, []any{"Plan"}, nil, head, []any{"x", 1}, nil, []any{"y", 2, 3}, []any{"Total", 3}),
			want:    "a|b|c / 'x'|1|NULL / 'y'|2|3",
		},
		"sheet": {content: whole, options: options{Sheets: []string{"Plan"}}, want: "error: the sheets are Sheet1"},
		"cut":   {content: whole[:len(whole)/2], want: "error: cut short"},
		"bomb":  {content: declaring(t, "xl/worksheets/sheet1.xml", xlsx.MaxUnpacked+1), want: "error: limit of 4 GB"},
		"part":  {content: declaring(t, "_rels/.rels", 1<<30), want: "error: limit of 32 MB"},
	})
}
