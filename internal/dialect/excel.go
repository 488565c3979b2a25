package dialect

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"

	"github.com/reckon/reckon/algorithms/formula"
	"github.com/reckon/reckon/internal/host"
)

// Excel's limits: a formula's characters and nested calls, and the characters
// of a string literal.
const (
	excelLength = 8192
	excelDepth  = 64
	excelText   = 255
)

// excelChain is the longest chain of IF, which leaves depth for what is in it.
const excelChain = 40

// excelWriter writes a formula for a row of an Excel table. It uses only
// functions that Excel 2007 has, since files spell newer ones differently. A
// number that may be missing is computed only after a test that it is not.
type excelWriter struct {
	writer
	table string
}

func renderExcel(table string, e formula.Expr) (string, error) {
	if strings.ContainsFunc(table, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '.' }) {
		return "", fmt.Errorf("table is %.40q, but the name of an Excel table has only letters, digits, periods and underscores", table)
	}
	w := &excelWriter{dialect: Excel, table: table}
	w.expr = w.write
	w.put("=")
	w.result(e)
	return w.finish(len(utf16.Encode([]rune(w.String()))), excelLength, excelDepth)
}

// result writes the outermost value, which is empty text where it is missing.
func (w *excelWriter) result(e formula.Expr) {
	switch {
	case e.Op == formula.OpNull:
		w.put(`""`)
	case e.Op == formula.OpCase:
		chain, otherwise := branches(e)
		w.cases(chain, otherwise, w.result)
	case nullable(e):
		w.form(1, `IF(@,"",@)`, missing(e), e)
	default:
		w.write(e)
	}
}

func (w *excelWriter) write(e formula.Expr) {
	switch e.Op {
	case formula.OpNumber:
		w.put(w.decimal(e.Value))
	case formula.OpNull:
		w.form(1, "NA()")
	case formula.OpColumn:
		w.put("(0+", w.cell(e.Column), ")")
	case formula.OpFill:
		if x := e.Args[0]; x.Op == formula.OpColumn {
			w.cellOr(x.Column, w.decimal(e.Value), "")
		} else {
			w.form(1, "IF(@,@,@)", missing(x), formula.Number(e.Value), x)
		}
	case formula.OpSum, formula.OpProduct:
		if e.Op == formula.OpProduct && len(e.Args) == 2 && reflect.DeepEqual(e.Args[0], e.Args[1]) {
			w.form(0, "(@)^2", e.Args[0])
		} else {
			w.arithmetic(e)
		}
	case formula.OpLn:
		w.call("LN", e.Args)
	case formula.OpExp:
		w.call("EXP", e.Args)
	case formula.OpLeast:
		w.call("MIN", grouped(e))
	case formula.OpGreatest:
		w.call("MAX", grouped(e))
	case formula.OpCase:
		chain, otherwise := branches(e)
		w.cases(chain, otherwise, w.write)
	case formula.OpPositiveOr:
		w.positiveOr(e)
	case formula.OpArgMin:
		w.argMin(e.Args)
	case formula.OpLess:
		w.compare(e.Args[0], "<", ">", e.Args[1])
	case formula.OpAtMost:
		w.compare(e.Args[0], "<=", ">=", e.Args[1])
	case formula.OpIn:
		w.in(w.cell(e.Column), e.Labels)
	case formula.OpTagged:
		w.tagged(w.cell(e.Column), e.Labels)
	case formula.OpIsMissing:
		w.put(w.cell(e.Column), `=""`)
	case formula.OpAll:
		w.logic(e, "AND", "TRUE")
	case formula.OpAny:
		w.logic(e, "OR", "FALSE")
	}
}

// cell refers to a column of the formula's own row: as it is typed inside a
// table or, given the table's name, as a file stores it.
func (w *excelWriter) cell(column string) string {
	w.refuseNUL(column)
	for _, special := range []string{"'", "[", "]", "#", "@"} {
		column = strings.ReplaceAll(column, special, "'"+special)
	}
	if w.table != "" {
		return w.table + "[[#This Row],[" + column + "]]"
	}
	return "[@[" + column + "]]"
}

// cellOr is blank for an empty cell, and otherwise the cell's number, which may
// be stored as text, followed by rest.
func (w *excelWriter) cellOr(column, blank, rest string) {
	defer w.descend(2)()
	cell := w.cell(column)
	w.put("IF(", cell, `="",`, blank, ",0+", cell, rest, ")")
}

func (w *excelWriter) compare(a formula.Expr, operator, mirrored string, b formula.Expr) {
	if a.Op == formula.OpNumber {
		a, operator, b = b, mirrored, a
	}
	switch {
	case a.Op == formula.OpColumn && b.Op == formula.OpNumber:
		w.cellOr(a.Column, "FALSE", operator+w.decimal(b.Value))
	case nullable(a) || nullable(b):
		w.form(1, "IF(@,FALSE,@"+operator+"@)", missing(formula.Sum(a, b)), a, b)
	default:
		w.form(0, "@"+operator+"@", a, b)
	}
}

// cases nests IF. A chain too long for that is halved, at the price of testing
// the first half's conditions twice.
func (w *excelWriter) cases(chain []branch, otherwise formula.Expr, value func(formula.Expr)) {
	if len(chain) == 0 {
		value(otherwise)
		return
	}
	defer w.descend(1)()
	w.put("IF(")
	taken := 1
	if len(chain) > excelChain {
		taken = len(chain) / 2
		w.anyTaken(chain[:taken])
		w.put(",")
		w.cases(chain[:taken-1], chain[taken-1].value, value)
	} else {
		w.condition(chain[0])
		w.put(",")
		value(chain[0].value)
	}
	w.put(",")
	w.cases(chain[taken:], otherwise, value)
	w.put(")")
}

func (w *excelWriter) condition(b branch) {
	if b.unless {
		w.form(1, "NOT(@)", b.condition)
	} else {
		w.write(b.condition)
	}
}

// anyTaken adds conditions up, as OR has a limit of arguments.
func (w *excelWriter) anyTaken(chain []branch) {
	for _, b := range chain {
		w.put("(")
		w.condition(b)
		w.put(")+")
	}
	w.put("0>0")
}

// positiveOr writes a long x only once, by catching a division by zero. That
// would also hide a bad cell, so the fallback reads every cell again.
func (w *excelWriter) positiveOr(e formula.Expr) {
	if x := e.Args[0]; x.Op != formula.OpSum && x.Op != formula.OpCase || nullable(x) {
		w.write(formula.Case(formula.Less(formula.Number(0), x), x, formula.Number(e.Value)))
		return
	}
	w.form(2, "IFERROR(1/(1/MAX(@,0)),@", e.Args[0], formula.Number(e.Value))
	for _, use := range e.Columns(formula.OpColumn, formula.OpIn, formula.OpTagged) {
		w.put("+0*")
		if use.Op == formula.OpColumn {
			w.cellOr(use.Column, "0", "")
		} else {
			w.put("LEN(", w.cell(use.Column), ")")
		}
	}
	w.put(")")
}

func (w *excelWriter) argMin(xs []formula.Expr) {
	positions := make([]string, len(xs))
	for i := range xs {
		positions[i] = strconv.Itoa(i + 1)
	}
	w.form(1, "MATCH(@,", formula.Least(xs...))
	w.form(2, "CHOOSE({"+strings.Join(positions, ",")+"}"+strings.Repeat(",@", len(xs))+"),0)", xs...)
}

// pieces returns text as string literals, each short enough for a formula.
func (w *excelWriter) pieces(text string) (pieces []string) {
	w.refuseNUL(text)
	// A character may count twice.
	for piece := range slices.Chunk([]rune(text), excelText/2) {
		pieces = append(pieces, `"`+strings.ReplaceAll(string(piece), `"`, `""`)+`"`)
	}
	return pieces
}

// in uses EXACT, because = ignores letter case and MATCH reads wildcards.
func (w *excelWriter) in(cell string, labels []string) {
	defer w.descend(3)()
	var tests, short []string
	labels = withTwins(labels)
	for _, label := range labels {
		tests = append(tests, w.typedTests(cell, label)...)
		pieces := w.pieces(label)
		if len(pieces) == 1 && len(labels) > 1 {
			short = append(short, pieces[0])
		} else {
			tests = append(tests, "EXACT("+cell+","+strings.Join(pieces, "&")+")")
		}
	}
	if short != nil {
		tests = append(tests, "EXACT("+cell+",{"+strings.Join(short, ",")+"})")
	}
	if len(tests) == 1 && short == nil {
		w.put(tests[0])
	} else {
		w.put("OR(", strings.Join(tests, ","), ")")
	}
}

// typedTests returns the test for a cell that holds a label as a logical value,
// a date or a number, whose text is not the label's or depends on the locale.
func (w *excelWriter) typedTests(cell, label string) []string {
	if word, ok := map[string]string{"TRUE": "TRUE", "1": "TRUE", "FALSE": "FALSE", "0": "FALSE"}[strings.ToUpper(label)]; ok {
		return []string{"AND(ISLOGICAL(" + cell + ")," + cell + "=" + word + ")"}
	}
	if t, ok := moment(label); ok && t.Year() >= 1900 {
		day := fmt.Sprintf("DATE(%d,%d,%d)", t.Year(), t.Month(), t.Day())
		if seconds := t.Sub(t.Truncate(24 * time.Hour)).Seconds(); seconds > 0 {
			return []string{fmt.Sprintf("ROUND((N(%s)-%s)*86400,0)=%.0f", cell, day, seconds)}
		}
		return []string{cell + "=" + day}
	}
	x, err := strconv.ParseFloat(label, 64)
	if err == nil && x != math.Trunc(x) && host.Real(x).String() == label {
		return []string{cell + "=" + w.decimal(x)}
	}
	return nil
}

func (w *excelWriter) logic(e formula.Expr, name, empty string) {
	if len(e.Args) == 0 {
		w.put(empty)
	} else {
		w.call(name, grouped(e))
	}
}

// missing returns the condition that the number e is missing.
func missing(e formula.Expr) formula.Expr {
	switch {
	case !nullable(e):
		return formula.Any()
	case e.Op == formula.OpNull:
		return formula.All()
	case e.Op == formula.OpColumn:
		return formula.IsMissing(e.Column)
	case e.Op == formula.OpCase: // IF can choose between conditions too
		args := slices.Clone(e.Args)
		for i := range args {
			if i%2 == 1 || i == len(args)-1 {
				args[i] = missing(args[i])
			}
		}
		return formula.Case(args...)
	}
	var conditions []formula.Expr
	for _, arg := range e.Args {
		if nullable(arg) {
			conditions = append(conditions, missing(arg))
		}
	}
	return formula.Any(conditions...)
}
