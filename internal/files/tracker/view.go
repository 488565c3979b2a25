package tracker

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
)

// Table is a stored table that may have a view of its items.
type Table struct {
	Name    string
	Columns []cell.Field
}

// ViewName names the view of a table's items.
func ViewName(table string) string { return table + "_items" }

// Stored returns the mapping that a table's view was made with. It reports
// whether such a view exists, and whether something else has its name.
func Stored(db host.Conn, table string) (mapping Mapping, exists, taken bool, err error) {
	const query = "SELECT type, sql FROM main.sqlite_master WHERE name = ? COLLATE NOCASE AND type <> 'trigger'"
	found, err := host.Query(db, query, host.Text(ViewName(table)))
	if len(found) == 0 {
		return mapping, false, false, err
	}
	kind, created := found[0][0].String(), found[0][1].String()
	mapping, marked := parseMark(created)
	exists = marked && kind == "view"
	return mapping, exists, !exists, nil
}

// DropView drops a table's view, if it has one.
func DropView(db host.Conn, table string) error {
	if _, exists, _, err := Stored(db, table); !exists {
		return err
	}
	return host.Exec(db, "DROP VIEW main."+host.QuoteName(ViewName(table)))
}

// CreateView makes the view of a table's items afresh, and describes it. The mapping corrects that of any earlier view.
// The summary is nil if the table is no export and has no mapping, or if the view's name is taken.
func CreateView(db host.Conn, table Table, mapping Mapping) (*Summary, []note.Hint, error) {
	names := cell.Names(table.Columns)
	earlier, _, taken, err := Stored(db, table.Name)
	if err := cmp.Or(err, mapping.check(names)); err != nil {
		return nil, nil, err
	}
	export := Find(names, mapping.Over(earlier))
	if export == nil {
		return nil, nil, nil
	}
	if taken {
		cause := fmt.Errorf("there is no view of the items, because the name %s is taken", ViewName(table.Name))
		remedy := note.Advise("drop or rename that, or choose another name with {}", note.OptTable.Set())
		if !mapping.isEmpty() {
			return nil, nil, &note.Refusal{Cause: cause, Remedy: remedy}
		}
		return nil, []note.Hint{{Kind: note.Skipped, Text: cause.Error(), Remedy: remedy}}, nil
	}
	v := &view{Export: export, db: db, table: table, units: map[string]Unit{}}
	for _, step := range []func() error{v.findUnits, v.checkValues, v.findWords, v.create} {
		if err := step(); err != nil {
			return nil, nil, err
		}
	}
	summary, err := v.summarise()
	return summary, v.notes, err
}

// view is a view while it is made.
type view struct {
	*Export
	db    host.Conn
	table Table
	// units holds the unit of each column of time.
	units map[string]Unit
	// statuses, categories and resolutions place the words of those columns, as SQLite's lower() spells them.
	statuses, categories, resolutions vocabulary
	notes                             []note.Hint
}

// selectFromTable reads the table under the name t.
func (v *view) selectFromTable(selection, rest string) string {
	return "SELECT " + selection + " FROM main." + host.QuoteName(v.table.Name) + " AS t " + rest
}

func (v *view) query(selection, rest string) ([][]host.Value, error) {
	return host.Query(v.db, v.selectFromTable(selection, rest))
}

func (v *view) create() error {
	mark, err := v.mapping.mark()
	if err := cmp.Or(err, DropView(v.db, v.table.Name)); err != nil {
		return err
	}
	return host.Exec(v.db, "CREATE VIEW main."+host.QuoteName(ViewName(v.table.Name))+" AS "+mark+"\n"+v.selectItems())
}

func mapTo(name, value string) note.Setting {
	return note.Setting{Option: note.OptMap, Column: name, Value: value}
}

func (v *view) findUnits() (err error) {
	for _, field := range []Field{Estimate, Actual} {
		for _, column := range v.sources[field] {
			if v.units[column], err = v.unitOf(field, column); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkValues notes each column of numbers or dates whose first values the view cannot read.
func (v *view) checkValues() error {
	for _, field := range []Field{Points, Estimate, Actual, Created, Started, Finished} {
		for _, column := range v.sources[field] {
			value, what, as := number(column), "a number", "number"
			if field.isDate() {
				value, what, as = v.scalar(field, column), "a date", "date"
			}
			rows, err := v.query(reference(column)+", "+value, "WHERE "+reference(column)+" <> '' LIMIT 1000")
			if err != nil {
				return err
			}
			at := slices.IndexFunc(rows, func(row []host.Value) bool { return row[1].IsNull() })
			if at < 0 {
				continue
			}
			text := fmt.Sprintf("the view's %s is NULL where column %s is not stored as %s, as %s", field, column, what, cell.Quote(rows[at][0].String()))
			remedy := note.Advise("importing it with {} converts the column, or names the line at fault", cell.Field{Name: column}.As(as))
			v.notes = append(v.notes, note.Hint{Kind: note.Suspect, Column: column, Text: text, Remedy: remedy})
		}
	}
	return nil
}

// unitOf goes by the unit that the file wrote beside its numbers, and otherwise by the user's word or the tracker's habit.
func (v *view) unitOf(field Field, column string) (Unit, error) {
	written := v.table.Columns[slices.Index(cell.Names(v.table.Columns), column)].Unit
	if unit, known := writtenUnits[written]; known {
		return unit, nil
	} else if written != "" {
		cause := fmt.Errorf("column %s is in %s, but the view needs %s in hours", column, written, field)
		return "", note.Refuse(cause, "convert it with {}, or leave it out with {}", cell.Field{Name: column}.As("hours"), mapTo(string(field), ""))
	}
	if v.mappedUnits[column] != "" || v.plainUnit(column) != Seconds {
		return v.plainUnit(column), nil
	}
	// People also type hours under Jira's headers, and nobody logs under a minute.
	times, err := v.query(number(column), "WHERE "+number(column)+" > 0 LIMIT 1000")
	large := slices.DeleteFunc(slices.Clone(times), func(row []host.Value) bool { return row[0].Float() < 60 })
	if 2*len(large) >= len(times) {
		return Seconds, err
	}
	text := "column " + column + " is taken as hours, because most of its numbers are too small for Jira's seconds"
	remedy := note.Advise("{} overrides that", mapTo(string(field), column+":"+string(Seconds)))
	v.notes = append(v.notes, note.Hint{Kind: note.Guess, Column: column, Text: text, Remedy: remedy})
	return Hours, nil
}
