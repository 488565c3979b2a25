//go:build libreckon

package extension

import (
	"testing"

	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/host/sqlite"
)

func TestOriginsOfAWholeTable(t *testing.T) {
	conn, err := sqlite.Open(":memory:", sqlite.Create)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	for _, sql := range []string{"CREATE TABLE t(a)", "CREATE TEMP TABLE t(a)", `CREATE TABLE "x FROM ""y"(a)`, "CREATE VIEW v AS SELECT 1 AS a"} {
		if err := host.Exec(conn, sql); err != nil {
			t.Fatal(err)
		}
	}
	for sql, want := range map[string]string{
		`SELECT * FROM "T"`:                 "temp.t.a",
		`SELECT *, _rowid_ FROM "main"."t"`: "main.t.a",
		`SELECT * FROM "x FROM ""y"`:        `main.x FROM "y.a`,
		`SELECT * FROM "v"`:                 "..",
		`SELECT a + 1 AS a FROM "t"`:        "..",
	} {
		columns := []host.Column{{Name: "a"}}
		traceOrigins(conn, sql, columns)
		if got := columns[0].Database + "." + columns[0].Table + "." + columns[0].Origin; got != want {
			t.Errorf("%s: got %s, want %s", sql, got, want)
		}
	}
}
