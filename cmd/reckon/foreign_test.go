package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/reckon/reckon/internal/host"
)

// A file from someone else may hold any schema, so each is written in directly.
func TestForeignSchemaCannotTouchFilesOrSaveModels(t *testing.T) {
	calls := []string{"writefile('planted.txt', 'x')", "readfile('private.txt')", "model_save('planted', 'kept')"}
	for _, call := range calls {
		source := host.QuoteText("SELECT a, a * 2 AS y FROM data WHERE length(" + call + ")")
		calls = append(calls, "linear_fit("+source+", 'y')", "(SELECT max(prediction) FROM predict_rows('kept', "+source+"))")
	}
	places := []struct{ name, kind, sql, use string }{
		{"view", "view", "CREATE VIEW x AS SELECT %s AS a", "SELECT * FROM x"},
		{"view as a source", "view", "CREATE VIEW x AS SELECT length(%s) AS a", "SELECT * FROM predict_rows('kept', 'x')"},
		{"trigger", "trigger", "CREATE TRIGGER x AFTER INSERT ON data BEGIN SELECT %s; END", "INSERT INTO data VALUES (1, 1)"},
		{"default", "table", "CREATE TABLE x(a, b DEFAULT (%s))", "INSERT INTO x(a) VALUES (1)"},
		{"check", "table", "CREATE TABLE x(a, b CHECK (length(%s)))", "INSERT INTO x VALUES (1, 1)"},
		{"generated column", "table", "CREATE TABLE x(a, b AS (%s))", "INSERT INTO x(a) VALUES (1) RETURNING b"},
	}
	t.Chdir(t.TempDir())
	writeText(t, "private.txt", "private")
	mustRun(t, "clean.db", "CREATE TABLE data AS SELECT value AS a, value * 3 AS y FROM generate_series(1, 9)",
		"SELECT model_save('kept', linear_fit('data', 'y'))", "CREATE TABLE x(a, b)")
	for _, place := range places {
		for _, call := range calls {
			plant := func(call string) string {
				writeText(t, "foreign.db", readText(t, "clean.db"))
				mustRun(t, "foreign.db", "PRAGMA writable_schema = ON", fmt.Sprintf(
					"UPDATE sqlite_schema SET type = '%s', sql = %s, rootpage = rootpage * ('%[1]s' = 'table'), tbl_name = iif('%[1]s' = 'trigger', 'data', 'x') WHERE name = 'x'",
					place.kind, host.QuoteText(fmt.Sprintf(place.sql, call))))
				return readText(t, "foreign.db")
			}
			if call == calls[0] { // the same schema works with a harmless call
				plant("abs(1)")
				mustRun(t, "foreign.db", place.use)
			}
			before := plant(call)
			output, err := exec.Command("reckon", "foreign.db", place.use).CombinedOutput()
			refused := false
			for _, reason := range []string{"unsafe use of", "may not run inside a source", "prohibited in", "is not constant"} {
				refused = refused || strings.Contains(string(output), reason)
			}
			if err == nil || !refused || readText(t, "foreign.db") != before {
				t.Errorf("%s with %s was not refused: %v\n%s", place.name, call, err, output)
			}
			if os.Remove("planted.txt") == nil {
				t.Errorf("%s with %s wrote a file", place.name, call)
			}
		}
	}
}
