package psplog

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/tabular"
)

// dashboardColumns maps the columns of a Process Dashboard time log to an
// entry's fields. The last two may be absent.
var dashboardColumns = [...]struct{ heading, field string }{
	{"Project/Task", "project"}, {"Phase", "phase"}, {"Start Time", "at"}, {"Delta", "minutes"}, {"Interrupt", "interrupt"}, {"Comment", "comment"},
}

// letters keeps the letters of a name, in lower case.
func letters(name string) string {
	return strings.Map(func(r rune) rune {
		if r < 'a' || r > 'z' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// dashboardPhase returns the log's phase for one of Process Dashboard's, or ""
// for one that it does not know.
func dashboardPhase(name string) string {
	switch name = letters(name); name {
	case "analysis", "planning", "plan", "requirements", "reqts":
		return "analysis"
	case "design", "hld", "highleveldesign", "detaileddesign", "dld":
		return "design"
	case "code", "coding":
		return "code"
	case "test", "testing", "unittest", "inttest", "integrationtest", "systest", "systemtest":
		return "test"
	case "other", "compile", "postmortem", "documentation", "misc", "mgmt", "strategy", "reassessment", "testdevel", "inttestplan", "systestplan":
		return "other"
	}
	if strings.HasSuffix(name, "review") || strings.HasSuffix(name, "inspection") || strings.HasSuffix(name, "inspect") {
		return "other"
	}
	return ""
}

// Import adds the rows of a Process Dashboard time log that an earlier import
// has not, or on an error none. phases maps further names of phases to the log's.
func (l *Log) Import(ctx context.Context, path string, reading tabular.Options, phases map[string]string) (message string, notes []string, err error) {
	rows, err := tabular.ReadFile(ctx, path, reading)
	if err != nil {
		return "", nil, err
	}
	if message, err = l.importRows(rows, phases); err != nil {
		return "", nil, fmt.Errorf("%s: %w", path, err)
	}
	return message, rows.Notes, nil
}

func (l *Log) importRows(rows *tabular.Rows, phases map[string]string) (message string, err error) {
	im := importer{Log: l, phases: map[string]string{}, projects: map[string]project{}, repeats: map[[32]byte]int{}, renamed: map[string]bool{}}
	for name, phase := range phases {
		if im.phases[strings.ToLower(strings.TrimSpace(name))], err = (Form{"phase": phase}).phase(); err != nil {
			return "", err
		}
	}
	var positions [len(dashboardColumns)]int
	for j, want := range dashboardColumns {
		positions[j] = -1
		for at, column := range rows.Columns {
			if letters(column.Name) == letters(want.heading) && positions[j] < 0 {
				positions[j] = at
			}
		}
		if positions[j] < 0 && j < 4 {
			return "", fmt.Errorf("there is no column %s; a time log has Project/Task, Phase, Start Time, Delta, Interrupt and Comment", want.heading)
		}
	}
	err = l.write(func() (err error) {
		if im.insert, _, err = l.Conn.Prepare(`INSERT INTO reckon_psp_entries (` + entryColumns + `, import_key) SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7
			WHERE NOT EXISTS (SELECT 1 FROM reckon_psp_entries WHERE import_key = ?7)`); err != nil {
			return err
		}
		defer im.insert.Close()
		f := Form{}
		for i, row := range rows.Values {
			for j, at := range positions {
				if at >= 0 {
					f[dashboardColumns[j].field] = row[at].String()
				}
			}
			if err := im.row(f); err != nil {
				return fmt.Errorf("line %d: %w", rows.Lines[i], err)
			}
		}
		return nil
	})
	message = fmt.Sprintf("Imported %d of %s, in %s.", im.added, tabular.Count(len(rows.Values), "row"), tabular.Count(len(im.projects), "project"))
	if im.added < len(rows.Values) {
		message += " The rest were in the log already."
	}
	if im.added > 0 && len(im.renamed) > 0 {
		message += " Counted " + strings.Join(slices.Sorted(maps.Keys(im.renamed)), ", ") + "."
	}
	return message, err
}

type importer struct {
	*Log
	phases   map[string]string
	insert   host.Stmt
	projects map[string]project
	repeats  map[[32]byte]int
	renamed  map[string]bool
	added    int
}

func (im *importer) row(f Form) (err error) {
	theirs := strings.TrimSpace(f["phase"])
	e := entry{phase: cmp.Or(im.phases[strings.ToLower(theirs)], dashboardPhase(theirs))}
	switch {
	case e.phase == "":
		return fmt.Errorf("the phase %.40[1]q is unknown; say what it counts as, as in --phase %[2]q", theirs, fmt.Sprintf("%.40s=other", theirs))
	case !f.has("minutes") || !f.has("at"):
		return fmt.Errorf("%s or %s is empty; fill it in, or leave the line out with --drop-line", dashboardColumns[2].heading, dashboardColumns[3].heading)
	case !strings.EqualFold(theirs, e.phase):
		im.renamed[theirs+" as "+e.phase] = true
	}
	// A task's path may end in its phase.
	name := strings.TrimSuffix(strings.TrimSpace(f["project"]), "/"+theirs)
	if e.project = im.projects[name]; e.project.id.IsNull() {
		if e.project, err = im.findOrCreate(name); err != nil {
			return err
		}
		im.projects[name] = e.project
	}
	// The dashboard writes times as Java does, "Mon Jan 08 09:00:00 EST 2024".
	if t, err := time.Parse(time.UnixDate, f["at"]); err == nil {
		f["at"] = t.Format(time.DateTime)
	}
	delete(f, "project")
	delete(f, "phase")
	if err := im.amend(&e, f); err != nil {
		return err
	}
	// A row is known by its time as written, so that neither the importer's time
	// zone nor a later correction of the entry makes it new. Equal rows of one
	// file are numbered.
	written, _ := parseTime(f["at"], time.UTC)
	key := sha256.Sum256(fmt.Appendf(nil, "%s\n%s\n%d", e.project.id, strings.ToLower(theirs), written.Unix()/60))
	im.repeats[key]++
	if err := im.insert.Bind(e.values(host.Text(fmt.Sprintf("%s-%x-%d", e.project.id, key[:10], im.repeats[key])))...); err != nil {
		return err
	}
	im.Conn.SetLastRowid(0)
	if _, err := im.insert.Step(); err != nil {
		return err
	}
	if im.Conn.LastRowid() != 0 {
		im.added++
	}
	return nil
}
