package sqlfuncs_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

// wantNoted fails unless one note holds every part.
func wantNoted(t *testing.T, db *sqltest.DB, parts ...string) {
	t.Helper()
	whole := func(note string) bool {
		return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(note, part) })
	}
	if !slices.ContainsFunc(db.Notes, whole) {
		t.Errorf("got notes %q\nwant one with %q", db.Notes, parts)
	}
}

func TestSimulatorMatchesReferenceCases(t *testing.T) {
	db := sqltest.Open(t)
	db.LoadCSV("cases", sqltest.Reference(t, "rules/simulator-cases.csv"))
	rows := db.Rows(`SELECT c."case", max(abs(s.jbszmd / c.jbszmd - 1), abs(s.schcdt / c.schcdt - 1), abs(s.anerpt / c.anerpt - 1))
		FROM cases c, simulate_project(json_object('asimdy', asimdy, 'hiredy', hiredy, 'trnsdy', trnsdy, 'mxscdx', mxscdx,
			'size_est', size_est, 'size_true', size_true, 'effort_est', effort_est, 'days_est', days_est, 'qa_share', qa_share,
			'add_people', add_people, 'add_day', add_day, 'dt', dt)) s`)
	if len(rows) != 12 {
		t.Fatalf("got %d cases, want 12", len(rows))
	}
	worst := 0.0
	for _, row := range rows {
		worst = max(worst, row[1].Float())
		if !row[1].IsNumber() || row[1].Float() > 1e-6 {
			t.Errorf("%s: relative error %s, want at most 1e-6", row[0], row[1])
		}
	}
	t.Logf("worst relative error %.1g", worst)
}

func TestSimulatorObeysBrooksLaw(t *testing.T) {
	db := sqltest.Open(t)
	db.Want("SELECT round(jbszmd), round(schcdt, 1), round(anerpt, 3) FROM simulate_project('{}')", "2177|380.1|0.426")
	db.Want(`SELECT round(s.schcdt - b.schcdt, 1), round(s.jbszmd - b.jbszmd) FROM json_each('[200, 350]') d,
		simulate_project(json_object('add_people', 12, 'add_day', d.value)) s, simulate_project(NULL) b`, "-4.8|79\n3.1|160")
}

func TestTraceEndsAtTheOutcome(t *testing.T) {
	db := sqltest.Open(t)
	last := db.Floats("SELECT effort, day, escaped / 610, tested FROM simulate_trace('{hiredy: 12}') ORDER BY day DESC LIMIT 1")
	want := append(db.Floats("SELECT * FROM simulate_project('{hiredy: 12}')"), 0.995*610)
	if !slices.EqualFunc(last, want, func(a, b float64) bool { return sqltest.Near(a, b, 1e-12) }) {
		t.Errorf("got %v, want %v", last, want)
	}
	db.Want("SELECT CAST(day AS INT) FROM simulate_trace('{}', '{every: 100}')", "0\n100\n200\n300\n380")
	db.Want("SELECT count(*) FROM simulate_trace('{}', '{every: 0}')", "1522")
	db.Want("SELECT max(day) FROM simulate_trace('{size_true: 50000}')", "1600")
	wantNoted(t, db, "did not finish")
}

func TestSampledPoliciesAreRunsOfTheProject(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec("CREATE TABLE runs AS SELECT * FROM simulate_policies(200, '{seed: 5, hiredy: [8, 9], trnsdy: 2, qa_share: 0.2}')")
	db.Want(`SELECT count(*), min(hiredy) >= 8 AND max(hiredy) <= 9, min(asimdy) < 15 AND max(asimdy) > 115, sum(trnsdy = 2) FROM runs`, "200|1|1|200")
	gap := db.Float(`SELECT max(abs(s.jbszmd - r.jbszmd)) FROM runs r,
		simulate_project(json_object('asimdy', asimdy, 'hiredy', hiredy, 'trnsdy', trnsdy, 'mxscdx', mxscdx, 'qa_share', 0.2)) s`)
	if math.IsNaN(gap) || gap > 1e-6 {
		t.Errorf("a sampled run differs from the same project by %g man-days", gap)
	}
	five := func(n, seed string) string {
		return db.Text("SELECT * FROM simulate_policies(" + n + ", '{seed: " + seed + "}') LIMIT 5")
	}
	if five("5", "1") != five("50", "1") || five("5", "1") == five("5", "2") {
		t.Error("the runs must depend on the seed, and not on n")
	}
	db.Want("SELECT count(*) FROM simulate_policies(0)", "0")
}

func TestSimulatorRefusals(t *testing.T) {
	db := sqltest.Open(t)
	for call, want := range map[string]string{
		"simulate_project('{hiredy: 0.5}')":                        "hiredy is 0.5, but must be from 1",
		"simulate_project('{hired: 5}')":                           `unknown input "hired"; the inputs are asimdy`,
		"simulate_project('{hiredy: soon}')":                       "input hiredy",
		"simulate_project('{hiredy: 5, HIREDY: 6}')":               "given twice",
		"simulate_project('{effort_est: 16000}')":                  "raise max_team above 100 and lower communication",
		"simulate_project('{effort_est: 16000, max_team: 200}')":   "lower communication below 3.3e-05",
		"simulate_project('{size_true: 50000}')":                   "did not finish in 1600 days",
		"simulate_policies(3, '{size_true: 50000}')":               "did not finish",
		"simulate_policies(3, '{asimdy: [9, 3]}')":                 "must be a number or [low, high]",
		"simulate_policies(3, '{asimdy: [0, 3]}')":                 "asimdy is 0",
		"simulate_policies(1000001)":                               "from 0 to 1000000",
		"simulate_policies(1000000, '{dt: 0.02, days_est: 4000}')": "lower n or raise dt",
	} {
		db.WantError("SELECT * FROM "+call, want)
	}
}
