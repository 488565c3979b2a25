package dialect

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/reckon/reckon/algorithms/formula"
)

type sqlWriter struct {
	writer
	*engine
	table string
	// A case within a case that has at most spread leaves joins the outer one.
	spread int
	// atEdge is set while writing what is compared with a bound that a 32-bit float could miss.
	atEdge bool
}

// renderSQL trades length for depth only as far as the dialect makes it.
func renderSQL(d Dialect, table string, e formula.Expr) (string, error) {
	for spread := 0; ; spread = 16 * max(spread, 1) {
		w := &sqlWriter{dialect: d, gap: " ", tokenCost: 1, engine: d.engine(), table: table, spread: spread}
		w.expr = w.write
		w.guarded(e)
		if w.writer.deepest <= w.engine.deepest || w.Len() > w.longest || spread >= 4096 {
			return w.finish(w.Len(), w.longest, w.engine.deepest)
		}
	}
}

// guarded writes the whole expression. SQLite would cast a word to 0 and 1,200
// to 1, so a number first fails on such text, as it does in predict and in other
// engines. A bad JSON path is the one way to fail there with words of one's own.
func (w *sqlWriter) guarded(e formula.Expr) {
	uses := e.Columns(formula.OpColumn)
	if w.dialect != SQLite || e.IsCondition() || len(uses) == 0 {
		w.result(e)
		return
	}
	w.put("CASE")
	for _, use := range uses {
		column := w.column(use.Column)
		w.put(" WHEN nullif(", column, ", '') <> CAST(", column, " AS NUMERIC) THEN json_extract('{}', ",
			w.text("not a number in "+use.Column+": "), " || ", column, ")")
	}
	defer w.descend(4)()
	w.put(" ELSE ")
	w.result(e)
	w.put(" END")
}

// result writes the outermost value. Whole constants stay integers there, as
// the numbers of clusters and rules are.
func (w *sqlWriter) result(e formula.Expr) {
	switch {
	case e.Op == formula.OpNumber && e.Value == math.Trunc(e.Value) && math.Abs(e.Value) < 1e6:
		w.put(w.decimal(e.Value))
	case e.Op == formula.OpCase:
		w.cases(e, w.result)
	default:
		w.operand(0, e, formula.OpAny, formula.OpSum)
	}
}

func (w *sqlWriter) write(e formula.Expr) {
	switch e.Op {
	case formula.OpNumber:
		w.form(4, w.number(e.Value)) // a sign, or the comma before it
	case formula.OpNull:
		w.put("CAST(NULL AS ", w.float, ")")
	case formula.OpColumn:
		w.numberIn(w.column(e.Column))
	case formula.OpFill:
		w.form(3, "coalesce(@, @)", e.Args[0], formula.Number(e.Value))
	case formula.OpSum, formula.OpProduct:
		w.arithmetic(e)
	case formula.OpLn:
		w.call("ln", e.Args)
	case formula.OpExp:
		w.call("exp", e.Args)
	case formula.OpLeast:
		w.call(w.least, grouped(e))
	case formula.OpGreatest:
		w.call(w.greatest, grouped(e))
	case formula.OpCase:
		w.cases(e, w.write)
	case formula.OpPositiveOr:
		w.form(9, "coalesce(nullif("+w.greatest+"(@, 0), 0), @)", e.Args[0], formula.Number(e.Value))
	case formula.OpArgMin:
		w.argMin(e.Args)
	case formula.OpLess, formula.OpAtMost:
		w.compare(e)
	case formula.OpIn:
		w.in(w.column(e.Column), e.Labels)
	case formula.OpTagged:
		w.tagged(w.column(e.Column), e.Labels)
	case formula.OpIsMissing:
		w.isMissing(w.column(e.Column))
	case formula.OpAll:
		w.logic(e, " AND ", "1 = 1")
	case formula.OpAny:
		w.logic(e, " OR ", "1 = 0")
	}
}

// numberIn writes a column's number.
func (w *sqlWriter) numberIn(column string) {
	defer w.descend(8)()
	number := of(w.asFloat, column)
	if w.atEdge && w.single != "" {
		number = "CASE WHEN " + of(w.single, column) + " THEN " + of(w.asFloat, w.asText(column)) + " ELSE " + number + " END"
	}
	w.put(of(w.notNaN, number))
}

// singleMisses reports whether a 32-bit float can fall on another side of the
// bound than the decimal that it shows, which is what import reads. Its 0.7,
// for one, widens to 0.699999988.
func singleMisses(bound float64) bool {
	widened := float64(float32(bound))
	shown, _ := strconv.ParseFloat(strconv.FormatFloat(widened, 'g', -1, 32), 64)
	return cmp.Compare(shown, bound) != cmp.Compare(widened, bound)
}

func (w *sqlWriter) column(name string) string {
	w.refuseNUL(w.table + name)
	var qualifier strings.Builder
	for part := range strings.FieldsFuncSeq(w.table, func(r rune) bool { return r == '.' }) {
		qualifier.WriteString(w.name(part) + ".")
	}
	return qualifier.String() + w.name(name)
}

func (w *sqlWriter) number(x float64) string {
	switch text := w.decimal(x); {
	case strings.Contains(text, "E"):
		return text
	case w.dialect == Postgres && !strings.Contains(text, "."):
		return text + ".0" // integers would overflow
	default:
		return text + w.suffix
	}
}

func (w *sqlWriter) cases(e formula.Expr, value func(formula.Expr)) {
	w.put("CASE")
	if otherwise := w.arms(nil, e, value); otherwise.Op != formula.OpNull {
		defer w.descend(4)()
		w.put(" ELSE ")
		value(otherwise)
	}
	w.put(" END")
}

// arms writes the arms of e, each under the conditions of path as well, and
// returns the value that is left over.
func (w *sqlWriter) arms(path []branch, e formula.Expr, value func(formula.Expr)) formula.Expr {
	defer w.descend(6 * (1 - min(len(path), 1)))()
	chain, otherwise := branches(e)
	for _, b := range chain {
		tests := append(slices.Clip(path), b)
		if w.spread > 0 && leaves(b.value) <= w.spread {
			b.value = w.arms(tests, b.value, value)
		}
		w.put(" WHEN ")
		for i, test := range tests {
			if i > 0 {
				w.put(" AND ")
			}
			w.test(test)
		}
		w.put(" THEN ")
		value(b.value)
	}
	return otherwise
}

func (w *sqlWriter) test(b branch) {
	switch c := b.condition; {
	case !b.unless:
		w.operand(0, c, formula.OpAny)
	case c.Op == formula.OpAtMost && !anyNullable(c.Args):
		w.write(formula.Less(c.Args[1], c.Args[0]))
	default:
		// SQLite would read TRUE as a column's name, if there were one.
		w.form(4, "NOT coalesce(@, 1 = 0)", c)
	}
}

func (w *sqlWriter) argMin(xs []formula.Expr) {
	least := formula.Least(xs...)
	switch {
	case len(xs) == 1:
		w.put("1")
	case w.dialect == Spark: // its CASE would repeat the operand in every arm
		w.put("array_position(")
		w.call("array", xs)
		w.form(5, ", @)", least)
	case w.dialect == DuckDB: // likewise
		w.put("list_position(")
		w.call("list_value", xs)
		w.form(5, ", @)", least)
	default:
		w.form(1, "CASE @", least)
		for i, x := range xs[:len(xs)-1] {
			w.form(4, " WHEN @ THEN "+strconv.Itoa(i+1), x)
		}
		w.put(" ELSE ", strconv.Itoa(len(xs)), " END")
	}
}

// compare writes a comparison, with a constant on the right.
func (w *sqlWriter) compare(e formula.Expr) {
	x, bound, operator := e.Args[0], e.Args[1], " <"
	// above is whether values equal to the bound go with the larger ones.
	above := e.Op == formula.OpLess
	if x.Op == formula.OpNumber && bound.Op != formula.OpNumber {
		x, bound, operator, above = bound, x, " >", !above
	}
	if e.Op == formula.OpAtMost {
		operator += "="
	}
	outer := w.atEdge
	w.atEdge = bound.Op == formula.OpNumber && singleMisses(bound.Value)
	w.operand(0, x)
	w.atEdge = outer
	w.put(operator, " ")
	if w.dialect == SQLite && bound.Op == formula.OpNumber {
		w.put(sqliteBound(w.decimal(bound.Value), bound.Value, above))
	} else {
		w.operand(1, bound)
	}
}

// sqliteBound returns the literal for a bound x, whose shortest spelling is
// text. Older SQLite rounds a decimal twice, to 64 bits and then 53, and so
// misreads about one in 2,000 as the next float. Such a bound is moved to take
// in both readings, as a value may be stored either as a float or as text, and
// gets enough digits to be read exactly.
func sqliteBound(text string, x float64, above bool) string {
	wide, _, err := big.ParseFloat(text, 10, 64, big.ToNearestEven)
	if err != nil {
		return text
	}
	switch misread, _ := wide.Float64(); {
	case misread == x:
		return text
	case above:
		x = min(x, misread)
	default:
		x = max(x, misread)
	}
	return strconv.FormatFloat(x, 'g', 18, 64)
}

func (w *sqlWriter) logic(e formula.Expr, operator, empty string) {
	if len(e.Args) == 0 {
		w.put(empty)
	}
	for i, arg := range grouped(e) {
		if i > 0 {
			w.put(operator)
		}
		if len(e.Args) > widest {
			w.operand(i, arg, formula.OpAny, formula.OpAll)
		} else {
			w.operand(i, arg, formula.OpAny)
		}
	}
}
