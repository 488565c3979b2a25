// Package dialect writes a formula in the language of a database or a
// spreadsheet, within that language's limits of depth and length.
package dialect

import (
	"errors"
	"fmt"
	"strings"

	"github.com/reckon/reckon/algorithms/formula"
)

// Dialect is a language that a formula can be written in.
type Dialect string

// The dialects.
const (
	SQLite   Dialect = "sqlite"
	Postgres Dialect = "postgres"
	DuckDB   Dialect = "duckdb"
	Spark    Dialect = "spark"
	Excel    Dialect = "excel"
)

// ErrTooLarge marks a formula that is past one of a dialect's limits.
var ErrTooLarge = errors.New("the model is too large")

// Named returns the dialect with the given name, in any letter case.
func Named(name string) (Dialect, error) {
	d := Dialect(strings.ToLower(strings.TrimSpace(name)))
	if d != Excel && d.engine() == nil {
		return "", fmt.Errorf("unknown dialect %.40q; use sqlite, postgres, duckdb, spark or excel", name)
	}
	return d, nil
}

// Render writes a number or a condition. A condition in SQL may be NULL where
// it is not true. The result can stand as an operand of AND.
func (d Dialect) Render(e formula.Expr) (string, error) { return d.RenderOver("", e) }

// RenderOver is Render with every column qualified by a table's name, unless
// that is empty.
func (d Dialect) RenderOver(table string, e formula.Expr) (string, error) {
	e = formula.MergeLookups(e)
	if d == Excel {
		return renderExcel(table, e)
	}
	return renderSQL(d, table, e)
}
