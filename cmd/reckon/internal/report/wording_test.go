package report_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/reckon/reckon/cmd/reckon/internal/report"
	"github.com/reckon/reckon/internal/plot/chart"
	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

func says(t *testing.T, text []string, wanted, unwanted string) {
	t.Helper()
	if all := strings.Join(text, " "); !strings.Contains(all, wanted) || strings.Contains(all, unwanted) {
		t.Errorf("want %q and not %q in: %s", wanted, unwanted, all)
	}
}

func TestColumnsAddedOrDroppedSinceTheFitDoNotCount(t *testing.T) {
	db := open(t)
	db.Exec(`ALTER TABLE t ADD COLUMN spare; SELECT model_save('ignoring', linear_fit('t', 'effort', '{ignore: spare}'))`)
	before := map[string]string{}
	for _, name := range []string{"m5p", "auto", "kmeans", "rules", "psp", "ignoring"} {
		r, _ := build(t, db, report.Request{Model: name})
		before[name] = fmt.Sprint(r.Summary)
	}
	db.Exec(`ALTER TABLE t DROP COLUMN spare; ALTER TABLE t ADD COLUMN cost; UPDATE t SET cost = effort * 12;
		ALTER TABLE programs ADD COLUMN design; UPDATE programs SET design = id * id`)
	for name, want := range before {
		r, _ := build(t, db, report.Request{Model: name})
		if got := fmt.Sprint(r.Summary); got != want {
			t.Errorf("%s now says\n%s\nand said\n%s", name, got, want)
		}
		db.Exec(r.SQL[0])
		if db.Float("SELECT model_text(model_load(?1, 1)) = model_text(model_load(?1, 2))", name) != 1 {
			t.Errorf("%s: the SQL fits another model: %s", name, r.SQL[0])
		}
	}
}

func TestALeakQualifiesTheHeadline(t *testing.T) {
	db := open(t)
	for _, method := range []string{"m5p", "rules"} {
		db.Exec("SELECT model_save('m', " + method + "_fit('SELECT size, effort, effort * 12 AS cost FROM t', 'effort'))")
		r, page := build(t, db, report.Request{Model: "m"})
		top, _, _ := strings.Cut(page, "<dl>")
		says(t, []string{top}, "cost reproduces effort", "<p>On rows")
		says(t, r.Summary[1:], "give the answer away", "On rows")
	}
}

func TestTheSQLGivesThePagesFigures(t *testing.T) {
	db := open(t)
	db.Exec(`UPDATE t SET size = NULL WHERE id % 11 = 0; SELECT model_save('kmeans', kmeans_fit('t', '{k: 3}'))`)
	r, _ := build(t, db, report.Request{Model: "kmeans"})
	for _, row := range r.Accuracy.Tables[0].Rows {
		got := db.Rows("SELECT * FROM ("+r.SQL[1]+") WHERE name = ?", row[0].String())[0]
		if !sqltest.Near(got[1].Float(), row[1].Float(), 1e-9) || !sqltest.Near(got[2].Float(), row[2].Float(), 1e-9) {
			t.Errorf("the SQL gives %v, and the page %v", got, row)
		}
	}
	r, _ = build(t, db, report.Request{Model: "rules"})
	if got, rows := db.Rows(r.SQL[1])[0], r.Accuracy.Tables[0].Rows; got[0].Float() != rows[0][1].Float() || got[1] != rows[0][2] || got[2] != rows[1][2] {
		t.Errorf("the SQL gives %v, and the page %v", got, rows)
	}
}

func TestSentencesFitTheModel(t *testing.T) {
	db := open(t)
	db.Exec(`SELECT model_save('flat', m5p_fit('SELECT size, 3 * size + id % 2 AS y FROM t', 'y', '{min_leaf: 60}')),
			model_save('by', linear_fit('t', 'effort', '{by: "<kind>"}')),
			model_save('plans', psp_fit('SELECT planned, code, test FROM programs')),
			model_save('blend', auto_fit('SELECT id % 7 AS slight, size, size * (9 + id % 7 / 3.0) AS y FROM t', 'y', '{trees: 6}')),
			model_save('few', rules_fit('SELECT id * 7 % 2 AS idle, id % 3 = 0 AS third, iif(id % 3, ''a'', ''b'') AS y FROM t', 'y'))`)
	for _, c := range [][3]string{
		{"flat", "no split", "zone"}, {"by", "one equation for each of 2 values", "all rows"}, {"plans", "planned time", "size"},
		{"blend", "from size and slight", "slight and size"}, {"blend", "a linear regression on logarithms", "a linear regression."}, {"few", "from third to y", "idle"},
	} {
		r, page := build(t, db, report.Request{Model: c[0]})
		says(t, r.Summary, c[1], c[2])
		says(t, []string{page}, "The model as text", "the median miss was")
	}
	r, _ := build(t, db, report.Request{Model: "linear", Source: "t"})
	says(t, r.Estimates.Paragraphs, "add up to "+chart.Number(db.Float("SELECT sum(prediction) FROM predict_rows('linear', 't')")), "four times")
	r, _ = build(t, db, report.Request{Model: "auto"})
	rows := r.Accuracy.Tables[0].Rows
	if want := db.Float("SELECT mae(actual, prediction) FROM cross_validate('linear', 't', 'effort', '{log: true}')"); !sqltest.Near(rows[2][2].Float(), want, 1e-9) {
		t.Errorf("the linear baseline misses by %v, and on logarithms by %v", rows[2][2], want)
	}
	if ids := r.Accuracy.Tables[1].Rows; ids[6][0].Int() != 7 || ids[6][2].Float() != db.Float("SELECT effort FROM t WHERE id = 7") {
		t.Errorf("held-out row 7 is %v", ids[6])
	}
	db.Exec("DROP TABLE t")
	r, page := build(t, db, report.Request{Model: "m5p"})
	says(t, slices.Concat(r.Summary, []string{page}), "no such table: t", "programs")
}
