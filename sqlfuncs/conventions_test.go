package sqlfuncs_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

func TestMistakesAreNamedAndLeaveTheFileAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "work.db")
	db := sqltest.OpenFile(t, path)
	syntheticProjects(db, "p", 40, 1)
	db.Exec(`SELECT model_save('m', linear_fit('p', 'effort'));
		CREATE VIEW loop AS SELECT m5p_fit('loop', 'x') AS x;
		CREATE VIEW rows_loop AS SELECT 1 AS size, 2 AS team, 3 AS lang FROM predict_rows('m', 'rows_loop');
		CREATE VIEW sneaky AS SELECT m5p_fit('SELECT model_save(''x'', ''m'') AS a, 1 AS y', 'y')`)
	before, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for query, cause := range map[string]string{
		"m5p_fit('nope', 'effort')":                                 "no such table: nope; the tables are loop, p,",
		"m5p_fit('p', 'cost')":                                      `no column "cost"; its columns are size, team, lang, effort`,
		"m5p_fit('p', 'effort', '{ignore: [sise]}')":                `no column "sise"`,
		"m5p_fit('p', 'effort', '{depth: 3}')":                      `unknown option "depth"; the options are min_split,`,
		"m5p_fit('p', 'effort', '{prune: 1, Prune: 0}')":            "prune is given twice",
		"m5p_fit('p', 'effort', '{min_split:3}')":                   `"min_split:3" has no value`,
		"m5p_fit('p', 'effort', '{min_split: 1}')":                  "a whole number from 2 up",
		"m5p_fit('p', 'effort', '{leaves: flat}')":                  "one of linear, constant",
		"m5p_fit('p', 'effort', '{prune: 1} {smooth: 0}')":          "options",
		"m5p_fit('p', 'effort', '{ignore: [[[[[[[[[[a]]]]]]]]]]}')": "nests more than 8",
		"m5p_fit('p', 'effort', '{features: [effort]}')":            "cannot also be an input",
		"m5p_fit('p')":                                  "m5p_fit(source, target [, options])",
		"m5p_fit(NULL, 'effort')":                       "source is NULL",
		"m5p_fit('p', 'lang')":                          "target is not numeric",
		"m5p_fit('SELECT size, NULL AS y FROM p', 'y')": "no row has a value of y",
		"m5p_fit('SELECT size * 1e200 AS x, effort FROM p', 'effort')":        "beyond the limit",
		"m5p_fit('SELECT size, size, effort FROM p', 'effort')":               "two columns called size",
		"m5p_fit('DELETE FROM p RETURNING *', 'effort')":                      "neither a table nor a read-only SELECT",
		"m5p_fit('PRAGMA user_version = 3', 'effort')":                        "neither a table nor a read-only SELECT",
		"m5p_fit('WITH x AS (SELECT 1) DELETE FROM p RETURNING *', 'effort')": "writes to the database",
		"m5p_fit('SELECT * FROM p; DROP TABLE p', 'effort')":                  "more than one statement",
		"m5p_fit('SELECT * FROM p WHERE size > :s', 'effort')":                "parameter",
		"* FROM sneaky":                                        "model_save may not run inside a source",
		"* FROM loop":                                          "m5p_fit: sources nest more than 16 deep",
		"* FROM rows_loop":                                     "predict_rows: sources nest more than 16 deep",
		"predict('cost', 'size', 1)":                           `no model is saved as "cost"; saved models include m`,
		"predict('m', 'size', 1)":                              "the model also needs team, lang",
		"predict('m', 'size', 1, 'team')":                      "a name has no value",
		"predict('m', '{size: 1,200, team: 1, lang: x}')":      `"200" has no value`,
		"predict('m', '{size: big, team: 1, lang: x}')":        `column size: "big" is not a number`,
		"predict('m', '{size: 1, SIZE: 2, team: 1, lang: x}')": "size is given twice",
		"* FROM predict_rows('m')":                             "predict_rows(model, source [, options])",
		"predict_rows('m', 'p')":                               "use it as SELECT * FROM predict_rows(",
		"* FROM m5p_fit('p', 'effort')":                        "use it as SELECT m5p_fit(",
		"model_load('m', 2)":                                   "has no version 2; its newest is 1",
		"model_save('x', substr(model_load('m'), 1, 300))":     "damaged",
		"model_text(json_set(model_load('m'), '$.format', 3))": "format 3, and this reckon reads up to format 2; upgrade",
		"model_text(json_set(model_load('m'), '$.payload.estimators[0].trees[0][0].terms[0]', 99))": "damaged",
	} {
		db.WantError("SELECT "+query, cause)
	}
	if after, err := os.ReadFile(path); err != nil || !bytes.Equal(before, after) {
		t.Errorf("the file changed (%v)", err)
	}
	sqltest.OpenFile(t, path).Exec("PRAGMA busy_timeout = 0; BEGIN EXCLUSIVE; COMMIT")
}

func TestSourcesSeeTheCallersConnection(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec(`ATTACH ':memory:' AS other; CREATE TABLE other."my table" (x, y); CREATE TEMP TABLE "select" (x, y);
		BEGIN; INSERT INTO "select" VALUES (1, 2), (2, 4), (3, 6); INSERT INTO other."my table" SELECT * FROM "select"`)
	for _, source := range []string{"select", "my table", `other."my table"`, `/* all */ SELECT * FROM "select"; -- done`,
		"WITH RECURSIVE c(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM c WHERE x < 4) SELECT x, 2 * x AS y FROM c",
		"WITH c(x, y) AS MATERIALIZED (VALUES (1, 2), (2, 4), (3, 6)) SELECT * FROM c",
		"SELECT value AS x, 2 * value AS y FROM json_each('[1, 2, 4]')"} {
		wantClose(t, source, db.Floats("SELECT predict(linear_fit(?, 'Y'), 'X', 10)", source), []float64{20}, 1e-12)
	}
}

func TestColumnsAreTypedByTheirValues(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec(`CREATE TABLE d (spelled TEXT, code TEXT, release TEXT, declared NOMINAL TEXT, y);
		INSERT INTO d SELECT iif(i = 2, '', i * 1.5), iif(i = 3, '007', i % 3),
			CASE i % 3 WHEN 0 THEN '1.10' WHEN 1 THEN '1.1' ELSE 'beta' END, i % 2, i % 3 * 10 FROM ` + countTo(12))
	db.Want("SELECT name, kind, missing, distinct_values FROM profile_columns('d')",
		"spelled|numeric|1|11\ncode|categorical|0|4\nrelease|categorical|0|3\ndeclared|categorical|0|2\ny|numeric|0|3")
	db.Want("SELECT round(predict(m, '{release: 1.10}')), round(predict(m, '{\"release\": 1.1}')) "+
		"FROM (SELECT linear_fit('d', 'y', '{features: [release]}') AS m)", "0|10")
	db.Want("SELECT round(predict(linear_fit('SELECT y AS x, y FROM d', 'y'), '{x: 010}'))", "10")
	db.Want("SELECT round(predict(linear_fit('SELECT y AS x, y FROM d', 'y', '{categorical: x}'), json_object('x', 20.0)))", "20")
	db.Exec("UPDATE d SET spelled = 'n/a' WHERE rowid = 5")
	db.WantError("SELECT linear_fit('d', 'y')", "column spelled", "row 5", `"n/a"`)
	db.Exec("SELECT linear_fit('d', 'y', '{ignore: spelled}'), linear_fit('d', 'y', json_object('categorical', json_array('spelled'), 'select', 0))")
}

func TestIdentifiersAreLeftOutUnlessNamed(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec(`CREATE TABLE d (k INTEGER PRIMARY KEY, ticket_id, team_id, no, title, day, y);
		INSERT INTO d SELECT i * i, i * 7, i % 3, 131 - i, 'task ' || i, date('2024-01-01', (i / 2) || ' days'), i
		FROM ` + countTo(30) + "; SELECT linear_fit('d', 'y')")
	var left []string
	for _, note := range db.Notes {
		if name, ok := strings.CutPrefix(note, "left out "); ok {
			left = append(left, name[:strings.Index(name, ":")])
		}
	}
	if got, want := strings.Join(left, " "), "k ticket_id, no title day"; got != want {
		t.Errorf("left out %q, want %q", got, want)
	}
	if notes := strings.Join(db.Notes, "\n"); !strings.Contains(notes, "team_id is named like a code") {
		t.Errorf("no note on team_id in %q", notes)
	}
	db.Want("SELECT term FROM model_terms(linear_fit('d', 'y', '{features: [no]}'))", "intercept\nno")
	db.Want("SELECT term FROM model_terms(linear_fit('SELECT y * y AS column_1, y FROM d', 'y'))", "intercept")
	db.Want("SELECT term FROM model_terms(linear_fit('SELECT y * y AS column_1, y AS column_2 FROM d', 'column_2'))", "intercept\ncolumn_1")
}

func TestAFitSaysWhenNoInputVaries(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec("CREATE TABLE d AS SELECT 1 AS one, NULL AS blank, iif(i % 2, 1, NULL) AS flag, i % 5 AS x, i * i AS y FROM " + countTo(30))
	db.Want("SELECT model_text(linear_fit('d', 'y', '{ignore: [x]}')) LIKE '%no input is left%coalesce(\"flag\", 0)%'", "1")
	db.Want("SELECT model_text(linear_fit('d', 'y')) LIKE '%no input is left%'", "0")
}

func TestEveryReaderOfASourceNotesMissingCodes(t *testing.T) {
	for _, use := range []string{
		"SELECT m5p_fit('d', 'y')", "SELECT linear_fit('d', 'x')", "SELECT kmeans_fit('d')", "SELECT rules_fit('d', 'y')",
		"SELECT * FROM compare_methods('d', 'y')", "SELECT * FROM cross_validate('median', 'd', 'y')", "SELECT * FROM apriori('d')",
	} {
		db := sqltest.Open(t)
		db.Exec("CREATE TABLE d AS SELECT iif(i % 10, i % 7, -1) AS x, i * i AS y FROM " + countTo(60) + ";" + use)
		if notes := strings.Join(db.Notes, "\n"); !strings.Contains(notes, "in x, -1 (6 of the values) probably means missing") {
			t.Errorf("%s noted %q", use, notes)
		}
	}
}

func TestResultsCarryTheRowsOwnID(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec(`CREATE TABLE plain (x, y); INSERT INTO plain (rowid, x, y) VALUES (5, 1, 2), (9, 2, 4), (12, 3, 6);
		CREATE TABLE keyed (code TEXT PRIMARY KEY, x); INSERT INTO keyed VALUES ('a', 1), ('b', 2);
		CREATE VIEW viewed AS SELECT * FROM plain; SELECT model_save('m', linear_fit('plain', 'y'))`)
	for arguments, want := range map[string]string{
		"'plain'": "5,9,12", "'viewed'": "1,2,3", "'keyed'": "a,b", "'SELECT x, code FROM keyed'": "a,b",
		"'SELECT x, x * 7 AS ID FROM plain'": "7,14,21", "'plain', '{id: y}'": "2,4,6", "'SELECT * FROM plain WHERE 0'": "",
	} {
		db.Want("SELECT group_concat(id) FROM predict_rows('m', "+arguments+")", want)
	}
	db.Want("SELECT group_concat(id) FROM predict_rows(linear_fit('keyed', 'x', '{id: code}'), 'SELECT ''z'' AS code')", "z")
	db.Exec("INSERT INTO plain SELECT prediction, actual FROM predict_rows('m', 'plain')")
	db.Want("SELECT count(*) FROM plain", "6")
}

func TestSavedNamesFollowSavesAndRollbacks(t *testing.T) {
	db := sqltest.Open(t)
	save := func(y string) string { return "model_save('m', linear_fit('SELECT " + y + " AS y', 'y'))" }
	db.Exec("CREATE TABLE t (a); INSERT INTO t (rowid) VALUES (77); SELECT " + save("1"))
	db.Want("SELECT predict('M', '{}'), last_insert_rowid()", "1|77")
	db.Exec("SAVEPOINT s; SELECT " + save("2"))
	db.Want("SELECT predict('m', '{}')", "2")
	db.Exec("ROLLBACK TO s; RELEASE s")
	db.Want("SELECT predict('m', '{}'), "+save("3")+", predict('m', '{}')", "1|m|3")
	db.Want("SELECT version, kind, predict(model, '{}'), predict(model_load(name, version), '{}') FROM reckon_models ORDER BY 1", "1|linear|1|1\n2|linear|3|3")
	// A join supplies the model whichever side the function stands on.
	for _, from := range []string{"reckon_models, predict_range(model, '{}')", "predict_range(model, '{}'), reckon_models"} {
		db.Want("SELECT prediction FROM "+from+" ORDER BY 1", "1\n3")
	}
	db.WantError("SELECT prediction FROM predict_range(model, '{}') CROSS JOIN reckon_models", "")
}

func TestModelTextShowsTreeEquationsAndNotes(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec("CREATE TABLE d AS SELECT i AS id, i * 0.5 AS x, iif(i <= 20, 1, 9) AS y FROM " + countTo(40))
	text := db.Text("SELECT model_text(m5p_fit('d', 'y', '{smooth: false}'))")
	for _, part := range []string{"m5p model of y, fitted on 40 rows of d", "x <= 10.25: zone 1 (20 rows, error 0.0%)", "y = 9\n", "- left out id"} {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in\n%s", part, text)
		}
	}
}

func TestAnInterruptStopsAFit(t *testing.T) {
	db := openProjects(t, 3000)
	timer := time.AfterFunc(100*time.Millisecond, db.Interrupt)
	defer timer.Stop()
	// Uninterrupted, these 3,000 fits would outlast the test's own time limit.
	if _, err := db.Try("SELECT * FROM cross_validate('auto', 'p', 'effort', '{folds: 3000, trees: 1000}')"); !errors.Is(err, host.ErrInterrupted) {
		t.Errorf("got %v, want an interrupt", err)
	}
	db.Want("SELECT count(*) FROM p", "3000")
}
