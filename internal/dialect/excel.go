package dialect

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/reckon/reckon/algorithms/formula"
)

// Excel's limits: a formula's characters and nested calls, the characters of a
// string literal, and the conditions of one IFS.
const (
	excelLength   = 8192
	excelDepth    = 64
	excelText     = 255
	excelBranches = 126
)

// excelWriter writes a formula for a row of an Excel table. Inside it a missing
// number is #N/A, which arithmetic passes on as SQL does NULL.
type excelWriter struct {
	writer
	table string
}

func renderExcel(table string, e formula.Expr) (string, error) {
	if strings.ContainsFunc(table, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '.' }) {
		return "", fmt.Errorf("table is %.40q, but the name of an Excel table has only letters, digits, periods and underscores", table)
	}
	w := &excelWriter{writer: writer{dialect: Excel, callCost: 1}, table: table}
	w.expr = w.write
	if nullable(e) {
		w.form(1, `=IFNA(@,"")`, e)
	} else {
		w.form(0, "=@", e)
	}
	return w.finish(len(utf16.Encode([]rune(w.String()))), excelLength, excelDepth)
}

func (w *excelWriter) write(e formula.Expr) {
	switch e.Op {
	case formula.OpNumber:
		w.put(w.decimal(e.Value))
	case formula.OpNull:
		w.form(1, "NA()")
	case formula.OpColumn:
		w.cellOr(e.Column, "NA()")
	case formula.OpFill:
		if x := e.Args[0]; x.Op == formula.OpColumn {
			w.cellOr(x.Column, w.decimal(e.Value))
		} else {
			w.form(1, "IFNA(@,@)", x, formula.Number(e.Value))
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
		w.cases(branches(e))
	case formula.OpPositiveOr:
		w.positiveOr(e)
	case formula.OpArgMin:
		w.argMin(e.Args)
	case formula.OpLess:
		w.compare("@<@", e.Args)
	case formula.OpAtMost:
		w.compare("@<=@", e.Args)
	case formula.OpIn:
		w.in(w.cell(e.Column), e.Labels)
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

// cellOr is a cell's number, which may be stored as text, or blank if it is empty.
func (w *excelWriter) cellOr(column, blank string) {
	defer w.descend(2)()
	cell := w.cell(column)
	w.put("IF(", cell, `="",`, blank, ",0+", cell, ")")
}

func (w *excelWriter) compare(template string, args []formula.Expr) {
	if anyNullable(args) {
		w.form(1, "IFNA("+template+",FALSE)", args...)
	} else {
		w.form(0, template, args...)
	}
}

// cases nests IF, which every spreadsheet has, unless the chain is long.
func (w *excelWriter) cases(chain []branch, otherwise formula.Expr) {
	if len(chain) == 0 {
		w.write(otherwise)
		return
	}
	defer w.descend(1)()
	opening, closing, arms := "IF(", "", 1
	if len(chain)+w.depth > excelDepth*3/4 {
		opening, closing, arms = "IFS(", "TRUE,", min(len(chain), excelBranches)
	}
	w.put(opening)
	for _, b := range chain[:arms] {
		if b.unless {
			w.form(1, "NOT(@),@,", b.condition, b.value)
		} else {
			w.form(0, "@,@,", b.condition, b.value)
		}
	}
	w.put(closing)
	w.cases(chain[arms:], otherwise)
	w.put(")")
}

// positiveOr writes x only once, by catching a division by zero. That would
// also hide a bad cell, so the fallback reads every cell again.
func (w *excelWriter) positiveOr(e formula.Expr) {
	w.form(2, "IFERROR(1/(1/MAX(@,0)),@", e.Args[0], formula.Number(e.Value))
	var seen []string
	var reread func(e formula.Expr)
	reread = func(e formula.Expr) {
		if e.Column != "" && e.Op != formula.OpIsMissing && !slices.Contains(seen, e.Column) {
			seen = append(seen, e.Column)
			if w.put("+0*"); e.Op == formula.OpColumn {
				w.cellOr(e.Column, "0")
			} else {
				w.put("LEN(", w.cell(e.Column), ")")
			}
		}
		for _, arg := range e.Args {
			reread(arg)
		}
	}
	reread(e.Args[0])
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

// in uses EXACT, because = ignores letter case and MATCH reads wildcards.
func (w *excelWriter) in(cell string, labels []string) {
	defer w.descend(2)()
	var tests, short []string
	for _, label := range labels {
		w.refuseNUL(label)
		var pieces []string
		// A character may count twice.
		for piece := range slices.Chunk([]rune(label), excelText/2) {
			pieces = append(pieces, `"`+strings.ReplaceAll(string(piece), `"`, `""`)+`"`)
		}
		if len(pieces) == 1 && len(labels) > 1 {
			short = append(short, pieces[0])
		} else {
			tests = append(tests, "EXACT("+cell+","+strings.Join(pieces, "&")+")")
		}
	}
	if short != nil {
		tests = append(tests, "EXACT("+cell+",{"+strings.Join(short, ",")+"})")
	}
	if len(labels) == 1 {
		w.put(tests[0])
	} else {
		w.put("OR(", strings.Join(tests, ","), ")")
	}
}

func (w *excelWriter) logic(e formula.Expr, name, empty string) {
	if len(e.Args) == 0 {
		w.put(empty)
	} else {
		w.call(name, grouped(e))
	}
}
