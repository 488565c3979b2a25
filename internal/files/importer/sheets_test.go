package importer_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/reckon/reckon/internal/files/importer"
	"github.com/reckon/reckon/internal/host/sqlite"
)

func TestWorkbookAsPeopleLeaveIt(t *testing.T) {
	const sheet = "Sheet1"
	f := excelize.NewFile()
	shown, err := f.NewSheet("Notes")
	f.SetActiveSheet(shown)
	var file bytes.Buffer
	if err := errors.Join(err, f.SetCellValue("Notes", "A1", "Figures as of May"),
		f.SetSheetRow(sheet, "A1", &[]any{"Project", "Effort"}), f.MergeCell(sheet, "A1", "A2"), f.MergeCell(sheet, "B1", "C1"),
		f.SetSheetRow(sheet, "B2", &[]any{"Plan", "Actual"}),
		f.SetSheetRow(sheet, "A3", &[]any{"Aster", 1, 2}), f.SetSheetRow(sheet, "A4", &[]any{"Birch", 3, 4}),
		f.SetRowVisible(sheet, 4, false), f.SetColVisible(sheet, "C", false), f.SetSheetVisible(sheet, false), f.Write(&file)); err != nil {
		t.Fatal(err)
	}
	db, err := sqlite.Open(":memory:", sqlite.Create)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	results, err := importer.Import(t.Context(), db, importer.Options{}, importer.Input{Path: "plan.xlsx", Reader: &file})
	if err != nil || len(results) != 1 {
		t.Fatalf("got %v, %v, want one table", results, err)
	}
	got := results[0].String() + "\n" + fmt.Sprint(results[0].Notes)
	for _, want := range []string{
		"2 rows", "integer: Effort_Plan, Effort_Actual", "text: Project",
		"Notes has one cell", "sheet is hidden", "rows, as row 4", "columns, as that of C2",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("got %s\nwant it to mention %q", got, want)
		}
	}
}
