package sqlfuncs_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

// One zone's large values miss by little, and the other's small ones by much. Training errors say the reverse.
func TestZonesShowHeldOutMisses(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec("CREATE TABLE t AS " + plotRows(400, "i % 2 AS big, iif(i % 2, 1000 + 100 * (i / 2 % 2), 10 + 10 * (i / 2 % 2)) AS y"))
	db.Exec("SELECT model_save('m', m5p_fit('t', 'y', '{leaves: constant, smooth: false}'))")
	// The estimates are 15 and 1,050, so the misses are a quarter or a half, and about a twentieth.
	misses := db.Floats("SELECT mdmre FROM model_zones('m')")
	if len(misses) != 2 || misses[0] < 0.24 || misses[0] > 0.51 || misses[1] < 0.045 || misses[1] > 0.051 {
		t.Errorf("the zones miss by %v", misses)
	}
	plotted(t, db, "model_plot", "m").says(t, "2 200 5%", "held out")
	unrecorded := db.Text("SELECT json_remove(model_load('m'), '$.payload.estimators[0].errors.leaves')")
	plotted(t, db, "model_plot", unrecorded).says(t, "2 200 –", "no record")
}

func TestIntervalsShowOnlyTheCutsInUse(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec("CREATE TABLE t AS " + plotRows(400, "i % 100 AS x, iif(i % 100 < 20, 'low', iif(i / 100 % 2, 'a', 'b')) AS y"))
	model := db.Text("SELECT rules_fit('t', 'y', '{search: grid, bins: frequency, bin_count: 5, min_relevance: 0, max_rules: 1}')")
	p := plotted(t, db, "model_plot", model, "{kind: intervals}")
	p.says(t, "Rows by x", "80", "320")
	if words := strings.Join(p.texts, " "); strings.Contains(words, "[40") {
		t.Errorf("the picture shows cuts that no rule uses: %s", words)
	}
}

func TestSkewedColumnsGetLogarithmicAxes(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec("CREATE TABLE t AS " + plotRows(90, "i AS even, exp(i / 9.0) AS skewed, iif(i % 9, exp(i / 9.0), 0) AS zeros"))
	for options, want := range map[string][]string{
		"{x: even, y: skewed}":                 {"skewed (log scale)"},
		"{x: skewed, kind: histogram}":         {"skewed (log scale)"},
		"{x: even, y: skewed, diagonal: true}": {"even (log scale)", "skewed (log scale)"},
		"{x: even, y: skewed, log: false}":     nil,
		"{x: even, y: skewed, kind: line}":     nil,
		"{x: even, y: zeros}":                  nil,
	} {
		got := slices.DeleteFunc(plotted(t, db, "data_plot", "t", options).texts, func(text string) bool { return !strings.Contains(text, "log scale") })
		slices.Sort(got)
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", options, got, want)
		}
	}
}
