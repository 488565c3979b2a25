package exporter

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/reckon/reckon/internal/host"
)

func saved(t *testing.T, capacity int, name string, rows ...[]host.Value) ([]byte, error) {
	t.Helper()
	b := NewWorkbook()
	defer b.Close()
	b.capacity = capacity
	err := b.StartSheet(name, []string{"text", "number", "day"}[:len(rows[0])])
	for _, row := range rows {
		err = errors.Join(err, b.Row(row))
	}
	var out bytes.Buffer
	err = errors.Join(err, b.Write(&out))
	return out.Bytes(), err
}

func opened(t *testing.T, data []byte, err error) *excelize.File {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	f, err := excelize.OpenReader(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

var sample = [][]host.Value{
	{host.Text("=1+1"), host.Real(-2.5), host.Text("2024-01-31")},
	{host.Text("007"), host.Integer(int64(1234567890123456789)), host.Null},
}

func TestCellsAreTypedUnderAFrozenBoldHeader(t *testing.T) {
	data, err := saved(t, 10, "Plan", sample...)
	f := opened(t, data, err)
	for place, want := range map[string]string{"A2": "=1+1", "B2": "-2.5", "C2": "45322.0", "A3": "007", "B3": "1234567890123456789"} {
		got, _ := f.GetCellValue("Plan", place, excelize.Options{RawCellValue: true})
		kind, _ := f.GetCellType("Plan", place)
		if formula, _ := f.GetCellFormula("Plan", place); got != want || formula != "" || (kind == excelize.CellTypeInlineString) == (place == "B2" || place == "C2") {
			t.Errorf("%s: got %q of type %v with the formula %q, want %q", place, got, kind, formula, want)
		}
	}
	id, _ := f.GetCellStyle("Plan", "B1")
	style, _ := f.GetStyle(id)
	panes, _ := f.GetPanes("Plan")
	width, _ := f.GetColWidth("Plan", "B")
	if filters := f.GetDefinedName(); !style.Font.Bold || !panes.Freeze || width < 19 || len(filters) != 1 || !strings.HasSuffix(filters[0].RefersTo, "$A$1:$C$3") {
		t.Errorf("got bold %v, frozen %v, width %v and the filters %v", style.Font.Bold, panes.Freeze, width, filters)
	}
}

func TestRowsContinueOnTheNextSheet(t *testing.T) {
	data, err := saved(t, 2, "Q1/Q2", []host.Value{host.Integer(1)}, []host.Value{host.Integer(2)}, []host.Value{host.Integer(3)})
	f := opened(t, data, err)
	rows, _ := f.GetRows("Q1_Q2 (2)")
	if got := slices.Concat(append(rows, f.GetSheetList())...); !slices.Equal(got, []string{"text", "3", "Q1_Q2", "Q1_Q2 (2)"}) {
		t.Errorf("got %q", got)
	}
}

func TestLongCellIsNamed(t *testing.T) {
	if _, err := saved(t, 9, "Plan", []host.Value{host.Text(strings.Repeat("é", 32767))}); err != nil {
		t.Error(err)
	}
	_, err := saved(t, 9, "Plan", []host.Value{host.Text(strings.Repeat("😀", 16384))})
	if err == nil || !strings.Contains(err.Error(), "sheet Plan, cell A2: column text") {
		t.Errorf("got %v", err)
	}
}

func TestLibreOfficeOpensTheWorkbook(t *testing.T) {
	if _, err := exec.LookPath("soffice"); err != nil || testing.Short() {
		t.Skip("needs LibreOffice's soffice, and no -short")
	}
	dir := t.TempDir()
	data, err := saved(t, 10, "Plan", sample...)
	if err := errors.Join(err, os.WriteFile(filepath.Join(dir, "plan.xlsx"), data, 0o600)); err != nil {
		t.Fatal(err)
	}
	convert := exec.Command("soffice", "-env:UserInstallation=file://"+filepath.ToSlash(dir)+"/profile", "--headless", "--convert-to", "csv", "plan.xlsx")
	convert.Dir = dir
	output, err := convert.CombinedOutput()
	got, _ := os.ReadFile(filepath.Join(dir, "plan.csv"))
	if want := "text,number,day\n=1+1,-2.5,2024-01-31\n007,1234567890123456789,\n"; err != nil || string(got) != want {
		t.Errorf("got %q, want %q: %v %s", got, want, err, output)
	}
}
