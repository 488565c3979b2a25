// Package source reads the tables and queries that functions are given as
// text: safely, on the caller's connection, and typed into columns.
package source

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
)

// Cursor is an open source.
type Cursor struct {
	// Columns describes each row that Step returns.
	Columns []host.Column

	conn     host.Conn
	stmt     host.Stmt
	row      []host.Value // the statement's row, which may end with a rowid
	idColumn int          // position in row, or -1 to count rows
	key      int          // position of the primary key, or -1
	count    int
	from     string // the quoted name of a table or view
}

// Open starts reading a table, a view or one read-only SELECT. It refuses a
// source that could write, or touch a file.
func Open(conn host.Conn, source string) (*Cursor, error) {
	query, from, err := resolve(conn, source)
	if err != nil {
		return nil, err
	}
	stmt, err := prepareReadOnly(conn, query)
	if err != nil {
		return nil, err
	}
	c := &Cursor{Columns: stmt.Columns(), conn: conn, stmt: stmt, from: from}
	c.key, err = primaryKey(conn, c.Columns)
	if err != nil {
		c.Close()
		return nil, err
	}
	c.idColumn = c.Index("id")
	if c.idColumn < 0 {
		c.idColumn = c.key
	}
	if c.idColumn < 0 {
		c.addRowid()
	}
	return c, nil
}

// resolve returns the query for a source and, for a table or view, its quoted name.
func resolve(conn host.Conn, source string) (query, from string, err error) {
	source = strings.TrimSpace(source)
	if source == "" {
		return "", "", failure("give a table's name or a SELECT", "the source is empty")
	}
	if strings.ContainsRune(source, 0) {
		return "", "", failure("give a table's name or a SELECT", "the source holds a NUL character")
	}
	names := []string{host.QuoteName(source), host.QuoteName(unquote(source))}
	if database, table, dotted := strings.Cut(source, "."); dotted {
		names = append(names, host.QuoteName(unquote(database))+"."+host.QuoteName(unquote(table)))
	}
	for _, name := range slices.Compact(names) {
		stmt, _, err := conn.Prepare("SELECT * FROM " + name)
		if err == nil {
			stmt.Close()
			return "SELECT * FROM " + name, name, nil
		}
		missing, unknown := strings.CutPrefix(err.Error(), "no such table: ")
		if !unknown || unquoted(missing) != unquoted(name) {
			return "", "", fmt.Errorf("source %.60s: %w", source, err)
		}
	}
	if slices.Contains([]string{"select", "with", "values"}, firstWord(source)) {
		return source, "", nil
	}
	return "", "", &note.Error{Cause: &NoTableError{Source: source}, Advice: listTables(conn)}
}

// unquoted drops a name's double quotes, as SQLite does in its messages.
func unquoted(name string) string { return strings.ReplaceAll(name, `"`, "") }

func unquote(name string) string {
	if last := len(name) - 1; last > 0 {
		switch ends := name[:1] + name[last:]; ends {
		case `""`, "``", "[]":
			return strings.ReplaceAll(name[1:last], ends[1:]+ends[1:], ends[1:])
		}
	}
	return name
}

// listTables names the tables and views that a source could be, those of attached files too.
func listTables(conn host.Conn) string {
	names := slices.Concat(tablesOf(conn, "main"), tablesOf(conn, "temp"))
	slices.Sort(names)
	const schemaName = 1                                   // of database_list's columns
	schemas, _ := host.Query(conn, "PRAGMA database_list") // a shorter list is still advice
	for _, row := range schemas {
		schema := row[schemaName].String()
		if schema == "main" || schema == "temp" {
			continue
		}
		for _, name := range tablesOf(conn, schema) {
			names = append(names, schema+"."+name)
		}
	}
	if len(names) == 0 {
		return "the database has no tables yet; check its path, or import one"
	}
	return "the tables are " + note.List(names)
}

func tablesOf(conn host.Conn, schema string) (names []string) {
	// One that cannot be read has none to suggest.
	rows, _ := host.Query(conn, "SELECT name FROM "+host.QuoteName(schema)+`.sqlite_master
		WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*' AND name NOT GLOB 'reckon_*' ORDER BY name`)
	for _, row := range rows {
		names = append(names, row[0].String())
	}
	return names
}

// primaryKey returns the position of the one-column primary key of the table
// that the columns come from, or -1.
func primaryKey(conn host.Conn, columns []host.Column) (int, error) {
	var from host.Column
	for _, column := range columns {
		if from.Table == "" {
			from = column
		} else if column.Table != "" && column.Table != from.Table {
			return -1, nil
		}
	}
	// A common table expression has a name but no database.
	if from.Database == "" {
		return -1, nil
	}
	info, err := host.Query(conn, "PRAGMA "+host.QuoteName(from.Database)+".table_info("+host.QuoteName(from.Table)+")")
	const name, placeInKey = 1, 5 // of table_info's columns
	keys := slices.DeleteFunc(info, func(row []host.Value) bool { return row[placeInKey].Int() == 0 })
	if len(keys) != 1 {
		return -1, err
	}
	return slices.IndexFunc(columns, func(c host.Column) bool { return c.Origin == keys[0][name].String() }), nil
}

// withRowid prepares the source with its rowid as a last column, or returns nil if it has none.
func (c *Cursor) withRowid() host.Stmt {
	if c.from == "" || c.Index("_rowid_") >= 0 {
		return nil
	}
	stmt, _, err := c.conn.Prepare("SELECT *, _rowid_ FROM " + c.from)
	if err != nil {
		return nil
	}
	// Older versions of SQLite give a view a rowid that is always NULL.
	if stmt.Columns()[len(c.Columns)].Table == "" {
		stmt.Close()
		return nil
	}
	return stmt
}

// addRowid reads the rowid as well, where the source has one.
func (c *Cursor) addRowid() {
	if stmt := c.withRowid(); stmt != nil {
		c.stmt.Close()
		c.stmt, c.idColumn = stmt, len(c.Columns)
	}
}

// expectedRows is the span of a table's rowids, which unless rows were deleted is
// their number. It is 0 for any other source, and where a key may have chosen them.
func (c *Cursor) expectedRows() (int, error) {
	stmt := c.withRowid()
	if stmt == nil {
		return 0, nil
	}
	stmt.Close()
	if c.key >= 0 {
		return 0, nil
	}
	rows, err := host.Query(c.conn, fmt.Sprintf("SELECT (SELECT max(_rowid_) FROM %s) - (SELECT min(_rowid_) FROM %[1]s) + 1", c.from))
	if err != nil || rows[0][0].IsNull() {
		return 0, err
	}
	return int(min(rows[0][0].Float(), MaxRows+1)), nil
}

// Index returns the position of the named column, ignoring case, or -1.
func (c *Cursor) Index(name string) int {
	return slices.IndexFunc(c.Columns, func(column host.Column) bool { return strings.EqualFold(column.Name, name) })
}

// Names returns the names of the columns.
func (c *Cursor) Names() []string {
	names := make([]string, len(c.Columns))
	for i, column := range c.Columns {
		names[i] = column.Name
	}
	return names
}

// Find is Index with an error for a name that is absent or stands twice.
func (c *Cursor) Find(name string) (int, error) {
	at := c.Index(name)
	if at < 0 {
		return -1, failure("its columns are "+note.List(c.Names()), "the source has no column %.60q", name)
	}
	for _, other := range c.Columns[at+1:] {
		if strings.EqualFold(other.Name, name) {
			return -1, failure("rename one with AS", "the source has two columns called %s", name)
		}
	}
	return at, nil
}

// UseID makes the named column, unless the name is empty, identify the rows.
func (c *Cursor) UseID(name string) error {
	if name == "" {
		return nil
	}
	at, err := c.Find(name)
	if err == nil {
		c.idColumn = at
	}
	return err
}

// Step returns the next row, or nil after the last. The row is borrowed until
// the next call.
func (c *Cursor) Step() ([]host.Value, error) {
	row, err := c.stmt.Step()
	if row == nil {
		return nil, err
	}
	c.row = row
	c.count++
	return row[:len(c.Columns)], nil
}

// ID identifies the current row: by the column given to UseID, a column called
// id, the primary key, the rowid or else its position from 1. It is borrowed.
func (c *Cursor) ID() host.Value {
	if c.idColumn < 0 {
		return host.Integer(c.count)
	}
	return c.row[c.idColumn]
}

// Place names the current row for a message.
func (c *Cursor) Place() string { return place(c.count, c.ID()) }

func place(position int, id host.Value) string {
	if id == host.Integer(position) || id.IsNull() {
		return fmt.Sprintf("row %d", position)
	}
	return fmt.Sprintf("row %d (id %.40s)", position, id)
}

// Close releases the source.
func (c *Cursor) Close() { c.stmt.Close() }
