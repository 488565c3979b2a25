package sqlfuncs_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestPlaceholdersAmongNumbersAreAnError(t *testing.T) {
	db := openTasks(t, 80)
	fit := func(x string) string {
		db.Exec("DROP VIEW IF EXISTS d; CREATE VIEW d AS SELECT " + x + " AS x, team, hours FROM t")
		return "linear_fit('d', 'hours')"
	}
	db.WantError("SELECT "+fit("iif(rowid % 4, estimate, 'tbd')"), "column x", `row 4 holds "tbd", and 19 more rows`)
	db.WantError("SELECT "+fit("iif(rowid % 4, 'ask Kim', estimate + u)"), "column x", `row 1 holds "ask Kim"`)
	db.WantError("SELECT "+fit("iif(rowid % 2, points, '?')"), "column x", `row 2 holds "?"`)
	db.WantError("SELECT "+fit("iif(rowid = 9, '5-8', estimate)"), "column x", `row 9 holds "5-8"`)
	for _, labels := range []string{"iif(points > 8, '13+', points)", "iif(points IN (5, 8), '5-8', points)", "iif(points > 3, 'many', points)"} {
		db.Want("SELECT "+fit(labels)+" ->> '$.columns[0].categorical'", "1")
	}
	if got := notedColumns(db, fit("iif(rowid % 3, estimate, '20-40')"), "guess"); got != "x" {
		t.Errorf("numbers became labels with a note on %q, want x", got)
	}
}

func TestEveryFitNamesTheRowOfAWildValue(t *testing.T) {
	db := openTasks(t, 120)
	db.Exec("CREATE TABLE clean AS SELECT rowid AS id, team, estimate + u AS size, hours FROM t")
	if got := notedColumns(db, "linear_fit('clean', 'hours')", "suspect"); got != "" {
		t.Errorf("clean data got a note on %s", got)
	}
	for _, slip := range []string{"size = size * 1000", "hours = hours * 1000", "hours = hours / 1000"} {
		for _, order := range []string{"size", "hours", "hours DESC", "team"} {
			id := db.Text("SELECT id FROM clean ORDER BY " + order + " LIMIT 1")
			db.Exec("DROP TABLE IF EXISTS d; CREATE TABLE d AS SELECT * FROM clean; UPDATE d SET " + slip + " WHERE id = " + id)
			fits := []string{"m5p_fit('d', 'hours')"}
			if order == "hours DESC" && strings.Contains(slip, "*") {
				fits = append(fits, "kmeans_fit('d')", "rules_fit('d', 'hours')")
			}
			for _, fit := range fits {
				db.Want("SELECT "+fit+" ->> '$.notes[0]' GLOB '*row "+id+"[ ,]*if it is a slip'", "1")
			}
		}
	}
}

func TestIdentifiersUnderOtherNamesAndWithARepeat(t *testing.T) {
	db := openTasks(t, 40)
	db.Exec("CREATE TABLE sorted AS SELECT * FROM t ORDER BY hours")
	for _, c := range []struct {
		name, value string
		isInput     bool
	}{
		{name: "id", value: "rowid"}, {name: "Issue id", value: "1000 + rowid * rowid"}, {name: "#", value: "rowid * 17"},
		{name: "Project ID", value: "rowid * 3"}, {name: "Issue key", value: "'AB-' || rowid"}, {name: "TaskNumber", value: "rowid * 9"},
		{name: "n", value: "rowid"}, {name: "n", value: "5000 + rowid"},
		{"size", "rowid", true}, {"n", "100 + rowid * 5 / 4", true}, {"paid", "rowid * 7", true}, {"Number of screens", "rowid * 3", true},
	} {
		for _, twice := range []string{"0", "rowid = 7"} {
			columns := fmt.Sprintf(`SELECT %s AS "%s", team, hours FROM sorted`, c.value, c.name)
			db.Exec("DROP TABLE IF EXISTS d; CREATE TABLE d AS " + columns + " UNION ALL " + columns + " WHERE " + twice)
			if left := notedColumns(db, "linear_fit('d', 'hours')", "left_out"); (left == "") != c.isInput {
				t.Errorf("%s AS %s, with %s twice: left out %q", c.value, c.name, twice, left)
			}
		}
	}
	db.Want("SELECT round(predict(linear_fit('SELECT rowid AS x, 2 * rowid + 1 AS y FROM t', 'y'), '{x: 10}'))", "21")
}

func TestTheNumbersOfACodeAreLabels(t *testing.T) {
	db := openTasks(t, 60)
	db.Exec("CREATE TABLE d AS SELECT team AS OwnerID, iif(team = 4, 100, 10) AS y FROM t")
	db.Want("SELECT round(predict(m, '{OwnerID: 4}')), round(predict(m, '{OwnerID: 5}')) FROM (SELECT linear_fit('d', 'y') AS m)", "100|10")
	db.Want("SELECT linear_fit('d', 'y') ->> 'digest'", db.Text("SELECT linear_fit('d', 'y', '{categorical: OwnerID}') ->> 'digest'"))
	db.Want("SELECT kind FROM profile_columns('d') LIMIT 1", "categorical")
}

func TestAViewsRowsAreKnownByItsIdentifier(t *testing.T) {
	db := openTasks(t, 30)
	db.Exec(`CREATE VIEW keyed AS SELECT team AS team_id, 'AB-' || rowid AS "Issue key", estimate, hours FROM t WHERE rowid > 5;
		CREATE VIEW bare AS SELECT team AS team_id, estimate, hours FROM t WHERE rowid > 5`)
	for _, use := range []string{"cross_validate('linear', '%s', 'hours')", "characterize('%s', 'hours')", "find_analogues('%s', '{estimate: 4}')"} {
		db.Notes = nil
		db.Want("SELECT count(*) FROM "+fmt.Sprintf(use, "keyed")+` JOIN keyed ON id = "Issue key"`, "25")
		wantNoted(t, db, "id holds the source's Issue key")
		db.Want("SELECT min(id), max(id) FROM "+fmt.Sprintf(use, "bare"), "1|25")
		wantNoted(t, db, "only each row's position")
	}
	db.Notes = nil
	db.Exec("SELECT linear_fit('bare', 'hours'); SELECT * FROM find_outliers('t')")
	if notes := strings.Join(db.Notes, "\n"); strings.Contains(notes, "position") {
		t.Errorf("noted positions where none are shown: %s", notes)
	}
}

func TestAClusterProfileCountsUnknownLabels(t *testing.T) {
	db := openTasks(t, 40)
	db.Exec(`CREATE TABLE d AS SELECT iif(rowid <= 30, u, 50 + u) AS size, CASE WHEN rowid <= 3 THEN 'Go' WHEN rowid > 30 THEN 'C' END AS lang FROM t;
		SELECT model_save('m', kmeans_fit('d', '{k: 2, weights: {lang: 0.01}}'))`)
	db.Want("SELECT model_text('m') LIKE '%Go 10%, unknown 90%'", "1")
	db.Want("SELECT feature, round(mean, 2) FROM model_clusters('m') WHERE cluster = 1 AND feature LIKE 'lang%'", "lang=Go|0.1\nlang=C|0\nlang IS NULL|0.9")
}

func TestATreeDividesAnInputOnlyAtItsCuts(t *testing.T) {
	db := openTasks(t, 400)
	db.Exec("CREATE TABLE d AS SELECT u, v, iif(u > 0.43, 'late', 'fine') AS plain, iif(u + v > 1, 'late', 'fine') AS slanted FROM t")
	db.Want("SELECT antecedent FROM model_rules(rules_fit('d', 'plain', '{features: [u], cuts: {u: [0.2, 0.5]}}')) ORDER BY 1",
		"u < 0.5\nu >= 0.5")
	db.Exec("SELECT model_save('m', rules_fit('d', 'slanted', '{features: [u, v], cuts: {u: [0.25, 0.5, 0.75]}}'))")
	db.Want(`SELECT DISTINCT bound.value FROM json_tree(model_load('m'), '$.payload.rules') side, json_each(side.value) bound
		WHERE side.type = 'object' AND side.value ->> 'attribute' = 0 AND bound.key IN ('low', 'high') ORDER BY 1`, "0.25\n0.5\n0.75")
	wantRecount(t, db, "m", "d")
}

func TestAnIdentifierThatRepeatsIsNoted(t *testing.T) {
	db := openTasks(t, 40)
	db.Exec("CREATE TABLE d AS SELECT 7 * min(rowid, 35) AS TaskNumber, estimate, hours FROM t")
	for use, noted := range map[string]bool{
		"SELECT linear_fit('d', 'hours')":                                                                         true,
		"SELECT linear_fit('d', 'hours', '{features: [estimate], id: TaskNumber}')":                               true,
		"SELECT * FROM predict_rows(linear_fit('t', 'hours', '{features: [estimate]}'), 'd', '{id: TaskNumber}')": true,
		"SELECT * FROM cross_validate('linear', 'd', 'hours', '{fold_by: TaskNumber}')":                           false,
	} {
		db.Notes = nil
		db.Exec(use)
		if notes := strings.Join(db.Notes, "\n"); strings.Contains(notes, "TaskNumber repeats (35 values in 40 rows)") != noted {
			t.Errorf("%s noted %s", use, notes)
		}
	}
}

func TestAWrongNameListsAttachedTablesToo(t *testing.T) {
	db := openTasks(t, 3)
	db.Exec("ATTACH ':memory:' AS old; CREATE TABLE old.tasks (x); CREATE TEMP TABLE drafts (x)")
	db.WantError("SELECT kmeans_fit('task')", "the tables are drafts, t, old.tasks")
}
