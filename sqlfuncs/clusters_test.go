package sqlfuncs_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

// fillRows makes a table of n rows, each written as SQL values by row.
func fillRows(db *sqltest.DB, table string, n int, row func(r *rand.Rand, i int) string) {
	r := rand.New(rand.NewPCG(uint64(n), 7))
	rows := make([]string, n)
	for i := range rows {
		rows[i] = "(" + row(r, i) + ")"
	}
	name, _, _ := strings.Cut(table, "(")
	db.Exec("CREATE TABLE " + table + "; INSERT INTO " + name + " VALUES " + strings.Join(rows, ", "))
}

func sometimesNull(r *rand.Rand, value any) any {
	if r.IntN(6) == 0 {
		return "NULL"
	}
	return value
}

// mixedTable makes t, whose outcomes y and verdict follow inputs with gaps, and
// later, which also has a category that t lacks.
func mixedTable(db *sqltest.DB) {
	fillRows(db, `t(id INTEGER PRIMARY KEY, x, "odd ""name""", kind, y, verdict)`, 600, func(r *rand.Rand, i int) string {
		x, z, kind := r.Float64()*100, r.IntN(8), r.IntN(4)
		y := x + 80*float64(kind%2) + 3*r.NormFloat64()
		verdict := []string{"'ok'", "'it''s late'"}[min(1, int(y/110))]
		return fmt.Sprint(i+1, ",", sometimesNull(r, x), ",", sometimesNull(r, z), ",",
			sometimesNull(r, []string{"'a'", "'O''Neil'", "'007'", "'<b>'"}[kind]), ",", y, ",", verdict)
	})
	db.Exec("CREATE TABLE later AS SELECT * FROM t; UPDATE later SET kind = 'new' WHERE id % 7 = 0")
}

// wantOneAnswer checks that predict, predict_rows and model_sql agree on later.
func wantOneAnswer(t *testing.T, db *sqltest.DB, model string) {
	t.Helper()
	want := db.Text("SELECT prediction FROM predict_rows(?, 'later')", model)
	if ones := strings.Count(want, "1"); ones < 10 || ones > 590 {
		t.Fatalf("the model predicts too little to compare: %.80q", want)
	}
	if db.Text(`SELECT predict(?, 'x', x, 'odd "name"', "odd ""name""", 'kind', kind, 'y', y, 'verdict', verdict) FROM later`, model) != want {
		t.Error("predict differs from predict_rows")
	}
	if db.Text("SELECT "+db.Text("SELECT model_sql(?)", model)+" FROM later") != want {
		t.Error("model_sql differs from predict_rows")
	}
}

// wantDamageCaught spoils each number and array of a model in turn. Every reader
// must then answer or refuse, without an internal error.
func wantDamageCaught(t *testing.T, db *sqltest.DB, model string, readers ...string) {
	t.Helper()
	refused, start := 0, strings.Index(model, `"payload"`)
	for _, at := range regexp.MustCompile(`\[[^][]*\]|[:,]-?[0-9][0-9.e-]*`).FindAllStringIndex(model[start:], -1) {
		from, to := start+at[0], start+at[1]
		spoilt := []string{"[]", "[99]"}
		if model[from] != '[' {
			from, spoilt = from+1, []string{"-1", "99"}
		}
		for _, text := range spoilt {
			for _, reader := range readers {
				_, err := db.Try(reader, model[:from]+text+model[to:])
				if err != nil && strings.Contains(err.Error(), "internal error") {
					t.Fatalf("%s with %s for %s: %v", reader, text, model[from-20:to], err)
				} else if err != nil {
					refused++
					break
				}
			}
		}
	}
	if refused == 0 {
		t.Error("no damage was noticed")
	}
}

func TestClustersAreInTheDatasUnits(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec(`CREATE TABLE t(size, lang); INSERT INTO t VALUES (1, 'c'), (2, 'c'), (3, 'c'), (100, 'go'), (104, 'go');
		SELECT model_save('m', kmeans_fit('t', '{k: 2, scale: none}'))`)
	db.Want("SELECT cluster, n, round(inertia, 9), feature, mean, round(stddev * stddev, 9) FROM model_clusters('m')",
		"1|3|2|size|2|1\n1|3|2|lang=c|1|\n1|3|2|lang=go|0|\n2|2|8|size|102|8\n2|2|8|lang=c|0|\n2|2|8|lang=go|1|")
	db.Want("SELECT predict('m', '{size: 90, lang: c}'), predict('m', 'size', NULL, 'lang', 'go')", "2|1")
	db.Want("SELECT instr(model_text('m'), 'size  102 ± 2.828') > 0", "1")
	wantNoted(t, db, "categorical, so entered as", ": lang")
	// The cut is midway from 2 + 1 to 102 − 2.83.
	db.Want("SELECT feature, label FROM model_bins('m')", "size|(-inf, 51.1)\nsize|[51.1, inf)\nlang|c\nlang|go")
	db.Want("SELECT discretize('m', 'SIZE', '51.1')", "[51.1, inf)")
}

func TestElbowFindsPlantedClusters(t *testing.T) {
	db := sqltest.Open(t)
	fillRows(db, "t(a, b, truth)", 400, func(r *rand.Rand, i int) string {
		return fmt.Sprint(float64(i%2)*20+r.NormFloat64(), ",", (float64(i/2%2)*20+r.NormFloat64())*1000, ",", i%4)
	})
	for _, k := range []string{"[1, 10]", "[2, 4]", "[4, 7]", "4"} {
		db.Want(`SELECT count(DISTINCT prediction), count(DISTINCT prediction || '-' || truth)
			FROM predict_rows(kmeans_fit('t', '{ignore: truth, k: `+k+`}'), 't') p JOIN t ON t.rowid = p.id`, "4|4")
	}
	// A heavy weight decides which of two equally good splits is made.
	for _, heavy := range []string{"a", "b"} {
		db.Want("SELECT DISTINCT feature FROM model_clusters(kmeans_fit('t', '{ignore: truth, k: 2, weights: {"+heavy+": 3}}')) "+
			"WHERE stddev < iif(feature = 'a', 2, 2000)", heavy)
	}
}

func TestClustersPredictAlikeEverywhere(t *testing.T) {
	db := sqltest.Open(t)
	mixedTable(db)
	db.Exec("SELECT model_save('m', kmeans_fit('t', '{k: 5}'))")
	wantNoted(t, db, "x is missing in", "its mean")
	wantOneAnswer(t, db, "m")
	db.Want("SELECT prediction, count(*) FROM predict_rows('m', 't') GROUP BY 1", db.Text("SELECT DISTINCT cluster, n FROM model_clusters('m')"))
	db.Want("SELECT model_load('m') = kmeans_fit('t', '{k: 5}')", "1")
	wantDamageCaught(t, db, db.Text("SELECT kmeans_fit('t', '{k: 2, features: [x, kind]}')"),
		"SELECT model_text(?1), model_sql(?1), predict(?1, 'x', 1, 'kind', 'a')", "SELECT * FROM model_clusters(?1), model_bins(?1)")
}

func TestClusterRefusals(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec("CREATE TABLE t(a, same, huge); INSERT INTO t VALUES (1, 0.1, 1e300), (1, 0.1, -1e300), (2, 0.1, 0), (3, 0.1, 0), (3, 0.1, 0)")
	for options, want := range map[string]string{
		"features: [a, same], k: 4":          "kmeans_fit: k is 4, but only 3 rows are distinct; lower k",
		"features: same":                     "same: it is constant",
		"features: huge":                     "huge has values too large",
		"k: [3, 2]":                          "option k",
		"k: 201":                             "from 1 to 200",
		"weights: {b: 2}":                    `names "b"`,
		"weights: {a: -1}":                   "a number from 0",
		"weights: [1, 2]":                    "must be {column:",
		"features: a, weights: {a: 0}":       "its weight is 0",
		"features: a, weights: {a: 1, A: 2}": "twice",
	} {
		db.WantError("SELECT kmeans_fit('t', '{"+options+"}')", want)
	}
	db.Want("SELECT DISTINCT feature FROM model_clusters(kmeans_fit('t', '{ignore: huge}'))", "a")
	wantNoted(t, db, "left out same: it is constant")
	wantNoted(t, db, "only 3 rows are distinct")
	db.Want("SELECT sum(inertia) FROM model_clusters(kmeans_fit('t', '{features: a, k: 3}'))", "0")
	db.WantError("SELECT kmeans_fit('SELECT 1 AS a')", "constant")
}

func TestOutliersAreJudgedOnTheRightScale(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec(`CREATE TABLE t AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 60)
		SELECT 100 + i AS id, iif(i = 7, -40, i % 5) AS score, (1 << (i % 10)) * iif(i = 9, 8, 1) AS effort, i = 3 AS flag FROM n`)
	want := db.Float("SELECT (avg(score) + 40) * (avg(score) + 40) / ((sum(score * score) - 60 * avg(score) * avg(score)) / 59) FROM t")
	if got := db.Floats("SELECT id, score * score FROM find_outliers('t')"); len(got) != 2 || got[0] != 107 || !sqltest.Near(got[1], want, 1e-9) {
		t.Errorf("got %v, want id 107 with a squared score of %g", got, want)
	}
	db.Want("SELECT reason FROM find_outliers('t')", "score = -40 is 7.4 standard deviations below the mean 1.3")
	db.Want("SELECT id FROM find_outliers('t', '{log: false, ignore: score}')", "109")
	db.Want("SELECT count(*) FROM find_outliers('SELECT score FROM t LIMIT 8')", "0")
	wantNoted(t, db, "among 8 rows", "lower threshold")
	db.WantError(`SELECT * FROM find_outliers('SELECT ''a'' AS word')`, "no numeric column")
}

func TestClustersAreScoredOnOtherRows(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec(`CREATE TABLE t (x, kind); INSERT INTO t VALUES (0, 'a'), (1, 'a'), (2, 'a'), (10, 'b'), (12, 'b');
		CREATE TABLE later (x, kind); INSERT INTO later VALUES (3, 'a'), (14, 'b'), (10, 'new'), (NULL, 'b'), (1, NULL);
		SELECT model_save('m', kmeans_fit('t', '{k: 2}'))`)
	// The clusters' means are 1 and 11, and that of all rows is 5.
	db.Want("SELECT * FROM clusters_score('m', 'later')", "x|4|1.5|5\nkind|4|0.25|0.75")
	db.Want("SELECT * FROM clusters_score('m', 'SELECT * FROM later WHERE 0')", "x|0||\nkind|0||")
}
