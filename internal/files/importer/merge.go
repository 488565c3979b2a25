package importer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/files/tracker"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
)

// stage holds a file's rows until they are all read and can be compared with the table's.
const stage = "temp.reckon_import"

// merge updates the rows that have a key of the file's, and adds the rest. In its SQL, t is the table and s the stage.
type merge struct {
	db    host.Conn
	table string // quoted
	key   []string
	// columns are those of the file, and emptied those that become NULL in an updated row.
	columns, emptied []string
	// changed is the column that tells the newer of two rows, and created one that shows them to be the same item. Each may be "".
	changed, created string

	added, updated, skipped int
	notes                   []note.Hint
}

// planMerge returns nil if rows are simply added.
func (w *writer) planMerge(export *tracker.Export, all []string) (*merge, error) {
	m := &merge{db: w.db, table: quoteTable(w.table), columns: cell.Names(w.columns)}
	m.emptied, _ = w.emptied(all)
	spelling := func(name string) string {
		if at := slices.IndexFunc(m.columns, func(column string) bool { return strings.EqualFold(column, name) }); at >= 0 {
			return m.columns[at]
		}
		return ""
	}
	for _, name := range w.options.Key {
		column := spelling(cell.CleanName(name))
		if column == "" || w.existing != nil && w.existing.column(column) == nil {
			return nil, note.Refuse(nil, "{} must name a column of both the file and the table; the file's are "+note.List(m.columns), note.OptKey.To(name))
		}
		m.key = append(m.key, column)
	}
	if m.key == nil && !w.options.NoKey && export != nil && w.existing != nil && w.existing.column(export.Key()) != nil {
		m.key, m.created = []string{spelling(export.Key())}, spelling(export.Column(tracker.Created))
	}
	if m.key == nil || m.key[0] == "" {
		return nil, nil
	}
	if export != nil {
		m.changed = spelling(export.Column(tracker.Updated))
	}
	return m, nil
}

// begin makes the stage, whose columns convert and so compare values as the table's do.
func (m *merge) begin() error {
	return host.Exec(m.db, "CREATE TABLE "+stage+" AS SELECT "+quoteAll("", m.columns)+" FROM "+m.table+" LIMIT 0")
}

func (m *merge) run() error {
	if err := host.Exec(m.db, "CREATE INDEX temp.reckon_import_key ON reckon_import ("+quoteAll("", m.key)+")"); err != nil {
		return err
	}
	for _, step := range []func() error{m.noteKeyless, m.dropRepeats, m.checkSameItems, m.dropOlder, m.update, m.add} {
		if err := step(); err != nil {
			return err
		}
	}
	return host.Exec(m.db, "DROP TABLE "+stage)
}

// write runs a statement, and returns how many rows it wrote.
func (m *merge) write(statement string) (int, error) {
	if err := host.Exec(m.db, statement); err != nil {
		return 0, err
	}
	return changes(m.db)
}

func (m *merge) note(kind note.Kind, n int, format string) {
	if n > 0 {
		m.notes = append(m.notes, note.Hint{Kind: kind, Text: fmt.Sprintf(format, note.Count(n, "row"))})
	}
}

// sameKey compares the key of a row of the stage with that of t.
func (m *merge) sameKey() string {
	return "(" + quoteAll("s.", m.key) + ") = (" + quoteAll("t.", m.key) + ")"
}

// pairs joins each row of the table to its row of the stage.
func (m *merge) pairs() string {
	return m.table + " AS t CROSS JOIN " + stage + " AS s ON " + m.sameKey()
}

// hasKey is true of a row of the stage that has every part of the key.
func (m *merge) hasKey() string {
	return "((" + quoteAll("", m.key) + ") = (" + quoteAll("", m.key) + ")) IS 1"
}

// isOlder compares a row of the stage with t.
func (m *merge) isOlder() string {
	return fmt.Sprintf("julianday(s.%s) < julianday(t.%[1]s)", host.QuoteName(m.changed))
}

func (m *merge) noteKeyless() error {
	n, err := count(m.db, "SELECT count(*) FROM "+stage+" WHERE NOT ("+m.hasKey()+")")
	m.note(note.Suspect, n, "the key is empty in %s, which this import adds and a later one would add again")
	return err
}

// dropRepeats keeps one row of each key in the file. It refuses to choose between rows that differ, unless one is newer.
func (m *merge) dropRepeats() error {
	key := quoteAll("", m.key)
	repeated := fmt.Sprintf("SELECT %s FROM %s WHERE %s GROUP BY %[1]s HAVING count(*) > 1", key, stage, m.hasKey())
	isRepeated := "(" + key + ") IN (" + repeated + ")"
	keep := fmt.Sprintf("SELECT min(_rowid_) FROM %s WHERE %s GROUP BY %s", stage, isRepeated, quoteAll("", m.columns))
	dropped, err := m.write(fmt.Sprintf("DELETE FROM %s WHERE %s AND _rowid_ NOT IN (%s)", stage, isRepeated, keep))
	if err != nil {
		return err
	}
	if m.changed != "" {
		ranks := fmt.Sprintf("SELECT _rowid_ AS id, rank() OVER (PARTITION BY %s ORDER BY julianday(%s) DESC) AS place FROM %s WHERE %s",
			key, host.QuoteName(m.changed), stage, isRepeated)
		older, err := m.write(fmt.Sprintf("DELETE FROM %s WHERE _rowid_ IN (SELECT id FROM (%s) WHERE place > 1)", stage, ranks))
		if err != nil {
			return err
		}
		dropped += older
	}
	m.note(note.Skipped, dropped, "the file repeats or supersedes %s, left out")
	left, err := host.Query(m.db, repeated+" LIMIT 1")
	if len(left) == 0 {
		return err
	}
	cause := fmt.Errorf("the file has different rows with %s, so that is no key", m.cite(left[0]))
	return note.Refuse(cause, "name the columns that tell its rows apart with {}, or add every row with {}", note.OptKey.Set(), note.OptNoKey.Set())
}

func (m *merge) cite(values []host.Value) string {
	parts := make([]string, len(m.key))
	for i, name := range m.key {
		parts[i] = name + " " + cell.Quote(values[i].String())
	}
	return strings.Join(parts, " and ")
}

// checkSameItems keeps issue 12 of one repository from overwriting issue 12 of another.
// Two exports of one item may differ in their time zone, and so by about a day.
func (m *merge) checkSameItems() error {
	if m.created == "" {
		return nil
	}
	query := fmt.Sprintf("SELECT %s FROM %s WHERE abs(julianday(s.%s) - julianday(t.%[3]s)) > 1.1 LIMIT 1",
		quoteAll("s.", m.key), m.pairs(), host.QuoteName(m.created))
	other, err := host.Query(m.db, query)
	if len(other) == 0 {
		return err
	}
	cause := fmt.Errorf("the item with %s has another %s in the file than in the table, so it may be another item", m.cite(other[0]), m.created)
	return note.Refuse(cause, "import the file apart with {}, add every row with {}, or update the items all the same with {}",
		note.OptTable.Set(), note.OptNoKey.Set(), note.OptKey.To(m.key[0]))
}

// dropOlder lets exports be appended in any order.
func (m *merge) dropOlder() error {
	if m.changed == "" {
		return nil
	}
	n, err := m.write("DELETE FROM " + stage + " WHERE _rowid_ IN (SELECT s._rowid_ FROM " + m.pairs() + " WHERE " + m.isOlder() + ")")
	m.note(note.Skipped, n, "the table has a newer state of %s, and keeps it")
	return err
}

// update leaves in the stage only the rows that are new.
func (m *merge) update() (err error) {
	values := quoteAll("s.", m.columns) + strings.Repeat(", NULL", len(m.emptied))
	m.updated, err = m.write(fmt.Sprintf("UPDATE %s AS t SET (%s) = (SELECT %s FROM %s AS s WHERE %s) WHERE (%s) IN (SELECT %s FROM %[4]s)",
		m.table, quoteAll("", slices.Concat(m.columns, m.emptied)), values, stage, m.sameKey(), quoteAll("t.", m.key), quoteAll("", m.key)))
	if err != nil {
		return err
	}
	matched, err := m.write("DELETE FROM " + stage + " WHERE _rowid_ IN (SELECT s._rowid_ FROM " + m.pairs() + ")")
	m.skipped = max(0, matched-m.updated)
	return err
}

func (m *merge) add() error {
	columns := quoteAll("", m.columns)
	left, err := count(m.db, "SELECT count(*) FROM "+stage)
	if err != nil {
		return err
	}
	m.added, err = m.write("INSERT INTO " + m.table + " (" + columns + ") SELECT " + columns + " FROM " + stage + " ORDER BY _rowid_")
	m.skipped += left - m.added
	return err
}
