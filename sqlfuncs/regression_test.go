package sqlfuncs_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

var regressionMethods = []string{"m5p", "linear", "lms", "auto"}

// countTo is a table of i from 1 to n.
func countTo(n int) string {
	return fmt.Sprintf("(WITH RECURSIVE c(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM c WHERE i < %d) SELECT i FROM c)", n)
}

func openProjects(t *testing.T, n int) *sqltest.DB {
	db := sqltest.Open(t)
	syntheticProjects(db, "p", n, 1)
	return db
}

func TestNoEstimateOfAPositiveTargetFallsToZero(t *testing.T) {
	db := openProjects(t, 150)
	const far = "SELECT -size * 100 AS size, team, lang FROM p"
	for _, method := range regressionMethods {
		db.Want("SELECT min(prediction) > 0, min(low) > 0 FROM predict_rows("+method+"_fit('p', 'effort'), '"+far+"')", "1|1")
	}
	db.Want("SELECT prediction = (SELECT min(effort) FROM p), note LIKE '%outside the training range%floor%' "+
		"FROM predict_range(linear_fit('p', 'effort'), '{size: -9000, team: 2, lang: script}')", "1|1")
	db.Want("SELECT min(prediction) < 0 FROM predict_rows(linear_fit('p', 'effort', '{weka: true}'), '"+far+"')", "1")
}

func TestDifferenceOfCorrelatedColumnsIsRecovered(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec("CREATE TABLE d AS SELECT a, b, 10 * (b - a) AS y FROM (SELECT i * 37 % 101 * 10.5 AS a, i * 37 % 101 * 10.5 + i * 13 % 17 - 8 AS b FROM " + countTo(200) + ")")
	wantClose(t, "coefficients", db.Floats("SELECT coefficient FROM model_terms(linear_fit('d', 'y'))"), []float64{0, -10, 10}, 1e-7)
	for _, method := range regressionMethods {
		if miss := db.Float("SELECT max(abs(actual - prediction)) FROM predict_rows(" + method + "_fit('d', 'y'), 'd')"); miss > 0.01 {
			t.Errorf("%s misses by %v", method, miss)
		}
	}
	db.Want("SELECT term FROM model_terms(linear_fit('d', 'y', '{weka: true}'))", "intercept")
}

func TestUnitsAndOriginsDoNotMatter(t *testing.T) {
	for seed := range uint64(4) {
		db := sqltest.Open(t)
		syntheticProjects(db, "p", 60+150*int(seed), seed)
		db.Exec("UPDATE p SET team = NULL WHERE rowid % 11 = 0")
		for _, fit := range []string{"m5p_fit(?1, 'effort')", "m5p_fit(?1, 'effort', '{prune: false}')", "linear_fit(?1, 'effort')", "lms_fit(?1, 'effort')"} {
			query := "SELECT prediction / ?2 FROM predict_rows(" + fit + ", ?1)"
			want := db.Floats(query, "p", "1")
			for columns, unit := range map[string]string{
				"size * 1e12 AS size, team * 1e-12 AS team, lang, effort": "1",
				"size + 1e9 AS size, team - 1e9 AS team, lang, effort":    "1",
				"size, team, lang, effort * 1e-12 AS effort":              "1e-12",
			} {
				wantClose(t, fmt.Sprint(seed, fit, columns), db.Floats(query, "SELECT "+columns+" FROM p", unit), want, 1e-5)
			}
		}
	}
}

// SQLite itself evaluates each zone's printed condition and equation.
func TestPrintedEquationsGiveThePredictions(t *testing.T) {
	db := openProjects(t, 400)
	db.Exec(`CREATE VIEW v AS SELECT size, team - 2 AS team, lang AS "the lang", 1.7e9 + team * 13 % 7 + size / 100 AS stamp, effort FROM p`)
	for _, fit := range []string{"m5p_fit('v', 'effort')", "m5p_fit('v', 'effort', '{log: true, prune: false, min_leaf: 40}')",
		"linear_fit('v', 'effort', '{select: false}')", "lms_fit('v', 'effort', '{by: the lang, min_group: 130}')"} {
		db.Exec("SELECT model_save('m', " + fit + ")")
		var cases strings.Builder
		for _, zone := range db.Rows("SELECT condition, equation FROM model_zones('m')") {
			equation, floor, floored := strings.Cut(strings.TrimPrefix(zone[1].String(), "effort = "), ", or ")
			if floored {
				equation = fmt.Sprintf("max(%s, %s)", equation, strings.Fields(floor)[0])
			}
			fmt.Fprintf(&cases, " WHEN %s THEN %s", zone[0], equation)
		}
		wantClose(t, fit, db.Floats("SELECT CASE"+cases.String()+" END FROM v"), db.Floats("SELECT prediction FROM predict_rows('m', 'v')"), 1e-7)
	}
}

func TestZonesCountTheirRows(t *testing.T) {
	db := openProjects(t, 300)
	db.Exec("SELECT model_save('m', m5p_fit('p', 'effort', '{min_leaf: 25, prune: false}'))")
	db.Want("SELECT zone, n FROM model_zones('m')", db.Text("SELECT zone, count(*) FROM predict_rows('m', 'p') GROUP BY zone"))
	db.Want("SELECT min(n) >= 25, count(*) > 3 FROM model_zones('m')", "1|1")
	db.WantError("SELECT * FROM model_zones(auto_fit('p', 'effort'))", "model_text", "predict_reasons")
}

// The expected values are the closed forms.
func TestLinearAgainstClosedForms(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec("CREATE TABLE d (x, y); INSERT INTO d VALUES (1, 2), (2, 3), (3, 7), (4, 8), (5, NULL)")
	wantClose(t, "least squares", db.Floats("SELECT coefficient FROM model_terms(linear_fit('d', 'y'))"), []float64{-0.5, 2.2}, 1e-12)
	wantClose(t, "a ridge of n − 1 halves the slope", db.Floats("SELECT coefficient FROM model_terms(linear_fit('d', 'y', '{ridge: 3, select: false}'))"), []float64{2.25, 1.1}, 1e-12)
	db.Want("SELECT json_extract(m, '$.rows', '$.skipped', '$.format') FROM (SELECT linear_fit('d', 'y') AS m)", "[4,1,2]")
	db.Exec("CREATE TABLE power AS SELECT i * i AS x, i % 4 AS z, 3 * pow(i * i, 1.2) * sqrt(1 + i % 4) AS y FROM " + countTo(30))
	db.Want("SELECT term, round(coefficient, 9) FROM model_terms(linear_fit('power', 'y', '{log: true}')) WHERE term <> 'intercept'", "ln(x)|1.2\nln(1 + z)|0.5")
	db.Want("SELECT term FROM model_terms(linear_fit('power', 'y', '{log: [X, y]}'))", "intercept\nln(x)\nz")
	db.WantError("SELECT linear_fit('SELECT x, y - 100 AS y FROM power', 'y', '{log: true}')", "never negative", "row 1")
	db.WantError("SELECT linear_fit('power', 'y', '{log: [w]}')", "names \"w\"")
}

func TestMoreColumnsThanRowsStillFindsTheSignal(t *testing.T) {
	db := sqltest.Open(t)
	columns := ""
	for j := range 40 {
		columns += fmt.Sprintf("sin(i * i * %d.7) AS c%[1]d, ", j)
	}
	db.Exec("CREATE TABLE d AS SELECT " + columns + "5 * sin(i * i * 7.7) + 2 * sin(i * i * 3.7) AS y FROM " + countTo(20))
	db.Want("SELECT term, round(coefficient, 6) FROM model_terms(linear_fit('d', 'y')) WHERE term <> 'intercept'", "c3|2\nc7|5")
}

func TestByFitsEachGroupAndFallsBack(t *testing.T) {
	db := openProjects(t, 150)
	db.Exec("UPDATE p SET lang = 'rare' WHERE rowid <= 3; SELECT model_save('m', linear_fit('p', 'effort', '{by: lang}'))")
	const scored = "'SELECT * FROM p WHERE lang = ''%s''')"
	db.Want("SELECT prediction FROM predict_rows('m', "+fmt.Sprintf(scored, "4GL"),
		db.Text("SELECT prediction FROM predict_rows(linear_fit('SELECT * FROM p WHERE lang = ''4GL''', 'effort'), "+fmt.Sprintf(scored, "4GL")))
	db.Want("SELECT prediction, note LIKE '%pooled%' FROM predict_rows('m', "+fmt.Sprintf(scored, "rare"),
		db.Text("SELECT prediction, 1 FROM predict_rows(linear_fit('p', 'effort'), "+fmt.Sprintf(scored, "rare")))
}

func TestLMSRecoversALineWithFortyPercentCorrupted(t *testing.T) {
	db := sqltest.Open(t)
	for _, n := range []int{20, 200, 20000} {
		db.Exec("DROP TABLE IF EXISTS d; CREATE TABLE d AS SELECT a, b, iif(i % 5 < 2, 900 - a, 4 + 2 * a - 3 * b + 0.01 * sin(i * i)) AS y " +
			"FROM (SELECT i, 10 * sin(i * 1.7) + iif(i % 5 < 2, 40, 0) AS a, 5 * cos(i * i * 0.3) AS b FROM " + countTo(n) + ")")
		for _, options := range []string{"{}", "{refit: true}"} {
			wantClose(t, fmt.Sprint(n, options), db.Floats("SELECT coefficient FROM model_terms(lms_fit('d', 'y', ?))", options), []float64{4, 2, -3}, 0.01)
		}
	}
}

func TestRangesHoldTheirLevelOnFreshRows(t *testing.T) {
	db := openProjects(t, 1000)
	syntheticProjects(db, "fresh", 3000, 5)
	for _, method := range regressionMethods {
		for _, level := range []float64{0.7, 0.9} {
			got := db.Floats("SELECT avg(actual BETWEEN low AND high), min(prediction BETWEEN low AND high) FROM predict_rows("+
				method+"_fit('p', 'effort', ?), 'fresh')", fmt.Sprintf("{level: %v}", level))
			// Stretching a range to hold a biased estimate adds some coverage.
			if got[0] < level-0.04 || got[0] > level+0.1 || got[1] != 1 {
				t.Errorf("%s at %v: coverage %v, estimate inside %v", method, level, got[0], got[1])
			}
		}
	}
}

func TestReasonsAddUp(t *testing.T) {
	db := openProjects(t, 200)
	for _, method := range regressionMethods {
		for _, inputs := range []string{"{size: 900, team: 3, lang: 3GL}", "{size: -500, team: null, lang: Rust}"} {
			db.Exec("SELECT model_save('m', " + method + "_fit('p', 'effort'))")
			wantClose(t, method+inputs, db.Floats("SELECT sum(contribution) FROM predict_reasons('m', ?)", inputs), db.Floats("SELECT predict('m', ?)", inputs), 1e-9)
		}
	}
	// For a line, the baseline is the mean and an input adds its slope times its distance from its mean.
	db.Exec("CREATE TABLE d (x, y); INSERT INTO d VALUES (1, 2), (2, 3), (3, 7), (4, 8)")
	db.Want("SELECT feature, value, round(contribution, 9) FROM predict_reasons(linear_fit('d', 'y'), '{x: -1}')", "(baseline)||5\nx|-1|-7.7\n(floor)||4.7")
}

func TestTotalsCoverFreshBacklogs(t *testing.T) {
	const histories = 60
	for _, backlog := range []int{10, 500} {
		inside, ratio := 0.0, 0.0
		for seed := range uint64(histories) {
			db := sqltest.Open(t)
			syntheticProjects(db, "p", 80, seed)
			syntheticProjects(db, "backlog", backlog, 1000+seed)
			got := db.Floats("SELECT total BETWEEN p10 AND p90, expected / total, n FROM predict_total(linear_fit('p', 'effort', '{log: true}'), 'backlog'), " +
				"(SELECT sum(effort) AS total FROM backlog)")
			inside, ratio = inside+got[0]/histories, ratio+got[1]/histories
		}
		if inside < 0.68 || inside > 0.93 || math.Abs(ratio-1) > 0.04 {
			t.Errorf("backlogs of %d: %.2f inside p10 to p90, expected ÷ actual %.3f", backlog, inside, ratio)
		}
	}
	db := openProjects(t, 40)
	db.Want("SELECT * FROM predict_total(linear_fit('p', 'effort'), 'SELECT * FROM p WHERE 0')", "0|0|0|0|0|0|0||")
	db.Want("SELECT n, p50, note LIKE '%at least 3 training rows%' FROM predict_total(linear_fit('SELECT * FROM p LIMIT 2', 'effort'), 'p')", "40||1")
}

func TestAutoFollowsAnAdditiveOrSignedTarget(t *testing.T) {
	db := openProjects(t, 200)
	for _, target := range []string{"500 + 3 * size + 40 * team", "size - 30 * team"} {
		if r2 := db.Float("SELECT r2(actual, prediction) FROM cross_validate('auto', 'SELECT size, team, " + target + " AS y FROM p', 'y', '{folds: 3}')"); r2 < 0.97 {
			t.Errorf("%s: R² %v", target, r2)
		}
	}
}

func TestAutoLearnsACategoryWithManyValues(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec("CREATE TABLE d AS SELECT 'c' || (i % 400) AS client, sin(i * i) AS x, sin(i % 400 * 9.1) + sin(i * i) + 0.1 * sin(i * 3.3) AS y FROM " + countTo(4000))
	if r2 := db.Float("SELECT r2(actual, prediction) FROM cross_validate('auto', 'd', 'y', '{folds: 3, trees: 5}')"); r2 < 0.95 {
		t.Errorf("R² %v", r2)
	}
}

func TestACrowdedCategoryCannotMemoriseTheTarget(t *testing.T) {
	db := openProjects(t, 600)
	for _, method := range regressionMethods[:3] {
		for _, labels := range []string{"480", "60"} {
			source := "SELECT *, 'task ' || (rowid % " + labels + ") AS title FROM p"
			db.Want("SELECT count(*) FROM model_terms("+method+"_fit("+host.QuoteText(source)+", 'effort', '{log: true}')) WHERE term LIKE 'title%'", "0")
		}
	}
	// Levels that do differ are still told apart.
	db.Exec("CREATE TABLE d AS SELECT 'c' || iif(i > 900, i, i % 60) AS client, iif(i > 900, 0, i % 60) + sin(i) AS y FROM " + countTo(1000))
	db.Want("SELECT r2(actual, prediction) > 0.98 FROM cross_validate('linear', 'd', 'y') WHERE id <= 900", "1")
}

func TestLMSGivesARareCategoryASaneEffect(t *testing.T) {
	for seed := range uint64(10) {
		db := sqltest.Open(t)
		syntheticProjects(db, "p", 150, seed)
		db.Exec("UPDATE p SET lang = 'rare' || rowid, size = size * 30 WHERE rowid <= 3; UPDATE p SET lang = NULL, effort = 40 * size + 9000 WHERE rowid % 4 = 0")
		db.Want(`SELECT count(*) FROM predict_rows(lms_fit('p', 'effort'), 'p') WHERE id <= 3
			AND prediction > 2 * (SELECT max(effort) FROM p)`, "0")
	}
}
