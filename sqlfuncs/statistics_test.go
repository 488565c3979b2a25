package sqlfuncs_test

import (
	"testing"

	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/sqlfuncs"
	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

// The answers are worked by hand. The shell's corpus compares the percentiles with sqlite3's.
func TestStatistics(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec("CREATE TABLE t(x); INSERT INTO t VALUES (9), (NULL), (2), (4), (4), (4), (5), (5), (7)")
	db.Want("SELECT median(x), percentile(x, 0), percentile(x, 100), percentile_cont(x, 0.75), percentile_disc(x, 0.75) FROM t", "4.5|2|9|5.5|5")
	db.Want("SELECT round(stddev(x) * stddev(x) * 7, 9), round(stddev(x + 1e12), 3) FROM t", "32|2.138")
	db.Want("SELECT median(x), stddev(x) FROM t WHERE x = 9", "9|")
	db.Want("SELECT median(x), stddev(x) FROM t WHERE 0", "|")
	db.WantError("SELECT percentile(x, 101) FROM t", "percent")
	db.WantError("SELECT percentile_cont(x, rowid / 10.0) FROM t", "same")
	db.WantError("SELECT median('tbd')", "median")
}

func TestStatisticsOverAWindowEqualThoseOfItsRows(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec(`CREATE TABLE t AS WITH RECURSIVE c(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM c WHERE i < 60)
		SELECT i, CASE WHEN i = 3 THEN 1e18 WHEN i % 7 THEN i * i % 11 END AS x FROM c`)
	for _, call := range []string{"median(x)", "percentile(x, 30)", "percentile_disc(x, 0.8)", "stddev(x)"} {
		got := db.Floats("SELECT " + call + " OVER (ORDER BY i ROWS BETWEEN 4 PRECEDING AND 1 FOLLOWING) FROM t")
		want := db.Floats("SELECT (SELECT " + call + " FROM t WHERE i BETWEEN row.i - 4 AND row.i + 1) FROM t AS row")
		for i := range want {
			if !sqltest.Near(got[i], want[i], 1e-12) {
				t.Errorf("%s, row %d: got %v, want %v", call, i+1, got[i], want[i])
			}
		}
	}
}

func TestAHostKeepsItsOwnMedian(t *testing.T) {
	db := sqltest.Open(t)
	own := func([]host.Value, uint64) (host.Value, error) { return host.Text("own"), nil }
	if err := db.CreateScalar(host.Scalar{Name: "median", New: func() host.ScalarFunc { return own }}); err != nil {
		t.Fatal(err)
	}
	if err := sqlfuncs.Register(db, sqlfuncs.Hooks{}); err != nil {
		t.Fatal(err)
	}
	db.Want("SELECT median(1)", "own")
}
