package sqlfuncs_test

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/internal/files/importer"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/host/sqlite"
	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

// These tests print, under -v, the figures on ranges that docs/accuracy.md quotes.

// openImported imports files, each under the name that it is listed with.
func openImported(t *testing.T, encoding string, files map[string]string) *sqltest.DB {
	path := filepath.Join(t.TempDir(), "imported.db")
	conn, err := sqlite.Open(path, sqlite.Create)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	for table, file := range files {
		if _, err := importer.Import(t.Context(), conn, importer.Options{Table: table, Encoding: encoding}, importer.Input{Path: file}); err != nil {
			t.Fatal(err)
		}
	}
	return sqltest.OpenFile(t, path)
}

// openSiP returns the table sip: one row for each finished task of Jones and Cullum's data.
func openSiP(t *testing.T) *sqltest.DB {
	db := openImported(t, "windows-1252", map[string]string{
		"info": sqltest.Reference(t, "raw/Sip-task-info.csv"), "dates": sqltest.Reference(t, "raw/est-act-dates.csv"),
	})
	db.Exec(`CREATE TABLE sip AS SELECT TaskNumber AS id, Summary AS title, Priority, 'r' || RaisedByID AS raiser, 'a' || AssignedToID AS assignee,
		ProjectCode, Category, SubCategory, HoursEstimate AS estimate, HoursActual AS hours, EstimateOn, CompletedOn
		FROM info JOIN dates USING (TaskNumber) WHERE StatusCode IN ('FINISHED', 'COMPLETED', 'RELEASED') GROUP BY TaskNumber`)
	return db
}

const sipInputs = "Priority, raiser, assignee, ProjectCode, Category, SubCategory"

// sipRefits pairs each day of a refit with the next.
var sipRefits = []struct{ from, to string }{
	{"2007-01-01", "2008-01-01"}, {"2008-01-01", "2010-01-01"}, {"2010-01-01", "2012-01-01"}, {"2012-01-01", "2015-01-01"},
}

// fitSiP saves a model for each refit, named after its day. columns are those to learn from.
func fitSiP(db *sqltest.DB, method, columns, options string) {
	for _, refit := range sipRefits {
		db.Rows("SELECT model_save(?, "+method+"_fit(?, 'hours', ?))", refit.from,
			"SELECT id, "+columns+" FROM sip WHERE CompletedOn < '"+refit.from+"'", options)
	}
}

// scoreSiP fills the table scored with each later task's prediction by the refit before it.
func scoreSiP(db *sqltest.DB, columns, options string) {
	var parts []string
	for _, refit := range sipRefits {
		later := fmt.Sprintf("SELECT id, hours, %s FROM sip WHERE EstimateOn >= '%s' AND EstimateOn < '%s'", columns, refit.from, refit.to)
		parts = append(parts, fmt.Sprintf("SELECT * FROM predict_rows('%s', %s, '%s')", refit.from, host.QuoteText(later), options))
	}
	db.Exec("DROP TABLE IF EXISTS scored; CREATE TABLE scored AS SELECT * FROM (" + strings.Join(parts, " UNION ALL ") + ") JOIN sip USING (id)")
}

// wantBetween logs the one value of a query, and checks it.
func wantBetween(t *testing.T, db *sqltest.DB, what, query string, low, high float64) {
	t.Helper()
	got := db.Float(query)
	t.Logf("%s: %.3f", what, got)
	if !(got >= low && got <= high) {
		t.Errorf("%s: got %v, want %v to %v", what, got, low, high)
	}
}

const coverage = "SELECT avg(actual BETWEEN low AND high) FROM scored"

func TestAccuracyOfRangesOnSiP(t *testing.T) {
	db := openSiP(t)
	for _, method := range []string{"auto", "m5p", "linear"} {
		t.Run(method, func(t *testing.T) {
			db := db.With(t)
			fitSiP(db, method, sipInputs+", estimate, hours, CompletedOn", "{order_by: CompletedOn}")
			scoreSiP(db, sipInputs+", estimate", "{}")
			wantBetween(t, db, "coverage", coverage, 0.75, 0.86)
			wantBetween(t, db, "coverage above 40 hours", coverage+" WHERE estimate > 40", 0.73, 0.9)
			t.Log("interval score, MAE, MdMRE, bias of estimates and of means:", db.Text(`SELECT
				round(avg(ln(high / low) + 10 * max(0, ln(low / actual), ln(actual / high))), 3), round(mae(actual, prediction), 3),
				round(mdmre(actual, prediction), 3), round(sum(prediction) / sum(actual) - 1, 2), round(sum(expected) / sum(actual) - 1, 2) FROM scored`))

			scoreSiP(db, sipInputs+", estimate", "{spent: estimate}")
			const overrun = " WHERE actual > estimate AND EstimateOn >= '2008'"
			wantBetween(t, db, "coverage past the estimate", coverage+overrun, 0.7, 0.9)
			t.Log("MAE past the estimate:", db.Float("SELECT mae(actual, prediction) FROM scored"+overrun))
			db.Want("SELECT count(*) FROM scored WHERE min(low, prediction, expected) < estimate", "0")

			held, width := 0.0, 0.0
			for quarter := range 36 {
				from := time.Date(2006, time.Month(1+3*quarter), 1, 0, 0, 0, 0, time.UTC)
				day := from.Format(time.DateOnly)
				if quarter%4 == 0 {
					db.Rows("SELECT model_save('year', "+method+"_fit(?, 'hours'))",
						"SELECT "+sipInputs+", estimate, hours, CompletedOn FROM sip WHERE CompletedOn < '"+day+"'")
				}
				tasks := fmt.Sprintf("FROM sip WHERE EstimateOn >= '%s' AND EstimateOn < '%s'", day, from.AddDate(0, 3, 0).Format(time.DateOnly))
				got := db.Floats("SELECT (SELECT sum(hours) "+tasks+") BETWEEN p10 AND p90, p90 / p10 FROM predict_total('year', ?)", "SELECT * "+tasks)
				held, width = held+got[0], width+got[1]/36
			}
			t.Logf("p10 to p90 holds %v of 36 quarters, and p90 ÷ p10 is %.2f", held, width)
			if held < 27 || held > 33 {
				t.Error("want 27 to 33")
			}

			scoreSiP(db, sipInputs+", NULL AS estimate", "{}")
			wantBetween(t, db, "coverage without the estimate", coverage, 0.73, 0.9)
			t.Log("bias of means without it:", db.Text("SELECT round(sum(expected) / sum(actual) - 1, 2) FROM scored"))
			fitSiP(db, method, sipInputs+", iif(id % 7, estimate, NULL) AS estimate, hours", "{}")
			scoreSiP(db, sipInputs+", NULL AS estimate", "{}")
			wantBetween(t, db, "the same, with blanks in the history", coverage, 0.73, 0.9)
		})
	}
}

func TestAccuracyOnSiPWithOneZero(t *testing.T) {
	db := openSiP(t)
	var scores [][]float64
	for _, hours := range []string{"hours", "iif(id = 1735, 0, hours) AS hours"} {
		fitSiP(db, "auto", sipInputs+", estimate, "+hours, "{}")
		scoreSiP(db, sipInputs+", estimate", "{}")
		scores = append(scores, db.Floats("SELECT mae(actual, prediction), mdmre(actual, prediction), min(low) >= 0 FROM scored"))
	}
	t.Log("MAE and MdMRE, untouched and with a zero:", scores)
	for k, untouched := range scores[0] {
		if math.Abs(scores[1][k]/untouched-1) > 0.02 {
			t.Errorf("got %v, want within 2%% of %v", scores[1][k], untouched)
		}
	}
}

func TestAccuracyOfRangesFromEightProjects(t *testing.T) {
	for _, method := range regressionMethods {
		var inside, widths []float64
		for _, set := range effortSets {
			db := openEffortSet(t, set)
			for draw := range 12 {
				eight := fmt.Sprintf("(SELECT rowid FROM d ORDER BY sin(rowid * rowid * %d.3) LIMIT 8)", draw+1)
				got := db.Floats("SELECT avg(actual BETWEEN low AND high), exp(avg(ln(high / low))) FROM predict_rows("+method+"_fit(?, 'effort'), ?)",
					"SELECT * FROM d WHERE rowid IN "+eight, "SELECT * FROM d WHERE rowid NOT IN "+eight)
				inside, widths = append(inside, got[0]), append(widths, got[1])
			}
		}
		got := stat.Mean(inside, nil)
		t.Logf("%-6s coverage %.3f, median high/low %.0f", method, got, frame.Median(widths))
		if got < 0.73 || got > 0.9 {
			t.Errorf("%s: want 0.73 to 0.9", method)
		}
	}
}
