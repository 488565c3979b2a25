package sqlfuncs_test

import (
	"strings"
	"testing"

	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

// A fold must equal a fit that was never shown the fold's rows at all.
func TestAFoldLearnsNothingFromItsOwnRows(t *testing.T) {
	db := openProjects(t, 90)
	db.Exec("UPDATE p SET size = NULL WHERE rowid % 7 = 0; UPDATE p SET lang = 'only here' WHERE rowid = 12")
	for _, method := range regressionMethods {
		wantClose(t, method,
			db.Floats("SELECT prediction, low, high FROM cross_validate(?, 'p', 'effort', '{folds: 3, shuffle: false}') WHERE fold = 2", method),
			db.Floats("SELECT prediction, low, high FROM predict_rows("+method+"_fit('SELECT * FROM p WHERE rowid % 3 > 0', 'effort'), 'SELECT * FROM p WHERE rowid % 3 = 0')"), 1e-9)
	}
}

func TestFolds(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec("CREATE TABLE d (day, y); INSERT INTO d VALUES ('2024-03-01', 40), ('2024-01-01', 10), ('2024-02-01', 20), ('2024-02-01', 90), ('2024-04-01', 7)")
	db.Want("SELECT prediction FROM cross_validate('median', 'd', 'y', '{folds: 99}')", "15\n30\n25\n15\n30")
	db.Want("SELECT fold, prediction FROM cross_validate('median', 'd', 'y', '{order_by: day, min_history: 1}')", "1|20\n|\n0|10\n0|10\n2|30")
	db.Want("SELECT fold FROM cross_validate('median', 'd', 'y', '{fold_by: day, shuffle: false}')", "0\n1\n2\n2\n3")
	db.WantError("SELECT * FROM cross_validate('median', 'd', 'y', '{order_by: day}')", "min_history")
	db.WantError("SELECT * FROM cross_validate('median', 'SELECT ''01/02/2024'' AS day, y FROM d', 'y', '{order_by: day}')", "01/02/2024")
	db.WantError("SELECT * FROM cross_validate('median', 'SELECT 1 AS y', 'y')", "at least 2 rows")
	db.WantError("SELECT * FROM cross_validate('magic', 'd', 'y')", "m5p, linear, lms, boost, auto, median")
	db.WantError("SELECT * FROM cross_validate('linear', 'd', 'y', '{prune: 0}')", "prune belongs to m5p")
}

func TestComparisonScoresEveryoneOnTheSameRows(t *testing.T) {
	db := openProjects(t, 60)
	db.Exec("CREATE TABLE d AS SELECT *, iif(rowid > 5, size * 20, NULL) AS guess FROM p")
	const scores = "count(*), mae(actual, prediction), mmre(actual, prediction), mdmre(actual, prediction), pred(actual, prediction), std_accuracy(actual, prediction)"
	db.Exec("CREATE TABLE c AS SELECT * FROM compare_methods('d', 'effort', '{versus: guess, ignore: [guess]}')")
	db.Want("SELECT group_concat(method) FROM c", "m5p,linear,lms,boost,auto,median,guess")
	db.Exec("CREATE TABLE v AS SELECT * FROM cross_validate('m5p', 'p', 'effort') WHERE id > 5")
	const firstColumns = "SELECT method, n, mae, mmre, mdmre, pred25, std_accuracy, coverage FROM c"
	db.Want(firstColumns+" WHERE method = 'm5p'", db.Text("SELECT 'm5p', "+scores+", avg(actual BETWEEN low AND high) FROM v"))
	wantClose(t, "bias and width", db.Floats("SELECT bias, width FROM c WHERE method = 'm5p'"),
		db.Floats("SELECT sum(prediction) / sum(actual) - 1, (SELECT high / low FROM v ORDER BY 1 LIMIT 1 OFFSET 27) FROM v"), 1e-9)
	db.Want(firstColumns+" WHERE method = 'guess'",
		db.Text("SELECT 'guess', "+scores+", NULL FROM (SELECT effort AS actual, guess AS prediction FROM d WHERE rowid > 5)"))
}

func TestCharacterizeKeepsEachZonesShare(t *testing.T) {
	for _, n := range []int{200, 3000} {
		db := openProjects(t, n)
		db.Exec("CREATE TABLE k AS SELECT * FROM characterize('p', 'effort', '{min_leaf: 5}')")
		db.Want("SELECT count(*) > 1, min(kept) > 0, max(abs(kept - n / 2.0)) <= 1, sum(kept) * 2 = sum(n) FROM (SELECT count(*) AS n, sum(kept) AS kept FROM k GROUP BY zone)", "1|1|1|1")
		db.Want("SELECT zone FROM k", db.Text("SELECT zone FROM predict_rows(m5p_fit('p', 'effort', '{min_leaf: 5}'), 'p')"))
	}
	db := openProjects(t, 200)
	db.Exec("CREATE TABLE r AS SELECT * FROM characterize_report('p', 'effort', '{folds: 4}')")
	db.Want("SELECT method, stage, n FROM r", "linear|before|200\nlinear|after|100\nlms|before|200\nlms|after|100")
	db.Want("SELECT mmre FROM r LIMIT 1", db.Text("SELECT mmre(actual, prediction) FROM cross_validate('linear', 'p', 'effort', '{folds: 4}')"))
	db.Want("SELECT a.mmre < b.mmre, abs(a.bias) < 0.15 FROM r AS a, r AS b WHERE a.rowid = 2 AND b.rowid = 1", "1|1")
}

func TestProfileFlagsWhatMisleads(t *testing.T) {
	db := openProjects(t, 100)
	db.Exec(`CREATE TABLE d AS SELECT rowid AS no, size, round(effort / size, 1) AS rate, effort * 60 AS minutes, iif(rowid % 9 = 0, -1, team) AS team,
		iif(rowid = 3, 'Script', lang) AS lang, 1 AS one, iif(rowid = 8, 'tbd', rowid % 7) AS risk, effort FROM p;
		INSERT INTO d SELECT 101, size, rate, minutes, team, lang, one, risk, effort FROM d LIMIT 1`)
	for name, want := range map[string]string{
		"no": "identifier", "size": "", "rate": "size × rate", "minutes": "reproduces effort", "team": "-1 (11 of the values) probably means missing",
		"lang": "only in case", "one": "constant", "risk": `row 8 holds "tbd"`, "effort": "repeated rows: 1",
	} {
		if got := db.Text("SELECT note FROM profile_columns('d', 'effort') WHERE name = ?", name); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: got note %q, want %q", name, got, want)
		}
	}
	db.Want(`SELECT group_concat(name) FROM profile_columns('SELECT size * 20 AS guess, round(100 * (effort / size / 20 - 1)) AS overrun, team, effort FROM p', 'effort')
		WHERE note LIKE 'leak%'`, "overrun")
	db.Want("SELECT model_text(linear_fit('d', 'effort', '{features: [team]}')) LIKE '%in team, -1 %probably means missing%'", "1")
	db.Want("SELECT min, median, max, relevance FROM profile_columns('SELECT column1 FROM (VALUES (9), (1), (NULL), (2), (4))')", "1|3|9|")
	db.Want("SELECT name FROM profile_columns('p', 'effort') ORDER BY relevance DESC LIMIT 1", "size")
	db.Want("SELECT json_extract(lms_fit('d', 'effort', '{features: [size, rate]}'), '$.notes[0]') LIKE 'rate gives effort away%'", "1")
}

func TestPartsOfTheTargetAreLeaks(t *testing.T) {
	db := openProjects(t, 100)
	db.Exec(`CREATE TABLE d AS SELECT size, team, round(effort * (1 + rowid % 5)) AS design, round(effort * (1 + rowid % 7)) AS code,
		iif(rowid % 3, round(effort * (1 + rowid % 11)), NULL) AS test FROM p`)
	for total, want := range map[string]string{
		"design + code + ifnull(test, 0)":                                  "design,code,test",
		"design + code + ifnull(test, 0) * (rowid % 25 > 0)":               "design,code,test",
		"round((design + code + ifnull(test, 0)) * (1 + rowid % 4 / 2.0))": "",
	} {
		db.Want("SELECT group_concat(name) FROM profile_columns('SELECT *, "+total+" AS total FROM d', 'total') WHERE note LIKE '%leak%'", want)
	}
}

func TestAnExactFitIsInItsRange(t *testing.T) {
	openProjects(t, 100).Want("SELECT coverage FROM compare_methods('SELECT size, team, size * 0.7 + team / 3.0 AS y FROM p', 'y', '{methods: [linear]}')", "1")
}

func TestAnaloguesComeNearestFirst(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec("CREATE TABLE d (id, size, lang, effort); INSERT INTO d VALUES ('a', 10, 'C', 1), ('b', 20, 'Go', 2), ('c', 30, 'C', 3), ('d', NULL, 'C', 4)")
	// size has a deviation of 10, and the known rows lie 4, 1 and 0 squared deviations away.
	db.Want("SELECT id, round(distance * distance, 4) FROM find_analogues('d', '{SIZE: 30, lang: C, effort: null, other: 1}')", "c|0\nd|1.6667\nb|2\na|4")
	db.Want("SELECT id FROM find_analogues('d', '{size: 14.5}', '{k: 1, log: true}')", "b")
	db.WantError("SELECT * FROM find_analogues('d', '{loc: 3}')", "no value for any column")
}
