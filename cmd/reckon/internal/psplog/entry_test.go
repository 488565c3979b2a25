package psplog

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestEmptiedFields(t *testing.T) {
	d := newDesk(t)
	d.do(0, "add project=a phase=code minutes=5 interrupt=3 comment=hello")
	d.do(0, "correct entry=1 interrupt= comment=")
	d.refuse(0, "correct entry=1 minutes=", "minutes is empty")
	d.refuse(0, "correct entry=1 at=", "must be a time")
	d.db.Want("SELECT minutes, interrupt, comment FROM reckon_psp_entries", "5|0|")
	d.do(0, "finish project=a loc=80")
	d.do(0, "finish project=a")
	d.db.Want("SELECT actual_loc FROM reckon_psp_history", "80")
	d.do(0, "finish project=a loc=")
	d.db.Want("SELECT actual_loc FROM reckon_psp_history", "")
}

func TestMinutesReallyWorkedAreBounded(t *testing.T) {
	d := newDesk(t)
	d.do(0, "start project=a phase=code")
	d.refuse(10, "stop minutes=1441", "more than a day")
	d.do(20, "pause")
	d.do(0, "resume")
	d.Now = d.Now.Add(16 * time.Hour)
	for _, action := range []string{"stop", "pause", "switch phase=test", "finish project=a"} {
		d.refuse(0, action+" minutes=991", "more than the timer ran; give at most 990 minutes")
	}
	d.refuse(7*24*60, "stop minutes=9000", "give at most 1470 minutes")
	d.do(0, "stop minutes=2h")
	d.db.Want("SELECT minutes FROM reckon_psp_entries", "120")
}

func TestARequestIsDoneOnce(t *testing.T) {
	d := newDesk(t)
	form := Form{"project": "a", "phase": "code", "minutes": "5"}
	for _, id := range []string{"x", "x", "y", "x"} {
		want := map[string]string{"x": "Logged 5 min of code on a as entry 1.", "y": "Logged 5 min of code on a as entry 2."}[id]
		if got, err := d.DoOnce(id, "add", form); err != nil || got != want {
			t.Errorf("request %s: got %q, %v", id, got, err)
		}
	}
	d.db.Want("SELECT count(*) FROM reckon_psp_entries", "2")
}

func TestRestoringAnEntry(t *testing.T) {
	d := newDesk(t)
	d.load("p,Code,2024-01-15 10:00,12.25,3,why\n")
	const all = "SELECT * FROM reckon_psp_entries"
	before := d.db.Text(all)
	d.do(0, "remove entry=1")
	d.Person = "bob"
	d.refuse(0, "restore entry=1", "bob has no removed entry")
	d.Person = "ann"
	d.do(0, "restore entry=1")
	d.db.Want(all, before)
	d.refuse(0, "restore entry=1", "no removed entry")

	d.do(0, "remove entry=1")
	d.load("p,Code,2024-01-15 10:00,12.25,3,why\n")
	d.refuse(0, "restore entry=1", "back already, as entry 2")
	d.do(8*24*60, "reopen project=a")
	d.db.Want("SELECT count(*) FROM reckon_psp_removed", "0")
}

func TestNoNegativeZero(t *testing.T) {
	for share, want := range map[float64]string{-0.004: "0%", 0.004: "0%", -0.006: "-1%", 0.5: "+50%"} {
		if got := signedPercent(share); got != want {
			t.Errorf("%v: got %s, want %s", share, got, want)
		}
	}
}

func TestALogOfTheFirstReleaseGoesOn(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("../../../../testdata/format1")); err != nil {
		t.Fatal(err)
	}
	d := openDesk(t, filepath.Join(dir, "reckon.db"))
	const tables = "SELECT count(*) FROM sqlite_master WHERE type = 'table' AND name LIKE 'reckon_psp_%'"
	const kept = "SELECT * FROM reckon_psp_entries e JOIN reckon_psp_projects p ON p.id = e.project JOIN reckon_psp_predictions USING (project, phase)"
	before := d.db.Text(kept)
	r, err := d.Report("parser")
	if err != nil || r.Timer == nil || len(r.Detail.Entries) != 3 || r.Detail.Actual != "225" {
		t.Fatalf("got %+v, %v", r, err)
	}
	d.db.Want(tables, "5")
	d.do(0, "remove entry=2")
	d.do(0, "restore entry=2")
	d.says("plan", Form{"project": "next", "loc": "100", "level": "2"}, "from 1 finished project")
	d.wantNote("next", "level has no effect")
	d.db.Want(tables, "8")
	d.db.Want(kept, before)
}
