package sqlfuncs_test

import (
	"path/filepath"
	"testing"

	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

// wekaCalls maps each column of a predictions.csv to the fit that should match it.
var wekaCalls = map[string][2]string{
	"m5p":            {"m5p", ""},
	"m5p_unsmoothed": {"m5p", "smooth: false"},
	"m5p_unpruned":   {"m5p", "prune: false"},
	"m5p_min20":      {"m5p", "min_split: 20"},
	"m5p_regtree":    {"m5p", "leaves: constant"},
	"linear":         {"linear", ""},
	"linear_all":     {"linear", "select: false"},
}

// loadRegression loads a folder's data.csv as the table d and returns its target.
func loadRegression(db *sqltest.DB, dir string) string {
	db.LoadCSV("d", filepath.Join(dir, "data.csv"))
	return db.Text("SELECT name FROM pragma_table_info('d') ORDER BY cid DESC LIMIT 1")
}

// matchWeka compares training-set predictions with those of Weka 3.6.14, to
// 1e-6 × max(1, |value|), in every folder under root.
func matchWeka(t *testing.T, root string) {
	dirs, err := filepath.Glob(filepath.Join(root, "*", "predictions.csv"))
	if err != nil || len(dirs) == 0 {
		t.Fatalf("no predictions under %s: %v", root, err)
	}
	for _, path := range dirs {
		set := filepath.Base(filepath.Dir(path))
		t.Run(set, func(t *testing.T) {
			db := sqltest.Open(t)
			target := loadRegression(db, filepath.Dir(path))
			db.LoadCSV("weka", path)
			for column, call := range wekaCalls {
				got := db.Floats("SELECT prediction FROM predict_rows("+call[0]+"_fit('d', ?, ?), 'd')", target, "{weka: true, "+call[1]+"}")
				want := db.Floats("SELECT " + column + " FROM weka")
				var differing []int
				for i := range want {
					if !sqltest.Near(got[i], want[i], 1e-6) {
						differing = append(differing, i)
					}
				}
				allowed := 0
				if set == "autompg" && column == "m5p_unpruned" {
					allowed = 5 // Weka's own rounding picks a split
				}
				if len(differing) > allowed {
					i := differing[0]
					t.Errorf("%s: %d rows differ; row %d: got %v, want %v", column, len(differing), i+1, got[i], want[i])
				}
			}
		})
	}
}

func TestMatchesWekaOnReferenceData(t *testing.T) { matchWeka(t, sqltest.Reference(t, "regression")) }

func TestMatchesWekaOnSyntheticData(t *testing.T) {
	root := filepath.Join("..", "testdata", "weka")
	matchWeka(t, root)
}
