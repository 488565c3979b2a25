package sqlfuncs_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

// uniform is SQL for a number between 0 and 1 that looks random in i. Each stream is independent of the others.
func uniform(stream int) string {
	return fmt.Sprintf("((abs(sin(i * %d.9898 + %d)) * 43758.5453 * 1000 %% 1000 + 0.5) / 1000)", 12+7*stream, stream)
}

// wantExportAgrees checks that model m's SQL gives its predictions on a table.
func wantExportAgrees(t *testing.T, db *sqltest.DB, table string) {
	t.Helper()
	rows := "SELECT * FROM " + table + " LIMIT 40"
	got := db.Floats("SELECT " + db.Text("SELECT model_sql('m')") + " FROM (" + rows + ")")
	wantClose(t, "exported", got, db.Floats("SELECT prediction FROM predict_rows('m', ?)", rows), 1e-9)
}

func TestEachLossFindsItsOwnCentre(t *testing.T) {
	db := sqltest.Open(t)
	// An exponential variable with mean 10 or 30 has its median at ln 2 times that.
	db.Exec("CREATE TABLE d AS SELECT i % 2 AS big, -(10 + 20 * (i % 2)) * ln(" + uniform(0) + ") AS y FROM " + countTo(8000))
	for loss, factor := range map[string]float64{"squared": 1, "absolute": math.Ln2} {
		db.Rows("SELECT model_save('m', boost_fit('d', 'y', ?))", "{trees: 100, loss: "+loss+"}")
		wantClose(t, loss, db.Floats("SELECT predict('m', 'big', 0), predict('m', 'big', 1)"), []float64{10 * factor, 30 * factor}, 0.06)
	}
	db.WantError("SELECT boost_fit('d', 'y', '{loss: logistic}')", "logistic loss needs a target of 0 and 1")
}

func TestBoostingLearnsWhatBlanksAndCategoriesMean(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec(`CREATE TABLE d AS SELECT x, team, iif(x IS NULL, 50, iif(x > 6, 20, 10)) + iif(team IN ('t1', 't4'), 5, 0) AS y
		FROM (SELECT nullif(i % 11, 3) AS x, 't' || (i % 7) AS team FROM ` + countTo(1500) + `);
		SELECT model_save('m', boost_fit('d', 'y'))`)
	got := db.Floats(`SELECT predict('m', '{x: null, team: t0}'), predict('m', '{x: 6, team: t4}'), predict('m', '{x: 7, team: t2}')`)
	wantClose(t, "estimates", got, []float64{50, 15, 20}, 0.01)
	wantExportAgrees(t, db, "d")
}

func TestBoostingStopsEarlyOnNoise(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec("CREATE TABLE d AS SELECT " + uniform(0) + " AS x, 'c' || (i % 90) AS client, " + uniform(1) + " - 0.5 AS y FROM " + countTo(3000))
	db.Want("SELECT max(prediction) - min(prediction) < 0.1 FROM predict_rows(boost_fit('d', 'y'), 'd')", "1")
	db.Want("SELECT model_text(boost_fit('d', 'y', '{trees: 7, leaves_per_tree: 4}')) LIKE '%7 boosted trees of up to 4 leaves%'", "1")
}

func TestLargeFitsHaveHonestRangesAndReasonsAndExport(t *testing.T) {
	db := openProjects(t, 1500)
	syntheticProjects(db, "fresh", 3000, 5)
	db.Exec("UPDATE p SET team = NULL WHERE rowid % 13 = 0")
	for _, fit := range []string{"boost_fit('p', 'effort')", "boost_fit('p', 'effort', '{by: lang, trees: 40}')", "auto_fit('p', 'effort')"} {
		db.Exec("SELECT model_save('m', " + fit + ")")
		wantBetween(t, db, fit, "SELECT avg(actual BETWEEN low AND high) FROM predict_rows('m', 'fresh')", 0.76, 0.86)
		const inputs = "{size: 900, team: 3, lang: 3GL}"
		wantClose(t, fit, db.Floats("SELECT sum(contribution) FROM predict_reasons('m', ?)", inputs), db.Floats("SELECT predict('m', ?)", inputs), 1e-9)
		wantExportAgrees(t, db, "p")
	}
}

func TestAutoTakesANetworkForASlantingSurface(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec(fmt.Sprintf(`CREATE TABLE d AS SELECT *, abs(a + b - c - e) - 0.5 AS y FROM (SELECT %s AS a, %s AS b, %s AS c, %s AS e FROM %s);
		SELECT model_save('m', auto_fit('SELECT * FROM d WHERE rowid > 500', 'y'))`, uniform(0), uniform(1), uniform(2), uniform(3), countTo(2000)))
	db.Want("SELECT model_text('m') LIKE '%a neural network of%'", "1")
	wantBetween(t, db, "MAE", "SELECT mae(actual, prediction) FROM predict_rows('m', 'SELECT * FROM d WHERE rowid <= 500')", 0, 0.02)
	wantExportAgrees(t, db, "d")
}

func TestAutoCopesWithValuesWhoseSquaresVanish(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec("CREATE TABLE d AS SELECT i % 17 * 1e-300 AS x, i % 5 AS z, (i % 17 - 8) * 1e-200 AS y FROM " + countTo(1000))
	db.Want("SELECT count(prediction) FROM predict_rows(auto_fit('d', 'y'), 'd')", "1000")
}

func TestOneWildValueHardlyMovesAutoOrBoost(t *testing.T) {
	for _, n := range []int{120, 1200} {
		db := openProjects(t, n)
		syntheticProjects(db, "fresh", 1000, 5)
		for _, method := range []string{"auto", "boost"} {
			score := "SELECT mmre(actual, prediction) FROM predict_rows(" + method + "_fit(?, 'effort'), 'fresh')"
			clean := db.Float(score, "p")
			for _, columns := range []string{"size * iif(rowid = 9, 1000, 1) AS size, effort", "size, effort * iif(rowid = 9, 1000, 1) AS effort"} {
				if got := db.Float(score, "SELECT team, lang, "+columns+" FROM p"); got > 1.1*clean {
					t.Errorf("%s on %d rows of %s: MMRE %v, and %v without it", method, n, columns, got, clean)
				}
			}
		}
	}
}

func TestRecentRowsWeighMoreOnlyWhereThatProvesBetter(t *testing.T) {
	db := sqltest.Open(t)
	// In the drifting history, the last third of the work takes twice as long.
	db.Exec(`CREATE TABLE d AS SELECT *, steady * iif(n > 200, 2, 1) AS drifting FROM (SELECT i AS n, date('2024-01-01', i || ' days') AS day,
		1 + i * 7 % 10 AS size, (1 + i * 7 % 10) * (8 + i * 17 % 41 / 10.0) AS steady FROM ` + countTo(300) + `)`)
	for _, method := range []string{"auto", "boost"} {
		fit := "SELECT model_save('m', " + method + "_fit('d', ?, '{features: [size], order_by: day}'))"
		db.Rows(fit, "drifting")
		wantBetween(t, db, method, "SELECT predict('m', 'size', 5)", 88, 110)
		db.Want("SELECT model_text('m') LIKE '%Recent rows weigh more%'", "1")
		db.Rows(fit, "steady")
		db.Want("SELECT model_text('m') LIKE '%Recent rows weigh more%'", "0")
	}
}
