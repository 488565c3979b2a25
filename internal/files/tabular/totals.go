package tabular

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
)

// manyRows is the number of rows whose mean a row of data is unlikely to hit.
const manyRows = 10

// totals tells rows that sum up others from data, by their labels and figures.
// Where those leave a doubt, it asks.
type totals struct {
	grid    *grid
	columns []*cell.Column
	// group tallies the rows since the last subtotal, and earlier those before it.
	group, earlier  []tally
	groupRows, rows int
	// last holds each column's latest value, NULL aside, and lastLines its line.
	last      []host.Value
	lastLines []int
	// line is that of the latest row of data, and groupLine that of its group's first.
	line, groupLine int

	// subtotals are lines that the survey took for data, and data one that it took for a statistic, or 0.
	subtotals []int
	data      int
	notes     []note.Hint
}

func newTotals(g *grid, columns []*cell.Column) *totals {
	n := len(columns)
	return &totals{grid: g, columns: columns, group: make([]tally, n), earlier: make([]tally, n), last: make([]host.Value, n), lastLines: make([]int, n)}
}

// add counts a row of data.
func (t *totals) add(line int, values []host.Value) {
	if t.groupRows == 0 {
		t.groupLine = line
	}
	t.line, t.rows, t.groupRows = line, t.rows+1, t.groupRows+1
	for i, v := range values {
		if !v.IsNull() {
			t.group[i].add(v)
			t.last[i], t.lastLines[i] = v, line
		}
	}
}

// agreement reports whether some, and whether all, of a row's figures are the
// statistic of the current group or of all rows. A zero counts only if all agree.
func (t *totals) agreement(row cell.Row, s statistic) (some, all bool) {
	figures := 0
	all = true
	for i, c := range row.Cells[:min(len(row.Cells), len(t.columns))] {
		if figure, ok := t.columns[i].Figure(c); ok {
			agrees := t.group[i].gives(s, figure) || t.group[i].plus(t.earlier[i]).gives(s, figure)
			some, all, figures = some || agrees && figure != 0, all && agrees, figures+1
		}
	}
	all = all && figures > 0
	return some || all, all
}

func (t *totals) doubt(line int, what string) error {
	return t.grid.refuse(line, what, "pass {} to leave it out, or {} if it is data ({} keeps all such rows)",
		note.OptDropLine.To(line), note.OptKeepLine.To(line), note.OptKeepRows.Set())
}

func (t *totals) doubtLabel(line int, l label, agrees bool) error {
	if agrees {
		return t.doubt(line, cell.Quote(l.text)+" may sum up the rows above, or be one more of them")
	}
	return t.doubt(line, cell.Quote(l.text)+" looks like a totals row, but its figures are not those of the rows above")
}

// isSubtotal judges the row that the grid has just returned.
func (t *totals) isSubtotal(row cell.Row) (bool, error) {
	l := t.grid.label
	if l.statistic == noStatistic || l.column >= len(t.columns) || t.grid.isLevel(l) && t.grid.levels[l.text] != row.Line {
		return false, nil
	}
	some, all := t.agreement(row, l.statistic)
	namesGroup := l.group != "" && strings.EqualFold(l.group, t.last[l.column].String())
	claimed := namesGroup || l.statistic == total && l.bare() // by the label alone
	switch {
	case claimed && (some || t.groupRows == 0 && t.rows > 0), l.statistic == total && !l.leads && all && t.groupRows > 1:
	case claimed, some && l.statistic == total, all && l.statistic == mean && t.groupRows > 1:
		return false, t.doubtLabel(row.Line, l, some)
	default:
		return false, nil
	}
	for i := range t.group {
		t.earlier[i], t.group[i] = t.earlier[i].plus(t.group[i]), tally{}
	}
	t.groupRows, t.subtotals = 0, append(t.subtotals, row.Line)
	text := fmt.Sprintf("subtotals are left out (%s, the last %s in %s)",
		note.Count(len(t.subtotals), "row"), cell.Quote(l.text), t.grid.rules.Place(row.Line))
	t.notes = []note.Hint{{Kind: note.Skipped, Text: text, Remedy: note.Advise("{} keeps them", note.OptKeepRows.Set())}}
	return true, nil
}

// finish judges the rows that the grid held back at the end.
func (t *totals) finish() error {
	summed, err := t.judgeClosing()
	if err != nil {
		return err
	}
	if len(t.subtotals) > 0 && t.groupRows > 0 && !summed && !t.grid.keeps(t.groupLine) {
		return t.doubt(t.groupLine, "it follows the last totals row, like a further statistic")
	}
	for _, row := range t.grid.footer {
		what := "holds totals"
		if labelOf(row).statistic == noStatistic {
			what = "is a footnote"
		}
		if row.Line != t.data {
			t.notes = append(t.notes, leftOut(fmt.Sprintf("%s (%s) %s and is left out", t.grid.rules.Place(row.Line), cell.Quote(firstText(row)), what)))
		}
	}
	return t.checkLastRow()
}

// judgeClosing takes the labelled rows at the end as one block, and reports whether
// it holds a true total. A lone figure that agrees may be chance, unless it is a sum.
func (t *totals) judgeClosing() (summed bool, err error) {
	block := slices.DeleteFunc(slices.Clone(t.grid.footer), func(row gridRow) bool { return labelOf(row).statistic == noStatistic })
	if len(block) == 0 {
		return false, nil
	}
	first, l := block[0], labelOf(block[0])
	agreeing := 0
	for _, row := range block {
		s := labelOf(row).statistic
		some, all := t.agreement(row.Row, s)
		if summed = summed || some && s == total; all {
			agreeing++
		}
	}
	setApart := first.afterGap || len(t.subtotals) > 0 && t.groupRows == 0
	some, all := t.agreement(first.Row, l.statistic)
	switch {
	case summed, agreeing > 1, agreeing == 1 && setApart, all && l.statistic == mean && t.rows >= manyRows:
	case len(block) == 1 && t.rows == 0, len(block) == 1 && !all && !setApart && slices.Contains([]statistic{count, least, most}, l.statistic):
		t.data = first.Line
	default:
		return false, t.doubtLabel(first.Line, l, some || l.statistic == unchecked)
	}
	return summed, nil
}

// checkLastRow looks for totals without a label: each number of the last row is the sum of those above it.
func (t *totals) checkLastRow() error {
	var sums, named, unnamed bool
	for i, v := range t.last {
		inRow := t.lastLines[i] == t.line
		if all := t.group[i].plus(t.earlier[i]); inRow && v.IsNumber() && v.Float() != 0 {
			if sums = all.count >= 4 && math.Abs(all.total-2*v.Float()) <= 1e-6*math.Abs(all.total); !sums {
				return nil
			}
		} else if v.Kind == host.KindText {
			named, unnamed = named || inRow, unnamed || !inRow
		}
	}
	const what = "equals the sum of the rows above, like a totals row"
	switch {
	case !sums || t.grid.keeps(t.line):
	case unnamed && !named:
		return t.doubt(t.line, "it "+what)
	default:
		text := t.grid.rules.Place(t.line) + " " + what + ", but is kept as data"
		t.notes = append(t.notes, note.Hint{Kind: note.Suspect, Text: text, Remedy: note.Advise("{} leaves it out", note.OptDropLine.To(t.line))})
	}
	return nil
}
