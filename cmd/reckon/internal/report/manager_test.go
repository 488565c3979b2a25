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

// openWork returns synthetic tasks: 200 done, whose pace slows over time, and 40 new.
func openWork(t *testing.T) *sqltest.DB {
	db := sqltest.Open(t)
	db.Exec(`CREATE TABLE work AS WITH RECURSIVE s(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM s WHERE i < 240),
			sized AS (SELECT i, 5 + i * 37 % 90 AS size, iif(i % 3, 'web', 'app') AS kind, i * 7 % 5 AS rework FROM s)
		SELECT 'W-' || (500 + i) AS ref, 'Task ' || char(65 + i % 26, 65 + i / 26) AS what, date('2024-01-01', i || ' days') AS closed, size, kind, rework,
			size * iif(kind = 'web', 2, 5) * (1 + rework / 4.0) * (0.7 + i * 53 % 31 / 50.0) AS hours FROM sized;
		CREATE TABLE done AS SELECT * FROM work WHERE rowid <= 200;
		CREATE TABLE new AS SELECT * FROM work WHERE rowid > 200;
		SELECT model_save('m', linear_fit('done', 'hours', '{log: true, features: [size, kind, rework]}'))`)
	return db
}

func cell(t *document.Table, row int, column string) string {
	return t.Rows[row][t.Index(column)].String()
}

func TestItOpensWithTheTotalAndAVerdict(t *testing.T) {
	db := openWork(t)
	const backlog = "SELECT ref, what, size, kind, rework FROM new"
	r, page := build(t, db, report.Request{Model: "m", Source: backlog, Unit: "hours"})
	total := db.Floats("SELECT expected, p10, p90 FROM predict_total('m', ?)", backlog)
	says(t, opening(r), "a total of "+chart.Number(total[0])+" hours", "(hours)")
	says(t, opening(r), "between "+chart.Number(total[1])+" and "+chart.Number(total[2])+" hours", "SELECT")
	if r.Verdict.Trust != document.Sound || r.Alerts != nil {
		t.Errorf("a sound model opens with %q", opening(r))
	}
	unfolded, _, _ := strings.Cut(page, "<details><summary>The model in full")
	says(t, []string{unfolded}, "How well it predicts", "<pre")
	if totals := table(r, "Estimates").Totals; totals[1][2].Float() != total[0] {
		t.Errorf("the totals are %v, want %v", totals, total[0])
	}
}

func TestFindingsOnTheNewRowsComeFirst(t *testing.T) {
	db := openWork(t)
	const tripled = "SELECT size, kind, rework, 3 * hours AS hours FROM new"
	r, _ := build(t, db, report.Request{Model: "m", Source: tripled})
	held := chart.Share(db.Float("SELECT avg(actual BETWEEN low AND high) FROM predict_rows('m', ?)", tripled))
	says(t, r.Alerts[:1], "run low", "unlike")
	says(t, opening(r), "held "+held+" of those", "each estimated from earlier ones")

	r, _ = build(t, db, report.Request{Model: "m", Source: "SELECT size, kind, 0 AS rework FROM new"})
	says(t, opening(r), "rework is 0 in 20% of the history but in 100% of these rows", "should be enough")

	r, _ = build(t, db, report.Request{Model: "m", Source: "SELECT size, kind, NULL AS rework FROM new"})
	says(t, r.Alerts[:1], "rework is filled in 100% of the history but in 0% of these rows", "run low")
	says(t, []string{r.Verdict.Headline}, "Do not rely", "Fit for")
}

func TestItValidatesInTimeOrderWhereThereAreDates(t *testing.T) {
	db := openWork(t)
	db.Exec(`UPDATE done SET hours = hours * exp(rowid / 70.0);
		SELECT model_save('dated', linear_fit('done', 'hours', '{log: true, features: [size, kind, rework]}')),
			model_save('undated', linear_fit('SELECT size, kind, rework, hours FROM done', 'hours', '{log: true}'))`)
	dated, _ := build(t, db, report.Request{Model: "dated"})
	undated, _ := build(t, db, report.Request{Model: "undated"})
	want := db.Float(`SELECT mae(actual, prediction) FROM cross_validate('linear', 'done', 'hours',
		'{log: true, features: [size, kind, rework], order_by: closed, folds: 20, min_history: 40}')`)
	if got := table(dated, "Validation").Rows[0][2].Float(); !sqltest.Near(got, want, 1e-9) {
		t.Errorf("the average miss is %v, and in time order %v", got, want)
	}
	says(t, opening(dated), "each estimated from earlier ones", "Fit for planning")
	says(t, opening(undated), "had not seen", "earlier ones")

	db.Exec("UPDATE done SET closed = '2024-05-01'")
	sameDay, _ := build(t, db, report.Request{Model: "dated"})
	says(t, opening(sameDay), "had not seen", "earlier ones")
}

func TestRowsAreCalledByTheirKeysAndNames(t *testing.T) {
	db := openWork(t)
	db.Exec("SELECT model_save('keyed', linear_fit('done', 'hours', '{id: ref, features: [size, kind]}')), model_save('k', kmeans_fit('done', '{id: ref}'))")
	for _, model := range []string{"m", "keyed", "k"} {
		for _, source := range []string{"new", "SELECT * FROM new"} {
			r, _ := build(t, db, report.Request{Model: model, Source: source})
			if got := cell(table(r, "Estimates"), 0, "Id") + " " + cell(table(r, "Estimates"), 0, "Name"); got != "W-701 Task TH" {
				t.Errorf("%s on %s: the first row is %q", model, source, got)
			}
		}
	}
	if _, err := report.Build(t.Context(), db, report.Request{Model: "m", Source: "SELECT * FROM work ORDER BY random() LIMIT 9"}); err == nil {
		t.Error("a source that differs on each reading was accepted")
	}
}

func TestEachEstimateHasReasonsAndPrecedents(t *testing.T) {
	db := openWork(t)
	const twin = "SELECT size, kind, rework FROM done WHERE ref = 'W-512'"
	r, _ := build(t, db, report.Request{Model: "m", Source: twin, Labels: map[string]string{"kind": "platform"}})
	estimates := table(r, "Estimates")
	top := db.Rows("SELECT value, contribution FROM explain_rows('m', ?) WHERE feature = 'kind'", twin)[0]
	says(t, []string{cell(estimates, 0, "Main reasons")}, fmt.Sprintf("platform = %s (+%s)", top[0], chart.Number(top[1].Float())), "kind")
	// Rows 12, 102 and 192 have the same inputs, and the latest comes first.
	hours := chart.Number(db.Float("SELECT hours FROM done WHERE ref = 'W-692'"))
	if got := cell(estimates, 0, "Similar past work"); !strings.HasPrefix(got, "W-692 Task KH ("+hours+"); W-602") || !strings.Contains(got, "W-512") {
		t.Errorf("the precedents are %q", got)
	}
	rows, _ := workbook(t, r).GetRows("Estimates")
	if !slices.Contains(rows[1], cell(estimates, 0, "Main reasons")) || rows[len(rows)-1][0] != "Total to expect" {
		t.Errorf("the sheet has %q", rows)
	}
	r, _ = build(t, db, report.Request{Model: "m", Source: "SELECT * FROM done WHERE ref = 'W-512'"})
	says(t, []string{cell(table(r, "Estimates"), 0, "Similar past work")}, "W-602", "W-512")
}

func TestARepeatedNoteIsSaidOnce(t *testing.T) {
	r, page := build(t, openWork(t), report.Request{Model: "m", Source: "SELECT size, iif(rowid % 2, kind, 'ios') AS kind, NULL AS rework FROM new"})
	for _, text := range []string{"Every row: rework is empty", "rework is empty", "on 20 rows: kind has a value that the model has not seen"} {
		if n := strings.Count(page, text); n != 1 {
			t.Errorf("%q is said %d times", text, n)
		}
	}
	if estimates := table(r, "Estimates"); cell(estimates, 0, "Note") != "" || cell(estimates, 1, "Note") != "1" {
		t.Errorf("the rows refer to the notes as %v", estimates.Rows[:2])
	}
}

func TestClustersAndRulesAreInWords(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec(`CREATE TABLE runs AS SELECT * FROM simulate_policies(150);
		CREATE TABLE teams AS SELECT iif(rowid % 3, 4, 40) AS staff, iif(rowid % 3, 'web', 'app') AS kind FROM runs;
		SELECT model_save('r', rules_fit('runs', 'jbszmd')), model_save('k', kmeans_fit('teams', '{k: 2}'))`)
	r, _ := build(t, db, report.Request{Model: "k", Labels: map[string]string{"staff": markup}})
	says(t, r.Answer, "Cluster 2, with 50 rows (33%): kind is app in 100% (33% overall); high "+markup+", about 40 (16 overall).", "staff")
	// Two exact clusters leave no miss; the mean of 16 is 12 or 24 away.
	if row := table(r, "Validation").Rows[0]; row[1].Float() > 1e-9 || !sqltest.Near(row[2].Float(), 16, 0.02) {
		t.Errorf("the misses are %v", row)
	}
	r, _ = build(t, db, report.Request{Model: "r"})
	says(t, opening(r), "not real projects", "jbszmd")
	says(t, opening(r), ", then effort (person-days) is ", "<")
}

func TestLearningCurvesDoNotPassForAccuracy(t *testing.T) {
	_, page := build(t, open(t), report.Request{Model: "networks"})
	unfolded, folded, _ := strings.Cut(page, "<details>")
	says(t, []string{unfolded}, "typically missed by", "learning curves")
	says(t, []string{folded}, "right band", "Accuracy")
}

func TestAModelOfTwoClasses(t *testing.T) {
	db := openWork(t)
	db.Exec(`CREATE VIEW flagged AS SELECT ref, size, kind, iif(hours > 350, 'late', 'fine') AS state FROM work;
		SELECT model_save('c', boost_fit('SELECT * FROM flagged LIMIT 200', 'state', '{trees: 30}'))`)
	const rest = "SELECT * FROM flagged LIMIT 40 OFFSET 200"
	r, page := build(t, db, report.Request{Model: "c", Source: rest})
	expected := db.Float("SELECT round(sum(prediction), 1) FROM predict_rows('c', ?)", rest)
	says(t, opening(r), "expect about "+chart.Number(expected)+" where state is late", "range")
	says(t, []string{page}, "Estimating the chance that state is late", "NaN")
	if r.Verdict.Trust != document.Sound || len(table(r, "Validation").Rows) < 2 {
		t.Errorf("it opens with %q", opening(r))
	}
	workbook(t, r)
}

func TestAModelOfWordsAndTags(t *testing.T) {
	db := openWork(t)
	db.Exec(`CREATE TABLE tickets AS SELECT ref, iif(kind = 'web', 'Fix typo on page ', 'Migrate database ') || char(97 + size % 9, 97, 98) AS title,
			iif(rework > 2, 'ui, legacy', 'ui') AS labels, size, hours FROM work;
		SELECT model_save('w', auto_fit('SELECT * FROM tickets LIMIT 200', 'hours', '{text: title, tags: labels, trees: 6}'))`)
	r, _ := build(t, db, report.Request{Model: "w", Source: "SELECT * FROM tickets LIMIT 40 OFFSET 200", Labels: map[string]string{"labels": "tags"}})
	estimates := table(r, "Estimates")
	if r.Verdict.Trust != document.Sound {
		t.Errorf("it opens with %q", opening(r))
	}
	says(t, []string{cell(estimates, 0, "Name")}, "Migrate", "Fix")
	says(t, []string{cell(estimates, 0, "Similar past work")}, "Migrate", "Fix")
	says(t, []string{fmt.Sprint(estimates.Rows)}, "the wording of title", "labels")
	says(t, []string{fmt.Sprint(estimates.Rows)}, "tags has legacy", "labels")
}
