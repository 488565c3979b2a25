package sqlfuncs_test

import (
	"strings"
	"testing"

	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

// internal/dialect checks every kind of model against predict, in real engines.

func modelSQLData(t *testing.T) *sqltest.DB {
	db := sqltest.Open(t)
	db.Exec(`CREATE TABLE t AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 600)
		SELECT i * 37 % 1009 AS size, 10 + 2 * (i * 37 % 1009) AS effort FROM n;
		SELECT model_save('m', linear_fit('t', 'effort'))`)
	return db
}

func TestModelSQLDefaultsToSQLiteAndQualifiesColumns(t *testing.T) {
	db := modelSQLData(t)
	db.Want("SELECT model_sql('m') = model_sql('m', 'SQLite'), model_sql('m') = model_sql('m', NULL), model_sql('m') = model_sql('m', 'spark')", "1|1|0")
	expression := db.Text("SELECT model_sql('m', '{table: b}')")
	// As an operand, the expression needs no brackets of its own.
	if got := db.Float("SELECT 2 * " + expression + " FROM (SELECT 1 AS size) a, (SELECT '1000' AS size) b"); !sqltest.Near(got, 4020, 1e-6) {
		t.Errorf("got %v, want 4020 from %s", got, expression)
	}
}

func TestModelSQLErrors(t *testing.T) {
	db := modelSQLData(t)
	db.WantError("SELECT model_sql('m', 'oracle')", "model_sql: unknown dialect", "postgres")
	db.WantError("SELECT model_sql(NULL)", "model is NULL")
	db.WantError("SELECT model_sql('m', 'excel', '{table: my table}')", "only letters")
	const fit = "m5p_fit('SELECT size, size * size % 97 AS effort FROM t', 'effort', '{prune: false, min_leaf: %}')"
	db.WantError("SELECT model_sql("+strings.Replace(fit, "%}", "1}", 1)+", 'excel')", "too large for excel", "8192", "min_leaf")
	db.Want("SELECT substr(model_sql("+strings.Replace(fit, "%}", "60}", 1)+", 'excel'), 1, 1)", "=")
}
