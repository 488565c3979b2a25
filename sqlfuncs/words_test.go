package sqlfuncs_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

// openWordyTickets makes a synthetic table t whose hours double with the word "migrate",
// halve with "typo", and triple with the tag "front end".
func openWordyTickets(t *testing.T, n int) *sqltest.DB {
	db := sqltest.Open(t)
	db.Exec("CREATE TABLE t (id INTEGER PRIMARY KEY, title, labels, size, hours)")
	random := rand.New(rand.NewPCG(1, 2))
	filler := strings.Fields("the login page report order export button search user admin cache index form menu list mail")
	lists := []string{`["front end","slow"]`, "ui; front end", "", "slow,ui", `["caf\u00e9"]`, "café, front ends", "[]"}
	for i := range n {
		kind, list, size := random.IntN(3), random.IntN(len(lists)), 1+9*random.Float64()
		title := []string{"Migrate", "Typo:", "Change"}[kind]
		for range 4 {
			title += " " + filler[random.IntN(len(filler))]
		}
		hours := size * []float64{2, 0.5, 1}[kind] * math.Exp(0.1*random.NormFloat64())
		if list < 2 {
			hours *= 3
		}
		if i < 3 {
			title += " hunter"
		}
		db.Rows("INSERT INTO t VALUES (NULL, ?, nullif(?, ''), 0 + ?, 0 + ?)", title, lists[list], fmt.Sprint(size), fmt.Sprint(hours))
	}
	return db
}

func TestWordsAndTagsAreLearnt(t *testing.T) {
	db := openWordyTickets(t, 400)
	for _, method := range []string{"auto", "boost"} {
		got := db.Floats("SELECT mdmre(actual, prediction), avg(actual BETWEEN low AND high) "+
			"FROM cross_validate(?, 't', 'hours', '{text: title, tags: labels, folds: 3}')", method)
		if got[0] > 0.16 || got[1] < 0.73 || got[1] > 0.9 {
			t.Errorf("%s: MdMRE and coverage are %v, want at most 0.16 and about 0.8", method, got)
		}
	}
	db.Exec("SELECT model_save('m', auto_fit('t', 'hours', '{text: title, tags: labels}'))")
	const inputs = `'{size: 5, title: "MIGRATE login page order form", labels: [front end, unheard of]}'`
	if got := db.Float("SELECT predict('m', " + inputs + ")"); got < 22 || got > 38 {
		t.Errorf("got %v, want about 30", got)
	}
	db.Want("SELECT feature, value LIKE '+migrate%' OR value = 1 FROM predict_reasons('m', "+inputs+") WHERE contribution > 5 AND value NOTNULL ORDER BY 1",
		"labels=front end|1\ntitle|1")
	db.Want("SELECT model_text('m') LIKE '%labels=front end%go with more hours: migrate%go with less: typo%'", "1")
	db.Want("SELECT model_load('m') LIKE '%hunter%'", "0")
	db.Want("SELECT count(*) FROM model_check('m', 'SELECT title, labels, size FROM t') WHERE NOT ok", "0")
	db.Want("SELECT high / low > 2, note FROM predict_range('m', '{size: 5, title: null, labels: null}')", "1|title is missing (NULL or empty)")
	db.WantError("SELECT predict('m', '{size: 5, title: a}')", "also needs labels;")
	db.WantError("SELECT model_sql('m')", "words of title", "without text")
	db.WantError("SELECT auto_fit('t', 'hours', '{text: title, ignore: title}')", "title is named in text or tags")
	db.WantError("SELECT auto_fit('t', 'hours', '{text: tilte}')", "tilte")
	db.Want("SELECT mae = (SELECT mae FROM compare_methods('t', 'hours', '{methods: linear, features: size, folds: 2}')) "+
		"FROM compare_methods('t', 'hours', '{methods: [linear, boost], features: size, text: title, folds: 2}') WHERE method = 'linear'", "1")
}

func TestWordsCannotMemoriseTheTarget(t *testing.T) {
	db := openWordyTickets(t, 300)
	db.Exec("UPDATE t SET hours = exp(sin(id * id * 1.7))")
	got := db.Floats("SELECT r2(actual, prediction), avg(actual BETWEEN low AND high) FROM cross_validate('auto', 't', 'hours', '{text: title, folds: 3}')")
	if got[0] > 0.05 || got[1] < 0.72 {
		t.Errorf("on noise, R² and coverage are %v", got)
	}
}

func TestEstimatesFromWordsLandOnTheTeamsScale(t *testing.T) {
	db := openWordyTickets(t, 300)
	db.Exec("UPDATE t SET hours = CASE WHEN hours / size < 0.7 THEN 1 WHEN hours / size < 1.7 THEN 3 WHEN hours / size < 4 THEN 5 ELSE 13 END")
	db.Want("SELECT min(prediction IN (1, 3, 5, 13) AND low IN (1, 3, 5, 13)), avg(prediction = actual) > 0.85 "+
		"FROM cross_validate('auto', 't', 'hours', '{text: title, tags: labels, folds: 2}')", "1|1")
}

func TestExportedTagsEqualPredict(t *testing.T) {
	db := openWordyTickets(t, 200)
	db.Exec("UPDATE t SET hours = hours * 2 WHERE labels LIKE '%caf%'; SELECT model_save('m', boost_fit('t', 'hours', '{tags: labels, trees: 30}'))")
	db.Want("SELECT model_text('m') LIKE '%labels=café%'", "1")
	wantClose(t, "sqlite", db.Floats("SELECT "+db.Text("SELECT model_sql('m')")+" FROM t"), db.Floats("SELECT prediction FROM predict_rows('m', 't')"), 1e-9)
}

func TestNotesNameTextAndTags(t *testing.T) {
	db := openWordyTickets(t, 100)
	db.Want(`SELECT m LIKE '%left out title: it is prose%name it in text%', m LIKE '%list in labels%name it in tags%'
		FROM (SELECT model_text(auto_fit('t', 'hours', '{trees: 0}')) AS m)`, "1|1")
}

func TestAnaloguesReadAlike(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec(`CREATE TABLE d (title, labels); INSERT INTO d VALUES
		('Fix the export', 'a'), ('Migrate the orders table', '["b"]'), (NULL, NULL), ('migrate ORDERS', 'b; c'), ('迁移订单表', NULL)`)
	db.Want("SELECT id, round(distance, 3) FROM find_analogues('d', '{title: Migrate orders}', '{text: title, k: 1}')", "4|0")
	db.Want("SELECT group_concat(id) FROM find_analogues('d', '{title: Migrate orders}', '{text: title, k: 2}')", "4,2")
	db.Want("SELECT id FROM find_analogues('d', '{title: 订单}', '{text: title, k: 1}')", "5")
	db.Want("SELECT id, round(distance, 3) FROM find_analogues('d', '{labels: [b]}', '{tags: labels}') WHERE id < 4", "2|0\n1|1.414\n3|1.414")
}

func TestAprioriReadsTagsAsItems(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec(`CREATE TABLE d (labels, result); INSERT INTO d VALUES ('["ui","slow"]', 'late'), ('slow; db', 'late'), ('ui', 'early'), (NULL, 'early')`)
	db.Want("SELECT * FROM apriori('d', '{tags: labels, min_support: 0.5, consequent: result}')", `["labels=slow"]|["result=late"]|2|0.5|1|2`)
	db.Want("SELECT consequent FROM apriori('SELECT labels FROM d', '{tags: labels, min_support: 0.25, consequent: labels}')", `["labels=slow"]`)
}

func TestAccuracyOfStoryPoints(t *testing.T) {
	paths, err := filepath.Glob(sqltest.Reference(t, "text/*.csv.gz"))
	if err != nil || len(paths) == 0 {
		t.Fatal("no projects", err)
	}
	ratios := map[string][]float64{}
	for _, path := range paths {
		db := openImported(t, "", map[string]string{"d": path})
		median := frame.Median(db.Floats("SELECT storypoint FROM d WHERE NOT test"))
		for _, options := range []string{"features: []", "features: [], order_by: position"} {
			db.Rows("SELECT model_save('m', auto_fit('SELECT rowid AS position, * FROM d WHERE NOT test', 'storypoint', ?))",
				"{text: [title, description], "+options+"}")
			ratio := db.Float("SELECT mae(actual, prediction) / mae(actual, 0 + ?) FROM predict_rows('m', 'SELECT * FROM d WHERE test')", fmt.Sprint(median))
			ratios[options] = append(ratios[options], ratio)
		}
	}
	for options, all := range ratios {
		got := stat.GeometricMean(all, nil)
		t.Logf("%s: MAE ÷ the median's %.3f %.2f", options, got, all)
		if got > 0.99 {
			t.Error("want at most 0.99")
		}
	}
}

func TestAccuracyOfTitlesOnSiP(t *testing.T) {
	db := openSiP(t)
	fitSiP(db, "auto", sipInputs+", title, hours, CompletedOn", "{order_by: CompletedOn, text: title}")
	scoreSiP(db, sipInputs+", title", "{}")
	wantBetween(t, db, "MAE", "SELECT mae(actual, prediction) FROM scored", 0, 5.44)
	wantBetween(t, db, "coverage", coverage, 0.75, 0.86)
}
