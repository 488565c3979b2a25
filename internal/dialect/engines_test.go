package dialect_test

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/reckon/reckon/internal/dialect"
	"github.com/reckon/reckon/internal/files/exporter"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

// An engine evaluates expressions over a table called data. For each
// expression it returns a line of the rows' values, in order.
type engine struct {
	name    string
	dialect dialect.Dialect
	// program must be installed. Unless it is sqlite3, RECKON_ENGINES must name the engine.
	program string
	run     func(t *testing.T, data table, expressions []string) [][]string
}

var engines = []engine{
	{"linked", dialect.SQLite, "", runLinked},
	{"linked-text", dialect.SQLite, "", asText(runLinked)},
	{"sqlite3", dialect.SQLite, "sqlite3", runShell},
	{"sqlite3-text", dialect.SQLite, "sqlite3", asText(runShell)},
	{"postgres", dialect.Postgres, "pg_config", runPostgres},
	{"duckdb", dialect.DuckDB, "duckdb", runDuckDB},
	{"spark", dialect.Spark, "spark-submit", runSpark},
	{"libreoffice", dialect.Excel, "soffice", runLibreOffice},
}

// ready skips an engine that is not wanted, and fails for a wanted one that is absent.
func (e engine) ready(t *testing.T) {
	_, err := exec.LookPath(e.program)
	switch wanted := os.Getenv("RECKON_ENGINES"); {
	case e.program == "":
	case e.program == "sqlite3":
		if err != nil {
			t.Skip("sqlite3 is not installed")
		}
	case wanted != "all" && !strings.Contains(wanted, e.name):
		t.Skip("RECKON_ENGINES does not name this engine")
	case err != nil:
		t.Fatal(err)
	}
}

// table is data whose first column, id, numbers the rows.
type table struct {
	names []string
	kinds []host.Kind
	// types, where not empty, name the columns' types in SQL.
	types []string
	rows  [][]host.Value
}

// booleanKind marks a column whose texts true and false are stored as booleans.
const booleanKind = host.KindBlob

// asText stores every value as the stock shell imports it.
func asText(run func(*testing.T, table, []string) [][]string) func(*testing.T, table, []string) [][]string {
	return func(t *testing.T, data table, expressions []string) [][]string {
		text := table{names: data.names}
		for _, row := range data.rows {
			spelled := []host.Value{row[0]}
			for _, v := range row[1:] {
				spelled = append(spelled, host.Text(v.String()))
			}
			text.rows = append(text.rows, spelled)
		}
		return run(t, text, expressions)
	}
}

// store copies data into SQLite. The collation would equate labels that differ in case.
func (data table) store(t *testing.T, db *sqltest.DB, name string) {
	var columns []string
	for _, column := range data.names {
		columns = append(columns, host.QuoteName(column)+" COLLATE NOCASE")
	}
	db.Exec("BEGIN; CREATE TABLE " + name + " (" + strings.Join(columns, ", ") + ")")
	for _, row := range data.rows {
		if err := host.Exec(db, "INSERT INTO "+name+" VALUES (?"+strings.Repeat(", ?", len(row)-1)+")", row...); err != nil {
			t.Fatal(err)
		}
	}
	db.Exec("COMMIT")
}

// values is a VALUES list. Text goes in as hexadecimal, so that loading shares
// no quoting with the code under test.
func (data table) values(fromHex string) string {
	types := map[host.Kind]string{host.KindInteger: "INT", host.KindReal: "FLOAT8", host.KindText: "VARCHAR(999)", booleanKind: "BOOLEAN"}
	var rows []string
	for _, row := range data.rows {
		var cells []string
		for j, v := range row {
			cell := "'" + v.String() + "'"
			sqlType, typed := types[data.kinds[j]], data.types != nil && data.types[j] != ""
			if typed {
				sqlType = data.types[j]
			}
			if v.IsNull() {
				cell = "NULL"
			} else if data.kinds[j] == host.KindText && !typed {
				cell = fmt.Sprintf(fromHex, v.Bytes())
			}
			cells = append(cells, "CAST("+cell+" AS "+sqlType+")")
		}
		rows = append(rows, "("+strings.Join(cells, ", ")+")")
	}
	return "VALUES " + strings.Join(rows, ", ")
}

func (data table) create(quote, kind, fromHex string) string {
	var names []string
	for _, name := range data.names {
		names = append(names, quote+strings.ReplaceAll(name, quote, quote+quote)+quote)
	}
	return "CREATE " + kind + " data AS SELECT * FROM (" + data.values(fromHex) + ") AS v(" + strings.Join(names, ", ") + ")"
}

func execute(t *testing.T, dir, input string, args ...string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), 8*time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, args[0], args[1:]...)
	var stderr strings.Builder
	command.Dir, command.Stdin, command.Stderr = dir, strings.NewReader(input), &stderr
	out, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%.3000s", args[0], err, stderr.String())
	}
	return string(out)
}

// script runs one query for each expression through a program that prints a line a row.
func script(t *testing.T, setup, selected string, expressions []string, args ...string) (results [][]string) {
	for _, e := range expressions {
		setup += ";\nSELECT " + fmt.Sprintf(selected, e) + " FROM data ORDER BY id;\nSELECT 'end'"
	}
	for block := range strings.SplitSeq(strings.TrimSuffix(execute(t, "", setup+";\n", args...), "\nend\n"), "\nend\n") {
		results = append(results, strings.Split(block, "\n"))
	}
	return results
}

func runLinked(t *testing.T, data table, expressions []string) (results [][]string) {
	db := sqltest.Open(t)
	data.store(t, db, "data")
	for _, e := range expressions {
		results = append(results, strings.Split(db.Text("SELECT "+e+" FROM data ORDER BY id"), "\n"))
	}
	return results
}

func runShell(t *testing.T, data table, expressions []string) [][]string {
	path := filepath.Join(t.TempDir(), "data.db")
	data.store(t, sqltest.OpenFile(t, path), "data")
	return script(t, "", "(SELECT %s)", expressions, "sqlite3", "-init", os.DevNull, "-bail", path)
}

func runDuckDB(t *testing.T, data table, expressions []string) [][]string {
	return script(t, data.create(`"`, "TABLE", "decode(unhex('%x'))"), "%s", expressions,
		"duckdb", "-init", os.DevNull, "-bail", "-list", "-noheader", "-nullvalue", "")
}

// runPostgres starts a server that listens only on a socket in a new folder.
func runPostgres(t *testing.T, data table, expressions []string) [][]string {
	dir, err := os.MkdirTemp("", "reckon-postgres")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	var user []string
	if os.Geteuid() == 0 { // the server refuses to run as root
		execute(t, dir, "", "chown", "nobody", dir)
		user = []string{"runuser", "-u", "nobody", "--"}
	}
	bin := strings.TrimSpace(execute(t, dir, "", "pg_config", "--bindir"))
	server := func(program string, args ...string) {
		execute(t, dir, "", append(append(user, filepath.Join(bin, program), "-D", "cluster"), args...)...)
	}
	server("initdb", "--no-sync", "--no-locale", "-E", "UTF8", "-A", "trust", "-U", "reckon")
	server("pg_ctl", "-l", "log", "-w", "-o", "-p 5432 -c listen_addresses= -k "+dir, "start")
	defer server("pg_ctl", "-w", "-m", "immediate", "stop")
	return script(t, data.create(`"`, "TABLE", "convert_from(decode('%x', 'hex'), 'UTF8')"), "%s", expressions,
		filepath.Join(bin, "psql"), "-XqAt", "-v", "ON_ERROR_STOP=1", "-h", dir, "-p", "5432", "-U", "reckon", "postgres")
}

func runSpark(t *testing.T, data table, expressions []string) (results [][]string) {
	dir := t.TempDir()
	create := strings.NewReplacer("FLOAT8", "DOUBLE", "VARCHAR(999)", "STRING").Replace(data.create("`", "TEMPORARY VIEW", "unhex('%x')"))
	job, err := json.Marshal(append([]string{create}, expressions...))
	program, pathErr := filepath.Abs("testdata/spark.py")
	if err != nil || pathErr != nil {
		t.Fatal(err, pathErr)
	}
	write(t, filepath.Join(dir, "job.json"), job)
	execute(t, dir, "", "env", "SPARK_LOCAL_IP=127.0.0.1", "spark-submit", "--master", "local[1]", "--driver-memory", "3g",
		"--conf", "spark.ui.enabled=false", "--conf", "spark.log.level=ERROR", program)
	return readCSV(t, filepath.Join(dir, "results.csv"))
}

// exported returns the data as reckon's own export writes it.
func (data table) exported(t *testing.T, sheet string) *excelize.File {
	book := exporter.NewWorkbook()
	defer book.Close()
	err := book.StartSheet(sheet, data.names)
	for _, row := range data.rows {
		err = errors.Join(err, book.Row(row))
	}
	var file bytes.Buffer
	err = errors.Join(err, book.Write(&file))
	opened, openErr := excelize.OpenReader(&file)
	if err != nil || openErr != nil {
		t.Fatal(err, openErr)
	}
	return opened
}

// runLibreOffice puts the formulas beside the data in a workbook's table.
func runLibreOffice(t *testing.T, data table, expressions []string) [][]string {
	const sheet = "Sheet1"
	dir, book := t.TempDir(), data.exported(t, sheet)
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	digits := "0.00000000000000E+00"
	style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &digits})
	must(err)
	var cell string
	for i := range len(data.rows) + 1 {
		for j := range len(data.names) + len(expressions) {
			cell, err = excelize.CoordinatesToCellName(j+1, i+1)
			switch k := j - len(data.names); {
			case err != nil:
			case i == 0 && k < 0:
			case i == 0:
				err = book.SetCellStr(sheet, cell, "result"+strconv.Itoa(k))
			case k >= 0:
				must(book.SetCellStyle(sheet, cell, cell, style))
				err = book.SetCellFormula(sheet, cell, strings.TrimPrefix(expressions[k], "="))
			case data.kinds[j] == booleanKind && !data.rows[i-1][j].IsNull():
				err = book.SetCellBool(sheet, cell, data.rows[i-1][j].Bytes() == "true")
			}
			must(err)
		}
	}
	must(book.AddTable(sheet, &excelize.Table{Name: "data", Range: "A1:" + cell}))
	must(book.SaveAs(filepath.Join(dir, "book.xlsx")))
	execute(t, dir, "", "soffice", "-env:UserInstallation=file://"+filepath.ToSlash(dir)+"/profile", "--headless", "--convert-to", "csv", "book.xlsx")
	results := make([][]string, len(expressions))
	for _, record := range readCSV(t, filepath.Join(dir, "book.csv"))[1:] {
		for k := range results {
			results[k] = append(results[k], record[len(data.names)+k])
		}
	}
	return results
}

func write(t *testing.T, path string, content []byte) {
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
}

func readCSV(t *testing.T, path string) [][]string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	records, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return records
}

// check is an expression with each row's expected value, NaN for NULL.
type check struct {
	name, expression string
	want             []float64
}

// verify holds the engine to a relative 1e-9, and logs the largest difference.
func (e engine) verify(t *testing.T, data table, checks []check) {
	var expressions []string
	for _, c := range checks {
		expressions = append(expressions, c.expression)
	}
	results, worst := e.run(t, data, expressions), 0.0
	if len(results) != len(checks) {
		t.Fatalf("got %d results for %d expressions", len(results), len(checks))
	}
	for k, c := range checks {
		if len(results[k]) != len(c.want) {
			t.Fatalf("%s: got %d rows, want %d", c.name, len(results[k]), len(c.want))
		}
		for i, want := range c.want {
			if math.IsNaN(want) && results[k][i] == "" {
				continue
			}
			got, err := strconv.ParseFloat(results[k][i], 64)
			if err != nil || !sqltest.Near(got, want, 1e-9) {
				t.Errorf("%s, row %q: got %q, want %v\n%.600s", c.name, data.rows[i], results[k][i], want, c.expression)
				break
			}
			worst = max(worst, math.Abs(got-want)/max(1, math.Abs(want)))
		}
	}
	t.Logf("%d expressions on %d rows; largest relative difference %.1e", len(checks), len(data.rows), worst)
}
