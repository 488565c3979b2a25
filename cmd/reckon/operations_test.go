//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/host/sqlite"
)

const faultDB = "work.db"

// operations are the commands that write, each of which must happen whole or
// not at all. They run in the folder that prepareFaults makes.
var operations = []struct {
	name string
	args []string
}{
	{"import", []string{"import", faultDB, "rows.csv", "few.csv"}},
	{"import --replace", []string{"import", faultDB, "rows.csv", "--table", "t", "--replace"}},
	{"import --append", []string{"import", faultDB, "rows.csv", "--table", "t", "--append"}},
	{"dot import", []string{faultDB, ".import --csv rows.csv copy"}},
	{"model_save", []string{faultDB, "SELECT model_save('m', m5p_fit('t', 'y'))"}},
	{"psp plan", []string{"psp", "plan", faultDB, "lexer", "--loc", "80"}},
	{"psp add", []string{"psp", "add", faultDB, "parser", "design", "25"}},
	{"psp switch", []string{"psp", "switch", faultDB, "test"}},
	{"psp stop", []string{"psp", "stop", faultDB}},
	{"psp import", []string{"psp", "import", faultDB, "log.csv"}},
}

// prepareFaults moves to a new folder with input files, and returns the bytes
// of the database that every operation starts from.
func prepareFaults(t *testing.T) (database string) {
	t.Helper()
	t.Chdir(t.TempDir())
	// The rows outgrow SQLite's cache, so that pages reach the file before the commit.
	for name, count := range map[string]int{"rows.csv": 12_000, "few.csv": 300} {
		writeText(t, name, mustRun(t, "-csv", "-header", ":memory:", fmt.Sprintf(
			"SELECT value %% 97 AS a, value %% 97 * 3 + value %% 7 + 1 AS y, printf('%%.250c', 'x') AS note FROM generate_series(1, %d)", count)))
	}
	mustRun(t, "import", faultDB, "few.csv", "--table", "t")
	t.Setenv("RECKON_PERSON", "ada")
	mustRun(t, "psp", "plan", faultDB, "parser", "--loc", "120")
	mustRun(t, "psp", "start", faultDB, "parser", "code")
	writeText(t, "log.csv", mustRun(t, "-csv", "-header", ":memory:", `SELECT '/Old ' || (value % 9) AS "Project/Task", 'Code' AS Phase,
		datetime('2024-01-01', value || ' hours') AS "Start Time", 30 AS Delta, 0 AS Interrupt, '' AS Comment FROM generate_series(1, 300)`))
	return readText(t, faultDB)
}

// restore puts the starting database back.
func restore(t *testing.T, database string) {
	t.Helper()
	leftovers, _ := filepath.Glob(faultDB + "*")
	for _, name := range leftovers {
		if err := os.Remove(name); err != nil {
			t.Fatal(err)
		}
	}
	writeText(t, faultDB, database)
}

// contents checks the database's integrity, and counts the rows of every table
// and the values of every column.
func contents(t *testing.T) string {
	t.Helper()
	db, err := sqlite.Open(faultDB, sqlite.ReadWrite)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	query := func(sql string) [][]host.Value {
		rows, err := host.Query(db, sql)
		if err != nil {
			t.Fatalf("%s: %v", sql, err)
		}
		return rows
	}
	if verdict := query("PRAGMA integrity_check"); verdict[0][0].Bytes() != "ok" {
		t.Fatalf("integrity_check: %v", verdict)
	}
	var counts strings.Builder
	for _, row := range query("SELECT s.name, c.name FROM sqlite_schema AS s, pragma_table_info(s.name) AS c WHERE s.type = 'table' ORDER BY 1, 2") {
		// The first save creates its table beforehand. Left empty, it holds no part of a model.
		if row[0].Bytes() == "reckon_models" && len(query("SELECT 1 FROM reckon_models")) == 0 {
			continue
		}
		fmt.Fprintln(&counts, row, query("SELECT count(*), count("+host.QuoteName(row[1].Bytes())+") FROM "+host.QuoteName(row[0].Bytes())))
	}
	return counts.String()
}
