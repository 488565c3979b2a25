package host

import (
	"fmt"
	"strings"
)

// Host is a connection that accepts functions. It registers each for any
// number of arguments: the function checks the count and words the error.
type Host interface {
	Conn
	CreateScalar(Scalar) error
	CreateAggregate(Aggregate) error
	CreateTable(Table) error
}

// Flags are SQLite's function flags, with SQLite's values.
type Flags int32

// The flags that reckon's functions use.
const (
	Deterministic Flags = 0x800
	DirectOnly    Flags = 0x80000
	Innocuous     Flags = 0x200000
)

// Scalar is a scalar function.
type Scalar struct {
	Name  string
	Flags Flags
	// New is called once for each run of a statement that uses the function,
	// so the result may keep whatever holds for the length of one statement.
	// Every use of the function in that statement shares it.
	New func() ScalarFunc
}

// ScalarFunc computes one result from borrowed arguments. Two calls with the
// same non-zero stamp have the same first argument, which spares comparing a
// long constant on every row. Different stamps say nothing.
type ScalarFunc func(args []Value, stamp uint64) (Value, error)

// StampedLength is the length from which a first argument is worth a stamp.
const StampedLength = 256

// Aggregate is an aggregate function that also works over windows.
type Aggregate struct {
	Name  string
	Flags Flags
	New   func() Accumulator
}

// Accumulator is the state of one group or window. Value is also called after
// no rows and after a failed Step.
type Accumulator interface {
	Step(args []Value) error
	// Inverse removes the oldest row of a window.
	Inverse(args []Value) error
	Value() (Value, error)
}

// Table is a table-valued function.
type Table struct {
	Name    string
	Flags   Flags
	Columns []string
	// Args name the hidden argument columns, without their arg_ prefix.
	Args []string
	// New is called once for each cursor, which a join starts many times.
	New func() TableFunc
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

// What a host tells the planner about every scan. The high cost makes it run
// the function once, in the outer loop, whenever the join allows.
const (
	ScanCost = 1e9
	ScanRows = 100
)

// Constraint is one term that the query planner offers to a table.
type Constraint struct {
	Column int
	Equal  bool
	Usable bool
}

// Plan picks the constraints that carry the table's arguments. It returns each
// constraint's position among the arguments, from 1, or 0 for one not used.
// When ok is false the join order cannot supply an argument, and the host must
// answer SQLITE_CONSTRAINT.
func (t *Table) Plan(constraints []Constraint) (positions []int, ok bool) {
	positions = make([]int, len(constraints))
	for arg := range t.Args {
		mentioned, supplied := false, false
		for i, c := range constraints {
			if c.Column != len(t.Columns)+arg || !c.Equal {
				continue
			}
			mentioned = true
			if c.Usable && !supplied {
				positions[i], supplied = arg+1, true
			}
		}
		if !supplied {
			return positions, !mentioned
		}
	}
	return positions, true
}

// Recover turns a panic into an error. A host defers it in every callback: a
// panic that unwound through SQLite would leave the file locked.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("internal error, please report it: %v", cause)
	}
}
