package sqltest_test

import (
	"fmt"
	"testing"

	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

// squares is a remembered table function that counts its calls.
type squares struct {
	*sqltest.DB
	calls, epoch int
}

func openSquares(t *testing.T) *squares {
	s := &squares{DB: sqltest.Open(t)}
	f := table("squares", func(args []host.Value) (host.Rows, error) {
		s.calls++
		return host.Indexed(int(args[0].Int()), func(i int, row []host.Value) { row[0], row[1] = host.Integer(i+1), host.Integer((i+1)*(i+1)) }), nil
	})
	f.Epoch = func() int { return s.epoch }
	must(t, s.CreateTable(f))
	s.Exec("CREATE TABLE t AS WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < 50) SELECT n FROM c")
	return s
}

func TestTableFunctionRunsOnceInAStatement(t *testing.T) {
	s := openSquares(t)
	for _, c := range []struct {
		sql, want string
		calls     int
	}{
		{"SELECT count(*), sum(value) FROM t LEFT JOIN squares(4) USING (n)", "50|30", 1},
		{"SELECT count(value) FROM t LEFT JOIN squares(4) AS s ON s.n > t.n", "6", 1},
		{"SELECT sum((SELECT value FROM squares(4) AS s WHERE s.n = t.n)) FROM t", "30", 1},
		{"SELECT count(*) FROM t WHERE EXISTS (SELECT 1 FROM squares(4) AS s WHERE s.value >= t.n)", "16", 1},
		{"SELECT count(*) FROM squares(4) AS a JOIN squares(4) AS b ON a.value = b.n", "2", 1},
		{"SELECT count(*) FROM (SELECT n FROM squares(4) UNION ALL SELECT value FROM squares(4))", "8", 1},
		{"SELECT count(*) FROM t, squares(1 + t.n % 3)", "101", 3},
		{"SELECT count(*) FROM t, squares(t.n)", "1275", 50},
		{"SELECT sum(s.rowid) FROM t LEFT JOIN squares(9) AS s ON s.value = t.n", "28", 1},
		{"SELECT sum(value) FROM squares(9) WHERE n IN (2, 3) OR value = 9", "13", 1},
		// A result too large to keep on a chance is kept for a join, or when it is asked for again.
		{"SELECT count(*), sum(value) FROM squares(50000)", "50000|41667916675000", 1},
		{"SELECT sum(value) FROM t LEFT JOIN squares(50000) USING (n)", "42925", 1},
		{"SELECT count(*) FROM t CROSS JOIN squares(50000) AS s WHERE t.n < 5 AND s.n > t.n", "199990", 2},
		// Without an index this would compare 2.5 billion pairs.
		{"SELECT count(b.n) FROM squares(50000) AS a LEFT JOIN squares(50000) AS b ON b.n = a.n + 1", "49999", 2},
	} {
		for range 2 { // the second run must not see the first's rows
			s.calls = 0
			s.Want(c.sql, c.want)
			if s.calls != c.calls {
				t.Errorf("%s: got %d calls, want %d", c.sql, s.calls, c.calls)
			}
		}
	}
}

func TestArgumentsThatKeepChangingAreRememberedOnceTheyRepeat(t *testing.T) {
	s := openSquares(t)
	s.Want(`WITH RECURSIVE c(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM c WHERE i < 9000)
		SELECT count(*) FROM c, squares(1, min(i, 5000))`, "9000")
	if s.calls != 5001 {
		t.Errorf("got %d calls, want 5001", s.calls)
	}
}

func TestLookUpFindsWhatATableWould(t *testing.T) {
	db := sqltest.Open(t)
	const values = `(7), (7.0), ('7'), (' 7.0 '), ('a'), ('A'), ('a '), (x'61'), (NULL), (0), (-0.0), (''), ('nan'), (9e999), ('1e999')`
	db.Exec("CREATE TABLE stored(n, value); INSERT INTO stored(n) VALUES " + values + "; UPDATE stored SET value = rowid")
	rows := db.Rows("SELECT * FROM stored")
	f := table("given", func([]host.Value) (host.Rows, error) { return host.Listed(rows), nil })
	f.Epoch = func() int { return 0 }
	must(t, db.CreateTable(f))
	db.Exec("PRAGMA automatic_index = 0")
	for _, column := range []string{"", "TEXT", "INTEGER", "REAL", "TEXT COLLATE NOCASE", "TEXT COLLATE RTRIM"} {
		db.Exec("DROP TABLE IF EXISTS t; CREATE TABLE t(n " + column + "); INSERT INTO t VALUES " + values)
		const join = "SELECT t.rowid, s.value FROM t LEFT JOIN %s AS s ON t.n = s.n ORDER BY 1, 2"
		db.Want(fmt.Sprintf(join, "given()"), db.Text(fmt.Sprintf(join, "stored")))
	}
}

func TestAnOpenStatementLendsNothingToALaterOne(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec("CREATE TABLE t AS SELECT column1 AS x, 2 * column1 AS y, 'm' AS name, '{x: 1}' AS row FROM (VALUES (1), (2), (3), (4), (5))")
	queries := []string{
		"SELECT round(prediction) FROM t LEFT JOIN predict_rows('m', 't') ON id = 1",
		"SELECT round(predict('m', row)) FROM t",
		"SELECT round(predict(name, row)) FROM t", // no argument is constant
		"SELECT round(predict(linear_fit('t', 'y'), row)) FROM t",
	}
	db.Exec("SELECT model_save('m', linear_fit('t', 'y'))")
	for _, sql := range queries {
		open, _, err := db.Prepare(sql)
		must(t, err)
		_, err = open.Step()
		must(t, err)
		db.Exec("SAVEPOINT s; UPDATE t SET y = 5 * x; UPDATE reckon_models SET model = linear_fit('t', 'y')")
		db.Want(sql+" LIMIT 1", "5")
		db.Exec("ROLLBACK TO s; RELEASE s")
		db.Want(sql+" LIMIT 1", "2")
		open.Close()
	}
}

func TestScalarKeepsItsStateForAStatement(t *testing.T) {
	s := openSquares(t)
	must(t, s.CreateScalar(host.Scalar{Name: "nth", New: func() host.ScalarFunc {
		calls := 0
		return func([]host.Value, uint64) (host.Value, error) {
			calls++
			return host.Integer(calls), nil
		}
	}}))
	for range 2 {
		s.Want("SELECT max(nth('constant')) FROM t", "50")
		s.Want("SELECT max(nth(n, 'constant')) FROM t", "50")
		s.Want("SELECT max(max(nth(n), nth(1))) FROM t", "100")
	}
}
