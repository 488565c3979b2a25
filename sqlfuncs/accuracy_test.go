package sqlfuncs_test

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/internal/files/importer"
	"github.com/reckon/reckon/internal/host/sqlite"
	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

// These tests print, under -v, the figures that docs/accuracy.md quotes.

var effortSets = []string{"albrecht", "china", "cocomo81", "desharnais", "kitchenham", "nasa93", "ucp"}

func openEffortSet(t *testing.T, set string) *sqltest.DB {
	db := sqltest.Open(t)
	loadRegression(db, sqltest.Reference(t, "regression/"+set))
	db.LoadCSV("peers", sqltest.Reference(t, "regression/accuracy.csv"))
	return db
}

func TestAccuracyBesideWeka(t *testing.T) {
	limits := map[string][2]float64{"auto": {0.80, 0.47}, "m5p": {1, 1}, "linear": {math.Inf(1), math.Inf(1)}, "lms": {math.Inf(1), math.Inf(1)}}
	for _, method := range regressionMethods {
		var mae, mmre, widths []float64
		inside, rows := 0.0, 0.0
		for _, set := range effortSets {
			db := openEffortSet(t, set)
			db.Exec("CREATE TABLE v AS SELECT * FROM cross_validate('" + method + "', 'd', 'effort', '{shuffle: false}')")
			got := db.Floats("SELECT mae(actual, prediction) / mae, mmre(actual, prediction) / mmre, sum(actual BETWEEN low AND high), count(*) "+
				"FROM v, peers WHERE dataset = ? AND method = 'weka_m5p'", set)
			mae, mmre, inside, rows = append(mae, got[0]), append(mmre, got[1]), inside+got[2], rows+got[3]
			widths = append(widths, db.Floats("SELECT high / low FROM v")...)
			db.Want("SELECT min(prediction) > 0 FROM v", "1")
		}
		gotMAE, gotMMRE := stat.GeometricMean(mae, nil), stat.GeometricMean(mmre, nil)
		t.Logf("%-6s MAE %.3f %.2f, MMRE %.3f, coverage %.3f, median high/low %.1f", method, gotMAE, mae, gotMMRE, inside/rows, frame.Median(widths))
		if gotMAE > limits[method][0] || gotMMRE > limits[method][1] || inside/rows < 0.76 || inside/rows > 0.86 {
			t.Errorf("%s misses its limits %v, or covers outside 0.76 to 0.86", method, limits[method])
		}
	}
}

func TestAccuracyOfTotals(t *testing.T) {
	for _, method := range []string{"auto", "m5p"} {
		var inside []float64
		for _, set := range effortSets {
			db := openEffortSet(t, set)
			for fold := range 10 {
				backlog := fmt.Sprintf("FROM d WHERE (rowid - 1) %% 10 = %d", fold)
				inside = append(inside, db.Float("SELECT (SELECT sum(effort) "+backlog+") BETWEEN p10 AND p90 FROM predict_total("+method+"_fit(?, 'effort'), ?)",
					"SELECT * "+strings.Replace(backlog, "=", "<>", 1), "SELECT * "+backlog))
			}
		}
		got := stat.Mean(inside, nil)
		t.Logf("%s: p10 to p90 holds %.2f of %d backlogs", method, got, len(inside))
		if got < 0.72 || got > 0.95 {
			// Totals allow for a future unlike the past, which folds of one history do not have.
			t.Errorf("%s: want 0.72 to 0.95", method)
		}
	}
}

func TestAccuracyOfCharacterize(t *testing.T) {
	var ratios [2][3][]float64
	for _, set := range effortSets {
		got := openEffortSet(t, set).Floats("SELECT mmre, mae, 1 + bias FROM characterize_report('d', 'effort', '{shuffle: false}')")
		for m := range ratios {
			before, after := got[6*m:], got[6*m+3:]
			for k, ratio := range []float64{after[0] / before[0], after[1] / before[1], after[2]} {
				ratios[m][k] = append(ratios[m][k], ratio)
			}
		}
	}
	for m, method := range []string{"linear", "lms"} {
		mmre, mae, total := stat.GeometricMean(ratios[m][0], nil), stat.GeometricMean(ratios[m][1], nil), stat.GeometricMean(ratios[m][2], nil)
		t.Logf("%s after ÷ before: MMRE %.2f %.2f, MAE %.2f; predicted ÷ actual total %.2f %.2f", method, mmre, ratios[m][0], mae, total, ratios[m][2])
		if m == 0 && (mmre > 0.7 || mae > 1 || math.Abs(total-1) > 0.15) {
			t.Error("want MMRE at most 0.70, MAE at most 1 and totals within 15%")
		}
	}
}

func TestAccuracyOfLMS(t *testing.T) {
	paths, err := filepath.Glob(sqltest.Reference(t, "regression/*/facts.json"))
	if err != nil || len(paths) == 0 {
		t.Fatal("no facts", err)
	}
	for _, path := range paths {
		facts, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var peers struct {
			LMS map[string]jsontext.Value `json:"lms"`
		}
		if err := json.Unmarshal(facts, &peers); err != nil {
			t.Fatal(err)
		}
		want := math.Inf(1)
		for _, peer := range []string{"weka", "r_lqs", "r_lqs_numeric_only"} {
			var reached struct {
				Residual *float64 `json:"median_squared_residual"`
			}
			// A peer that failed on the set has no figure.
			if json.Unmarshal(peers.LMS[peer], &reached) == nil && reached.Residual != nil {
				want = min(want, *reached.Residual)
			}
		}
		db := sqltest.Open(t)
		target := loadRegression(db, filepath.Dir(path))
		got := frame.Median(db.Floats("SELECT pow(actual - prediction, 2) FROM predict_rows(lms_fit('d', ?), 'd')", target))
		t.Logf("%s: %.2f of the best peer's median squared residual", filepath.Base(filepath.Dir(path)), got/want)
		if got > want {
			t.Errorf("%s: got %v, want at most %v", path, got, want)
		}
	}
}

func TestLeaksInPublishedFiles(t *testing.T) {
	for _, c := range []struct{ file, encoding, target, want string }{
		{"china.arff", "", "Effort", "PDR_AFP,PDR_UFP,NPDR_AFP,NPDU_UFP,N_effort"},
		{"kitchenham.arff", "", "Actual.effort", ""},
		{"Sip-task-info.csv", "windows-1252", "HoursActual", "DeveloperHoursActual,TaskPerformance,DeveloperPerformance"},
	} {
		path := filepath.Join(t.TempDir(), "raw.db")
		conn, err := sqlite.Open(path, sqlite.Create)
		if err != nil {
			t.Fatal(err)
		}
		_, err = importer.Import(context.Background(), conn, importer.Options{Table: "d", Encoding: c.encoding},
			importer.Input{Path: sqltest.Reference(t, "raw/"+c.file)})
		conn.Close()
		if err != nil {
			t.Fatal(err)
		}
		sqltest.OpenFile(t, path).Want("SELECT group_concat(name) FROM profile_columns('d', '"+c.target+"') WHERE note LIKE '%leak%'", c.want)
	}
}
