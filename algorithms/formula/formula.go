// Package formula is a model's prediction written as an expression over named
// columns, in no particular language.
//
// Arithmetic on a missing number is missing, and a comparison with a missing
// number is not true, as in SQL. Prefer Fill to relying on the first rule,
// which spreadsheets can only imitate at length.
package formula

import "slices"

// Op is what an Expr computes.
type Op uint8

// The operations. Each has a constructor below that says what it means.
// Conditions come last, from OpLess on.
const (
	OpNumber Op = iota
	OpNull
	OpColumn
	OpFill
	OpSum
	OpProduct
	OpLn
	OpExp
	OpLeast
	OpGreatest
	OpCase
	OpPositiveOr
	OpArgMin
	OpLess
	OpAtMost
	OpIn
	OpTagged
	OpIsMissing
	OpAll
	OpAny
)

// Expr is a number or a condition.
type Expr struct {
	Op     Op
	Value  float64
	Column string
	Labels []string
	Args   []Expr
}

// IsCondition reports whether e is a condition rather than a number.
func (e Expr) IsCondition() bool { return e.Op >= OpLess }

// Columns returns the first use of each column by any of the given operations.
func (e Expr) Columns(ops ...Op) (uses []Expr) {
	seen := map[string]bool{}
	var visit func(e *Expr)
	visit = func(e *Expr) {
		if slices.Contains(ops, e.Op) && !seen[e.Column] {
			seen[e.Column], uses = true, append(uses, *e)
		}
		for i := range e.Args {
			visit(&e.Args[i])
		}
	}
	visit(&e)
	return uses
}

// Number is a finite constant.
func Number(v float64) Expr { return Expr{Op: OpNumber, Value: v} }

// Null is the missing number.
func Null() Expr { return Expr{Op: OpNull} }

// Column is a numeric column, missing where it is NULL, NaN or empty text.
func Column(name string) Expr { return Expr{Op: OpColumn, Column: name} }

// Fill is x, or v where x is missing.
func Fill(x Expr, v float64) Expr { return Expr{Op: OpFill, Value: v, Args: []Expr{x}} }

// Sum adds one or more terms.
func Sum(terms ...Expr) Expr { return joined(OpSum, terms) }

// Product multiplies one or more factors.
func Product(factors ...Expr) Expr { return joined(OpProduct, factors) }

// Ln is the natural logarithm of x, which must be positive.
func Ln(x Expr) Expr { return Expr{Op: OpLn, Args: []Expr{x}} }

// Exp is e to the power x.
func Exp(x Expr) Expr { return Expr{Op: OpExp, Args: []Expr{x}} }

// Least is the smallest of one or more numbers, none of them missing.
func Least(xs ...Expr) Expr { return joined(OpLeast, xs) }

// Greatest is the largest of one or more numbers, none of them missing.
func Greatest(xs ...Expr) Expr { return joined(OpGreatest, xs) }

// Case takes pairs of a condition and a number, then a last number. It is the
// number of the first true condition, or else the last.
func Case(pairsThenElse ...Expr) Expr { return joined(OpCase, pairsThenElse) }

// PositiveOr is x where x is above zero, and otherwise v.
func PositiveOr(x Expr, v float64) Expr { return Expr{Op: OpPositiveOr, Value: v, Args: []Expr{x}} }

// ArgMin is the position, from 1, of the first smallest of one or more
// numbers, none of them missing.
func ArgMin(xs ...Expr) Expr { return Expr{Op: OpArgMin, Args: xs} }

// Less is the condition a < b.
func Less(a, b Expr) Expr { return Expr{Op: OpLess, Args: []Expr{a, b}} }

// AtMost is the condition a <= b.
func AtMost(a, b Expr) Expr { return Expr{Op: OpAtMost, Args: []Expr{a, b}} }

// In is the condition that a categorical column holds exactly one of one or
// more labels, or the frame.Twin of one. A number stored in the column has its
// shortest spelling as its label.
func In(column string, labels ...string) Expr { return Expr{Op: OpIn, Column: column, Labels: labels} }

// Tagged is the condition that a column, once words.Flatten has been applied,
// holds one of one or more spellings of a tag.
func Tagged(column string, spellings ...string) Expr {
	return Expr{Op: OpTagged, Column: column, Labels: spellings}
}

// IsMissing is the condition that a column, of either kind, is NULL, NaN or empty text.
func IsMissing(column string) Expr { return Expr{Op: OpIsMissing, Column: column} }

// All is true when every condition is, and so when there are none.
func All(conditions ...Expr) Expr { return joined(OpAll, conditions) }

// Any is true when at least one condition is.
func Any(conditions ...Expr) Expr { return joined(OpAny, conditions) }

func joined(op Op, args []Expr) Expr {
	if len(args) == 1 {
		return args[0]
	}
	return Expr{Op: op, Args: args}
}
