package sqlfuncs_test

import (
	"fmt"
	"testing"

	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

func pspTotal(db *sqltest.DB, model, inputs string) float64 {
	return db.Float("SELECT minutes FROM psp_predict("+model+", ?) WHERE phase = 'total'", inputs)
}

func TestPSPScalesInProportionBeyondItsData(t *testing.T) {
	db := pspTeam(t, 80)
	db.Want("SELECT note LIKE '%outside%' FROM psp_predict(NULL, '{loc: 150, planned: 300}') WHERE phase = 'total'", "0")
	for _, model := range []string{"NULL", "psp_fit('h')", "psp_fit('SELECT 9000 AS loc, 20000 AS planned, 21000 AS code')"} {
		for _, pair := range [][2]string{
			{"{loc: 5000}", "{loc: 50000}"}, {"{planned: 2400}", "{planned: 24000}"}, {"{planned: 0.4}", "{planned: 4}"},
			{"{loc: 5000, planned: 9000}", "{loc: 50000, planned: 90000}"},
		} {
			if ratio := pspTotal(db, model, pair[1]) / pspTotal(db, model, pair[0]); !sqltest.Near(ratio, 10, 1e-6) {
				t.Errorf("%s, %v: ten times the work takes %v times as long", model, pair, ratio)
			}
		}
	}
	pspWantNote(t, db, "loc is outside")
	db.Want("SELECT low < 2400 AND 2400 < high, note LIKE '%planned is outside%' FROM psp_predict(NULL, '{planned: 2400}') WHERE phase = 'total'", "1|1")
}

func TestPSPWithoutAPersonIsTypical(t *testing.T) {
	db := sqltest.Open(t)
	db.LoadCSV("course", sqltest.Reference(t, "psp/course.csv"))
	db.Exec("SELECT model_save('m', psp_fit('SELECT * FROM course LIMIT 2499'))")
	// Such rows have a median of 256.
	if got := pspTotal(db, "'m'", "{loc: 150}"); !sqltest.Near(got, 256, 0.15) {
		t.Errorf("got %v, want about 256", got)
	}
	// Sizes start with the second program, so that is what a newcomer's is like.
	second := db.Float("SELECT avg(total) FROM (SELECT * FROM course LIMIT 2499) WHERE seq = 2 AND loc BETWEEN 120 AND 180")
	if got := pspTotal(db, "'m'", "{loc: 150, person: new}"); !sqltest.Near(got, second, 0.25) {
		t.Errorf("got %v for a newcomer, want about %v", got, second)
	}
}

func TestPSPUsesOrMentionsEachInput(t *testing.T) {
	db := pspTeam(t, 32)
	pspTotal(db, "NULL", "{loc: 150, complexity: 7, level: 0.9}")
	pspWantNote(t, db, "complexity has no effect")
	pspWantNote(t, db, "as the third argument")
	const one = "psp_fit('SELECT 100 AS loc, 200 AS code')"
	if low, high := pspTotal(db, one, "{loc: 150, planned: 150}"), pspTotal(db, one, "{loc: 150, planned: 600}"); high < 1.3*low {
		t.Errorf("four times the plan moves %v to %v", low, high)
	}
	want := pspTotal(db, "psp_fit('h')", "{loc: 500, person: p3}")
	db.Exec("UPDATE h SET person = upper(person) WHERE seq = 2")
	if got := pspTotal(db, "psp_fit('h')", "{loc: 500, person: P3}"); !sqltest.Near(got, want, 1e-9) {
		t.Errorf("letter case moves %v to %v", want, got)
	}
}

func TestPSPRangesAgree(t *testing.T) {
	db := sqltest.Open(t)
	for _, method := range []string{"personal", "network"} {
		db.Want(`SELECT count(*), count(DISTINCT low), count(DISTINCT high) FROM psp_predict(psp_fit('SELECT column1 AS loc, column1 + 9 AS code
			FROM (VALUES (90), (120), (200))', '{method: `+method+`}'), '{loc: 150}') WHERE minutes > 0`, "2|1|1")
	}
	for _, inputs := range []string{"{loc: 150}", "{planned: 600}", "{loc: 150, planned: 600}"} {
		for _, level := range []string{"0.5", "0.8", "0.95"} {
			db.Want("SELECT min(1.1 * low < minutes AND 1.1 * minutes < high) FROM psp_predict(NULL, '"+inputs+"', '{level: "+level+"}')", "1")
		}
	}
}

func TestPSPSkipsProjectsWithoutCode(t *testing.T) {
	db := pspTeam(t, 8)
	const code = "SELECT minutes FROM psp_predict(psp_fit('h'), '{loc: 500, person: p0}')"
	want := db.Text(code)
	db.Exec("INSERT INTO h (person, seq, loc, analysis, design, code, test) VALUES ('p0', 9, 500, 0, 60, 0, 0)")
	db.Want(code, want)
	pspWantNote(t, db, "1 of 9 rows, with no code time")
}

func TestOneUndividedProjectLeavesThePhaseShares(t *testing.T) {
	db := sqltest.Open(t)
	const share = "SELECT sum(minutes * (phase = 'test')) / sum(minutes * (phase = 'code')) FROM psp_predict(%s, '{loc: 100}')"
	wantWithin(t, "test beside code",
		db.Floats(fmt.Sprintf(share, "psp_fit('SELECT 100 AS loc, 0 AS analysis, 0 AS design, 110 AS code, 0 AS test')")),
		db.Floats(fmt.Sprintf(share, "NULL")), 1e-6)
}
