package sqlfuncs_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

// syntheticProjects creates a table of size, team, lang and a positive, skewed effort.
func syntheticProjects(db *sqltest.DB, table string, n int, seed uint64) {
	random := rand.New(rand.NewPCG(seed, 99))
	values := make([]string, n)
	for i := range values {
		size, team, lang := math.Round(math.Exp(5+random.NormFloat64())*8)/8, 2+random.IntN(9), random.IntN(3)
		effort := 6 * size * math.Pow(float64(team), 0.4) * float64(1+lang) * math.Exp(0.3*random.NormFloat64())
		values[i] = fmt.Sprintf("(%v, %d, '%s', %v)", size, team, []string{"script", "4GL", "3GL"}[lang], effort)
	}
	db.Exec("CREATE TABLE " + table + " (size REAL, team INTEGER, lang TEXT, effort REAL); INSERT INTO " + table + " VALUES " + strings.Join(values, ", "))
}

func wantClose(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if len(got) != len(want) || len(got) == 0 {
		t.Fatalf("%s: got %d values, want %d", what, len(got), len(want))
	}
	for i := range got {
		if !sqltest.Near(got[i], want[i], tolerance) {
			t.Fatalf("%s: value %d: got %v, want %v", what, i, got[i], want[i])
		}
	}
}

// sharedLearner is a fit function with the arguments that follow its source.
type sharedLearner struct {
	function, arguments string
	regression          bool
}

func (l sharedLearner) fit(source string) string {
	return l.function + "(" + host.QuoteText(source) + l.arguments + ")"
}

func (l sharedLearner) predictions(db *sqltest.DB, training, scored string) string {
	return db.Text("SELECT prediction FROM predict_rows(" + l.fit(training) + ", " + host.QuoteText(scored) + ")")
}

var sharedLearners = map[string]sharedLearner{
	"m5p":    {"m5p_fit", ", 'effort'", true},
	"linear": {"linear_fit", ", 'effort'", true},
	"lms":    {"lms_fit", ", 'effort'", true},
	"boost":  {"boost_fit", ", 'effort'", true},
	"auto":   {"auto_fit", ", 'effort'", true},
	"log by": {"m5p_fit", ", 'effort', '{log: true, by: lang}'", true},
	"kmeans": {"kmeans_fit", ", '{ignore: [effort]}'", false},
	"rules":  {"rules_fit", ", 'effort'", false},
}

var sharedCases = map[string]func(*testing.T, *sqltest.DB, sharedLearner){
	"no rows": func(_ *testing.T, db *sqltest.DB, l sharedLearner) {
		db.WantError("SELECT "+l.fit("SELECT * FROM p WHERE 0"), l.function+": ", "no rows")
	},
	"one to five rows": func(t *testing.T, db *sqltest.DB, l sharedLearner) {
		for n := 1; n <= 5; n++ {
			rows, err := db.Try("SELECT prediction FROM predict_rows(" + l.fit(fmt.Sprint("SELECT * FROM p LIMIT ", n)) + ", 'p')")
			if err != nil && (l.regression || strings.Contains(err.Error(), "internal error")) {
				t.Fatalf("%d rows: %v", n, err)
			}
			if l.regression && slices.ContainsFunc(rows, func(row []host.Value) bool { return row[0].Float() <= 0 }) {
				t.Errorf("%d rows: an estimate is NULL or not positive", n)
			}
		}
	},
	"constant and empty columns": func(t *testing.T, db *sqltest.DB, l sharedLearner) {
		got := l.predictions(db, "SELECT *, 7 AS seven, 'x' AS same, NULL AS blank FROM p", "SELECT *, 7 AS seven, 'x' AS same, NULL AS blank FROM p")
		if want := l.predictions(db, "p", "p"); got != want && l.function != "auto_fit" {
			t.Errorf("got %.80q, want %.80q", got, want)
		}
		if notes := strings.Join(db.Notes, "\n"); !strings.Contains(notes, "seven") {
			t.Errorf("no note names the constant column: %q", notes)
		}
	},
	"NULL": func(_ *testing.T, db *sqltest.DB, l sharedLearner) {
		db.Exec("UPDATE p SET size = NULL WHERE rowid % 7 = 0; UPDATE p SET lang = NULL WHERE rowid % 9 = 0")
		db.Want("SELECT count(*), sum(note LIKE '%size is missing%') FROM predict_rows("+l.fit("p")+", 'p')", "120|17")
	},
	"infinity": func(_ *testing.T, db *sqltest.DB, l sharedLearner) {
		db.Exec("SELECT model_save('m', " + l.fit("p") + "); UPDATE p SET size = 9e999 WHERE rowid = 4")
		db.WantError("SELECT "+l.fit("p"), "column size", "row 4")
		db.WantError("SELECT * FROM predict_rows('m', 'p')", "column size", "row 4")
	},
	"unseen category": func(_ *testing.T, db *sqltest.DB, l sharedLearner) {
		db.Exec("SELECT model_save('m', " + l.fit("p") + ")")
		db.Want("SELECT min(predict('m', 'size', size, 'team', team, 'lang', 'Rust') IS predict('m', 'size', size, 'team', team, 'lang', NULL)) FROM p", "1")
	},
	"reordered columns": func(t *testing.T, db *sqltest.DB, l sharedLearner) {
		if got, want := l.predictions(db, "p", "SELECT lang AS LANG, 1 AS extra, team, size FROM p"), l.predictions(db, "p", "p"); got != want {
			t.Errorf("got %.80q, want %.80q", got, want)
		}
	},
	"numbers stored as text": func(t *testing.T, db *sqltest.DB, l sharedLearner) {
		db.Exec("UPDATE p SET effort = round(effort); CREATE TABLE texts (size TEXT, team TEXT, lang TEXT, effort TEXT); INSERT INTO texts SELECT * FROM p")
		if got, want := l.predictions(db, "texts", "texts"), l.predictions(db, "p", "p"); got != want {
			t.Errorf("got %.80q, want %.80q", got, want)
		}
	},
	"same seed on any number of cores": func(t *testing.T, db *sqltest.DB, l sharedLearner) {
		syntheticProjects(db, "large", 4500, 2)
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
		want := db.Text("SELECT " + l.fit("large"))
		runtime.GOMAXPROCS(5)
		if db.Text("SELECT "+l.fit("large")) != want {
			t.Error("the model differs between 1 core and 5")
		}
	},
	"saved and reopened": func(t *testing.T, db *sqltest.DB, l sharedLearner) {
		path := filepath.Join(t.TempDir(), "saved.db")
		first := sqltest.OpenFile(t, path)
		syntheticProjects(first, "p", 120, 1)
		first.Exec("SELECT model_save('m', " + l.fit("p") + ")")
		sqltest.OpenFile(t, path).Want("SELECT prediction FROM predict_rows('m', 'p')", l.predictions(db, "p", "p"))
	},
	"alone and in a batch": func(_ *testing.T, db *sqltest.DB, l sharedLearner) {
		db.Exec("SELECT model_save('m', " + l.fit("p") + ")")
		batch := db.Text("SELECT prediction FROM predict_rows('m', 'p')")
		db.Want("SELECT predict('m', 'lang', lang, 'size', size, 'team', team) FROM p", batch)
		db.Want("SELECT predict(model_load('m'), json_object('lang', lang, 'size', size, 'team', team)) FROM p", batch)
		db.Want("SELECT predict("+l.fit("p")+", '{lang: ' || lang || ', size: ' || size || ', team: ' || team || '}') FROM p", batch)
	},
}

func TestEveryLearner(t *testing.T) {
	projects := func(t *testing.T) *sqltest.DB {
		db := sqltest.Open(t)
		syntheticProjects(db, "p", 120, 1)
		return db
	}
	for behaviour, check := range sharedCases {
		for name, l := range sharedLearners {
			t.Run(name+"/"+behaviour, func(t *testing.T) { check(t, projects(t), l) })
		}
		checkPSP, written := pspCases[behaviour]
		if !written {
			t.Fatalf("pspCases lacks %q", behaviour)
		}
		for name, l := range pspLearners {
			t.Run(name+"/"+behaviour, func(t *testing.T) { checkPSP(t, projects(t), l) })
		}
	}
}
