package sqlfuncs_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

// openPopulation makes a table of synthetic tasks, whose rowids count from 1.
func openPopulation(t *testing.T, n int, noise float64) *sqltest.DB {
	db, random := sqltest.Open(t), rand.New(rand.NewPCG(7, 8))
	rows := make([]string, n)
	for i := range rows {
		size, kind, risk := math.Exp(3+random.NormFloat64()), random.IntN(3), float64(1+random.IntN(5))
		hours := size * float64(1+kind) * math.Sqrt(risk) * math.Exp(noise*random.NormFloat64())
		rows[i] = fmt.Sprintf("(%.2f, 'k%d', iif(%d, %g, NULL), %.1f)", size, kind, random.IntN(10), risk, hours+0.1)
	}
	db.Exec("CREATE TABLE tasks(size, kind, risk, hours); INSERT INTO tasks VALUES " + strings.Join(rows, ", "))
	return db
}

func tasksBetween(first, n int, hours string) string {
	return fmt.Sprintf("SELECT size, kind, risk, %s AS hours FROM tasks WHERE rowid BETWEEN %d AND %d", hours, first, first+n-1)
}

const failures = "SELECT group_concat(subject || ' ' || measure, ', ') FROM model_check('m', ?) WHERE NOT ok"

func TestCheckPassesItsOwnPopulationAndFailsDoubledActuals(t *testing.T) {
	const histories, samples, size = 8, 25, 30
	db := openPopulation(t, 4000, 0.6)
	for _, fit := range []string{"linear_fit(?, 'hours', '{log: true}')", "auto_fit(?, 'hours', '{trees: 9}')"} {
		alarms, caught := 0, 0
		for h := range histories {
			db.Rows("SELECT model_save('m', "+fit+")", tasksBetween(1+150*h, 150, "hours"))
			for s := range samples {
				first := 1201 + (h*samples+s)*size%2700
				if db.Text(failures, tasksBetween(first, size, "hours")) != "" {
					alarms++
				}
				if strings.Contains(db.Text(failures, tasksBetween(first, size, "2 * hours")), "hours") {
					caught++
				}
			}
		}
		const runs = histories * samples
		t.Logf("%s: %d false alarms and %d doublings caught, of %d", fit, alarms, caught, runs)
		if alarms > runs/20 || caught < runs*19/20 {
			t.Errorf("%s: %d false alarms and %d doublings caught, of %d", fit, alarms, caught, runs)
		}
	}
}

func TestCheckFiguresAreThoseOfSQL(t *testing.T) {
	db := openPopulation(t, 400, 0.4)
	db.Exec(`CREATE TABLE old AS SELECT * FROM tasks WHERE rowid <= 300;
		CREATE TABLE new AS SELECT size, iif(rowid % 4, kind, 'k9') AS kind, risk, 3 * hours AS hours FROM tasks WHERE rowid > 300;
		SELECT model_save('m', linear_fit('old', 'hours', '{log: true}'))`)
	for check, sql := range map[string]string{
		"hours coverage": "SELECT avg(actual BETWEEN low AND high), 0.8 FROM predict_rows('m', 'new')",
		"hours error":    "SELECT mdmre(actual, prediction) FROM predict_rows('m', 'new')",
		"hours bias":     "SELECT avg(x) FROM (SELECT prediction / actual - 1 AS x FROM predict_rows('m', 'new') ORDER BY 1 LIMIT 2 OFFSET 49)",
		"risk missing":   "SELECT avg(risk IS NULL), (SELECT avg(risk IS NULL) FROM old) FROM new",
		"kind unseen":    "SELECT 0.25, 0",
		"size shift":     "SELECT avg(size), (SELECT size FROM old ORDER BY 1 LIMIT 1 OFFSET 150) FROM (SELECT size FROM new ORDER BY 1 LIMIT 2 OFFSET 49)",
		"size outside":   "SELECT avg(size NOT BETWEEN (SELECT min(size) FROM old) AND (SELECT max(size) FROM old)), 2 / 301.0 FROM new",
	} {
		got := db.Floats("SELECT value, expected FROM model_check('m', 'new') WHERE subject || ' ' || measure = ?", check)
		for k, want := range db.Floats(sql) {
			if len(got) != 2 || !sqltest.Near(got[k], want, 1e-9) {
				t.Errorf("%s: got %v, want %v at %d", check, got, want, k)
			}
		}
	}
	db.Want("SELECT group_concat(ok, '') LIKE '00001%' FROM model_check('m', 'new')", "1")
}

func TestCheckNamesWhatChangedInABacklog(t *testing.T) {
	db := openPopulation(t, 340, 0.3)
	// The backlog stands in the same table, and must not count as history.
	db.Exec(`UPDATE tasks SET hours = NULL WHERE rowid > 300; UPDATE tasks SET kind = 'k7' WHERE rowid = 340;
		SELECT model_save('m', linear_fit('tasks', 'hours', '{log: true}'))`)
	for columns, want := range map[string]string{
		"size, kind, risk":                       "",
		"size, kind, NULL AS risk":               "risk missing",
		"size, upper(kind) || 's' AS kind, risk": "kind unseen",
		"size, 'k2' AS kind, risk":               "kind shift",
		"3 * size AS size, kind, risk":           "size shift",
		"size, kind, risk + 10 AS risk":          "risk outside, risk shift",
	} {
		if got := db.Text(failures, "SELECT "+columns+" FROM tasks WHERE rowid > 300"); got != want {
			t.Errorf("%s: %q fail, want %q", columns, got, want)
		}
	}
	db.Want("SELECT note LIKE '%known only afterwards%' FROM model_check('m', 'SELECT size, kind, NULL AS risk FROM tasks') LIMIT 1", "1")
	db.Want("SELECT note LIKE 'risk is filled in%' FROM predict_total('m', 'SELECT size, kind, NULL AS risk FROM tasks')", "1")
	const begun = "predict_total('m', 'SELECT size, kind, risk, hours / 5 AS hours FROM tasks'"
	db.Want("SELECT note LIKE 'the estimates run high%' FROM "+begun+")", "1")
	db.Want("SELECT note LIKE '%run high%' FROM "+begun+", '{spent: hours}')", "0")
	db.Want("SELECT value FROM model_check('m', 'SELECT * FROM tasks WHERE rowid = 340') WHERE measure = 'unseen'", "1")
	db.Want("SELECT count(*), count(ok) FROM model_check('m', 'SELECT * FROM tasks WHERE rowid > 300') WHERE subject = 'hours'", "3|0")
	db.WantError("SELECT * FROM model_check('m', 'SELECT * FROM tasks WHERE 0')", "no rows")
	db.WantError("SELECT * FROM model_check('m', 'SELECT size FROM tasks')", "also needs kind, risk")
	db.WantError("SELECT * FROM model_check(kmeans_fit('tasks'), 'tasks')", "needs a regression")
	db.WantError("SELECT * FROM model_check(json_set(model_load('m'), '$.columns[1].profile.counts', json('[1]')), 'tasks')", "damaged")
}

func TestCheckOfExactZeroAndTinyHistories(t *testing.T) {
	db := openPopulation(t, 600, 0.4)
	for _, hours := range []string{"3 * size + 1", "iif(rowid % 3, hours, 0)", "round(hours / 60)", "hours - 60", "7"} {
		db.Rows("SELECT model_save('m', linear_fit(?, 'hours'))", tasksBetween(1, 400, hours))
		if got := db.Text(failures, tasksBetween(401, 200, hours)); got != "" {
			t.Errorf("with hours = %s, its own population fails %s", hours, got)
		}
		if db.Text(failures, tasksBetween(401, 200, "3 * ("+hours+") + 100")) == "" {
			t.Errorf("with hours = %s, a change passes", hours)
		}
	}
	db.Want("SELECT count(ok) FROM model_check(linear_fit('SELECT * FROM tasks LIMIT 2', 'hours'), 'tasks') WHERE subject = 'hours'", "0")
}

func TestCheckOfAFormat1Model(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("../testdata/format1")); err != nil {
		t.Fatal(err)
	}
	stored := sqltest.OpenFile(t, filepath.Join(dir, "reckon.db"))
	stored.Want("SELECT count(*) > 0, total(NOT ok) FROM reckon_models, model_check(model, model ->> 'source') WHERE kind IN ('m5p', 'linear')", "1|0")

	db := openPopulation(t, 300, 0.3)
	gaps := db.Text("SELECT count(*) - count(risk) FROM tasks")
	db.Rows(`SELECT model_save('m', json_set(linear_fit('tasks', 'hours', '{log: true}'), '$.format', 1, '$.notes', json_array(?)))`,
		"filled missing values with a typical one in risk ("+gaps+")")
	db.Want("SELECT round(300 * expected), ok FROM model_check('m', 'SELECT size, kind, NULL AS risk FROM tasks') LIMIT 1", gaps+"|0")
	db.Want("SELECT DISTINCT ok IS NULL FROM model_check('m', 'tasks') WHERE measure = 'shift'", "1")
}

func TestExplainRowsAgreesWithOneRowAtATime(t *testing.T) {
	db := openPopulation(t, 200, 0.4)
	// Whole sizes pass unchanged through the json_object of an older SQLite.
	db.Exec("CREATE TABLE few AS SELECT 'T-' || rowid AS code, round(size) - 8 AS size, kind, risk FROM tasks LIMIT 25")
	for _, fit := range []string{"auto_fit('tasks', 'hours', '{trees: 9}')", "m5p_fit('tasks', 'hours', '{by: kind}')", "linear_fit('tasks', 'hours')"} {
		db.Exec("SELECT model_save('m', " + fit + ")")
		got := db.Rows("SELECT id, feature, value, contribution FROM explain_rows('m', 'few', '{id: code}') ORDER BY 1, 2")
		want := db.Rows(`SELECT code, feature, value, contribution
			FROM few, predict_reasons('m', json_object('size', size, 'kind', kind, 'risk', risk)) ORDER BY 1, 2`)
		if len(got) != len(want) {
			t.Fatalf("%s: %d lines, want %d", fit, len(got), len(want))
		}
		for i := range got {
			if fmt.Sprint(got[i][:3]) != fmt.Sprint(want[i][:3]) || !sqltest.Near(got[i][3].Float(), want[i][3].Float(), 1e-9) {
				t.Errorf("%s: got %v, want %v", fit, got[i], want[i])
			}
		}
		db.Want(`SELECT count(*), max(abs(parts - prediction)) < 1e-8
			FROM (SELECT id, sum(contribution) AS parts FROM explain_rows('m', 'few') GROUP BY id) JOIN predict_rows('m', 'few') USING (id)`, "25|1")
	}
	db.Want("SELECT count(*) FROM explain_rows('m', 'SELECT * FROM few WHERE 0')", "0")
}

// With two inputs, a Shapley value is the mean of two differences.
func TestExplainRowsGivesShapleyValues(t *testing.T) {
	db := openPopulation(t, 200, 0.4)
	db.Exec("SELECT model_save('m', auto_fit('tasks', 'hours', '{trees: 9, ignore: risk}'))")
	db.Want(`SELECT count(*), max(abs(contribution - (
			predict('m', 'size', size, 'kind', NULL) - predict('m', 'size', NULL, 'kind', NULL) +
			predict('m', 'size', size, 'kind', kind) - predict('m', 'size', NULL, 'kind', kind)) / 2)) < 1e-8
		FROM explain_rows('m', 'tasks') JOIN tasks ON id = tasks.rowid WHERE feature = 'size'`, "200|1")
}

func TestCheckOfTwoClasses(t *testing.T) {
	db := openPopulation(t, 1500, 0.8)
	db.Rows("SELECT model_save('m', boost_fit(?, 'hours'))", tasksBetween(1, 500, "iif(hours > 120, 'long', 'short')"))
	for first := 501; first < 1500; first += 200 {
		if got := db.Text(failures, tasksBetween(first, 200, "iif(hours > 120, 'long', 'short')")); got != "" {
			t.Errorf("its own population fails %s", got)
		}
	}
	for hours, want := range map[string]string{"hours > 40": "hours bias", "rowid % 10 < 3": "hours error"} {
		if got := db.Text(failures, tasksBetween(501, 200, "iif("+hours+", 'long', 'short')")); !strings.Contains(got, want) {
			t.Errorf("where long is %s, %q fail, want %s", hours, got, want)
		}
	}
}

// What is left of an estimate is 0 for most finished work, and never for work that has not begun.
func TestCheckFindsAnInputThatCountsDown(t *testing.T) {
	db := openPopulation(t, 340, 0.5)
	db.Exec(`CREATE TABLE done AS SELECT size, 3600 * max(3 * size - hours, 0) AS remaining, hours FROM tasks WHERE rowid <= 300;
		SELECT model_save('m', auto_fit('done', 'hours', '{features: [size, remaining], trees: 9}'))`)
	const todo = "SELECT size, 3600 * 3 * size AS remaining FROM tasks WHERE rowid > 300"
	want := db.Text("SELECT 'remaining', 'zero', 0, round(avg(remaining = 0), 6) FROM done")
	if got := db.Text("SELECT subject, measure, value, round(expected, 6) FROM model_check('m', ?) WHERE NOT ok LIMIT 1", todo); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
