package importer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reckon/reckon/internal/cell"
	"github.com/reckon/reckon/internal/host"
)

// statementValues is about how many values one INSERT carries.
const statementValues = 512

// writer creates or extends one table, inside a savepoint of its own.
type writer struct {
	db   DB
	name string // quoted, with its schema
	// existing describes the table that is appended to, or is nil.
	existing []host.Column
	replace  bool

	columns    []cell.Field
	many, one  host.Stmt
	manyValues int
	rows       int
	notes      []string
}

func newWriter(db DB, name string, options Options) (*writer, error) {
	w := &writer{db: db, name: "main." + host.QuoteName(name)}
	found, err := host.Query(db, "SELECT type FROM main.sqlite_master WHERE name = ? COLLATE NOCASE AND type <> 'trigger'", host.Text(name))
	if err != nil {
		return nil, err
	}
	lower := strings.ToLower(name)
	switch exists := len(found) > 0; {
	case exists && found[0][0].String() != "table":
		return nil, fmt.Errorf("%s is the name of an existing %s; choose another with --table", name, found[0][0])
	case exists && options.Append:
		stmt, _, err := db.Prepare("SELECT * FROM " + w.name)
		if err != nil {
			return nil, err
		}
		w.existing = stmt.Columns()
		stmt.Close()
	case strings.HasPrefix(lower, "reckon_") || strings.HasPrefix(lower, "sqlite_"):
		return nil, fmt.Errorf("names that start with %s are reserved; choose another than %s with --table", lower[:len("reckon_")], name)
	case exists && !options.Replace:
		return nil, fmt.Errorf("the table %s already exists; pass --replace or --append, or choose another name with --table", name)
	default:
		w.replace = exists
	}
	return w, host.Exec(db, "SAVEPOINT reckon_table")
}

// expected returns the types that an existing table asks for, by SQLite's rules of affinity.
func (w *writer) expected() map[string]cell.Type {
	types := map[string]cell.Type{}
	for _, column := range w.existing {
		has := func(words ...string) bool {
			return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(strings.ToUpper(column.Type), word) })
		}
		switch name := strings.ToLower(column.Name); {
		case has("NOMINAL"):
			types[name] = cell.Nominal
		case has("INT", "REAL", "FLOAT", "DOUBLE", "NUM", "DEC"):
			types[name] = cell.Numeric
		case has("CHAR", "CLOB", "TEXT"):
			types[name] = cell.NotNumeric
		}
	}
	return types
}

// start undoes any earlier attempt, and readies the table for the columns.
func (w *writer) start(columns []cell.Field) (err error) {
	w.close()
	w.columns, w.rows, w.notes = columns, 0, nil
	if w.existing != nil {
		if err := w.match(); err != nil {
			return err
		}
	}
	names, definitions := make([]string, len(columns)), make([]string, len(columns))
	for i, column := range columns {
		names[i] = host.QuoteName(column.Name)
		definitions[i] = strings.TrimSpace(names[i] + " " + column.Type.SQL())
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
	row := "(" + strings.Repeat("?,", len(columns)-1) + "?)"
	insert := "INSERT INTO " + w.name + " (" + strings.Join(names, ", ") + ") VALUES " + row
	rows := max(1, statementValues/len(columns))
	w.manyValues = rows * len(columns)
	if w.one, _, err = w.db.Prepare(insert); err == nil {
		w.many, _, err = w.db.Prepare(insert + strings.Repeat(","+row, rows-1))
	}
	return err
}

// match checks the file's columns against the existing table's, and takes their spelling.
func (w *writer) match() error {
	var names, unfilled []string
	for _, column := range w.existing {
		names = append(names, column.Name)
		if !slices.ContainsFunc(w.columns, func(f cell.Field) bool { return strings.EqualFold(f.Name, column.Name) }) {
			unfilled = append(unfilled, column.Name)
		}
	}
	for i, column := range w.columns {
		at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, column.Name) })
		if at < 0 {
			return fmt.Errorf("it has no column %s, only %s; rename the file's column, or add one with ALTER TABLE", column.Name, strings.Join(names, ", "))
		}
		w.columns[i].Name = names[at]
	}
	if len(unfilled) > 0 {
		w.notes = []string{"the file lacks " + strings.Join(unfilled, ", ") + ", left NULL or at the default in the new rows"}
	}
	return nil
}

// insert stores whole rows, given end to end.
func (w *writer) insert(values []host.Value) error {
	w.rows += len(values) / len(w.columns)
	for len(values) > 0 {
		stmt, n := w.many, w.manyValues
		if len(values) < n {
			stmt, n = w.one, len(w.columns)
		}
		if err := stmt.Bind(values[:n]...); err != nil {
			return err
		}
		if _, err := stmt.Step(); err != nil {
			return err
		}
		values = values[n:]
	}
	return nil
}

func (w *writer) finish() error {
	w.close()
	return host.Exec(w.db, "RELEASE reckon_table")
}

func (w *writer) close() {
	for _, stmt := range []host.Stmt{w.many, w.one} {
		if stmt != nil {
			stmt.Close()
		}
	}
	w.many, w.one = nil, nil
}
