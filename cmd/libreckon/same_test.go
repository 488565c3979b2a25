//go:build libreckon

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/host/sqlite"
	"github.com/reckon/reckon/sqlfuncs"
	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

// Each function's example must give the same values on the embedded SQLite and
// through the extension.
func TestBothHostsAgreeOnEveryFunction(t *testing.T) {
	dir := t.TempDir()
	ours, theirs := filepath.Join(dir, "ours.db"), filepath.Join(dir, "theirs.db")
	if out, err := exec.Command("go", "run", "../reckon", "demo", ours).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	content, err := os.ReadFile(ours)
	if err == nil {
		err = os.WriteFile(theirs, content, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	embedded, err := sqlite.Open(ours, sqlite.ReadWrite)
	if err != nil {
		t.Fatal(err)
	}
	defer embedded.Close()
	extended := sqltest.OpenFile(t, theirs)
	// Each host's shell has a writefile. This one returns what it was to write.
	writefile := host.Scalar{Name: "writefile", New: func() host.ScalarFunc {
		return func(args []host.Value, _ uint64) (host.Value, error) { return args[1], nil }
	}}
	for _, err := range []error{sqlfuncs.Register(embedded, sqlfuncs.Hooks{}), embedded.CreateScalar(writefile), extended.CreateScalar(writefile)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, f := range sqlfuncs.Catalog() {
		want, err := host.Query(embedded, f.Example)
		if err != nil {
			t.Errorf("%s: %v", f.Name, err)
		} else if got := extended.Rows(f.Example); !slices.EqualFunc(got, want, sameRow) {
			t.Errorf("%s\ngot  %.40q\nwant %.40q", strings.TrimSpace(f.Example), got[:min(3, len(got))], want[:min(3, len(want))])
		}
	}
}

// sameRow allows for avg and sum, which round differently in older SQLite.
func sameRow(got, want []host.Value) bool {
	return slices.EqualFunc(got, want, func(a, b host.Value) bool {
		return a == b || a.Kind == host.KindReal && b.Kind == host.KindReal && sqltest.Near(a.Float(), b.Float(), 1e-12)
	})
}
