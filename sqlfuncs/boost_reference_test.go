package sqlfuncs_test

import (
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/reckon/reckon/algorithms/metrics"
	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

// These tests print, under -v, the figures that docs/boosting.md quotes.

// openSplitSet loads a gzipped set as d, and its folder's peers.
func openSplitSet(t *testing.T, folder, set string) *sqltest.DB {
	file, err := os.Open(sqltest.Reference(t, folder+"/"+set+".csv.gz"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(unpacked)
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "d.csv")
	if err := os.WriteFile(path, text, 0o600); err != nil {
		t.Fatal(err)
	}
	db := sqltest.Open(t)
	db.LoadCSV("d", path)
	db.LoadCSV("peers", sqltest.Reference(t, folder+"/peers.csv"))
	return db
}

const autoOnTestRows = ` FROM predict_rows(auto_fit('SELECT * FROM d WHERE NOT test', 'y', '{ignore: [test]}'), 'SELECT * FROM d WHERE test'), peers
	WHERE dataset = ?`

func TestAccuracyOnLargeTablesBesideCatBoost(t *testing.T) {
	var ratios []float64
	for _, set := range []string{"cal_housing", "cpu_act", "elevators", "pol"} {
		got := openSplitSet(t, "large", set).Floats("SELECT mae(actual, prediction) / catboost_mae, avg(actual BETWEEN low AND high)"+autoOnTestRows, set)
		t.Logf("%s: MAE %.3f of CatBoost's, coverage %.3f", set, got[0], got[1])
		if got[0] > 1.05 || got[1] < 0.75 {
			t.Errorf("%s: want at most 1.05, and coverage of at least 0.75", set)
		}
		ratios = append(ratios, got[0])
	}
	if mean := stat.GeometricMean(ratios, nil); mean > 0.9 {
		t.Errorf("geometric mean: got %v, want at most 0.90", mean)
	}
}

func TestAccuracyOnTwoClassesBesideCatBoost(t *testing.T) {
	for _, set := range []string{"credit_g", "diabetes", "spambase"} {
		got := openSplitSet(t, "classes", set).Float("SELECT -avg(ln(iif(actual, prediction, 1 - prediction))) / catboost_log_loss"+autoOnTestRows, set)
		t.Logf("%s: log loss %.3f of CatBoost's", set, got)
		if got > 1 {
			t.Errorf("%s: want at most 1", set)
		}
	}
}

func TestAccuracyOfEstimatesOnSiP(t *testing.T) {
	db := openSiP(t)
	fitSiP(db, "auto", sipInputs+", estimate, hours", "{}")
	scoreSiP(db, sipInputs+", estimate", "{}")
	wantBetween(t, db, "MAE, against CatBoost's", "SELECT mae(actual, prediction) FROM scored", 0, 3.92)
	wantBetween(t, db, "MdMRE, against the developers'", "SELECT mdmre(actual, prediction) FROM scored", 0, 0.2)
}

func TestAccuracyOfOverrunsOnSiP(t *testing.T) {
	db := openSiP(t)
	fitSiP(db, "auto", sipInputs+", estimate, hours > 1.25 * estimate AS hours", "{}")
	scoreSiP(db, sipInputs+", estimate", "{}")
	const overran = "hours > 1.25 * estimate"
	auc := metrics.AUC(db.Floats("SELECT "+overran+" FROM scored ORDER BY id"), db.Floats("SELECT prediction FROM scored ORDER BY id"))
	t.Logf("AUC %.3f", auc)
	if auc < 0.53 {
		t.Error("want clearly more than a guess's 0.5")
	}
}
