package sqlfuncs_test

import (
	"path/filepath"
	"runtime"
	"testing"

	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

// pspLearner is the options of a psp_fit.
type pspLearner string

var pspLearners = map[string]pspLearner{"psp": "{}", "psp networks": "{method: network, epochs: 2}"}

// asHistory renames the columns of syntheticProjects to those that psp_fit reads.
const asHistory = "SELECT size AS loc, team % 8 AS level, lang AS person, effort AS code, effort / team AS test FROM "

func (l pspLearner) fit(source string) string {
	return "psp_fit(" + host.QuoteText(source) + ", '" + string(l) + "')"
}

// pspTotals is a query for the model's total for each project of p.
func pspTotals(model string) string {
	return "SELECT minutes FROM p, psp_predict(" + model + ", json_object('loc', size, 'level', team % 8, 'person', lang)) WHERE phase = 'total'"
}

// predictsAlike wants the same totals from a history as from the plain one.
func (l pspLearner) predictsAlike(db *sqltest.DB, history string) {
	db.Want(pspTotals(l.fit(history)), db.Text(pspTotals(l.fit(asHistory+"p"))))
}

// pspCases holds each of sharedCases for psp_fit, whose columns are fixed and whose models go to psp_predict.
var pspCases = map[string]func(*testing.T, *sqltest.DB, pspLearner){
	"no rows": func(_ *testing.T, db *sqltest.DB, l pspLearner) {
		db.WantError("SELECT "+l.fit(asHistory+"p WHERE 0"), "psp_fit: ", "no rows")
	},
	"one to five rows": func(_ *testing.T, db *sqltest.DB, l pspLearner) {
		for _, n := range "12345" {
			db.Want("SELECT sum(minutes > 0) FROM ("+pspTotals(l.fit(asHistory+"p LIMIT "+string(n)))+")", "120")
		}
	},
	"constant and empty columns": func(_ *testing.T, db *sqltest.DB, l pspLearner) {
		l.predictsAlike(db, "SELECT *, 4 AS complexity, 1 AS seq, NULL AS planned, NULL AS design FROM ("+asHistory+"p)")
	},
	"NULL": func(t *testing.T, db *sqltest.DB, l pspLearner) {
		db.Exec("CREATE TABLE gaps AS " + asHistory + "p; UPDATE gaps SET loc = NULL WHERE rowid % 7 = 0")
		db.Exec("UPDATE gaps SET person = NULL, level = NULL WHERE rowid % 9 = 0")
		db.Want(pspTotals(l.fit("gaps")), db.Text(pspTotals(l.fit("SELECT * FROM gaps WHERE loc NOT NULL"))))
		pspWantNote(t, db, "skipped 17 of 120 rows")
	},
	"infinity": func(_ *testing.T, db *sqltest.DB, l pspLearner) {
		db.Exec("SELECT model_save('m', " + l.fit(asHistory+"p") + "); UPDATE p SET size = 9e999 WHERE rowid = 4")
		db.WantError("SELECT "+l.fit(asHistory+"p"), "column loc", "row 4")
		db.WantError(pspTotals("'m'"), "loc")
	},
	"unseen category": func(_ *testing.T, db *sqltest.DB, l pspLearner) {
		db.Exec("SELECT model_save('m', " + l.fit(asHistory+"p") + "); UPDATE p SET lang = 'Rust'")
		want := db.Text(pspTotals("'m'"))
		db.Exec("UPDATE p SET lang = 'Zig'")
		db.Want(pspTotals("'m'"), want)
	},
	"reordered columns": func(_ *testing.T, db *sqltest.DB, l pspLearner) {
		l.predictsAlike(db, "SELECT test, person AS PERSON, 1 AS extra, code, level, loc FROM ("+asHistory+"p)")
	},
	"numbers stored as text": func(_ *testing.T, db *sqltest.DB, l pspLearner) {
		db.Exec("UPDATE p SET effort = team * round(effort); CREATE TABLE texts (loc TEXT, level TEXT, person TEXT, code TEXT, test TEXT)")
		db.Exec("INSERT INTO texts " + asHistory + "p")
		l.predictsAlike(db, "texts")
	},
	"same seed on any number of cores": func(_ *testing.T, db *sqltest.DB, l pspLearner) {
		syntheticProjects(db, "large", 4500, 2)
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
		want := db.Text("SELECT " + l.fit(asHistory+"large"))
		runtime.GOMAXPROCS(5)
		db.Want("SELECT "+l.fit(asHistory+"large"), want)
	},
	"saved and reopened": func(t *testing.T, db *sqltest.DB, l pspLearner) {
		path := filepath.Join(t.TempDir(), "saved.db")
		first := sqltest.OpenFile(t, path)
		syntheticProjects(first, "p", 120, 1)
		first.Exec("SELECT model_save('m', " + l.fit(asHistory+"p") + ")")
		sqltest.OpenFile(t, path).Want(pspTotals("'m'"), db.Text(pspTotals(l.fit(asHistory+"p"))))
	},
	"alone and in a batch": func(t *testing.T, db *sqltest.DB, l pspLearner) {
		db.Exec("SELECT model_save('m', " + l.fit(asHistory+"p") + ")")
		var alone []float64
		for _, rowid := range []string{"1", "60", "120"} {
			alone = append(alone, db.Float(pspTotals("model_load('m')")+" AND p.rowid = "+rowid))
		}
		batch := db.Floats(pspTotals("'m'"))
		wantClose(t, "alone", alone, []float64{batch[0], batch[59], batch[119]}, 0)
	},
}
