package host

import (
	"slices"
	"strings"
)

// Operator is the comparison in a Constraint.
type Operator uint8

// The comparisons that a table can use, with SQLite's values.
const (
	Equal   Operator = 2
	Greater Operator = 4
	AtMost  Operator = 8
	Less    Operator = 16
	AtLeast Operator = 32
)

// Constraint is one term that the query planner offers to a table.
type Constraint struct {
	Column   int
	Operator Operator
	Usable   bool
	// Varies is whether the column is compared with one value that may change from scan to scan.
	Varies    bool
	Collation string
}

// Plan is how a table is scanned. A scan gets its arguments, and after them
// one value for each bit of Number.
type Plan struct {
	// Number has a bit for each column by which rows are looked up, or for
	// each bound of a table that has Within.
	Number int32
	// Positions holds each constraint's place among the scan's values, from 1, or 0 for one not used.
	Positions []int
	// Args is how many of the values are arguments. SQLite need not check those.
	Args int
	Cost float64
	Rows int64
}

// The bits of a Plan's Number for a table that has Within.
const (
	lowBound int32 = 1 << iota
	highBound
	exactValue
)

const (
	// The high cost makes the planner run the function in the outer loop whenever the join allows.
	scanCost, scanRows = 1e9, 100
	// keyColumns is how many leading columns have a bit in a Plan's Number.
	keyColumns = 31
)

// Plan picks the constraints that a scan uses. When ok is false the join order
// cannot supply an argument, and the host must answer SQLITE_CONSTRAINT.
func (t *Table) Plan(constraints []Constraint) (plan Plan, ok bool) {
	plan = Plan{Positions: make([]int, len(constraints)), Cost: scanCost, Rows: scanRows}
	taken := 0
	take := func(column int, fits func(Constraint) bool) bool {
		i := slices.IndexFunc(constraints, func(c Constraint) bool { return c.Usable && c.Column == column && fits(c) })
		if i >= 0 {
			taken++
			plan.Positions[i] = taken
		}
		return i >= 0
	}
	for column := len(t.Columns); plan.Args < len(t.Args); column++ {
		if take(column, is(Equal)) {
			plan.Args++
			continue
		}
		if slices.ContainsFunc(constraints, func(c Constraint) bool { return c.Column == column && c.Operator == Equal }) {
			return plan, false
		}
		break
	}
	switch {
	case t.Within != nil && take(0, is(Equal)):
		plan.Number = exactValue
	case t.Within != nil:
		if take(0, is(Greater, AtLeast)) {
			plan.Number |= lowBound
		}
		if take(0, is(Less, AtMost)) {
			plan.Number |= highBound
		}
	case t.Epoch != nil:
		for column := range min(len(t.Columns), keyColumns) {
			if take(column, isKey) {
				plan.Number |= 1 << column
			}
		}
	}
	plan.Cost /= float64(1 + taken - plan.Args)
	return plan, true
}

func is(operators ...Operator) func(Constraint) bool {
	return func(c Constraint) bool { return slices.Contains(operators, c.Operator) }
}

// isKey reports whether a join matches rows by the constraint, in a way that hashKey knows.
func isKey(c Constraint) bool {
	builtIn := slices.Contains([]string{"BINARY", "NOCASE", "RTRIM"}, strings.ToUpper(c.Collation))
	return c.Operator == Equal && c.Varies && builtIn
}
