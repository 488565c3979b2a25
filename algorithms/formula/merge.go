package formula

import (
	"slices"

	"github.com/reckon/reckon/algorithms/frame"
)

// MergeLookups returns e with the terms of each sum that depend only on the
// label of one column added up into one case. An equation has such a term for
// each of a category's values, and each lists many of them, so this takes its
// length from quadratic in the values to linear.
func MergeLookups(e Expr) Expr {
	// Adding in another order could break a tie between distances the other way.
	if len(e.Args) == 0 || e.Op == OpArgMin {
		return e
	}
	var args []Expr
	lookups := map[string]*lookup{}
	for _, arg := range e.Args {
		weight, cases := 1.0, arg
		if arg.Op == OpProduct && len(arg.Args) == 2 && arg.Args[0].Op == OpNumber {
			weight, cases = arg.Args[0].Value, arg.Args[1]
		}
		if e.Op != OpSum || !isLookup(cases) {
			args = append(args, MergeLookups(arg))
			continue
		}
		column := cases.Args[0].Column
		if lookups[column] == nil {
			lookups[column] = &lookup{at: len(args), positions: map[string]int{}}
			args = append(args, Null())
		}
		lookups[column].add(weight, cases.Args)
	}
	for column, l := range lookups {
		args[l.at] = l.expr(column)
	}
	e.Args = args
	if e.Op == OpSum {
		return Sum(args...)
	}
	return e
}

// isLookup reports whether e is a case from one column's labels to constants.
func isLookup(e Expr) bool {
	if e.Op != OpCase {
		return false
	}
	for i, arg := range e.Args {
		if isValue := i%2 == 1 || i == len(e.Args)-1; isValue && arg.Op != OpNumber || !isValue && (arg.Op != OpIn || arg.Column != e.Args[0].Column) {
			return false
		}
	}
	return true
}

// lookup is a running sum for each label, and for any other value.
type lookup struct {
	at        int // its place in the sum
	labels    []string
	positions map[string]int
	sums      []float64
	otherwise float64
}

func (l *lookup) add(weight float64, cases []Expr) {
	otherwise := cases[len(cases)-1].Value
	values := slices.Repeat([]float64{otherwise}, len(l.labels))
	// Backwards, so that a label's first mention wins.
	for i := len(cases) - 3; i >= 0; i -= 2 {
		for _, label := range cases[i].Labels {
			at, known := l.positions[label]
			if !known {
				at, l.positions[label] = len(l.labels), len(l.labels)
				if twin := frame.Twin(label); twin != "" {
					l.positions[twin] = at
				}
				l.labels, l.sums, values = append(l.labels, label), append(l.sums, l.otherwise), append(values, 0)
			}
			values[at] = cases[i+1].Value
		}
	}
	for at, value := range values {
		l.sums[at] += weight * value
	}
	l.otherwise += weight * otherwise
}

func (l *lookup) expr(column string) Expr {
	var cases []Expr
	conditions := map[float64]int{}
	for at, sum := range l.sums {
		if i, known := conditions[sum]; known {
			cases[i].Labels = append(cases[i].Labels, l.labels[at])
		} else if sum != l.otherwise {
			conditions[sum] = len(cases)
			cases = append(cases, In(column, l.labels[at]), Number(sum))
		}
	}
	return Case(append(cases, Number(l.otherwise))...)
}
