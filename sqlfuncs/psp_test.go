package sqlfuncs_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

// pspTeam makes a consistent synthetic history, h, of eight people: each ratio
// to coding time follows from two inputs, with a little noise.
func pspTeam(t *testing.T, rows int) *sqltest.DB {
	db, random := sqltest.Open(t), rand.New(rand.NewPCG(3, 4))
	var values []string
	for i := range rows {
		loc, familiarity, complexity, level := 100+random.IntN(2400), random.IntN(8), random.IntN(8), i%8
		code := float64(loc) * (2 - 0.2*float64(level)) * math.Exp(0.2*random.NormFloat64())
		minutes := func(width float64, place int) float64 {
			return code * width * (float64(place) + 0.5 + 0.2*random.NormFloat64())
		}
		values = append(values, fmt.Sprintf("(%d, 'p%d', %d, %d, %d, %d, %d, %f, %f, %f, %f)", i+1, level, i/8, loc, familiarity, complexity, level,
			minutes(0.1, 5-familiarity/2+complexity/4), minutes(0.1, 1+complexity/2+loc/1300), code, minutes(0.05, 6-level/2-familiarity/4)))
	}
	db.Exec("CREATE TABLE h(id INTEGER PRIMARY KEY, person, seq, loc, familiarity, complexity, level, analysis, design, code, test)")
	db.Exec("INSERT INTO h VALUES " + strings.Join(values, ","))
	return db
}

func pspWantNote(t *testing.T, db *sqltest.DB, part string) {
	t.Helper()
	if !slices.ContainsFunc(db.Notes, func(note string) bool { return strings.Contains(note, part) }) {
		t.Errorf("no note says %q: %q", part, db.Notes)
	}
}

func TestPSPCodeTime(t *testing.T) {
	db := sqltest.Open(t)
	// 500 × (1.85 + 0.2 + 0.16 + 0.33 − 0.1)
	db.Want("SELECT round(psp_code_time(500, 4, 3, 5), 6), round(psp_code_time(500, NULL, 3, 5), 6)", "1220|1220")
	db.Want("SELECT psp_code_time(NULL, 1, 1, 1), round(psp_code_time(50, 0, 0, 0), 6)", "|93.5")
	pspWantNote(t, db, "familiarity is missing")
	pspWantNote(t, db, "extrapolated")
	db.WantError("SELECT psp_code_time(500, 4, 8, 5)", "complexity is 8", "0 to 7")
	db.WantError("SELECT psp_code_time(-1, 4, 3, 5)", "loc is -1")
}

func TestPSPNetworksLearnAConsistentHistory(t *testing.T) {
	db := pspTeam(t, 400)
	db.Exec("SELECT model_save('n', psp_fit('h', '{method: network}'))")
	accuracies := db.Floats("SELECT held_out_accuracy FROM model_history('n') WHERE epoch = 100")
	t.Log("held-out accuracy:", accuracies)
	if len(accuracies) != 3 || slices.Min(accuracies) < 0.8 {
		t.Error("want three of at least 0.8")
	}
	db.Want("SELECT model_load('n') = psp_fit('h', '{method: network}'), model_text('n') LIKE '%test ÷ code, in the published ranges%'", "1|1")
	// By construction, the ratios of this plan are 0.55, 0.15 and 0.325.
	m := db.Floats("SELECT minutes FROM psp_predict('n', '{loc: 500, familiarity: 0, complexity: 0, level: 0}')")
	if !sqltest.Near(m[0]/m[2], 0.55, 0.03) || !sqltest.Near(m[1]/m[2], 0.15, 0.03) || !sqltest.Near(m[3]/m[2], 0.325, 0.03) {
		t.Errorf("got %v", m)
	}
	db.Want(`SELECT round(minutes, 6) FROM psp_predict(psp_fit('h', '{method: network, epochs: 1, calibrate: false}'),
		'{loc: 500, familiarity: 4, complexity: 3, level: 5}') WHERE phase = 'code'`, "1220")
	epochs := func(momentum string) float64 {
		return db.Float("SELECT count(*) FROM model_history(psp_fit('h', '{method: network, stop_at: 0.8, momentum: " + momentum + "}'))")
	}
	if with, without := epochs("0.9"), epochs("0"); with >= without {
		t.Errorf("%v epochs with momentum, %v without", with, without)
	}
}

func TestPSPPredict(t *testing.T) {
	db := pspTeam(t, 160)
	db.Exec("SELECT model_save('p', psp_fit('h', '{features: [loc, person]}')), model_save('n', psp_fit('h', '{method: network, epochs: 5}'))")
	for model, phases := range map[string]string{"NULL": "other,", "'p'": "", "'n'": ""} {
		db.Want(`SELECT group_concat(phase), abs(sum(iif(phase = 'total', -minutes, minutes))) < 1e-9, min(0 < low AND low <= minutes AND minutes <= high)
			FROM psp_predict(`+model+`, '{loc: 300}')`, "analysis,design,code,test,"+phases+"total|1|1")
	}
	// By construction, p0 takes 2 minutes a line and p7 takes 0.6.
	for person, want := range map[string]float64{"p0": 2000, "p7": 600} {
		got := db.Float("SELECT minutes FROM psp_predict('p', json_object('loc', 1000, 'person', ?)) WHERE phase = 'code'", person)
		if !sqltest.Near(got, want, 0.2) {
			t.Errorf("%s: got %v, want about %v", person, got, want)
		}
	}
	widths := db.Floats(`SELECT high - low FROM (SELECT 0.5 AS l UNION SELECT 0.7 UNION SELECT 0.8 UNION SELECT 0.95),
		psp_predict(NULL, '{planned: 90}', json_object('level', l))
		WHERE phase = 'total' ORDER BY l`)
	if !slices.IsSorted(widths) || len(slices.Compact(widths)) != 4 {
		t.Errorf("ranges do not widen with the level: %v", widths)
	}
	// A first own estimate must not cost a person their record.
	db.Want("SELECT count(DISTINCT minutes) FROM (SELECT NULL AS x UNION SELECT 60), "+
		"psp_predict('p', json_object('loc', 900, 'person', 'p0', 'planned', x)) WHERE phase = 'total'", "1")
	pspWantNote(t, db, "from loc alone")
	db.Exec("SELECT * FROM psp_predict('p', '{loc: 300, person: nobody, complexty: 3}')")
	pspWantNote(t, db, `"nobody" has no record`)
	pspWantNote(t, db, `ignored the input "complexty"`)
	db.Want("SELECT model_text('p') LIKE '%p7, n = 20%'", "1")
	db.Want(`SELECT minutes, note FROM psp_predict(psp_fit('SELECT 60 AS planned, 50 AS code'), '{planned: 60}')
		WHERE phase = 'test'`, "0|the history has no test time")
}

func TestPSPWorkUnlikeTheStartingPoint(t *testing.T) {
	db := sqltest.Open(t)
	for _, pace := range []float64{0.1, 20} {
		history := fmt.Sprintf("SELECT column1 AS loc, column1 * %v AS code FROM (VALUES (400), (600), (500))", pace)
		if got := db.Float("SELECT minutes / 500 FROM psp_predict(psp_fit(?), '{loc: 500}') WHERE phase = 'total'", history); math.Abs(got/pace-1) > 0.1 {
			t.Errorf("got %v minutes a line, want %v", got, pace)
		}
	}
}

func TestPSPBacktestNeverLooksAhead(t *testing.T) {
	for _, options := range []string{"{}", "{method: network, epochs: 3}"} {
		for _, history := range []string{"SELECT * FROM h ORDER BY loc", "SELECT * FROM h WHERE person = 'p3' ORDER BY loc"} {
			db := pspTeam(t, 96)
			upTo := func(seq string) string {
				return db.Text("SELECT id, phase, prediction, low, high FROM psp_backtest(?, ?) b JOIN h USING (id) "+
					"WHERE person = 'p3' AND seq <= "+seq+" ORDER BY 1, 2", history, options)
			}
			early, all := upTo("6"), upTo("99")
			db.Exec("UPDATE h SET code = 9 * code, test = 0 WHERE person = 'p3' AND seq >= 6")
			if upTo("6") != early || strings.Count(early, "total") != 7 {
				t.Errorf("%s, %s: a project saw itself or later work", options, history)
			}
			// Among others' projects, one person's are too few to train the networks again.
			if upTo("99") == all && (options == "{}" || strings.Contains(history, "WHERE")) {
				t.Errorf("%s, %s: later projects learnt nothing", options, history)
			}
		}
	}
}

func TestPSPRefusals(t *testing.T) {
	db := pspTeam(t, 16)
	db.Exec(`UPDATE h SET loc = NULL WHERE id = 1; SELECT model_save('p', psp_fit('SELECT *, iif(id = 2, 1, NULL) AS total FROM h')),
		model_save('n', psp_fit('h', '{method: network, epochs: 1}'))`)
	pspWantNote(t, db, "neither loc nor planned")
	pspWantNote(t, db, "below the phases")
	db.Want("SELECT json_extract(model_load('p'), '$.skipped')", "2")
	for sql, want := range map[string]string{
		"psp_fit('SELECT 5 AS loc, -1 AS code')":                               "code is -1",
		"psp_fit('SELECT 5 AS loc, 1 AS code, 9 AS level')":                    "level is 9",
		"psp_fit('SELECT 5 AS loc, ''long'' AS code')":                         "long",
		"psp_fit('SELECT 5 AS size, 1 AS code')":                               "loc or planned",
		"psp_fit('SELECT 5 AS planned, 1 AS code', '{method: network}')":       "need rows with loc",
		"psp_fit('h', '{epochs: 5}')":                                          "method: network",
		"psp_fit('h', '{method: network, hidden: [0]}')":                       "hidden",
		"* FROM psp_predict(NULL, '{level: 3}')":                               "give loc",
		"* FROM psp_predict('n', '{planned: 3}')":                              "need loc",
		"* FROM psp_predict('p', '{loc: 3, familiarity: -1}')":                 "familiarity is -1",
		"* FROM model_history('p')":                                            "no epochs",
		"model_text(json_set(model_load('p'), '$.payload', json('{}')))":       "damaged",
		`model_text(replace(model_load('p'), '"shrink"', '"x"'))`:              "damaged",
		`model_text(replace(model_load('n'), '"weights":[', '"weights":[1,'))`: "damaged",
		`model_text(replace(model_load('n'), '"phase":3', '"phase":30'))`:      "damaged",
	} {
		db.WantError("SELECT "+sql, want)
	}
}

func TestPSPNetworksOnCourse(t *testing.T) {
	db := sqltest.Open(t)
	db.LoadCSV("course", sqltest.Reference(t, "psp/course.csv"))
	db.Exec("SELECT model_save('n', psp_fit('course', '{method: network, epochs: 2}'))")
	// The published formula is about 3.5 times too high for these programs.
	got := db.Float("SELECT psp_code_time(100, 4, 4, 4) / minutes FROM psp_predict('n', '{loc: 100}') WHERE phase = 'code'")
	if !sqltest.Near(got, 3.5, 0.1) {
		t.Errorf("the formula is %v times the calibrated time, want about 3.5", got)
	}
}
