package dialect

import (
	"slices"

	"github.com/reckon/reckon/algorithms/formula"
)

// branch is one arm of a chain of conditions.
type branch struct {
	condition formula.Expr
	unless    bool // taken when the condition is not true
	value     formula.Expr
}

// branches turns a tree of cases into one chain and its last value. At each
// fork the chain follows the larger side, so a tree of n leaves nests at most
// log2(n) deep however lopsided it is.
func branches(e formula.Expr) (chain []branch, otherwise formula.Expr) {
	for remaining := leaves(e); e.Op == formula.OpCase; {
		condition, then, rest := e.Args[0], e.Args[1], formula.Case(e.Args[2:]...)
		if n := leaves(then); 2*n > remaining {
			chain, e, remaining = append(chain, branch{condition: condition, unless: true, value: rest}), then, n
		} else {
			chain, e, remaining = append(chain, branch{condition: condition, value: then}), rest, remaining-n
		}
	}
	return chain, e
}

func leaves(e formula.Expr) int {
	if e.Op != formula.OpCase {
		return 1
	}
	n := leaves(e.Args[len(e.Args)-1])
	for i := 1; i < len(e.Args); i += 2 {
		n += leaves(e.Args[i])
	}
	return n
}

// nullable reports whether the number e can be missing.
func nullable(e formula.Expr) bool {
	switch e.Op {
	case formula.OpNull, formula.OpColumn:
		return true
	case formula.OpSum, formula.OpProduct, formula.OpLn, formula.OpExp, formula.OpCase:
		return anyNullable(e.Args)
	default:
		return false
	}
}

func anyNullable(args []formula.Expr) bool {
	return slices.ContainsFunc(args, nullable)
}
