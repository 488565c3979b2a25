package psplog

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/files/tabular"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
)

// The columns of a Process Dashboard time log. The last two may be absent.
const (
	headingTask      = "Project/Task"
	headingPhase     = "Phase"
	headingStart     = "Start Time"
	headingDelta     = "Delta"
	headingInterrupt = "Interrupt"
	headingComment   = "Comment"
)

// dashboardRow is a row of a time log. The dashboard cuts a task's path at its
// last slash, and writes the two parts as Project/Task and Phase.
type dashboardRow struct {
	line                                          int
	task, phase, start, delta, interrupt, comment string
}

// isTopLevel reports whether the row's task is in no project, so that Phase holds its name.
func (r dashboardRow) isTopLevel() bool { return (r.task == "" || r.task == "/") && r.phase != "" }

// path names the row's project, or the cycle of one.
func (r dashboardRow) path() string {
	if r.task == "" && r.isTopLevel() {
		return "/" + r.phase
	}
	// A task's path may end in its phase.
	return strings.TrimSuffix(r.task, "/"+r.phase)
}

var cycle = regexp.MustCompile(`(?i)^(.+)/cycle[ _-]*\d+$`)

// cutCycle returns the project of a path such as "/Course/Program 9/Cycle 2".
func cutCycle(path string) (project string, isCycle bool) {
	parts := cycle.FindStringSubmatch(path)
	if parts == nil {
		return "", false
	}
	return parts[1], true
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

// scope is the word with which some processes tell a system's phases from its software's.
var scope = regexp.MustCompile(`^(system|sys|software|sw)`)

// dashboardPhase returns the log's phase for one of Process Dashboard's, or ""
// for one that it does not know.
func dashboardPhase(name string) string {
	name = letters(name)
	name = name[len(scope.FindString(name)):]
	switch name {
	case "analysis", "planning", "plan", "requirements", "reqts":
		return "analysis"
	case "design", "hld", "highleveldesign", "detaileddesign", "dld":
		return "design"
	case "code", "coding":
		return "code"
	case "test", "testing", "unittest", "inttest", "integrationtest", "qualtest", "accepttest", "acceptancetest":
		return "test"
	case "other", "compile", "postmortem", "documentation", "misc", "mgmt", "strategy", "reassessment", "oversight", "developmentenv",
		"testdevel", "testplan", "inttestplan", "testprep", "trr", "useprep", "use", "productlife", "afterdevelopment":
		return "other"
	}
	if strings.HasSuffix(name, "review") || strings.HasSuffix(name, "inspection") || strings.HasSuffix(name, "inspect") {
		return "other"
	}
	return ""
}

// readDashboard reads a time log, with the reader's notes on it.
func readDashboard(ctx context.Context, path string, reading tabular.Options) ([]dashboardRow, []note.Hint, error) {
	table, err := readTyped(ctx, path, reading)
	if err != nil {
		return nil, nil, err
	}
	for _, heading := range []string{headingTask, headingPhase, headingStart, headingDelta} {
		if position(table, heading) < 0 {
			return nil, nil, fmt.Errorf("%s: there is no column %s; a time log has Project/Task, Phase, Start Time, Delta, Interrupt and Comment",
				path, heading)
		}
	}
	column := func(heading string) func(row []host.Value) string {
		at := position(table, heading)
		return func(row []host.Value) string {
			if at < 0 {
				return ""
			}
			return strings.TrimSpace(row[at].String())
		}
	}
	task, phase, start := column(headingTask), column(headingPhase), column(headingStart)
	delta, interrupt, comment := column(headingDelta), column(headingInterrupt), column(headingComment)
	rows := make([]dashboardRow, len(table.Values))
	for i, v := range table.Values {
		rows[i] = dashboardRow{table.Lines[i], task(v), phase(v), start(v), delta(v), interrupt(v), comment(v)}
	}
	// A cell that is no number or time is read or refused by the import, so advice on making it NULL is moot.
	return rows, slices.DeleteFunc(table.Hints, func(h note.Hint) bool { return h.Remedy.Uses(note.OptNull) }), nil
}

func position(table *tabular.Rows, heading string) int {
	return slices.IndexFunc(table.Columns, func(column cell.Field) bool { return letters(column.Name) == letters(heading) })
}

// readTyped reads names, phases and comments as text, since 1.10 is not 1.1. So
// it does durations such as 1:30, which the reader would turn into hours. Plain
// minutes are left to the reader, which knows the file's decimal mark.
func readTyped(ctx context.Context, path string, reading tabular.Options) (*tabular.Rows, error) {
	given := reading.Types
	readAsText := func(headings []string) (*tabular.Rows, error) {
		reading.Types = map[string]cell.Type{}
		maps.Copy(reading.Types, given)
		for _, heading := range headings {
			reading.Types[strings.ToLower(heading)] = cell.Text
		}
		return tabular.ReadFile(ctx, path, reading)
	}
	texts := []string{headingTask, headingPhase, headingComment, headingDelta, headingInterrupt}
	table, err := readAsText(texts)
	if err != nil {
		return nil, err
	}
	// Headings spelt another way are known only after a first reading.
	spelt := slices.Clone(texts)
	for i, heading := range texts {
		if at := position(table, heading); at >= 0 {
			spelt[i] = table.Columns[at].Name
		}
	}
	if !slices.EqualFunc(spelt, texts, strings.EqualFold) {
		if table, err = readAsText(spelt); err != nil {
			return nil, err
		}
	}
	spelt = slices.DeleteFunc(spelt, func(heading string) bool { return needsReader(table, heading) })
	if len(spelt) == len(texts) {
		return table, nil
	}
	return readAsText(spelt)
}

// needsReader reports whether a column is of minutes that have no colons or units, and are not all whole numbers.
func needsReader(table *tabular.Rows, heading string) (needs bool) {
	at := position(table, heading)
	if at < 0 || at != position(table, headingDelta) && at != position(table, headingInterrupt) {
		return false
	}
	for _, row := range table.Values {
		text := strings.TrimSpace(row[at].String())
		_, isNumber := parseNumber(text)
		if _, isDuration := parseMinutes(text); isDuration && !isNumber {
			return false
		}
		needs = needs || strings.Trim(text, "0123456789") != ""
	}
	return needs
}
