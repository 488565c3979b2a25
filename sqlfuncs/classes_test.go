package sqlfuncs_test

import (
	"fmt"
	"testing"

	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

// openTickets returns a table whose rows are late with the probability in truth.
func openTickets(t *testing.T, n int) *sqltest.DB {
	db := sqltest.Open(t)
	db.Exec(fmt.Sprintf(`CREATE TABLE known AS SELECT *, dice < truth AS late FROM (SELECT *, 1 / (1 + exp(3 - 4 * size - (team = 't0'))) AS truth
			FROM (SELECT %s AS size, 't' || (i %% 4) AS team, %s AS dice FROM %s));
		CREATE TABLE numbers AS SELECT size, team, late FROM known;
		CREATE TABLE labels AS SELECT size, team, iif(late, 'Late', 'On time') AS late FROM known`, uniform(0), uniform(1), countTo(n)))
	return db
}

func TestProbabilitiesComeCloseToTheTruth(t *testing.T) {
	db := openTickets(t, 2000)
	for method, limit := range map[string]float64{"auto": 0.035, "boost": 0.07} {
		db.Exec("SELECT model_save('m', " + method + "_fit('numbers', 'late'))")
		wantBetween(t, db, method, "SELECT avg(abs(predict('m', 'size', size, 'team', team) - truth)) FROM known", 0, limit)
		db.Want("SELECT min(prediction) > 0, max(prediction) < 1, count(low), count(note), min(expected = prediction) FROM predict_rows('m', 'numbers')",
			"1|1|0|0|1")
		const inputs = "{size: 0.9, team: t0}"
		wantClose(t, method, db.Floats("SELECT sum(contribution) FROM predict_reasons('m', ?)", inputs), db.Floats("SELECT predict('m', ?)", inputs), 1e-9)
		wantExportAgrees(t, db, "(SELECT iif(rowid % 3, size, NULL) AS size, nullif(team, 't1') AS team FROM numbers)")
		wantClose(t, "nothing known", db.Floats("SELECT predict('m', '{size: null, team: null}')"), db.Floats("SELECT avg(late) FROM known"), 1e-5)
	}
	db.WantError("SELECT * FROM predict_total('m', 'numbers')", "probability", "expected count")
}

func TestTheEventIsOneOrTheRarerLabelUnlessNamed(t *testing.T) {
	db := openTickets(t, 150)
	const rows = "SELECT actual, prediction FROM predict_rows(auto_fit(?1, 'late', ?2), ?1)"
	const opposites = "SELECT 1 - actual, 1 - prediction FROM predict_rows(auto_fit(?1, 'late', ?2), ?1)"
	want := db.Floats(rows, "numbers", "{}")
	wantClose(t, "the rarer label", db.Floats(rows, "labels", "{}"), want, 1e-12)
	const mixedCase = "SELECT size, team, iif(rowid % 5, late, upper(late)) AS late FROM labels"
	wantClose(t, "letter case", db.Floats(rows, mixedCase, "{}"), want, 1e-12)
	wantClose(t, "the other label", db.Floats(opposites, "labels", "{event: 'on time'}"), db.Floats(opposites, "numbers", "{event: 0}"), 1e-12)
	db.Want("SELECT sum(actual) = (SELECT sum(NOT late) FROM known), avg(prediction) > 0.5 "+
		"FROM predict_rows(boost_fit('labels', 'late', '{event: On time}'), 'labels')", "1|1")
	db.Want("SELECT model_text(boost_fit('labels', 'late')) LIKE '%probability that late is Late, and not On time%base rate%AUC%'", "1")

	db.WantError("SELECT auto_fit('labels', 'late', '{event: early}')", `option event is "early"`, `"Late" and "On time"`)
	db.WantError("SELECT auto_fit('numbers', 'size', '{event: 1}')", "option event needs a target that holds 0 and 1")
	db.WantError("SELECT auto_fit('numbers', 'late', '{log: true}')", "two classes, and so no logarithm")
	db.WantError("SELECT auto_fit('numbers', 'team')", "not numeric, nor one of two labels", "team has 4 labels (t1, t2")
	db.WantError("SELECT linear_fit('labels', 'late')", "two labels", "use auto")
	db.Want("SELECT count(low) FROM predict_rows(linear_fit('numbers', 'late'), 'numbers')", "150")
}

func TestValidationScoresProbabilities(t *testing.T) {
	db := openTickets(t, 240)
	db.Exec(`CREATE TABLE c AS SELECT * FROM compare_methods('labels', 'late', '{folds: 3}');
		CREATE TABLE v AS SELECT * FROM cross_validate('boost', 'labels', 'late', '{folds: 3}')`)
	db.Want("SELECT group_concat(method), count(mmre), count(coverage), count(auc), count(log_loss) FROM c", "boost,auto,base_rate|0|0|2|3")
	db.Want("SELECT method FROM c ORDER BY log_loss DESC LIMIT 1", "base_rate")
	// The definitions, in plain SQL.
	want := db.Floats(`SELECT -avg(ln(iif(actual, prediction, 1 - prediction))),
		(SELECT avg((a.prediction > b.prediction) + (a.prediction = b.prediction) / 2.0) FROM v a, v b WHERE a.actual > b.actual) FROM v`)
	wantClose(t, "log loss and AUC", db.Floats("SELECT log_loss, auc FROM c WHERE method = 'boost'"), want, 1e-12)
	db.Want("SELECT log_loss, auc FROM compare_methods('numbers', 'size', '{methods: median}')", "|")
}

func TestTinyAndLopsidedClassesStillGiveProbabilities(t *testing.T) {
	db := openTickets(t, 300)
	for _, method := range []string{"auto", "boost"} {
		for _, c := range []struct{ source, options string }{
			{"SELECT size, rowid = 1 AS late FROM known LIMIT 2", "{}"},
			{"SELECT size, rowid = 1 AS late FROM known LIMIT 13", "{}"},
			{"SELECT size, rowid = 1 AS late FROM known", "{}"},
			{"SELECT size, size > 0.5 AS late FROM known", "{features: [size]}"},
			{"SELECT size, team, late AND team <> 't1' AS late FROM known", "{by: team}"},
		} {
			got := db.Floats("SELECT min(prediction), max(prediction), avg(prediction - actual) FROM predict_rows("+method+"_fit(?1, 'late', ?2), ?1)",
				c.source, c.options)
			if !(got[0] > 0 && got[1] < 1 && got[2] > -0.06 && got[2] < 0.06) {
				t.Errorf("%s on %s: least, greatest and bias are %v", method, c.source, got)
			}
		}
	}
}
