package sqlfuncs_test

import (
	"math"
	"testing"

	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

// The figures are Humphrey's exercise answers, recomputed to ten digits.
func TestProbeKnownAnswers(t *testing.T) {
	db := sqltest.Open(t)
	for _, name := range []string{"data", "expected", "relsize"} {
		db.LoadCSV(name, sqltest.Reference(t, "psp/probe-"+name+".csv"))
	}
	db.Exec("CREATE VIEW past AS SELECT *, actual_hours AS actual_time FROM data")
	columns := map[string]string{"beta0": "beta0", "beta1": "beta1", "r": "r", "r2": "r * r", "tail": "significance",
		"yk": "estimate", "range70": "high - estimate", "lpi": "low", "upi": "high"}
	rows := db.Rows("SELECT method, iif(y = 'actual_size', 'size', 'time'), xk, quantity, recomputed + 0 FROM expected")
	for _, row := range rows {
		got := db.Float("SELECT "+columns[row[3].String()]+" FROM probe_estimate('past', ?, json_object('method', ?)) WHERE quantity = ?",
			row[2].String(), row[0].String(), row[1].String())
		if want := row[4].Float(); !(math.Abs(got/want-1) < 1e-8) {
			t.Errorf("%v: got %v", row, got)
		}
	}
	if len(rows) != 36 {
		t.Errorf("checked %d values, want 36", len(rows))
	}
	db.Want("SELECT quantity, method, round(estimate, 2) FROM probe_estimate('past', 386)", "size|A|644.43\ntime|B|49.5")
	db.Want("SELECT round(estimate, 2) FROM probe_estimate('past', 386, '{method: C}')", "532.42\n60.82")
	for set, want := range map[string]string{
		"loc_per_method": "VS 4.3953,S 8.5081,M 16.4696,L 31.8811,VL 61.7137", "pages_per_chapter": "VS 6.3375,S 8.4393,M 11.2381,L 14.9650,VL 19.9280",
	} {
		db.Want("SELECT group_concat(printf('%s %.4f', label, size)) FROM probe_sizes('SELECT * FROM relsize WHERE \"set\" = ''"+set+"''')", want)
	}
}

func TestProbeFallsBack(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec("CREATE TABLE past(proxy_size, plan_size, actual_size, actual_time)")
	const estimate = "SELECT method, round(estimate), round(low), round(high) FROM probe_estimate('past', 100)"
	db.Want(estimate, "D|||\nD|||")
	db.Exec("INSERT INTO past VALUES (NULL, 100, 150, 10)")
	db.Want(estimate, "C|150||\nC|10||")
	db.Exec("INSERT INTO past VALUES (NULL, 300, 330, 60)")
	db.Want(estimate, "C|120|110|150\nC|18|10|20")
	db.WantError("SELECT * FROM probe_estimate('past', 100, '{method: B}')", "needs 3 programs with plan_size")
	db.WantError("SELECT * FROM probe_estimate('past', NULL)", "proxy_size")
	db.WantError("SELECT * FROM probe_estimate('SELECT 1 AS x', 5)", "actual_size")
	db.WantError("SELECT * FROM probe_estimate('SELECT 1 AS plan_size, -2 AS actual_time', 5)", "actual_time", "-2")
	// The logarithms 0, 1 and 2, to base 10, have mean 1 and deviation 1.
	db.Want("SELECT round(size, 6) FROM probe_sizes('SELECT column1 AS size FROM (VALUES (1), (10), (100), (NULL), (0))')", "0.1\n1\n10\n100\n1000")
	db.WantError("SELECT * FROM probe_sizes('SELECT 5 AS size')", "at least 2")
}
