package psplog

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/reckon/reckon/cmd/reckon/internal/console"
	"github.com/reckon/reckon/internal/host/sqlite"
	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

// desk is a log whose clock the test moves, and a second connection to read it.
type desk struct {
	Log
	t  *testing.T
	db *sqltest.DB
}

func newDesk(t *testing.T) *desk {
	d := openDesk(t, filepath.Join(t.TempDir(), "log.db"))
	d.do(0, "plan project=a loc=100")
	return d
}

func openDesk(t *testing.T, path string) *desk {
	conn, err := console.New(t.Output()).Open(path, sqlite.Create)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(conn.Close)
	return &desk{Log{Conn: conn, Person: "ann", Now: time.Date(2024, 3, 1, 9, 0, 0, 0, time.UTC)}, t, sqltest.OpenFile(t, path)}
}

func (d *desk) try(after time.Duration, line string) error {
	words, form := strings.Fields(line), Form{}
	for _, word := range words[1:] {
		name, value, _ := strings.Cut(word, "=")
		form[name] = value
	}
	d.Now = d.Now.Add(after * time.Minute)
	_, err := d.Do(words[0], form)
	return err
}

// do performs an action some minutes after the last.
func (d *desk) do(after time.Duration, line string) {
	d.t.Helper()
	if err := d.try(after, line); err != nil {
		d.t.Fatalf("%s: %v", line, err)
	}
}

func (d *desk) refuse(after time.Duration, line, want string) {
	d.t.Helper()
	if err := d.try(after, line); err == nil || !strings.Contains(err.Error(), want) {
		d.t.Errorf("%s: got %v, want %q", line, err, want)
	}
}

const entries = "SELECT phase, started_at, minutes, interrupt FROM reckon_psp_entries ORDER BY id"

func TestTimerSurvivesPausesAndTimeZones(t *testing.T) {
	d := newDesk(t)
	d.do(0, "start project=a phase=Design")
	d.do(20, "pause")
	d.do(5, "resume")
	d.Now = d.Now.In(time.FixedZone("", -11*3600))
	d.refuse(0, "switch phase=lunch", `phase is "lunch"`)
	d.do(10, "switch phase=code")
	d.do(45, "finish project=a loc=120")
	d.db.Want(entries, "design|2024-03-01T09:00:00Z|30|5\ncode|2024-03-01T09:35:00Z|45|0")
	d.db.Want("SELECT person, seq, loc, actual_loc, design, code, total FROM reckon_psp_history", "ann|1|100|120|30|45|75")
}

func TestTimerLeftOnIsQuestioned(t *testing.T) {
	d := newDesk(t)
	d.do(0, "start project=a phase=code")
	d.refuse(15*60, "stop", "15.0 hours")
	for _, line := range []string{"pause", "switch phase=test", "finish project=a"} {
		d.refuse(0, line, "left on?")
	}
	d.db.Want(entries, "")
	d.do(0, "switch phase=test minutes=50")
	d.refuse(-60, "stop", "has not reached")
	d.do(70, "pause")
	d.do(20*60, "stop") // a night's pause raises no doubt
	d.do(0, "start project=a phase=test")
	d.do(900, "stop minutes=0")
	d.db.Want("SELECT phase, minutes, interrupt FROM reckon_psp_entries", "code|50|0\ntest|10|0")
}

func TestPlansAreKeptAndLearn(t *testing.T) {
	d := newDesk(t)
	const predicted = "SELECT minutes FROM reckon_psp_predictions WHERE phase = 'total' ORDER BY project"
	first := d.db.Float(predicted)
	d.do(0, "add project=a phase=code minutes=900")
	d.refuse(0, "plan project=A loc=500", "its plan is kept")
	d.do(0, "finish project=a")
	d.Person = "ANN"
	d.do(0, "plan project=b loc=100")
	if got := d.db.Floats(predicted); got[0] != first || got[1] < 1.5*first || got[1] > 900 {
		t.Errorf("predicted %v at first, then %v", first, got)
	}
	d.db.Want("SELECT DISTINCT person COLLATE BINARY FROM reckon_psp_projects", "ann")
}

func TestRefusalsNameTheField(t *testing.T) {
	d := newDesk(t)
	d.do(0, "add project=a phase=code minutes=5")
	for line, want := range map[string]string{
		"plan project=b loc=5 complexity=8": `complexity is "8"`, "plan project=b loc=5 model=none": "no model",
		"add project=a phase=code minutes=-5": `minutes is "-5"`, "add project=a phase=code minutes=NaN": `minutes is "NaN"`,
		"add project=a phase=total minutes=5": `phase is "total"`, "add project=z phase=code minutes=5": `no project "z"`,
		"correct entry=1 at=yesterday": `"yesterday"`, "remove entry=2": `no entry "2"`, "stop": "no timer", "plan project=b": "give loc, planned or both",
	} {
		d.refuse(0, line, want)
	}
	d.Person = "bob"
	d.refuse(0, "remove entry=1", "bob has no entry")
	d.db.Want("SELECT count(*) FROM reckon_psp_projects", "1")
	d.db.WantError("UPDATE reckon_psp_projects SET level = 8", "level must be from 0 to 7")
	d.db.WantError("UPDATE reckon_psp_entries SET minutes = -1", "minutes must be")
	d.db.WantError("UPDATE reckon_psp_entries SET phase = 'lunch'", "phase must be")
	d.db.WantError("UPDATE reckon_psp_entries SET started_at = 'noon'", "started_at must be")
}

func TestImportingAgainAddsOnlyNewRows(t *testing.T) {
	d := newDesk(t)
	load := func(rows string) error {
		_, err := d.tryFile(headings + rows)
		return err
	}
	const rows = "/P/1/Planning,Planning,Mon Jan 15 09:00:00 EST 2024,20,,\n/P/1,Code,2024-01-15 10:00,1,0,\n/P/1,Code,2024-01-15 10:00,1,0,\n"
	if err := load(rows + "/P/1,Lunch,2024-01-15 12:00,30,0,\n"); err == nil || !strings.Contains(err.Error(), `unknown phase: "Lunch" (line 5)`) {
		t.Errorf("got %v", err)
	}
	d.db.Want(entries, "")
	if err := load(rows); err != nil {
		t.Fatal(err)
	}
	d.do(0, "correct entry=1 minutes=25")
	d.Now = d.Now.In(time.FixedZone("", 3600))
	if err := load(rows + "/P/1,Code Review,2024-01-15 12:00,30,2,\n/P/1,Test,2024-01-15T15:00:00+02:00,7,0,\n"); err != nil {
		t.Fatal(err)
	}
	d.db.Want(entries, `analysis|2024-01-15T14:00:00Z|25|0
code|2024-01-15T10:00:00Z|1|0
code|2024-01-15T10:00:00Z|1|0
other|2024-01-15T11:00:00Z|30|2
test|2024-01-15T13:00:00Z|7|0`)
	d.db.Want("SELECT name FROM reckon_psp_projects ORDER BY id", "a\n/P/1")
}

func TestUnlikelyEntries(t *testing.T) {
	d := newDesk(t)
	d.refuse(0, "add project=a phase=code minutes=3500", "more than a day")
	d.refuse(0, "add project=a phase=code minutes=5 at=2025-03-01", "in the future")
	for _, c := range []struct{ at, minutes, want string }{
		{"2024-02-01 09:00", "60", "as entry 1."}, {"2024-02-01 10:00", "30", "as entry 2."},
		{"2024-02-01 08:30", "45", "It overlaps entry 1, 60 min of code on a from 2024-02-01 09:00; both count until you correct or remove one."},
		{"2024-02-02 08:00", "600", "10.0 hours at a stretch; correct the entry if it is a slip."},
	} {
		got, err := d.Do("add", Form{"project": "a", "phase": "code", "at": c.at, "minutes": c.minutes})
		if err != nil || !strings.HasSuffix(got, c.want) {
			t.Errorf("%v: got %q, %v", c, got, err)
		}
	}
	d.refuse(0, "correct entry=1 minutes=3500", "more than a day")
}

func TestAProjectWithoutCodeTeachesNothing(t *testing.T) {
	d := newDesk(t)
	d.do(0, "add project=a phase=design minutes=60")
	if got, err := d.Do("finish", Form{"project": "a"}); err != nil || !strings.HasSuffix(got, "until it has time in the phase code (add it).") {
		t.Errorf("got %q, %v", got, err)
	}
	d.do(0, "plan project=b loc=100")
	d.db.Want("SELECT code IS NULL FROM reckon_psp_history", "1")
	d.db.Want("SELECT count(*), count(DISTINCT minutes) FROM reckon_psp_predictions WHERE phase = 'code'", "2|1")
}
