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

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/files/tabular"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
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

// ImportOptions say how to import a time log.
type ImportOptions struct {
	Reading tabular.Options
	// Phases maps further names of phases to the log's.
	Phases map[string]string
	// Update overwrites the entries that differ from their rows.
	Update bool
}

// Import adds the rows of a Process Dashboard time log that an earlier import
// has not, or on an error none.
func (l *Log) Import(ctx context.Context, path string, o ImportOptions) (message string, notes []string, err error) {
	rows, err := readDashboard(ctx, path, o.Reading)
	if err != nil {
		return "", nil, err
	}
	im := importer{Log: l, update: o.Update, phases: map[string]string{}, projects: map[string]project{},
		repeats: map[[32]byte]int{}, renamed: map[string]bool{}, zones: map[string]bool{}}
	for name, phase := range o.Phases {
		if im.phases[strings.ToLower(strings.TrimSpace(name))], err = (Form{"phase": phase}).phase(); err != nil {
			return "", nil, err
		}
	}
	if err := l.write(func() error { return im.rows(rows) }); err != nil {
		return "", nil, fmt.Errorf("%s: %w", path, err)
	}
	// A cell that is no number or time has been read or refused here, so advice on making it NULL is moot.
	notes = slices.DeleteFunc(rows.Notes, func(note string) bool { return strings.Contains(note, "--null") })
	for _, zone := range slices.Sorted(maps.Keys(im.zones)) {
		notes = append(notes, fmt.Sprintf("the time zone %s is unknown or ambiguous, so its times are read in yours", zone))
	}
	return im.summary(len(rows.Values)), notes, nil
}

// readDashboard reads names, phases and comments as text: 1.10 is not 1.1.
func readDashboard(ctx context.Context, path string, reading tabular.Options) (*tabular.Rows, error) {
	types := map[string]cell.Type{}
	maps.Copy(types, reading.Types)
	reading.Types = types
	demand := func(heading string) (changed bool) {
		key := strings.ToLower(heading)
		if !slices.Contains([]string{"projecttask", "phase", "comment"}, letters(key)) || types[key] == cell.Text {
			return false
		}
		types[key] = cell.Text
		return true
	}
	for _, column := range dashboardColumns {
		demand(column.heading)
	}
	// Headings spelt another way are known only after a first reading.
	for {
		rows, err := tabular.ReadFile(ctx, path, reading)
		if err != nil || !slices.ContainsFunc(rows.Columns, func(column cell.Field) bool { return demand(column.Name) }) {
			return rows, err
		}
	}
}

type importer struct {
	*Log
	update         bool
	phases         map[string]string
	lookup, insert host.Stmt
	projects       map[string]project
	repeats        map[[32]byte]int
	renamed, zones map[string]bool
	added          int
	// differing counts the rows that are not as their entries, and example describes the first.
	differing int
	example   string
}

func (im *importer) rows(rows *tabular.Rows) (err error) {
	var positions [len(dashboardColumns)]int
	for j, want := range dashboardColumns {
		positions[j] = slices.IndexFunc(rows.Columns, func(column cell.Field) bool { return letters(column.Name) == letters(want.heading) })
		if positions[j] < 0 && j < 4 {
			return fmt.Errorf("there is no column %s; a time log has Project/Task, Phase, Start Time, Delta, Interrupt and Comment", want.heading)
		}
	}
	if im.lookup, _, err = im.Conn.Prepare(`SELECT id, phase, minutes, interrupt, comment FROM reckon_psp_entries WHERE import_key = ?`); err != nil {
		return err
	}
	defer im.lookup.Close()
	if im.insert, _, err = im.Conn.Prepare(`INSERT INTO reckon_psp_entries (` + entryColumns + `, import_key) VALUES (?, ?, ?, ?, ?, ?, ?)`); err != nil {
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
		if err := im.row(f, rows.Lines[i]); err != nil {
			return fmt.Errorf("line %d: %w", rows.Lines[i], err)
		}
	}
	return nil
}

func (im *importer) summary(rows int) string {
	message := fmt.Sprintf("Imported %d of %s, in %s.", im.added, note.Count(rows, "row"), note.Count(len(im.projects), "project"))
	if same := rows - im.added - im.differing; same > 0 {
		message += fmt.Sprintf(" The log had %d already.", same)
	}
	if len(im.renamed) > 0 {
		message += " Counted " + strings.Join(slices.Sorted(maps.Keys(im.renamed)), ", ") + "."
	}
	switch differing := note.Count(im.differing, "row"); {
	case im.differing > 0 && im.update:
		message += fmt.Sprintf(" Updated the log from %s: %s.", differing, im.example)
	case im.differing > 0:
		message += fmt.Sprintf(" The log differs from %s, and is kept: %s. Give --update to take the file's values, even over your corrections.", differing, im.example)
	}
	return message
}

// projectFor finds the project that an earlier import made of this name, though it be renamed since.
func (im *importer) projectFor(name string) (project, error) {
	if p, known := im.projects[name]; known {
		return p, nil
	}
	rows, err := host.Query(im.Conn, `SELECT p.name FROM reckon_psp_former_names f JOIN reckon_psp_projects p ON p.id = f.project
		WHERE p.person = ? AND f.name = ? ORDER BY f.rowid LIMIT 1`, im.person(), host.Text(name))
	if err != nil {
		return project{}, err
	}
	current := name
	if rows != nil {
		current = rows[0][0].String()
	}
	im.projects[name], err = im.findOrCreate(current)
	return im.projects[name], err
}

func (im *importer) row(f Form, line int) (err error) {
	theirs := strings.TrimSpace(f["phase"])
	e := entry{phase: cmp.Or(im.phases[strings.ToLower(theirs)], dashboardPhase(theirs))}
	switch {
	case e.phase == "":
		return fmt.Errorf("the phase %.40[1]q is unknown; say what it counts as, as in --phase %[2]q", theirs, fmt.Sprintf("%.40s=other", theirs))
	case !f.has("minutes") || !f.has("at"):
		return fmt.Errorf("%s or %s is empty; fill it in, or leave the line out with --drop-line", dashboardColumns[2].heading, dashboardColumns[3].heading)
	}
	// A task's path may end in its phase.
	if e.project, err = im.projectFor(strings.TrimSuffix(strings.TrimSpace(f["project"]), "/"+theirs)); err != nil {
		return err
	}
	if e.minutes, err = duration("Delta", f["minutes"]); err != nil {
		return err
	}
	if e.interrupt, err = duration("Interrupt", f["interrupt"]); err != nil {
		return err
	}
	if e.comment, err = f.comment(); err != nil {
		return err
	}
	at, zoneName := splitZone(f["at"])
	written, err := parseTime(at, time.UTC)
	if err != nil {
		return fmt.Errorf("the Start Time is %.40q, but %w", f["at"], err)
	}
	e.started, _ = parseTime(at, im.Now.Location())
	if own, _ := e.started.Zone(); zoneName != "" && zoneName != own {
		if zone := namedZone(zoneName); zone != nil {
			e.started, _ = parseTime(at, zone)
		} else {
			im.zones[zoneName] = true
		}
	}
	// A row is known by its time as written, so that neither the importer's time
	// zone nor a later correction of the entry makes it new. Equal rows of one
	// file are numbered.
	key := sha256.Sum256(fmt.Appendf(nil, "%s\n%s\n%d", e.project.id, strings.ToLower(theirs), written.Unix()/60))
	im.repeats[key]++
	stored, err := im.store(e, host.Text(fmt.Sprintf("%s-%x-%d", e.project.id, key[:10], im.repeats[key])), line)
	if stored && !strings.EqualFold(theirs, e.phase) {
		im.renamed[theirs+" as "+e.phase] = true
	}
	return err
}

// store adds a row's entry, or compares it with the one that has its key. It
// reports whether the log changed.
func (im *importer) store(e entry, key host.Value, line int) (bool, error) {
	if err := im.lookup.Bind(key); err != nil {
		return false, err
	}
	old, err := im.lookup.Step()
	if err != nil {
		return false, err
	}
	if old == nil {
		if err := im.insert.Bind(e.values(key)...); err != nil {
			return false, err
		}
		im.added++
		_, err := im.insert.Step()
		return true, err
	}
	id, values := old[0], []host.Value{host.Text(e.phase), host.Real(e.minutes), host.Real(e.interrupt), host.Text(e.comment)}
	for i, name := range []string{"phase", "Delta", "Interrupt", "comment"} {
		ours, theirs := old[1+i].String(), values[i].String()
		if ours == theirs {
			continue
		}
		if im.differing++; im.differing == 1 {
			im.example = fmt.Sprintf("line %d has the %s %.40q for entry %s's %.40q", line, name, theirs, id, ours)
		}
		if !im.update {
			break
		}
		return true, host.Exec(im.Conn, `UPDATE reckon_psp_entries SET (phase, minutes, interrupt, comment) = (?, ?, ?, ?) WHERE id = ?`, append(values, id)...)
	}
	return false, nil
}
