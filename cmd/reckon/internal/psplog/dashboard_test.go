package psplog

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

const headings = "Project/Task,Phase,Start Time,Delta,Interrupt,Comment\n"

// tryFile imports a time log, and returns all that the import said.
func (d *desk) tryFile(text string) (string, error) {
	path := filepath.Join(d.t.TempDir(), "log.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		d.t.Fatal(err)
	}
	said, hints, err := d.Import(d.t.Context(), path, ImportOptions{})
	for _, hint := range hints {
		said += "\n" + hint.String()
	}
	return said, err
}

// load imports rows, and wants parts of what the import said.
func (d *desk) load(rows string, wants ...string) {
	d.t.Helper()
	said, err := d.tryFile(headings + rows)
	if err != nil {
		d.t.Fatal(err)
	}
	for _, want := range wants {
		if !strings.Contains(said, want) {
			d.t.Errorf("the import said %q, want %q", said, want)
		}
	}
}

const byProject = `SELECT name, group_concat(phase ORDER BY e.id) FROM reckon_psp_entries e JOIN reckon_psp_projects p ON p.id = project
	GROUP BY p.id`

func TestUnknownPhasesAreListedTogether(t *testing.T) {
	d := newDesk(t)
	_, err := d.tryFile(headings + "p,Spike,2024-01-15 10:00,5,,\np,Code,2024-01-15 11:00,5,,\n" +
		"p,spike,2024-01-15 12:00,5,,\np,Demo,2024-01-15 13:00,5,,\n")
	if err == nil || !strings.Contains(err.Error(), `unknown phases: "Spike" (line 2), "Demo" (line 5);`) {
		t.Errorf("got %v", err)
	}
	d.load("p,SW Reqts,2024-01-15 10:00,5,,\np,System Design,2024-01-15 11:00,5,,\np,Sys Qual Test,2024-01-15 12:00,5,,\n" +
		"p,SW Test Prep,2024-01-15 13:00,5,,\np,Sys Test,2024-01-15 14:00,5,,\n")
	d.db.Want(byProject, "p|analysis,design,test,other,test")
}

func TestATaskInNoProject(t *testing.T) {
	d := newDesk(t)
	const rows = ",Meetings,2024-01-15 10:00,5,,\n/P,Code,2024-01-15 11:00,5,,\n"
	d.load(rows, "a project of its own: /Meetings")
	d.load(rows, "Imported 0 of 2")
	d.db.Want(byProject, "/Meetings|other\n/P|code")
}

func TestCyclesAreOneProject(t *testing.T) {
	const rows = "/P/Cycle 1,Code,2024-01-15 10:00,5,,\n/P/Cycle 2/Test,Test,2024-01-15 11:00,5,,\n/P,Postmortem,2024-01-15 12:00,5,,\n" +
		"/P/Cycle counter,Code,2024-01-15 13:00,5,,\n"
	d := newDesk(t)
	d.load(rows, "in 2 projects", "the project that holds them: /P")
	d.do(0, "rename project=/P name=whole")
	d.load(rows, "Imported 0 of 4")
	d.db.Want(byProject, "whole|code,test,other\n/P/Cycle counter|code")

	// The first release made a project of each cycle.
	d = newDesk(t)
	d.db.Exec("INSERT INTO reckon_psp_projects (person, name) VALUES ('ann', '/P/Cycle 1'), ('ann', '/P/Cycle 2')")
	d.load(rows, "in 4 projects")
}

func TestDurationsAreMinutesHoweverWritten(t *testing.T) {
	for text, want := range map[string]string{
		headings + "p,Code,2024-01-15 10:00,1:30,0:05,\np,Code,2024-01-16 10:00,26:00,0:00,\n":               "90|5\n1560|0",
		"project task,phase,start_time,DELTA_\np,Code,2024-01-15 10:00,1h 30m\np,Code,2024-01-16 10:00,2h\n": "90|0\n120|0",
		"Project/Task;Phase;Start Time;Delta\np;Code;2024-01-15 10:00;12,125\np;Code;2024-01-16 10:00;7,5\n": "12.125|0\n7.5|0",
		headings + "p,Code,2024-01-15 10:00,30,NA,\np,Code,2024-01-16 10:00,45,2,\n":                         "30|0\n45|2",
	} {
		d := newDesk(t)
		if _, err := d.tryFile(text); err != nil {
			t.Errorf("%q: %v", text, err)
		}
		d.db.Want("SELECT minutes, interrupt FROM reckon_psp_entries", want)
	}
}

func TestTheBundledPhases(t *testing.T) {
	d := newDesk(t)
	if _, _, err := d.Import(t.Context(), sqltest.Reference(t, "faults/dashboard_phases.csv"), ImportOptions{}); err != nil {
		t.Fatal(err)
	}
	d.db.Want("SELECT phase, count(*) FROM reckon_psp_entries GROUP BY phase", "analysis|3\ncode|1\ndesign|3\nother|22\ntest|5")
}
