package forecast

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/reckon/reckon/internal/files/tracker"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
	"github.com/reckon/reckon/internal/source"
)

// Backlog counts the items to forecast.
type Backlog struct {
	Items, Doing int
	// Open counts those that Where passes over too.
	Open int
	// Done is the history, and Dropped is left out.
	Done, Dropped int
}

func (b *builder) columns(table string) ([]string, error) {
	cursor, err := source.Open(b.conn, table)
	if err != nil {
		return nil, err
	}
	defer cursor.Close()
	return cursor.Names(), nil
}

func has(columns []string, name string) bool {
	return slices.ContainsFunc(columns, func(column string) bool { return strings.EqualFold(column, name) })
}

func mapping(field string) note.Setting {
	return note.Setting{Option: note.OptMap, Column: field, Value: "COLUMN"}
}

// gatherItems makes forecast_items, with the columns of a tracker's view whichever of them the table has.
func (b *builder) gatherItems() error {
	table := b.Table
	if _, hasView, _, err := tracker.Stored(b.conn, table); err != nil {
		return err
	} else if hasView {
		table = tracker.ViewName(table)
	}
	columns, err := b.columns(table)
	if err != nil {
		return err
	}
	if !has(columns, "finished") && !has(columns, "state") {
		cause := fmt.Errorf("%s is no tracker's export, and has no column finished or state; its columns are %s", b.Name, note.List(columns))
		return note.Refuse(cause, "when reading the file, name the columns, as in {} {} {}", mapping("finished"), mapping("created"), mapping("actual"))
	}
	from, err := source.Subquery(b.conn, table)
	if err != nil {
		return err
	}
	create := "CREATE TEMP TABLE forecast_items AS\nSELECT " + selection(columns) + "\nFROM " + from
	if _, err := b.run("The items, with the same columns whatever their tracker.", create); err != nil {
		return err
	}
	if err := b.checkStates(); err != nil {
		return err
	}
	return b.rewind()
}

// selection lists a view's columns, and any others that the table has.
func selection(columns []string) string {
	var selected []string
	for _, field := range tracker.Fields {
		name := string(field)
		switch {
		case has(columns, name) && field == tracker.State:
			selected = append(selected, "lower(state) AS state")
		case has(columns, name) && slices.Contains([]tracker.Field{tracker.Created, tracker.Finished, tracker.Actual}, field):
			selected = append(selected, fmt.Sprintf("nullif(%s, '') AS %[1]s", name))
		case has(columns, name):
			selected = append(selected, name)
		case field == tracker.ID:
			selected = append(selected, "row_number() OVER () AS id")
		case field == tracker.State:
			selected = append(selected, "iif(finished <> '', 'done', 'todo') AS state")
		default:
			selected = append(selected, "NULL AS "+name)
		}
	}
	for _, column := range columns {
		if !slices.Contains(tracker.Fields, tracker.Field(strings.ToLower(column))) {
			selected = append(selected, host.QuoteName(column))
		}
	}
	return strings.Join(selected, ", ")
}

// checkStates refuses a table of the user's own whose states would be misread.
func (b *builder) checkStates() error {
	const query = "SELECT DISTINCT quote(state) FROM forecast_items WHERE ifnull(state, '') NOT IN ('todo', 'doing', 'done', 'dropped') LIMIT 8"
	rows, err := host.Query(b.conn, query)
	if len(rows) == 0 {
		return err
	}
	if len(rows) == 1 && rows[0][0].String() == "NULL" {
		return note.Refuse(fmt.Errorf("%s does not say which of its items are finished", b.Name),
			"export the status or the finish date too, or name its column with {}", mapping("finished"))
	}
	var states []string
	for _, row := range rows {
		states = append(states, row[0].String())
	}
	return note.Refuse(fmt.Errorf("state must be todo, doing, done or dropped, but %s has %.200s", b.Name, note.List(states)),
		"when reading the file, {} translates the usual statuses", note.Setting{Option: note.OptMap, Column: "state", Value: "state"})
}

// rewind forgets what happened after AsOf. Time that was logged on a reopened item has no date, so it goes too.
func (b *builder) rewind() error {
	if b.AsOf == "" {
		return nil
	}
	later := func(column string) string { return "substr(" + column + ", 1, 10) > " + host.QuoteText(b.AsOf) }
	latest, err := b.row("SELECT count(*) FROM forecast_items WHERE " + later("created") + " OR " + later("finished"))
	if err != nil || latest[0].Int() == 0 {
		return err
	}
	_, deleteErr := b.run("Items created later were not yet known.", "DELETE FROM forecast_items WHERE "+later("created"))
	_, updateErr := b.run("Items finished later were still open, and when their time was logged is not known.",
		"UPDATE forecast_items SET finished = NULL, actual = NULL, state = iif(started IS NULL OR "+later("started")+", 'todo', 'doing')\n"+
			"WHERE state IN ('todo', 'doing') OR "+later("finished"))
	return errors.Join(deleteErr, updateErr)
}

const isOpen = "state IN ('todo', 'doing')"

// pickBacklog makes forecast_backlog.
func (b *builder) pickBacklog() error {
	query := "SELECT * FROM forecast_items WHERE " + isOpen
	if b.Where != "" {
		join, err := b.exportColumns()
		if err != nil {
			return err
		}
		query = "SELECT forecast_items.* FROM forecast_items" + join + "\nWHERE " + isOpen + " AND (" + b.Where + "\n)"
		cursor, err := source.Open(b.conn, query)
		if err != nil {
			return fmt.Errorf("--where: %w; write a condition on the items' columns or the export's own, as in --where \"state = 'todo'\"", note.Cause(err))
		}
		cursor.Close()
	}
	if _, err := b.run("The backlog.", "CREATE TEMP TABLE forecast_backlog AS\n"+query); err != nil {
		return err
	}
	rows, err := b.run("What is open.", `SELECT (SELECT count(*) FROM forecast_backlog) AS items,
  (SELECT count(*) FROM forecast_backlog WHERE state = 'doing') AS doing,
  total(state IN ('todo', 'doing')) AS open, total(state = 'done') AS done, total(state = 'dropped') AS dropped
FROM forecast_items`)
	if err != nil {
		return err
	}
	for j, count := range []*int{&b.Backlog.Items, &b.Backlog.Doing, &b.Backlog.Open, &b.Backlog.Done, &b.Backlog.Dropped} {
		*count = int(rows[0][j].Int())
	}
	switch {
	case b.Backlog.Open+b.Backlog.Done == 0 && b.AsOf != "":
		return fmt.Errorf("%s has no items from %s or before; give a later --as-of", b.Name, b.AsOf)
	case b.Backlog.Open+b.Backlog.Done == 0:
		return fmt.Errorf("%s has no open or finished items", b.Name)
	case b.Backlog.Open == 0:
		b.note(note.Suspect, "export the open items as well as the finished ones", "no item is open")
	case b.Backlog.Items == 0:
		b.note(note.Suspect, "", "--where picks none of the %s", note.Count(b.Backlog.Open, "open item"))
	}
	return nil
}

// exportColumns returns a join that adds the columns which Where mentions and only the export itself has, such as its sprint.
func (b *builder) exportColumns() (string, error) {
	table := b.Table
	stored, hasView, _, err := tracker.Stored(b.conn, table)
	if base, isView := strings.CutSuffix(table, tracker.ViewName("")); err == nil && isView && !hasView {
		table = base
		stored, hasView, _, err = tracker.Stored(b.conn, table)
	}
	if err != nil || !hasView {
		return "", err
	}
	columns, err := b.columns(table)
	if err != nil {
		return "", err
	}
	var wanted []string
	for _, column := range columns {
		name := strings.ToLower(column)
		if strings.Contains(strings.ToLower(b.Where), name) && !slices.Contains(tracker.Fields, tracker.Field(name)) {
			wanted = append(wanted, host.QuoteName(column))
		}
	}
	export := tracker.Find(columns, stored)
	if wanted == nil || export == nil {
		return "", nil
	}
	key := "rowid"
	if column := export.Column(tracker.ID); column != "" {
		key = host.QuoteName(column)
	}
	return fmt.Sprintf("\nLEFT JOIN (SELECT trim(%s) AS id, %s FROM %s GROUP BY 1) USING (id)", key, strings.Join(wanted, ", "), host.QuoteName(table)), nil
}
