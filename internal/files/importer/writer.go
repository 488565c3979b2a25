package importer

import (
	"fmt"
	"strings"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
)

// writer creates or extends one table, inside a savepoint of its own.
type writer struct {
	db   host.Transactor
	name string // quoted, with its schema
	// existing describes the table that is appended to, or is nil.
	existing *existing
	replace  bool

	columns  []cell.Field
	inserter *host.Inserter
	rows     int
	notes    []note.Hint
}

func newWriter(db host.Transactor, name string, options Options) (*writer, error) {
	w := &writer{db: db, name: "main." + host.QuoteName(name)}
	found, err := host.Query(db, "SELECT type, sql FROM main.sqlite_master WHERE name = ? COLLATE NOCASE AND type <> 'trigger'", host.Text(name))
	if err != nil {
		return nil, err
	}
	lower := strings.ToLower(name)
	switch exists := len(found) > 0; {
	case exists && found[0][0].String() != "table":
		return nil, note.Refuse(fmt.Errorf("%s is the name of an existing %s", name, found[0][0]), "choose another with {}", note.OptTable.Set())
	case exists && options.Append:
		if w.existing, err = describe(db, w.name, found[0][1].String(), options.Types); err != nil {
			return nil, err
		}
	case strings.HasPrefix(lower, "reckon_") || strings.HasPrefix(lower, "sqlite_"):
		cause := fmt.Errorf("names that start with %s are reserved", lower[:len("reckon_")])
		return nil, note.Refuse(cause, "choose another than "+name+" with {}", note.OptTable.Set())
	case exists && !options.Replace:
		return nil, note.Refuse(fmt.Errorf("the table %s already exists", name), "pass {} or {}, or choose another name with {}",
			note.OptReplace.Set(), note.OptAppend.Set(), note.OptTable.Set())
	default:
		w.replace = exists
	}
	return w, host.Exec(db, "SAVEPOINT reckon_table")
}

// start undoes any earlier attempt, and readies the table for the columns.
func (w *writer) start(columns []cell.Field) (err error) {
	w.close()
	w.columns, w.rows, w.notes = columns, 0, nil
	if w.existing != nil {
		if w.notes, err = w.existing.match(columns); err != nil {
			return err
		}
	}
	names, definitions := make([]string, len(columns)), make([]string, len(columns))
	for i, column := range columns {
		names[i] = host.QuoteName(column.Name)
		definitions[i] = define(column)
	}
	statements := []string{"ROLLBACK TO reckon_table"}
	if w.replace {
		statements = append(statements, "DROP TABLE "+w.name)
	}
	if w.existing == nil {
		statements = append(statements, "CREATE TABLE "+w.name+" ("+strings.Join(definitions, ", ")+")")
	}
	for _, statement := range statements {
		if err := host.Exec(w.db, statement); err != nil {
			return err
		}
	}
	w.inserter, err = host.NewInserter(w.db, w.name+" ("+strings.Join(names, ", ")+")", len(columns), host.BatchValues)
	return err
}

// insert stores whole rows, given end to end.
func (w *writer) insert(values []host.Value) error {
	w.rows += len(values) / len(w.columns)
	return w.inserter.Insert(values)
}

func (w *writer) finish() error {
	w.close()
	return host.Exec(w.db, "RELEASE reckon_table")
}

func (w *writer) close() {
	if w.inserter != nil {
		w.inserter.Close()
	}
	w.inserter = nil
}
