// Package sqltest lets tests exercise reckon's functions through SQL.
package sqltest

import (
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/sqlfuncs"
)

type connection interface {
	host.Host
	Interrupt()
	Close()
}

// DB is a connection with every function present. Its methods end the test on
// an error. Query arguments are bound as text.
type DB struct {
	connection
	t testing.TB
	// Notes holds what functions have noted so far.
	Notes []string
}

// Open returns an empty database in memory.
func Open(t testing.TB) *DB { return OpenFile(t, ":memory:") }

// OpenFile opens or creates a database file.
func OpenFile(t testing.TB, path string) *DB {
	t.Helper()
	conn, err := open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(conn.Close)
	db := &DB{connection: conn, t: t}
	if err := sqlfuncs.Register(conn, sqlfuncs.Hooks{Note: func(text string) { db.Notes = append(db.Notes, text) }}); err != nil {
		t.Fatal(err)
	}
	return db
}

// With returns the same database, reporting to a subtest. Notes stay with db.
func (db *DB) With(t testing.TB) *DB { return &DB{connection: db.connection, t: t} }

// Exec runs a script.
func (db *DB) Exec(script string) {
	db.t.Helper()
	for script != "" {
		stmt, tail, err := db.Prepare(script)
		if stmt != nil {
			stmt.Close()
			err = host.Exec(db, script[:len(script)-len(tail)])
		}
		if err != nil {
			db.t.Fatalf("%.300s: %v", script, err)
		}
		script = tail
	}
}

// Try runs one statement and returns its rows or its error.
func (db *DB) Try(sql string, args ...string) ([][]host.Value, error) {
	values := make([]host.Value, len(args))
	for i, arg := range args {
		values[i] = host.Text(arg)
	}
	return host.Query(db, sql, values...)
}

// Rows returns the rows of one statement.
func (db *DB) Rows(sql string, args ...string) [][]host.Value {
	db.t.Helper()
	rows, err := db.Try(sql, args...)
	if err != nil {
		db.t.Fatalf("%.300s: %v", sql, err)
	}
	return rows
}

// Text returns a result with | between columns and a line for each row.
func (db *DB) Text(sql string, args ...string) string {
	db.t.Helper()
	var lines []string
	for _, row := range db.Rows(sql, args...) {
		cells := make([]string, len(row))
		for i, v := range row {
			cells[i] = v.String()
		}
		lines = append(lines, strings.Join(cells, "|"))
	}
	return strings.Join(lines, "\n")
}

// Floats returns every cell of a result, row by row, with NaN for all but numbers.
func (db *DB) Floats(sql string, args ...string) []float64 {
	db.t.Helper()
	var numbers []float64
	for _, row := range db.Rows(sql, args...) {
		for _, v := range row {
			numbers = append(numbers, math.NaN())
			if v.IsNumber() {
				numbers[len(numbers)-1] = v.Float()
			}
		}
	}
	return numbers
}

// Float returns the only cell of a result.
func (db *DB) Float(sql string, args ...string) float64 {
	db.t.Helper()
	numbers := db.Floats(sql, args...)
	if len(numbers) != 1 {
		db.t.Fatalf("%.300s: got %d values, want 1", sql, len(numbers))
	}
	return numbers[0]
}

// Want checks a result against its Text form.
func (db *DB) Want(sql, want string) {
	db.t.Helper()
	if got := db.Text(sql); got != want {
		db.t.Errorf("%.300s\ngot  %q\nwant %q", sql, got, want)
	}
}

// WantError checks that a statement fails with a message holding every part.
func (db *DB) WantError(sql string, parts ...string) {
	db.t.Helper()
	_, err := db.Try(sql)
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			db.t.Errorf("%.300s\ngot error %v\nwant one with %q", sql, err, part)
		}
	}
}

// LoadCSV reads a clean CSV file into a new table, with NULL for empty cells.
func (db *DB) LoadCSV(table, path string) {
	db.t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		db.t.Fatal(err)
	}
	records, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil {
		db.t.Fatal(err)
	}
	var columns []string
	for _, name := range records[0] {
		columns = append(columns, host.QuoteName(name)+" NUMERIC")
	}
	db.Exec("SAVEPOINT load; CREATE TABLE " + table + " (" + strings.Join(columns, ", ") + ")")
	insert := "INSERT INTO " + table + " VALUES (nullif(?, '')" + strings.Repeat(", nullif(?, '')", len(columns)-1) + ")"
	for _, record := range records[1:] {
		db.Rows(insert, record...)
	}
	db.Exec("RELEASE load")
}

// Reference returns a path inside the reference data, or skips the test when
// RECKON_REFERENCE_DATA does not say where that is.
func Reference(t testing.TB, path string) string {
	t.Helper()
	root := os.Getenv("RECKON_REFERENCE_DATA")
	if root == "" {
		t.Skip("RECKON_REFERENCE_DATA is not set")
	}
	return filepath.Join(root, path)
}

// Near reports whether got is within tolerance × max(1, |want|) of want.
func Near(got, want, tolerance float64) bool {
	return math.Abs(got-want) <= tolerance*max(1, math.Abs(want))
}
