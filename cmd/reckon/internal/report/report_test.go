package report_test

import (
	"fmt"
	"html"
	"slices"
	"strings"
	"testing"

	"github.com/reckon/reckon/cmd/reckon/internal/document"
	"github.com/reckon/reckon/cmd/reckon/internal/report"
	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

const markup = `<script>alert("&amp;")</script>`

// open returns synthetic tables, with a model of each kind.
func open(t *testing.T) *sqltest.DB {
	db := sqltest.Open(t)
	db.Exec(`CREATE TABLE t AS WITH RECURSIVE s(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM s WHERE i < 90)
		SELECT i AS id, 'job <i>' || i AS name, 20 + i * 37 % 400 AS size, iif(i % 3, 'a rather long name for a category', '` + markup + `') AS "<kind>",
			(20 + i * 37 % 400) * iif(i % 3, 4, 15) * (1 + i * 11 % 7 / 20.0) AS effort FROM s;
		CREATE TABLE programs AS SELECT id, 100 + size AS loc, 2 * size AS planned, size + id % 9 AS code, 10 + id * 7 % 40 AS test FROM t WHERE id <= 40;
		SELECT model_save('m5p', m5p_fit('t', 'effort', '{min_leaf: 8}')), model_save('linear', linear_fit('t', 'effort', '{log: true}')),
			model_save('lms', lms_fit('t', 'effort')), model_save('auto', auto_fit('t', 'effort', '{trees: 6}')),
			model_save('kmeans', kmeans_fit('t', '{weights: {size: 0}}')), model_save('rules', rules_fit('SELECT * FROM t; -- all', 'effort')),
			model_save('psp', psp_fit('programs')), model_save('networks', psp_fit('programs', '{method: network, epochs: 30}'))`)
	return db
}

// sources holds rows to estimate for each model.
var sources = map[string]string{"m5p": "t", "linear": "t", "lms": "t", "auto": "t", "kmeans": "t", "rules": "t", "psp": "programs", "networks": "programs"}

func build(t *testing.T, db *sqltest.DB, request report.Request) (*report.Report, string) {
	t.Helper()
	r, err := report.Build(t.Context(), db, request)
	if err != nil {
		t.Fatal(err)
	}
	var page strings.Builder
	if err := r.WritePage(&page); err != nil {
		t.Fatal(err)
	}
	return r, page.String()
}

// table returns the one with a sheet's name, or an empty one.
func table(r *report.Report, name string) *document.Table {
	for _, s := range r.Sections {
		for _, t := range s.Tables {
			if t.Name == name {
				return t
			}
		}
	}
	return &document.Table{}
}

func statements(r *report.Report) []string { return r.Sections[len(r.Sections)-1].SQL }

// opening is the text above the first section.
func opening(r *report.Report) []string {
	return slices.Concat(r.Alerts, []string{fmt.Sprint(r.Figures)}, r.Answer, []string{r.Verdict.Headline}, r.Verdict.Reasons)
}

func wasTested(r *report.Report) bool { return table(r, "Validation").Index("Item") < 0 }

func TestEveryKindIsValidatedAndReproducible(t *testing.T) {
	db := open(t)
	for name, source := range sources {
		r, page := build(t, db, report.Request{Model: name, Source: source})
		if r.Alerts != nil || !wasTested(r) || len(table(r, "Estimates").Rows) < 40 {
			t.Errorf("%s opens with %q", name, opening(r))
		}
		if strings.Contains(page, "<script") || strings.Contains(page, "<i>") || strings.Contains(page, "<kind>") || strings.Contains(page, "NaN") {
			t.Errorf("%s: the page holds raw markup, or NaN", name)
		}
		if source == "t" && !strings.Contains(html.UnescapeString(page), "job <i>7") {
			t.Errorf("%s: a row's name is not shown as typed", name)
		}
		_, sql, _ := strings.Cut(page, `<pre class="sql">`)
		sql, _, _ = strings.Cut(sql, "</pre>")
		db.Exec(html.UnescapeString(sql))
		if db.Float("SELECT model_text(model_load(?1, 1)) = model_text(model_load(?1, 2))", name) != 1 {
			t.Errorf("%s: the SQL fits another model:\n%s", name, statements(r)[0])
		}
	}
}

func TestFiguresAreThoseOfSQL(t *testing.T) {
	db := open(t)
	r, _ := build(t, db, report.Request{Model: "m5p", Source: "SELECT * FROM t WHERE id = 7"})
	for i, method := range []string{"m5p", "median", "linear"} {
		want := db.Rows("SELECT n, mae, mdmre, pred25, coverage FROM compare_methods('t', 'effort', ?) WHERE method = ?",
			"{min_leaf: 8, methods: [m5p, median, linear]}", method)[0]
		for j, got := range table(r, "Validation").Rows[i][1:] {
			if !sqltest.Near(got.Float(), want[j].Float(), 1e-9) {
				t.Errorf("%s, column %d: got %v, want %v", method, j, got, want[j])
			}
		}
	}
	want := db.Float(`SELECT predict('m5p', 'size', size, '<kind>', "<kind>") FROM t WHERE id = 7`)
	if got := table(r, "Estimates").Rows[0][2].Float(); got != want {
		t.Errorf("the estimate is %v, want %v", got, want)
	}
	r, _ = build(t, db, report.Request{Model: "psp"})
	want = db.Float("SELECT avg(abs(planned - code - test)) FROM programs")
	if got := table(r, "Validation").Rows[2][2].Float(); !sqltest.Near(got, want, 1e-9) {
		t.Errorf("the plans miss by %v, want %v", got, want)
	}
}

// Rules mined from noise look good on their own rows, and must not on others.
func TestRulesAreTestedOnUnseenRows(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec(`CREATE TABLE noise AS SELECT a.asimdy, a.hiredy, iif(b.trnsdy * 1000 % 2, 'odd', 'even') AS outcome
		FROM (SELECT *, row_number() OVER () AS i FROM simulate_policies(300)) AS a
		JOIN (SELECT *, row_number() OVER () AS i FROM simulate_policies(300, '{seed: 9}')) AS b USING (i);
		SELECT model_save('m', rules_fit('noise', 'outcome', '{search: grid, bins: frequency, bin_count: 8, min_relevance: 0, min_support: 0}'))`)
	r, _ := build(t, db, report.Request{Model: "m"})
	rows := table(r, "Validation").Rows
	if held, chance, own := rows[0][2].Float(), rows[1][2].Float(), rows[2][2].Float(); held > 0.6 || chance < 0.45 || chance > 0.55 || own < 0.7 {
		t.Errorf("held out %v, by chance %v, on their own rows %v", held, chance, own)
	}
}

func TestChangedAndMissingRowsAreReported(t *testing.T) {
	db := open(t)
	for _, step := range [][2]string{
		{"ALTER TABLE t ADD COLUMN extra", ""},
		{"UPDATE t SET effort = effort + 1 WHERE id = 5", "some values differ"},
		{"DELETE FROM t WHERE id > 80", "had 90 rows and now has 80"},
		{"DELETE FROM t WHERE id > 1", "now has 1"},
		{"ALTER TABLE t DROP COLUMN effort", "gone"},
		{"DROP TABLE t", "gone"},
	} {
		db.Exec(step[0])
		for _, name := range []string{"m5p", "kmeans", "rules"} {
			r, page := build(t, db, report.Request{Model: name})
			alert := strings.Join(r.Alerts, "")
			if (alert == "") != (step[1] == "") || !strings.Contains(alert, step[1]) || !strings.Contains(html.UnescapeString(page), alert) {
				t.Errorf("after %s, %s warns %q", step[0], name, alert)
			}
			if name == "m5p" && !wasTested(r) {
				t.Errorf("after %s, the errors that the model keeps are not shown", step[0])
			}
		}
	}
}

func TestAStoredSourceCannotWrite(t *testing.T) {
	db := open(t)
	for _, source := range []string{"DELETE FROM t RETURNING *", "SELECT * FROM t; DROP TABLE t", "SELECT *, model_save('planted', model_load('lms')) FROM t",
		"t'); DROP TABLE t; --"} {
		db.Rows("UPDATE reckon_models SET model = json_set(model, '$.source', ?)", source)
		for _, name := range []string{"m5p", "kmeans", "rules", "psp"} {
			if r, _ := build(t, db, report.Request{Model: name}); r.Alerts == nil {
				t.Errorf("%s ran %s", name, source)
			}
		}
		db.Want("SELECT count(*), (SELECT count(*) FROM reckon_models) FROM t", "90|8")
	}
}

func TestOneRowAndConstants(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec(`CREATE TABLE one AS SELECT 150 AS loc, 4 AS code;
		CREATE TABLE same AS SELECT 150 AS loc, 0 AS code FROM simulate_policies(12)`)
	for _, fit := range []string{"m5p_fit('one', 'code')", "auto_fit('one', 'code')", "psp_fit('one')", "m5p_fit('same', 'code')", "auto_fit('same', 'code')"} {
		db.Exec("SELECT model_save('m', " + fit + ")")
		for _, source := range []string{"one", "SELECT * FROM one WHERE 0"} {
			if _, page := build(t, db, report.Request{Model: "m", Source: source}); strings.Contains(page, "NaN") || strings.Contains(page, "Inf%") {
				t.Errorf("%s gives a page with NaN or Inf", fit)
			}
		}
	}
}
