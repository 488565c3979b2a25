package host

import "strings"

// BatchValues is about how many values one INSERT should carry for speed.
const BatchValues = 512

// Inserter adds rows to a table, several to a statement.
type Inserter struct {
	many, one   Stmt
	width, rows int
}

// NewInserter prepares to fill width columns of target, which is SQL: a table's
// name, with or without a list of columns. A statement carries up to batch values,
// and always a row.
func NewInserter(conn Conn, target string, width, batch int) (in *Inserter, err error) {
	in = &Inserter{width: width, rows: max(1, batch/width)}
	row := "(" + strings.Repeat("?,", width-1) + "?)"
	insert := "INSERT INTO " + target + " VALUES " + row
	if in.one, _, err = conn.Prepare(insert); err != nil {
		return nil, err
	}
	if in.many, _, err = conn.Prepare(insert + strings.Repeat(","+row, in.rows-1)); err != nil {
		in.one.Close()
		return nil, err
	}
	return in, nil
}

// Batch is the number of values in a full statement.
func (in *Inserter) Batch() int { return in.rows * in.width }

// Insert stores whole rows, given end to end.
func (in *Inserter) Insert(values []Value) error {
	for len(values) > 0 {
		stmt, n := in.many, in.Batch()
		if len(values) < n {
			stmt, n = in.one, in.width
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

// Close releases the statements.
func (in *Inserter) Close() {
	in.many.Close()
	in.one.Close()
}
