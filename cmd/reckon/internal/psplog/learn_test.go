package psplog

import (
	"fmt"
	"strings"
	"testing"

	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

// says performs an action, and wants a part of its message.
func (d *desk) says(name string, form Form, want string) {
	d.t.Helper()
	if got, err := d.Do(name, form); err != nil || !strings.Contains(got, want) {
		d.t.Errorf("%s %v: got %q, %v; want %q", name, form, got, err, want)
	}
}

func (d *desk) predicted(project string) float64 {
	return d.db.Float(`SELECT minutes FROM reckon_psp_predictions JOIN reckon_psp_projects p ON p.id = project
		WHERE phase = 'total' AND name = ?`, project)
}

func (d *desk) wantNote(project, want string) {
	d.t.Helper()
	r, err := d.Report(project)
	if err != nil {
		d.t.Fatal(err)
	}
	if got := strings.Join(r.Detail.Notes, "\n"); !strings.Contains(got, want) {
		d.t.Errorf("the notes on %s are %q, want %q", project, got, want)
	}
}

func TestActualSizesTeachPlansByOwnEstimate(t *testing.T) {
	d := newDesk(t)
	sizes := []int{60, 250, 120, 90, 180}
	for _, lines := range sizes {
		d.do(1, fmt.Sprintf("plan project=%d planned=8h", lines))
		d.do(1, fmt.Sprintf("add project=%d phase=code minutes=%d", lines, 5*lines))
		d.do(1, fmt.Sprintf("finish project=%d", lines))
	}
	d.says("plan", Form{"project": "next", "loc": "200"}, "from the built-in starting point")
	d.wantNote("next", "no past project has a size")
	for _, lines := range sizes {
		d.do(1, fmt.Sprintf("finish project=%d loc=%[1]d", lines))
	}
	d.says("plan", Form{"project": "next", "loc": "200"}, "from 5 finished projects")
	if got := d.predicted("next"); !sqltest.Near(got, 1000, 0.1) {
		t.Errorf("got %v minutes for 200 lines at 5 a line", got)
	}
	d.db.Want("SELECT count(*) FROM reckon_psp_notes WHERE note LIKE 'no past project%'", "0")
}

func TestTrialsTeachNothing(t *testing.T) {
	d := newDesk(t)
	for i, minutes := range []string{"0.23", "0.5", "0.2", "0.9", "2"} {
		name := fmt.Sprint("trial", i)
		d.do(1, "plan loc=100 project="+name)
		d.do(1, "add phase=code project="+name+" minutes="+minutes)
		d.says("finish", Form{"project": name}, "later plans leave it out")
	}
	for person, owner := range map[string]string{"ann": "", "bob": "ann's "} {
		d.Person = person
		d.says("plan", Form{"project": person, "loc": "100"}, "from the built-in starting point")
		d.wantNote(person, "left out as implausible: "+owner+`"trial0" (0.2 min)`)
		d.wantNote(person, `"trial4" (2 min)`)
		if got, want := d.predicted(person), d.predicted("a"); got != want {
			t.Errorf("%s: got %v, want the starting point's %v", person, got, want)
		}
	}
	d.db.Exec("SELECT psp_fit('SELECT * FROM reckon_psp_history WHERE name = ''trial0''')")
	if notes := strings.Join(d.db.Notes, "\n"); !strings.Contains(notes, "out of all proportion to the plan in row 1") {
		t.Errorf("psp_fit notes %q", notes)
	}
}

func TestPlanningWithASavedModel(t *testing.T) {
	d := newDesk(t)
	d.db.Exec(`SELECT model_save('pace', psp_fit('SELECT 100 AS loc, 400 AS code')),
		model_save('line', linear_fit('SELECT column1 AS x, column2 AS y FROM (VALUES (5, 2), (9, 4), (4, 5))', 'y'))`)
	d.says("plan", Form{"project": "b", "loc": "120", "model": "pace"}, "from the model pace")
	if got, want := d.predicted("b"), d.db.Float("SELECT minutes FROM psp_predict('pace', '{loc: 120}') WHERE phase = 'total'"); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
	d.refuse(0, "plan project=c loc=5 model=line", "name one from psp_fit")
}
