package dialect

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/reckon/reckon/algorithms/formula"
)

// widest is the most operands that one chain or call gets. Longer lists are
// split into groups, since engines limit both arguments and a chain's depth.
const widest = 100

// writer is what SQL and spreadsheet formulas have in common: infix
// arithmetic, calls, and the count of how deep they nest.
type writer struct {
	strings.Builder
	dialect Dialect
	// expr writes any expression in the dialect.
	expr func(formula.Expr)
	// gap surrounds operators and follows commas.
	gap string
	// SQL counts depth in the entries of a parser's stack, a spreadsheet in calls.
	// tokenCost is 1 for the first and 0 for the second.
	tokenCost      int
	depth, deepest int
	err            error
}

func (w *writer) put(parts ...string) {
	for _, part := range parts {
		w.WriteString(part)
	}
}

// descend adds cost to the depth and returns the function that takes it off.
func (w *writer) descend(cost int) func() {
	w.depth += cost
	w.deepest = max(w.deepest, w.depth)
	return func() { w.depth -= cost }
}

// form writes a template, with the next of args in place of each @. cost is
// the depth that the template adds to its arguments.
func (w *writer) form(cost int, template string, args ...formula.Expr) {
	defer w.descend(cost)()
	for i, part := range strings.Split(template, "@") {
		if i > 0 {
			w.expr(args[i-1])
		}
		w.put(part)
	}
}

// call writes a function of any number of arguments.
func (w *writer) call(name string, args []formula.Expr) {
	w.form(1+2*w.tokenCost, name+"(@", args[0])
	w.form(1+4*w.tokenCost, strings.Repeat(","+w.gap+"@", len(args)-1)+")", args[1:]...)
}

// operand writes e as operand i of an operator, in brackets if it is one of
// the given operations.
func (w *writer) operand(i int, e formula.Expr, loose ...formula.Op) {
	defer w.descend(2 * min(i, 1) * w.tokenCost)()
	if slices.Contains(loose, e.Op) {
		w.form(w.tokenCost, "(@)", e)
	} else {
		w.expr(e)
	}
}

// arithmetic writes a sum or a product, keeping its order of evaluation.
func (w *writer) arithmetic(e formula.Expr) {
	for i, arg := range grouped(e) {
		positive, negative := negated(arg)
		switch {
		case i == 0:
		case e.Op == formula.OpProduct:
			w.put(w.gap, "*", w.gap)
		case negative:
			w.put(w.gap, "-", w.gap)
			arg = positive
		default:
			w.put(w.gap, "+", w.gap)
		}
		w.operand(i, arg, formula.OpSum, e.Op)
	}
}

// negated returns -e when e starts with a negative constant.
func negated(e formula.Expr) (formula.Expr, bool) {
	switch {
	case e.Op == formula.OpNumber && e.Value < 0:
		return formula.Number(-e.Value), true
	case e.Op == formula.OpProduct && e.Args[0].Op == formula.OpNumber && e.Args[0].Value < 0:
		return formula.Product(append([]formula.Expr{formula.Number(-e.Args[0].Value)}, e.Args[1:]...)...), true
	}
	return e, false
}

// grouped returns the operands of an associative operation, at most widest.
func grouped(e formula.Expr) []formula.Expr {
	args := e.Args
	for len(args) > widest {
		var groups []formula.Expr
		for group := range slices.Chunk(args, widest/2) {
			if len(group) == 1 {
				groups = append(groups, group[0])
			} else {
				groups = append(groups, formula.Expr{Op: e.Op, Args: group})
			}
		}
		args = groups
	}
	return args
}

// decimal spells x with the fewest digits that read back exactly.
func (w *writer) decimal(x float64) string {
	size := math.Abs(x)
	switch {
	case !(size <= math.MaxFloat64):
		w.err = fmt.Errorf("the model holds the number %v, which %s cannot spell; rescale its columns and fit it again", x, w.dialect)
	case size == 0:
		return "0"
	case size >= 1e-5 && size < 1e15:
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return strconv.FormatFloat(x, 'E', -1, 64)
}

// refuseNUL records an error if text holds the character that ends a query.
func (w *writer) refuseNUL(text string) {
	if strings.ContainsRune(text, 0) {
		w.err = fmt.Errorf("%.40q holds a NUL character, which %s cannot spell; remove it and fit the model again", text, w.dialect)
	}
}

// finish returns the text, whose length is as the dialect counts it.
func (w *writer) finish(length, longest, deepest int) (string, error) {
	switch {
	case w.err != nil:
		return "", w.err
	case length > longest:
		return "", fmt.Errorf("%w for %s: it takes %d characters, and the limit is %d", ErrTooLarge, w.dialect, length, longest)
	case w.deepest > deepest:
		return "", fmt.Errorf("%w for %s: it nests %d deep, and the limit is %d", ErrTooLarge, w.dialect, w.deepest, deepest)
	}
	return w.String(), nil
}
