package host

import "strings"

// Conn is a SQLite connection. It belongs to one goroutine at a time, and
// inside a callback to the goroutine that SQLite called.
type Conn interface {
	// Prepare compiles the first statement of sql and returns the rest of the
	// text. The statement is nil when sql holds only space and comments.
	Prepare(sql string) (stmt Stmt, tail string, err error)
	// Interrupted reports whether the running statement has been cancelled.
	Interrupted() bool
	// LastRowid and SetLastRowid read and restore last_insert_rowid().
	LastRowid() int64
	SetLastRowid(id int64)
}

// Stmt is a compiled statement.
type Stmt interface {
	// Columns describes the result columns.
	Columns() []Column
	// ReadOnly is sqlite3_stmt_readonly.
	ReadOnly() bool
	// Bind rewinds the statement and sets its parameters, in order.
	Bind(args ...Value) error
	// Step returns the next row, or nil after the last. The row and its text
	// are borrowed until the next call.
	Step() ([]Value, error)
	// Close releases the statement.
	Close()
}

// Column describes a result column. All but Name are empty for an expression.
type Column struct {
	Name     string
	Type     string // as declared
	Database string
	Table    string
	Origin   string // the column's name in Table
}

// Each runs one statement and calls visit with each borrowed row.
func Each(c Conn, sql string, args []Value, visit func(row []Value) error) error {
	stmt, _, err := c.Prepare(sql)
	if err != nil || stmt == nil {
		return err
	}
	defer stmt.Close()
	if err := stmt.Bind(args...); err != nil {
		return err
	}
	for {
		row, err := stmt.Step()
		if row == nil {
			return err
		}
		if err := visit(row); err != nil {
			return err
		}
	}
}

// Exec runs one statement and discards its rows.
func Exec(c Conn, sql string, args ...Value) error {
	return Each(c, sql, args, func([]Value) error { return nil })
}

// Query runs one statement and returns a copy of its rows.
func Query(c Conn, sql string, args ...Value) ([][]Value, error) {
	var rows [][]Value
	err := Each(c, sql, args, func(row []Value) error {
		rows = append(rows, CloneAll(row))
		return nil
	})
	return rows, err
}

// CloneAll returns a copy of values that borrows nothing.
func CloneAll(values []Value) []Value {
	kept := make([]Value, len(values))
	for i, v := range values {
		kept[i] = v.Clone()
	}
	return kept
}

// QuoteName quotes an identifier for SQLite.
func QuoteName(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// QuoteText quotes a string literal for SQLite.
func QuoteText(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
