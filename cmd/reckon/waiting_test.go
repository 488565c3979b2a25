//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
	"testing"
)

func TestHangUpLeavesNoDraft(t *testing.T) {
	folder := t.TempDir()
	p, _, _ := startAndRead(t, nil, ":memory:", ".print ready", ".output '"+filepath.Join(folder, "out.txt")+"'",
		"SELECT max(value) FROM generate_series(1, 1e18)")
	for drafts, _ := os.ReadDir(folder); len(drafts) == 0; drafts, _ = os.ReadDir(folder) {
		if p.Process.Signal(syscall.Signal(0)) != nil {
			t.Fatal("it ended before it wrote anything")
		}
	}
	_ = p.Process.Signal(syscall.SIGHUP)
	p.expectExit(t, 130)
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("%s was left behind", left[0].Name())
	}
}

func TestSavesThatReadATableWaitForEachOther(t *testing.T) {
	path := filepath.Join(t.TempDir(), "work.db")
	mustRun(t, path, "CREATE TABLE t AS SELECT value % 2 AS team, value AS x, 2 * value AS y FROM generate_series(1, 9)")
	var savers sync.WaitGroup
	for range 8 {
		savers.Go(func() {
			out, err := exec.Command("reckon", path, "SELECT model_save('m' || team, linear_fit('t', 'y')) FROM t GROUP BY team").CombinedOutput()
			if err != nil {
				t.Errorf("%v: %s", err, out)
			}
		})
	}
	savers.Wait()
	if got := mustRun(t, path, "SELECT count(*) FROM reckon_models"); got != "16\n" {
		t.Errorf("got %q models, want 16", got)
	}
}
