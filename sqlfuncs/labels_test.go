package sqlfuncs_test

import (
	"testing"

	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

func TestAWholeNumberIsOneLabelHoweverItIsSpelt(t *testing.T) {
	for _, spelling := range []string{"k", "k * 1.0", "k || ''", "k || '.0'", "k || iif(i > 9, '.0', '')"} {
		db := sqltest.Open(t)
		db.Exec(`CREATE TABLE t AS WITH RECURSIVE n(i, k) AS (SELECT 0, 0 UNION ALL SELECT i + 1, (k + 1) % 3 FROM n WHERE i < 59)
			SELECT ` + spelling + ` AS code, 10 + 10 * k * k AS y FROM n;
			SELECT model_save('m', linear_fit('t', 'y', '{categorical: code}'))`)
		const codes = " FROM (SELECT 2 AS code UNION ALL VALUES (2.0), ('2'), ('2.0'))"
		for _, estimate := range []string{"predict('m', 'code', code)", "predict('m', json_object('code', code))", db.Text("SELECT model_sql('m')")} {
			db.Want("SELECT DISTINCT round("+estimate+")"+codes, "50")
		}
		db.Want("SELECT note IS NOT NULL FROM predict_range('m', '{code: 2.00}')", "1")
		db.WantError("SELECT predict('m', 'code', x'0200000000000000')", "column code: a BLOB")
		db.WantError("SELECT predict('m', '{code: [2]}')", "column code: a BLOB, a list")
	}
}

func TestADataFramesIndexIsNoInput(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec(`CREATE TABLE t AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 30)
		SELECT i * i AS "index", i % 4 AS team, i * i + i % 4 AS y FROM n`)
	db.Want("SELECT count(*) FROM model_terms(linear_fit('t', 'y')) WHERE term = 'index'", "0")
	db.Want(`SELECT count(*) FROM model_terms(linear_fit('t', 'y', '{features: [index]}')) WHERE term = 'index'`, "1")
}
