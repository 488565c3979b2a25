package host

import "strings"

// Table is a table-valued function.
type Table struct {
	Name    string
	Flags   Flags
	Columns []string
	// Args name the hidden argument columns, without their arg_ prefix.
	Args []string
	// New is called once for each cursor, which a join starts many times.
	New func() TableFunc
	// Epoch, if set, lets a statement remember the function's rows and not call
	// it again with the same arguments, for as long as Epoch returns the same.
	Epoch func() int
	// Within takes the place of New for a function that can skip to a range of
	// its first column. Either bound is NULL if the query sets none. SQLite
	// checks the rows again, so there may be more than the range holds.
	Within func(args []Value, low, high Value) (Rows, error)
}

// TableFunc starts a scan. There are as many arguments as the caller gave, and
// they are the function's to keep.
type TableFunc func(args []Value) (Rows, error)

// Rows fills row, which arrives all NULL, with the next result and reports
// whether there was one. It must not use the connection, and its text must
// stay valid, so that a host may fetch ahead.
type Rows func(row []Value) bool

// Indexed returns the Rows that call fill for 0 to n-1.
func Indexed(n int, fill func(i int, row []Value)) Rows {
	next := 0
	return func(row []Value) bool {
		if next == n {
			return false
		}
		fill(next, row)
		next++
		return true
	}
}

// Listed returns the Rows that yield the given rows.
func Listed(rows [][]Value) Rows {
	return Indexed(len(rows), func(i int, row []Value) { copy(row, rows[i]) })
}

// Schema is the statement that declares the table to SQLite.
func (t *Table) Schema() string {
	var columns []string
	for _, name := range t.Columns {
		columns = append(columns, QuoteName(name))
	}
	for _, name := range t.Args {
		columns = append(columns, QuoteName("arg_"+name)+" HIDDEN")
	}
	return "CREATE TABLE x(" + strings.Join(columns, ", ") + ")"
}
