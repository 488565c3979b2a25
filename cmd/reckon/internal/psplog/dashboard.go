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

	"github.com/reckon/reckon/internal/files/tabular"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
)

// The choices that an import leaves to its caller, besides those of reading.
const (
	optPhase  note.Option = "phase"
	optUpdate note.Option = "update"
)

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
func (l *Log) Import(ctx context.Context, path string, o ImportOptions) (summary string, hints []note.Hint, err error) {
	rows, hints, err := readDashboard(ctx, path, o.Reading)
	if err != nil {
		return "", nil, err
	}
	im := importer{
		Log: l, update: o.Update, phases: map[string]string{}, projects: map[string]project{}, repeats: map[[sha256.Size]byte]int{},
		renamed: names{}, zones: names{}, cycled: names{}, topLevel: names{},
	}
	for name, phase := range o.Phases {
		if im.phases[strings.ToLower(strings.TrimSpace(name))], err = (Form{"phase": phase}).phase(); err != nil {
			return "", nil, err
		}
	}
	if err := l.write(func() error { return im.rows(rows) }); err != nil {
		return "", nil, fmt.Errorf("%s: %w", path, err)
	}
	return im.summary(len(rows)), append(hints, im.hints()...), nil
}

// names is a set of names, for a message.
type names map[string]bool

func (n names) sorted() []string { return slices.Sorted(maps.Keys(n)) }

type importer struct {
	*Log
	update         bool
	phases         map[string]string
	lookup, insert host.Stmt
	// projects holds the project of each path in the file.
	projects map[string]project
	repeats  map[[sha256.Size]byte]int
	// These hold the phases counted as others, the unknown time zones, the
	// projects that have cycles, and the tasks that are in no project.
	renamed, zones, cycled, topLevel names
	added                            int
	// differing counts the rows that are not as their entries, and example describes the first.
	differing int
	example   string
}

func (im *importer) rows(rows []dashboardRow) (err error) {
	if err := im.checkPhases(rows); err != nil {
		return err
	}
	im.lookup, _, err = im.Conn.Prepare(`SELECT id, phase, minutes, interrupt, comment FROM reckon_psp_entries WHERE import_key = ?`)
	if err != nil {
		return err
	}
	defer im.lookup.Close()
	im.insert, _, err = im.Conn.Prepare(`INSERT INTO reckon_psp_entries (` + entryColumns + `, import_key) VALUES (?, ?, ?, ?, ?, ?, ?)`)
	if err != nil {
		return err
	}
	defer im.insert.Close()
	for _, row := range rows {
		if err := im.row(row); err != nil {
			return note.At("line", row.line, err)
		}
	}
	return nil
}

// phase returns the log's phase for a row, or "" where it is unknown.
func (im *importer) phase(row dashboardRow) string {
	phase := cmp.Or(im.phases[strings.ToLower(row.phase)], dashboardPhase(row.phase))
	if phase == "" && row.isTopLevel() {
		return "other"
	}
	return phase
}

// checkPhases names all the unknown phases at once.
func (im *importer) checkPhases(rows []dashboardRow) error {
	const mostAdvised = 30
	var unknown []string
	var settings []note.Setting
	seen := names{}
	for _, row := range rows {
		key := strings.ToLower(row.phase)
		if !seen[key] && im.phase(row) == "" {
			seen[key] = true
			unknown = append(unknown, fmt.Sprintf("%.60q (line %d)", row.phase, row.line))
			settings = append(settings, optPhase.To(fmt.Sprintf("%.*s=other", maxName, row.phase)))
		}
	}
	if unknown == nil {
		return nil
	}
	settings = settings[:min(len(settings), mostAdvised)]
	return note.Refuse(fmt.Errorf("unknown %s: %s", note.Plural(len(unknown), "phase"), note.List(unknown)),
		"say whether each counts as analysis, design, code, test or other, as in"+strings.Repeat(" {}", len(settings)), settings...)
}

func (im *importer) summary(rows int) string {
	projects := map[int64]bool{}
	for _, p := range im.projects {
		projects[p.id.Int()] = true
	}
	message := fmt.Sprintf("Imported %d of %s, in %s.", im.added, note.Count(rows, "row"), note.Count(len(projects), "project"))
	if same := rows - im.added - im.differing; same > 0 {
		message += fmt.Sprintf(" The log had %d already.", same)
	}
	if len(im.renamed) > 0 {
		message += " Counted " + strings.Join(im.renamed.sorted(), ", ") + "."
	}
	differing := note.Count(im.differing, "row")
	switch {
	case im.differing > 0 && im.update:
		message += fmt.Sprintf(" Updated the log from %s: %s.", differing, im.example)
	case im.differing > 0:
		message += fmt.Sprintf(" The log differs from %s, and is kept: %s.", differing, im.example)
	}
	return message
}

func (im *importer) hints() (hints []note.Hint) {
	for _, zone := range im.zones.sorted() {
		hints = append(hints, note.Hint{Kind: note.Guess,
			Text: fmt.Sprintf("the time zone %s is unknown or ambiguous, so its times are read in yours", zone)})
	}
	if len(im.cycled) > 0 {
		hints = append(hints, note.Hint{Kind: note.Guess, Text: "cycles count toward the project that holds them: " + note.List(im.cycled.sorted())})
	}
	if len(im.topLevel) > 0 {
		hints = append(hints, note.Hint{Kind: note.Guess,
			Text: "a task that is in no project becomes a project of its own: " + note.List(im.topLevel.sorted())})
	}
	if im.differing > 0 && !im.update {
		hints = append(hints, note.Hint{Kind: note.Skipped, Text: "rows that differ from their entries were left",
			Remedy: note.Advise("give {} to take the file's values, even over your corrections", optUpdate.Set())})
	}
	return hints
}

// projectFor returns the project of a row's task.
func (im *importer) projectFor(row dashboardRow) (project, error) {
	path := row.path()
	if row.isTopLevel() {
		im.topLevel[path] = true
	}
	if p, known := im.projects[path]; known {
		return p, nil
	}
	p, err := im.imported(path)
	// A cycle that an earlier release made a project of stays one, or its rows would be new.
	if whole, isCycle := cutCycle(path); err == nil && isCycle && p.id.IsNull() {
		im.cycled[whole] = true
		p, err = im.imported(whole)
	}
	if err == nil {
		p, err = im.findOrCreate(p.name)
	}
	im.projects[path] = p
	return p, err
}

// imported is find for the project that an earlier import made of a path, though it be renamed since.
func (im *importer) imported(path string) (project, error) {
	rows, err := host.Query(im.Conn, `SELECT p.name FROM reckon_psp_former_names f JOIN reckon_psp_projects p ON p.id = f.project
		WHERE p.person = ? AND f.name = ? ORDER BY f.rowid LIMIT 1`, im.person(), host.Text(path))
	if err != nil {
		return project{}, err
	}
	if rows != nil {
		return im.find(rows[0][0].String())
	}
	return im.find(path)
}

// start returns when a row's work began, and that time as written, without its zone.
func (im *importer) start(text string) (started, written time.Time, err error) {
	at, zoneName := splitZone(text)
	if written, err = parseTime(at, time.UTC); err != nil {
		return started, written, fmt.Errorf("the %s is %.40q, but %w", headingStart, text, err)
	}
	started, _ = parseTime(at, im.Now.Location())
	if own, _ := started.Zone(); zoneName == "" || zoneName == own {
		return started, written, nil
	}
	if zone := namedZone(zoneName); zone != nil {
		started, _ = parseTime(at, zone)
	} else {
		im.zones[zoneName] = true
	}
	return started, written, nil
}

func (im *importer) row(row dashboardRow) (err error) {
	f := Form{headingDelta: row.delta, headingInterrupt: row.interrupt, headingStart: row.start, "comment": row.comment}
	if !f.has(headingStart) || !f.has(headingDelta) {
		return note.Refuse(fmt.Errorf("%s or %s is empty", headingStart, headingDelta),
			"fill it in, or leave the line out with {}", note.OptDropLine.To(row.line))
	}
	e := entry{phase: im.phase(row)}
	if e.project, err = im.projectFor(row); err != nil {
		return err
	}
	// A row may be a total carried over from elsewhere, so it is not held to a day.
	if e.minutes, err = f.minutes(headingDelta, longestProject); err != nil {
		return err
	}
	if e.interrupt, err = f.minutes(headingInterrupt, longestProject); err != nil {
		return err
	}
	if e.comment, err = f.comment(); err != nil {
		return err
	}
	var written time.Time
	if e.started, written, err = im.start(row.start); err != nil {
		return err
	}
	// A row is known by its time as written, so that neither the importer's time
	// zone nor a later correction of the entry makes it new. Equal rows of one
	// file are numbered.
	key := sha256.Sum256(fmt.Appendf(nil, "%s\n%s\n%d", e.project.id, strings.ToLower(row.phase), written.Unix()/60))
	im.repeats[key]++
	stored, err := im.store(e, host.Text(fmt.Sprintf("%s-%x-%d", e.project.id, key[:10], im.repeats[key])), row.line)
	if stored && !strings.EqualFold(row.phase, e.phase) {
		im.renamed[row.phase+" as "+e.phase] = true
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
		im.differing++
		if im.differing == 1 {
			im.example = fmt.Sprintf("line %d has the %s %.40q for entry %s's %.40q", line, name, theirs, id, ours)
		}
		if !im.update {
			break
		}
		return true, host.Exec(im.Conn, `UPDATE reckon_psp_entries SET (phase, minutes, interrupt, comment) = (?, ?, ?, ?) WHERE id = ?`,
			append(values, id)...)
	}
	return false, nil
}
