package sqlfuncs_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

// openLogNormal makes synthetic tables p and fresh, in which ln y is ln x plus normal noise
// of deviation 0.5, or as the SQL in noise scales it.
func openLogNormal(t *testing.T, n int, noise string) *sqltest.DB {
	db := sqltest.Open(t)
	random := rand.New(rand.NewPCG(7, 7))
	db.Exec("CREATE TABLE raw (x, kind, z); BEGIN")
	for range n + 2000 {
		db.Rows("INSERT INTO raw VALUES (exp(3 + ?), ?, 0 + ?)", fmt.Sprint(random.NormFloat64()), string(rune('a'+random.IntN(2))), fmt.Sprint(random.NormFloat64()))
	}
	rows := "SELECT x, kind, x * exp(0.5 * z * " + noise + ") AS y FROM raw WHERE rowid"
	db.Exec(fmt.Sprintf("COMMIT; CREATE TABLE p AS %s <= %d; CREATE TABLE fresh AS %[1]s > %[2]d", rows, n))
	return db
}

func wantWithin(t *testing.T, what string, got, want []float64, share float64) {
	t.Helper()
	for k := range want {
		if !(math.Abs(got[k]-want[k]) <= share*math.Abs(want[k])) {
			t.Errorf("%s: got %.4g, want %.4g to within %v", what, got, want, share)
			return
		}
	}
}

// The answers are those of the log-normal distribution that made the rows.
func TestADistributionMatchesTheOneThatMadeTheRows(t *testing.T) {
	db := openLogNormal(t, 9000, "1")
	db.Exec("SELECT model_save('m', linear_fit('p', 'y', '{log: true}'))")
	truth := distuv.LogNormal{Mu: math.Log(20), Sigma: 0.5}
	const query = "SELECT prediction, low, high, expected, chance FROM predict_range('m', '{x: 20, kind: a}', ?)"
	wantWithin(t, "level 0.9", db.Floats(query, "{level: 0.9, limit: 30}"),
		[]float64{20, truth.Quantile(0.05), truth.Quantile(0.95), truth.Mean(), truth.CDF(30)}, 0.06)
	passed := truth.CDF(25)
	above := func(p float64) float64 { return truth.Quantile(passed + (1-passed)*p) }
	mean := truth.Mean() * distuv.UnitNormal.Survival(math.Log(25.0/20)/0.5-0.5) / (1 - passed)
	wantWithin(t, "spent 25", db.Floats(query, "{spent: 25, limit: 40}"),
		[]float64{above(0.5), above(0.1), above(0.9), mean, (truth.CDF(40) - passed) / (1 - passed)}, 0.06)
	blind := distuv.LogNormal{Mu: 3, Sigma: math.Hypot(1, 0.5)}
	wantWithin(t, "without x", db.Floats("SELECT low, high, expected FROM predict_range('m', '{x: null, kind: a}')"),
		[]float64{blind.Quantile(0.1), blind.Quantile(0.9), blind.Mean()}, 0.12)
}

func TestRangesChancesAndTotalsAgree(t *testing.T) {
	for _, n := range []int{5, 8, 30, 400} {
		db := openLogNormal(t, n, "1")
		for _, method := range regressionMethods {
			db.Exec("SELECT model_save('m', " + method + "_fit('p', 'y'))")
			for _, spent := range []string{"0", "15", "60", "1e6"} {
				what := fmt.Sprintf("%s on %d rows, spent %s", method, n, spent)
				got := db.Floats("SELECT prediction, low, high, expected FROM predict_range('m', '{x: 20, kind: a}', ?)", "{spent: "+spent+"}")
				total := db.Floats("SELECT p10, p90, expected, expected - remaining FROM predict_total('m', 'SELECT 20 AS x, ''a'' AS kind, ' || ? || ' AS s', "+
					"'{spent: s}')", spent)
				if least := total[3] * (1 - 1e-9); slices.Min(got) < least || got[1] > got[0] || got[0] > got[2] {
					t.Errorf("%s: got %v", what, got)
				}
				wantWithin(t, what, []float64{min(total[0], got[0]), max(total[1], got[0]), total[2]}, got[1:], 1e-9)
				chance := db.Float("SELECT chance FROM predict_range('m', '{x: 20, kind: a}', ?)", fmt.Sprintf("{spent: %s, limit: %v}", spent, total[1]))
				wantWithin(t, what+": the chance of p90", []float64{chance}, []float64{0.9}, 1e-6)
			}
		}
	}
}

func TestARangeFollowsItsRow(t *testing.T) {
	db := openLogNormal(t, 1500, "iif(kind = 'a', 0.4, 1.6)")
	db.Exec("UPDATE p SET y = y * 1.2 WHERE kind = 'a'; UPDATE fresh SET y = y * 1.2 WHERE kind = 'a'")
	got := db.Floats("SELECT avg(actual BETWEEN low AND high) FROM predict_rows(linear_fit('p', 'y', '{log: true}'), 'fresh') " +
		"JOIN fresh ON fresh.rowid = id GROUP BY kind")
	wantWithin(t, "coverage of each kind", got, []float64{0.8, 0.8}, 0.1)
}

func TestBlanksThatMeanSomethingGetTheirOwnRange(t *testing.T) {
	db := openLogNormal(t, 600, "1")
	for _, table := range []string{"p", "fresh"} {
		db.Exec("UPDATE " + table + " SET y = y / x, x = NULL WHERE rowid % 8 = 0")
	}
	for _, method := range regressionMethods {
		got := db.Floats("SELECT avg(actual BETWEEN low AND high) FROM predict_rows(" + method + "_fit('p', 'y', '{log: true}'), 'fresh') GROUP BY id % 8 = 0")
		// A range also stretches to hold its estimate, which a straight line puts far off here.
		wantWithin(t, method, got, []float64{0.8, 0.85}, 0.12)
	}
}

func TestZerosAreAnOutcomeLikeAnyOther(t *testing.T) {
	db := openLogNormal(t, 400, "1")
	db.Exec("UPDATE p SET y = 0 WHERE rowid % 3 = 0; UPDATE fresh SET y = 0 WHERE rowid % 3 = 0")
	for _, method := range regressionMethods {
		for _, options := range []string{"{}", "{log: true}"} {
			got := db.Floats("SELECT min(prediction) >= 0 AND min(low) = 0, avg(chance), sum(expected) / sum(actual) "+
				"FROM predict_rows("+method+"_fit('p', 'y', ?), 'fresh', '{limit: 0}')", options)
			want := []float64{1, 1.0 / 3, 1}
			if method == "lms" {
				want = want[:2] // it takes the zeros for the majority, and its totals run low
			}
			wantWithin(t, method+options, got, want, 0.25)
		}
	}
	db.Exec("UPDATE p SET y = 0")
	db.Want("SELECT prediction, low, high, expected FROM predict_range(m5p_fit('p', 'y'), '{}')", "0|0|0|0")
}

func TestOneZeroChangesLittle(t *testing.T) {
	db := openLogNormal(t, 300, "1")
	for _, method := range []string{"auto", "m5p", "linear"} {
		query := "SELECT mdmre(actual, prediction), min(prediction) > 0 FROM predict_rows(" + method + "_fit(?, 'y'), 'fresh')"
		wantWithin(t, method, db.Floats(query, "SELECT x, kind, iif(rowid = 9, 0, y) AS y FROM p"), db.Floats(query, "p"), 0.05)
	}
}

func TestTotalsWidenWhereThePastHasWandered(t *testing.T) {
	db := openLogNormal(t, 1200, "1")
	width := func(source string) float64 {
		return db.Float("SELECT p90 / p10 FROM predict_total(linear_fit(?, 'y', '{log: true}'), 'fresh')", source)
	}
	const dated = "SELECT x, date('2020-01-01', rowid || ' days') AS day, "
	steady, wandering := width(dated+"y FROM p"), width(dated+"y * exp(0.5 * sin(rowid / 50.0)) AS y FROM p")
	if steady > 1.4 || wandering < 1.9 {
		t.Errorf("p90 ÷ p10 is %v for a steady team and %v for a wandering one", steady, wandering)
	}
}

func TestTotalsRespectWhatIsSpent(t *testing.T) {
	db := openLogNormal(t, 200, "1")
	db.Exec("SELECT model_save('m', m5p_fit('p', 'y')); CREATE VIEW doing AS SELECT x, kind, iif(rowid % 2, 5 * x, NULL) AS s, 4 * x AS budget FROM fresh")
	wantWithin(t, "expected and remaining", db.Floats("SELECT expected, remaining FROM predict_total('m', 'doing', '{spent: s}')"),
		db.Floats("SELECT sum(expected), sum(expected) - (SELECT sum(s) FROM doing) FROM predict_rows('m', 'doing', '{spent: s}')"), 1e-9)
	db.Want("SELECT chance FROM predict_total('m', 'doing', json_object('spent', 's', 'limit', (SELECT sum(s) FROM doing)))", "0")
	db.Want("SELECT p10 > 1e6, round(expected - remaining) FROM predict_total('m', 'doing', '{spent: 1e6}')", "1|1000000")
	db.Want("SELECT chance FROM predict_total('m', 'doing', '{limit: budget}')",
		db.Text("SELECT chance FROM predict_total('m', 'doing', json_object('limit', (SELECT round(sum(budget)) FROM doing)))"))
	db.WantError("SELECT * FROM predict_total('m', 'doing', '{spent: nope}')", "option spent must be a number or a column", "nope")
	db.WantError("SELECT * FROM predict_rows('m', 'doing', '{spent: kind}')", "row 1", "not a number")
	db.WantError("SELECT * FROM predict_range('m', '{x: 1, kind: a}', '{limit: budget}')", "must be a number")
	db.WantError("SELECT * FROM predict_rows(kmeans_fit('p', '{k: 2}'), 'p', '{level: 0.5}')", "has no range")
}

func TestTheFloorNeverRanksALowerValueHigher(t *testing.T) {
	db := openLogNormal(t, 100, "1")
	db.Exec("UPDATE p SET y = y + 200 * x; CREATE VIEW line AS SELECT i / 10.0 - 20 AS x, 'a' AS kind FROM " + countTo(400))
	got := db.Floats("SELECT prediction FROM predict_rows(linear_fit('p', 'y'), 'line')")
	if !slices.IsSorted(got) || got[0] < 10 {
		t.Errorf("got estimates from %v, sorted: %v", got[0], slices.IsSorted(got))
	}
}

func TestOnlyAFitThatPredictsWellMayLeaveItsHistory(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec("CREATE TABLE d AS SELECT sin(i * 1.3) + 2 AS x, 3 * (sin(i * 1.3) + 2) AS exact, 5 + sin(i * i) AS noise FROM " + countTo(60))
	wantWithin(t, "an exact line", db.Floats("SELECT predict(m, 'x', 1e6), predict(m, 'x', 0.1) FROM (SELECT linear_fit('d', 'exact', '{features: x}') AS m)"),
		[]float64{3e6, 0.3}, 1e-9)
	for _, options := range []string{"{features: x, select: false}", "{features: x, select: false, log: true}"} {
		got := db.Floats("SELECT predict(m, 'x', 1e90), predict(m, 'x', -1e90) FROM (SELECT linear_fit('d', 'noise', ?) AS m)", options)
		if slices.Max(got) > 12 || slices.Min(got) < 1 {
			t.Errorf("%s: got %v for outcomes from 4 to 6", options, got)
		}
	}
}

func TestAShiftedTwinIsNamed(t *testing.T) {
	db := openLogNormal(t, 30, "1")
	db.Want("SELECT model_text(linear_fit('SELECT x, x + 1000 AS later, y FROM p', 'y')) LIKE '%left out later: it says the same as x%'", "1")
}

func TestLinearDoesNotRunAwayOnAWideExport(t *testing.T) {
	db := openImported(t, "", map[string]string{"j": sqltest.Reference(t, "trackers/jira-spring.csv")})
	got := db.Floats("SELECT mae / 3600 FROM compare_methods('j', 'Time Spent', '{order_by: Created, folds: 8, methods: [linear, median]}')")
	t.Logf("MAE of linear and of the median: %.1f hours", got)
	if got[0] > 2*got[1] {
		t.Error("want at most twice the median's")
	}
}

func TestAnEquationOfOffsettingInputsIsGivenUpWithoutThem(t *testing.T) {
	db := openLogNormal(t, 300, "0.2")
	db.Exec(`CREATE TABLE d AS SELECT x + 30 * y AS whole, 30 * y AS part, x * exp(0.1 * sin(rowid * rowid)) AS hours FROM p;
		CREATE VIEW sketch AS SELECT whole, NULL AS part, hours FROM d; SELECT model_save('m', linear_fit('d', 'hours', '{features: [whole, part]}'))`)
	wantWithin(t, "estimate, coverage and total",
		db.Floats("SELECT max(prediction), avg(actual BETWEEN low AND high), sum(expected) / sum(actual), min(note LIKE '%median%') FROM predict_rows('m', 'sketch')"),
		[]float64{frame.Median(db.Floats("SELECT hours FROM d")), 0.8, 1, 1}, 0.1)
	db.Exec("CREATE VIEW mixed AS SELECT whole, iif(rowid % 2, part, NULL) AS part FROM d")
	want := db.Floats("SELECT prediction FROM predict_rows('m', 'mixed')")
	wantClose(t, "exported", db.Floats("SELECT "+db.Text("SELECT model_sql('m')")+" FROM mixed"), want, 1e-9)
	wantClose(t, "reasons", db.Floats("SELECT sum(contribution) FROM explain_rows('m', 'mixed') GROUP BY id"), want, 1e-9)
}

func TestWorkPastEveryPrecedentIsNotCertainToEnd(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec("SELECT model_save('m', linear_fit('SELECT i * i AS size, 8 AS hours FROM " + countTo(8) + "', 'hours'))")
	db.Want("SELECT high > 11, chance < 0.7 FROM predict_range('m', '{}', '{spent: 9, limit: 10}')", "1|1")
	db.Want("SELECT model_text('m') LIKE '%hours is 8 in every row%'", "1")
}
