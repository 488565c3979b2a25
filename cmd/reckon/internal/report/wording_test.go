package report_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/reckon/reckon/cmd/reckon/internal/document"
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

func section(r *report.Report, heading string) *document.Section {
	return r.Sections[slices.IndexFunc(r.Sections, func(s *document.Section) bool { return s.Heading == heading })]
}

func TestColumnsAddedOrDroppedSinceTheFitDoNotCount(t *testing.T) {
	db := open(t)
	db.Exec(`ALTER TABLE t ADD COLUMN spare; SELECT model_save('ignoring', linear_fit('t', 'effort', '{ignore: spare}'))`)
	before := map[string]string{}
	for _, name := range []string{"m5p", "auto", "kmeans", "rules", "psp", "ignoring"} {
		r, _ := build(t, db, report.Request{Model: name})
		before[name] = fmt.Sprint(opening(r))
	}
	db.Exec(`ALTER TABLE t DROP COLUMN spare; ALTER TABLE t ADD COLUMN cost; UPDATE t SET cost = effort * 12;
		ALTER TABLE programs ADD COLUMN design; UPDATE programs SET design = id * id`)
	for name, want := range before {
		r, _ := build(t, db, report.Request{Model: name})
		if got := fmt.Sprint(opening(r)); got != want {
			t.Errorf("%s now says\n%s\nand said\n%s", name, got, want)
		}
		db.Exec(statements(r)[0])
		if db.Float("SELECT model_text(model_load(?1, 1)) = model_text(model_load(?1, 2))", name) != 1 {
			t.Errorf("%s: the SQL fits another model: %s", name, statements(r)[0])
		}
	}
}

func TestALeakQualifiesTheHeadline(t *testing.T) {
	db := open(t)
	for _, method := range []string{"m5p", "rules"} {
		db.Exec("SELECT model_save('m', " + method + "_fit('SELECT size, effort, effort * 12 AS cost FROM t', 'effort', '{features: [size, cost]}'))")
		r, page := build(t, db, report.Request{Model: "m"})
		top, _, _ := strings.Cut(page, "</header>")
		says(t, []string{top}, "cost reproduces effort", "<li>On ")
		says(t, []string{r.Verdict.Headline}, "Do not rely", "Fit for")
	}
}

func TestTheSQLGivesThePagesFigures(t *testing.T) {
	db := open(t)
	r, _ := build(t, db, report.Request{Model: "rules"})
	got, rows := db.Rows(statements(r)[1])[0], table(r, "Validation").Rows
	if got[0].Float() != rows[0][1].Float() || got[1] != rows[0][2] || got[2] != rows[1][2] {
		t.Errorf("the SQL gives %v, and the page %v", got, rows)
	}
}

func TestSentencesFitTheModel(t *testing.T) {
	db := open(t)
	db.Exec(`SELECT model_save('flat', m5p_fit('SELECT size, 3 * size + id % 2 AS y FROM t', 'y', '{min_leaf: 60}')),
			model_save('by', linear_fit('t', 'effort', '{by: "<kind>"}')),
			model_save('plans', psp_fit('SELECT planned, code, test FROM programs')),
			model_save('blend', auto_fit('SELECT id % 7 AS slight, size, size * (9 + id % 7 / 3.0) AS y FROM t', 'y', '{trees: 6}')),
			model_save('few', rules_fit('SELECT id * 7 % 2 AS idle, id % 3 = 0 AS third, iif(id % 3 OR id % 21 = 0, ''a'', ''b'') AS y FROM t', 'y'))`)
	for _, c := range [][3]string{
		{"flat", "no split", "zone"}, {"by", "one equation for each of 2 values", "all rows"}, {"plans", "planned time", "size"},
		{"blend", "from size and slight", "slight and size"}, {"few", "from third to y", "idle"},
	} {
		r, page := build(t, db, report.Request{Model: c[0]})
		says(t, section(r, "The model").Paragraphs, c[1], c[2])
		says(t, []string{page}, "The model in full", "the median miss was")
	}
	r, _ := build(t, db, report.Request{Model: "linear", Source: "t"})
	says(t, section(r, "Estimates").Paragraphs, "add up to "+chart.Number(db.Float("SELECT sum(prediction) FROM predict_rows('linear', 't')")), "four times")
	r, _ = build(t, db, report.Request{Model: "auto"})
	rows := table(r, "Validation").Rows
	want := db.Float("SELECT mae(actual, prediction) FROM cross_validate('linear', 't', 'effort', '{log: true}')")
	if !sqltest.Near(rows[2][2].Float(), want, 1e-9) {
		t.Errorf("the linear baseline misses by %v, and on logarithms by %v", rows[2][2], want)
	}
	if ids := table(r, "Held out").Rows; ids[6][0].Int() != 7 || ids[6][2].Float() != db.Float("SELECT effort FROM t WHERE id = 7") {
		t.Errorf("held-out row 7 is %v", ids[6])
	}
	db.Exec("DROP TABLE t")
	r, page := build(t, db, report.Request{Model: "m5p"})
	says(t, append(opening(r), page), "no such table: t", "programs")
}
