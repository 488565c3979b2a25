package sqlfuncs_test

import (
	"math"
	"testing"

	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

const allMeasures = "mae(a, p), rmse(a, p), r2(a, p), mmre(a, p), mdmre(a, p), pred(a, p), pred(a, p, 10), std_accuracy(a, p)"

// The expected values are worked by hand.
func TestErrorMeasures(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec("CREATE TABLE e (a, p); INSERT INTO e VALUES (10, 11), ('20', 15), (0, 2), (30, 60), (NULL, 1), (5, '')")
	wantClose(t, "measures", db.Floats("SELECT "+allMeasures+" FROM e"),
		[]float64{9.5, math.Sqrt(930.0 / 4), 1 - 930.0/500, 0.45, 0.25, 2.0 / 3, 1.0 / 3, 1 - 9.5/(100.0/6)}, 1e-12)
	db.Want("SELECT "+allMeasures+" FROM e WHERE 0", "|||||||")
	db.WantError("SELECT mae(a, 'soon') FROM e", `mae: "soon" is not a number`)
	db.WantError("SELECT pred(a, p, -1) FROM e", "percent")
	db.WantError("SELECT rmse(a) FROM e", "rmse(actual, prediction)")
}

func TestAWindowEqualsTheAggregateOfItsRows(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec("CREATE TABLE e AS SELECT i, nullif(i * 37 % 101, 5) AS a, iif(i = 3, 1e18, 50 + 40 * sin(i)) AS p FROM " + countTo(2600))
	for _, measure := range []string{"mae", "rmse", "r2", "mmre", "mdmre", "pred", "std_accuracy"} {
		for _, width := range []string{"6", "1300"} {
			wantClose(t, measure+width,
				db.Floats("SELECT v FROM (SELECT i, "+measure+"(a, p) OVER (ORDER BY i ROWS "+width+" PRECEDING) AS v FROM e) WHERE i % 130 = 0"),
				db.Floats("SELECT (SELECT "+measure+"(a, p) FROM e WHERE i BETWEEN o.i - "+width+" AND o.i) FROM e AS o WHERE i % 130 = 0"), 1e-9)
		}
	}
	wantClose(t, "guessing", db.Floats("SELECT std_accuracy(a, p) FROM e WHERE i > 1400"), db.Floats(`SELECT 1 - avg(abs(a - p)) /
		(SELECT avg(abs(x.a - y.a)) FROM e AS x, e AS y WHERE x.i > 1400 AND y.i > 1400 AND x.i <> y.i) FROM e WHERE i > 1400`), 1e-9)
}
