package sqlfuncs_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

func TestWorkbookHasASheetForEachSource(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec("CREATE TABLE t(name, size); INSERT INTO t VALUES ('Aster', 12)")
	f, err := excelize.OpenReader(strings.NewReader(db.Rows("SELECT workbook('All', 't', 'None', 'SELECT size FROM t WHERE 0')")[0][0].Bytes()))
	if err != nil {
		t.Fatal(err)
	}
	all, _ := f.GetRows("All")
	none, _ := f.GetRows("None")
	if got, want := slices.Concat(append(all, none...)...), []string{"name", "size", "Aster", "12", "size"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	db.WantError("SELECT workbook('All', 't', 'More')", "no source")
	db.WantError("SELECT workbook('All', 'absent')", "no such table")
	db.WantError("SELECT workbook('All', 'DELETE FROM t RETURNING name')", "read-only")
	db.Want("SELECT count(*) FROM t", "1")
}
