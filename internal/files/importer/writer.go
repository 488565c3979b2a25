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

// writer creates or extends one table, inside a savepoint of its own.
type writer struct {
	db      host.Transactor
	table   string
	options Options
	// existing describes the table that is appended to, or is nil.
	existing *existing
	replace  bool
	// mapping is that of the options, over that of the table's view.
	mapping tracker.Mapping

	columns  []cell.Field
	inserter *host.Inserter
	// merge is set if rows go by their key.
	merge *merge
	// given counts the file's rows, added those that are new in the table, and updated those that replaced one.
	given, added, updated int
	notes                 []note.Hint
}

func newWriter(db host.Transactor, name string, options Options) (*writer, error) {
	w := &writer{db: db, table: name, options: options, mapping: options.Map}
	kind, _, err := lookUp(db, name)
	if err != nil {
		return nil, err
	}
	lower := strings.ToLower(name)
	switch exists := kind != ""; {
	case exists && kind != "table":
		return nil, note.Refuse(fmt.Errorf("%s is the name of an existing %s", name, kind), "choose another with {}", note.OptTable.Set())
	case exists && options.Append:
		err = w.studyTable()
	case strings.HasPrefix(lower, "reckon_") || strings.HasPrefix(lower, "sqlite_"):
		cause := fmt.Errorf("names that start with %s are reserved", lower[:len("reckon_")])
		return nil, note.Refuse(cause, "choose another than "+name+" with {}", note.OptTable.Set())
	case exists && !options.Replace:
		return nil, note.Refuse(fmt.Errorf("the table %s already exists", name), "pass {} or {}, or choose another name with {}",
			note.OptReplace.Set(), note.OptAppend.Set(), note.OptTable.Set())
	default:
		w.replace, err = exists, tracker.DropView(db, name)
	}
	if err != nil {
		return nil, err
	}
	return w, host.Exec(db, "SAVEPOINT reckon_table")
}

func (w *writer) studyTable() error {
	earlier, _, _, err := tracker.Stored(w.db, w.table)
	if err != nil {
		return err
	}
	w.mapping = w.options.Map.Over(earlier)
	w.existing, err = describe(w.db, w.table)
	return err
}

// adjust tells the reader what the view and the table ask of a file's columns. It runs on the reader's goroutine.
func (w *writer) adjust(columns []cell.Field, rules *cell.Rules) {
	export := tracker.Find(cell.Names(columns), w.mapping)
	if export != nil {
		export.Adjust(columns, rules)
	}
	if w.existing == nil {
		return
	}
	for i := range columns {
		w.existing.adjust(&columns[i])
		if w.existing.column(columns[i].Name) == nil && w.mayAdd(columns[i], export) {
			columns[i].Optional = true
		}
	}
}

// mayAdd reports whether a column that the table lacks comes from the way the file was written, rather than from a slip.
func (w *writer) mayAdd(column cell.Field, export *tracker.Export) bool {
	isRepeat := column.Header != column.Name && w.existing.column(column.Header) != nil
	return column.Nested || isRepeat || w.sameTracker(export)
}

// sameTracker reports whether the file is a recognised export, whose ids the table has too.
func (w *writer) sameTracker(export *tracker.Export) bool {
	return export != nil && export.Recognised() && w.existing != nil && w.existing.column(export.Column(tracker.ID)) != nil
}

// start undoes any earlier attempt, and readies the table for the columns. The file has those in all, some of which are empty and left out.
func (w *writer) start(columns []cell.Field, all []string) (err error) {
	w.close()
	w.columns, w.given, w.added, w.notes = columns, 0, 0, nil
	export := tracker.Find(all, w.mapping)
	if err := host.Exec(w.db, "ROLLBACK TO reckon_table"); err != nil {
		return err
	}
	if w.existing == nil {
		err = w.create()
	} else {
		err = w.match(export)
	}
	if err != nil {
		return err
	}
	if w.merge, err = w.planMerge(export, all); err != nil {
		return err
	}
	w.noteUnfilled(all)
	target := quoteTable(w.table)
	if w.merge != nil {
		target, err = stage, w.merge.begin()
	}
	if err != nil {
		return err
	}
	w.inserter, err = host.NewInserter(w.db, target+" ("+quoteAll("", cell.Names(columns))+")", len(columns), host.BatchValues)
	return err
}

// quoteAll lists columns for SQL, each after a prefix such as "t.".
func quoteAll(prefix string, names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = prefix + host.QuoteName(name)
	}
	return strings.Join(quoted, ", ")
}

func (w *writer) create() error {
	if w.replace {
		if err := host.Exec(w.db, "DROP TABLE "+quoteTable(w.table)); err != nil {
			return err
		}
	}
	definitions := make([]string, len(w.columns))
	for i, column := range w.columns {
		definitions[i] = define(column)
	}
	return host.Exec(w.db, "CREATE TABLE "+quoteTable(w.table)+" ("+strings.Join(definitions, ", ")+")")
}

// match checks a file's columns against the table's, gives them the table's spelling, and adds those that it may.
func (w *writer) match(export *tracker.Export) error {
	var added []string
	for i, column := range w.columns {
		var err error
		switch in := w.existing.column(column.Name); {
		case in != nil && export != nil && export.IsTime(column.Name):
			w.columns[i].Name = in.Name
			err = export.CheckUnit(column, in.Field)
		case in != nil:
			w.columns[i].Name = in.Name
			err = in.checkUnit(column, w.options.Types[strings.ToLower(column.Name)])
		case w.mayAdd(column, export):
			added = append(added, column.Name)
			err = host.Exec(w.db, "ALTER TABLE "+quoteTable(w.table)+" ADD COLUMN "+define(column))
		case export != nil && export.Recognised():
			cause := fmt.Errorf("it has no column %s, so this export is of another tracker, format or language", export.Key())
			err = note.Refuse(cause, "export it as the earlier ones were, or import it apart with {}", note.OptTable.Set())
		default:
			err = fmt.Errorf("it has no column %s, only %s; rename the file's column, or add one with ALTER TABLE",
				column.Name, note.List(w.existing.names))
		}
		if err != nil {
			return err
		}
	}
	if added != nil {
		w.notes = append(w.notes, note.Hint{Kind: note.Remark, Text: "the table gains " + note.List(added) + ", NULL in its earlier rows"})
	}
	return nil
}

// emptied returns the table's columns that the file shows to be empty without storing them: those it
// has and leaves out, the further repeats of one that it has, and the parts of a nested value.
func (w *writer) emptied(all []string) (emptied, unknown []string) {
	if w.existing == nil {
		return nil, nil
	}
	filled, headers := map[string]bool{}, map[string]bool{}
	for _, column := range w.columns {
		filled[column.Name] = true
	}
	for _, name := range all {
		headers[strings.ToLower(name)] = true
	}
	for _, name := range w.existing.names {
		lower := strings.ToLower(name)
		parent, _, _ := strings.Cut(lower, ".")
		switch {
		case filled[name]:
		case headers[lower] || headers[tracker.Header(name)] || headers[parent]:
			emptied = append(emptied, name)
		default:
			unknown = append(unknown, name)
		}
	}
	return emptied, unknown
}

func (w *writer) noteUnfilled(all []string) {
	_, unknown := w.emptied(all)
	if unknown == nil {
		return
	}
	text := "the file lacks " + note.List(unknown) + ", left NULL or at the default in the new rows"
	if w.merge != nil {
		text += " and unchanged in the others"
	}
	w.notes = append(w.notes, note.Hint{Kind: note.LeftOut, Text: text})
}

// insert stores whole rows, given end to end.
func (w *writer) insert(values []host.Value) error {
	rows := len(values) / len(w.columns)
	w.given += rows
	if w.existing == nil || w.merge != nil {
		w.added += rows
		return w.inserter.Insert(values)
	}
	// A conflict clause or a trigger may skip a row, which only SQLite's count of each statement shows.
	for len(values) > 0 {
		n := w.inserter.Batch()
		if len(values) < n {
			n = len(w.columns)
		}
		if err := w.inserter.Insert(values[:n]); err != nil {
			return err
		}
		stored, err := changes(w.db)
		if err != nil {
			return err
		}
		w.added, values = w.added+stored, values[n:]
	}
	return nil
}

// changes counts the rows that the last statement wrote.
func changes(db host.Conn) (int, error) { return count(db, "SELECT changes()") }

func count(db host.Conn, query string) (int, error) {
	rows, err := host.Query(db, query)
	if err != nil {
		return 0, err
	}
	return int(rows[0][0].Int()), nil
}

func (w *writer) finish() error {
	w.close()
	skipped := w.given - w.added
	if m := w.merge; m != nil {
		if err := m.run(); err != nil {
			return err
		}
		w.added, w.updated, skipped = m.added, m.updated, m.skipped
		w.notes = slices.Concat(w.notes, m.notes)
	}
	if skipped > 0 {
		w.notes = append(w.notes, note.Hint{Kind: note.Skipped, Text: "the table's conflict clauses or triggers skipped " + note.Count(skipped, "row")})
	}
	return host.Exec(w.db, "RELEASE reckon_table")
}

func (w *writer) close() {
	if w.inserter != nil {
		w.inserter.Close()
	}
	w.inserter = nil
}
