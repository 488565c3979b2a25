package dialect_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	f "github.com/reckon/reckon/algorithms/formula"
	"github.com/reckon/reckon/internal/dialect"
	"github.com/reckon/reckon/internal/host"
)

// evaluate computes a formula as its constructors' comments define it. A
// condition is 1 or 0.
func evaluate(e f.Expr, cell func(string) host.Value) float64 {
	var xs []float64
	for _, arg := range e.Args {
		xs = append(xs, evaluate(arg, cell))
	}
	either := func(condition bool, a, b float64) float64 {
		if condition {
			return a
		}
		return b
	}
	switch e.Op {
	case f.OpNumber:
		return e.Value
	case f.OpColumn:
		return either(cell(e.Column).IsNull(), math.NaN(), cell(e.Column).Float())
	case f.OpFill:
		return either(math.IsNaN(xs[0]), e.Value, xs[0])
	case f.OpSum, f.OpProduct:
		for _, x := range xs[1:] {
			xs[0] = either(e.Op == f.OpSum, xs[0]+x, xs[0]*x)
		}
		return xs[0]
	case f.OpLn:
		return math.Log(xs[0])
	case f.OpExp:
		return math.Exp(xs[0])
	case f.OpLeast:
		return slices.Min(xs)
	case f.OpGreatest:
		return slices.Max(xs)
	case f.OpCase:
		for len(xs) > 1 && xs[0] == 0 {
			xs = xs[2:]
		}
		return xs[min(1, len(xs)-1)]
	case f.OpPositiveOr:
		return either(xs[0] > 0, xs[0], e.Value)
	case f.OpArgMin:
		return float64(slices.Index(xs, slices.Min(xs)) + 1)
	case f.OpLess:
		return either(xs[0] < xs[1], 1, 0)
	case f.OpAtMost:
		return either(xs[0] <= xs[1], 1, 0)
	case f.OpIn:
		label := strings.TrimSuffix(cell(e.Column).String(), ".0")
		return either(slices.Contains(e.Labels, label) || slices.Contains(e.Labels, label+".0"), 1, 0)
	case f.OpIsMissing:
		return either(cell(e.Column).IsNull(), 1, 0)
	case f.OpAll:
		return either(slices.Contains(xs, 0), 0, 1)
	case f.OpAny:
		return either(slices.Contains(xs, 1), 1, 0)
	}
	return math.NaN()
}

func repeated(n int, item func(i int) f.Expr) []f.Expr {
	items := make([]f.Expr, n)
	for i := range items {
		items[i] = item(i)
	}
	return items
}

// random makes formulas that use every operation.
type random struct{ *rand.Rand }

func (r random) constant() f.Expr { return f.Number(float64(r.IntN(41)-10) / 4) }
func (r random) column() f.Expr   { return f.Column([]string{size, team, reuse}[r.IntN(3)]) }

// number is never missing.
func (r random) number(depth int) f.Expr {
	if depth == 0 {
		return []f.Expr{r.constant(), f.Fill(r.column(), -1.5)}[r.IntN(2)]
	}
	a, b := r.number(depth-1), r.number(r.IntN(depth))
	return []f.Expr{
		f.Sum(a, b, r.constant()), f.Product(r.constant(), a), f.Product(a, b), f.Product(b, b), f.Least(a, b), f.Greatest(a, b),
		f.Ln(f.PositiveOr(a, 2)), f.Exp(f.Least(f.Greatest(a, f.Number(-3)), f.Number(3))), f.Fill(f.Sum(a, r.column()), 7),
		f.Case(r.condition(1), a, b), f.Case(r.condition(1), b, r.condition(0), a, r.constant()), f.ArgMin(r.number(0), r.number(0), r.number(0)),
	}[r.IntN(12)]
}

func (r random) condition(depth int) f.Expr {
	if depth > 0 {
		a, b := r.condition(depth-1), r.condition(0)
		return []f.Expr{a, f.All(a, f.Any(b, r.condition(0))), f.Any(a, b), f.All(a, f.All()), f.Any(a, f.Any())}[r.IntN(5)]
	}
	return []f.Expr{
		f.Less(r.column(), r.constant()), f.AtMost(r.constant(), r.column()), f.AtMost(r.number(0), r.column()), f.Less(r.constant(), r.number(0)),
		f.In(lang, langs[r.IntN(len(langs))], langs[r.IntN(len(langs))]), f.In(grade, "2.0", "2.5"), f.In(team, "3"),
		f.In(code, codes[r.IntN(len(codes))]), f.IsMissing(lang), f.IsMissing(size),
	}[r.IntN(10)]
}

// lopsided is a tree whose deep side alternates.
func lopsided(depth int) f.Expr {
	tree := f.Number(0)
	for i := range depth {
		cut, leaf := f.Number(float64(20*(depth-i))), f.Number(float64(i+1))
		if i%2 == 0 {
			tree = f.Case(f.Less(cut, f.Column(size)), tree, leaf)
		} else {
			tree = f.Case(f.AtMost(f.Column(size), cut), leaf, tree)
		}
	}
	return tree
}

// balanced is a tree of 2^depth leaves.
func (r random) balanced(depth int) f.Expr {
	if depth == 0 {
		return r.constant()
	}
	return f.Case(f.Any(r.condition(0), f.All(r.condition(0), f.IsMissing(code))), r.balanced(depth-1), r.balanced(depth-1))
}

func formulas() map[string]f.Expr {
	r := random{rand.New(rand.NewPCG(7, 7))}
	all := map[string]f.Expr{
		"null":     f.Null(),
		"missing":  f.Sum(f.Column(size), f.Product(f.Number(-2), f.Column(team))),
		"maybe":    f.Fill(f.Case(f.In(code, "7"), f.Column(size), f.In(code, "x"), f.Null(), f.Number(3)), 9),
		"floor":    f.PositiveOr(f.Sum(f.Number(-5), f.Fill(f.Column(team), 1), f.Case(f.In(code, "7"), f.Number(1), f.Number(0))), 0.5),
		"no rule":  f.Case(f.In(lang, langs...), f.Number(1), f.Null()),
		"integers": f.Product(f.Number(2e9), f.Number(2e9), f.Number(3e-20), f.Fill(f.Column(team), 1)),
		"tie":      f.ArgMin(f.Number(5), f.Fill(f.Column(team), 5), f.Number(5)),
		"lopsided": lopsided(44),
		"lookups": f.Sum(f.Case(f.In(code, "7", "x"), f.Number(2), f.In(code, "7", "007"), f.Number(3), f.Number(5)), f.Fill(f.Column(team), 1),
			f.Product(f.Number(-4), f.Case(f.In(code, "07", "x"), f.Number(1), f.Number(0.5))), f.Case(f.In(team, "3"), f.Number(7), f.Number(0))),
		"large: bushy": f.PositiveOr(f.PositiveOr(f.PositiveOr(r.balanced(8), 1), 2), 3), // too deep for SQLite to nest
		"large: deep":  lopsided(300),
		"large: sum":   f.Sum(repeated(1201, func(int) f.Expr { return f.Case(r.condition(0), r.constant(), r.constant()) })...),
		"large: wide":  f.Least(repeated(301, func(i int) f.Expr { return f.Sum(r.number(0), f.Number(float64(i%7))) })...),
		"large: any":   f.Case(f.Any(repeated(1100, func(i int) f.Expr { return f.In(team, fmt.Sprint(2*i)) })...), f.Number(1), f.Number(2)),
	}
	for i := range 40 {
		all[fmt.Sprint("random ", i)] = r.number(3)
	}
	return all
}

func TestFormulasMeanTheSameInEveryEngine(t *testing.T) {
	data := projects(60, true)
	for _, e := range engines {
		t.Run(e.name, func(t *testing.T) {
			e.ready(t)
			var checks []check
			for name, formula := range formulas() {
				text, err := e.dialect.RenderOver("data", formula)
				if e.dialect == dialect.Excel && strings.HasPrefix(name, "large") && errors.Is(err, dialect.ErrTooLarge) {
					continue
				} else if err != nil {
					t.Fatalf("%s: %v", name, err)
				}
				c := check{name: name, expression: text}
				for _, row := range data.rows {
					c.want = append(c.want, evaluate(formula, func(name string) host.Value { return row[slices.Index(data.names, name)] }))
				}
				checks = append(checks, c)
			}
			e.verify(t, data, checks)
		})
	}
}
