package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

// Each fixture was written by the release that introduced its format. Its table
// checks holds queries with the answers that release gave, as JSON.
func TestStoredFormatsStillOpen(t *testing.T) {
	fixtures, err := filepath.Glob(root + "/testdata/format*/reckon.db")
	if err != nil || len(fixtures) == 0 {
		t.Fatal("no fixtures", err)
	}
	for _, fixture := range fixtures {
		dir := t.TempDir()
		if err := os.CopyFS(dir, os.DirFS(filepath.Dir(fixture))); err != nil {
			t.Fatal(err)
		}
		path := filepath.Join(dir, "reckon.db")
		db := sqltest.OpenFile(t, path)
		checks := db.Rows("SELECT query, answer FROM checks")
		if len(checks) < len(db.Rows("SELECT DISTINCT name FROM reckon_models")) {
			t.Fatalf("%s has only %d checks", fixture, len(checks))
		}
		for _, check := range checks {
			const leaves = "SELECT atom FROM json_tree(?) WHERE type NOT IN ('array', 'object')"
			got, want := db.Rows(leaves, db.Text(check[0].String())), db.Rows(leaves, check[1].String())
			if len(got) != len(want) {
				t.Fatalf("%s: got %d values, want %d", check[0], len(got), len(want))
			}
			for i := range got {
				if g, w := got[i][0], want[i][0]; g.IsNull() != w.IsNull() || g.Bytes() != w.Bytes() || !sqltest.Near(g.Float(), w.Float(), 1e-9) {
					t.Errorf("%s: value %d: got %s, want %s", check[0], i, g, w)
				}
			}
		}
		for _, name := range db.Rows("SELECT DISTINCT name FROM reckon_models") {
			mustRun(t, "report", path, name[0].String(), filepath.Join(dir, "report.html"))
		}
		// The log goes on from where it was, with its paused timer.
		mustRun(t, "psp", "stop", path, "--person", "ann")
		mustRun(t, "psp", "plan", path, "next", "--loc", "90", "--person", "ann")
		mustRun(t, "psp", "report", path, "--person", "ann")
		db.Want("SELECT count(*) FROM reckon_psp_timers", "0")
	}
}
