package layout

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

// Totals tells rows that sum up others from data, by their labels and figures.
// Where those leave a doubt, it asks.
type Totals struct {
	grid    *Grid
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

// Totals returns a judge of the rows that Next returns, or nil if they are all data.
func (g *Grid) Totals(columns []*cell.Column) *Totals {
	if g.options.KeepRows || g.options.judged || g.outline != nil {
		return nil
	}
	n := len(columns)
	return &Totals{
		grid: g, columns: columns,
		group: make([]tally, n), earlier: make([]tally, n), last: make([]host.Value, n), lastLines: make([]int, n),
	}
}

// Add counts a row of data.
func (t *Totals) Add(line int, values []host.Value) {
	if t.groupRows == 0 {
		t.groupLine = line
	}
	t.line, t.rows, t.groupRows = line, t.rows+1, t.groupRows+1
	for i, v := range values {
		if v.IsNumber() {
			t.group[i].add(v.Float())
		}
		if !v.IsNull() {
			t.last[i], t.lastLines[i] = v, line
		}
	}
}

// agreement is how well a row's figures match a statistic of the current group or of all rows.
type agreement struct {
	// some is set if one matches. A zero counts only if all do.
	some, all bool
	// byChance is set if only one matches, over few rows, and another is nothing that a row of totals would show.
	byChance bool
}

func (t *Totals) agreement(row cell.Row, s statistic) agreement {
	var figures, matches, telling int
	var odd bool
	for i, c := range row.Cells[:min(len(row.Cells), len(t.columns))] {
		figure, ok := t.columns[i].Figure(c)
		if !ok {
			continue
		}
		figures++
		if !t.gives(i, s, figure) {
			odd = odd || t.rows < manyRows && !t.explains(row, i, figure)
			continue
		}
		matches++
		if figure != 0 {
			telling++
		}
	}
	all := figures > 0 && matches == figures
	return agreement{some: all || telling > 0, all: all, byChance: telling == 1 && odd}
}

func (t *Totals) gives(column int, s statistic, figure float64) bool {
	return t.group[column].gives(s, figure) || t.group[column].plus(t.earlier[column]).gives(s, figure)
}

// explains reports whether a figure that is no sum may yet stand among totals: as a mean, a count, a share or a ratio of two others.
func (t *Totals) explains(row cell.Row, column int, figure float64) bool {
	if figure == 0 || t.columns[column].Unit == "%" || t.gives(column, mean, figure) || t.gives(column, count, figure) {
		return true
	}
	var others []float64
	for i, c := range row.Cells[:min(len(row.Cells), len(t.columns))] {
		if other, ok := t.columns[i].Figure(c); ok && i != column && other != 0 {
			others = append(others, other)
		}
	}
	return slices.ContainsFunc(others, func(a float64) bool {
		return slices.ContainsFunc(others, func(b float64) bool { return roundsTo(a/b, figure) })
	})
}

func (t *Totals) doubt(line int, what string) error {
	return t.grid.refuse(line, what, "pass {} to leave it out, or {} if it is data ({} keeps all such rows)",
		note.OptDropLine.To(line), note.OptKeepLine.To(line), note.OptKeepRows.Set())
}

func (t *Totals) doubtLabel(line int, l label, agrees bool) error {
	if agrees {
		return t.doubt(line, cell.Quote(l.text)+" may sum up the rows above, or be one more of them")
	}
	return t.doubt(line, cell.Quote(l.text)+" looks like a totals row, but its figures are not those of the rows above")
}

// IsSubtotal judges the row that the grid has just returned.
func (t *Totals) IsSubtotal(row cell.Row) (bool, error) {
	l := t.grid.label
	knownLevel := l.statistic != noStatistic && t.grid.isLevel(l) && t.grid.levels[l.text] != row.Line
	if l.statistic == noStatistic || l.column >= len(t.columns) || knownLevel {
		return false, nil
	}
	agrees := t.agreement(row, l.statistic)
	namesGroup := l.group != "" && strings.EqualFold(l.group, t.last[l.column].String())
	claimed := namesGroup || l.statistic == total && l.bare() // by the label alone
	borneOut := agrees.some && (namesGroup || !agrees.byChance)
	followsSubtotal := t.groupRows == 0 && t.rows > 0
	sumsGroup := l.statistic == total && !l.leads && agrees.all && t.groupRows > 1
	averagesGroup := l.statistic == mean && agrees.all && t.groupRows > 1
	switch {
	case claimed && (borneOut || followsSubtotal), sumsGroup:
	case claimed, agrees.some && l.statistic == total, averagesGroup:
		return false, t.doubtLabel(row.Line, l, agrees.some)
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

// Verdict is what a whole reading has shown about the rows that are no data.
type Verdict struct {
	Notes []note.Hint
	// Again, if set, holds the options for a second reading, because the first took some row for what it is not.
	Again *Options
}

// Finish judges the rows that the grid held back at the end.
func (t *Totals) Finish() (Verdict, error) {
	if err := t.judgeFooter(); err != nil || len(t.subtotals) == 0 && t.data == 0 {
		return Verdict{Notes: t.notes}, err
	}
	again := t.grid.options
	again.judged, again.DropLines = true, slices.Concat(again.DropLines, t.subtotals)
	for _, row := range t.grid.footer {
		if row.Line != t.data {
			again.DropLines = append(again.DropLines, row.Line)
		}
	}
	slices.Sort(again.DropLines)
	return Verdict{Notes: t.notes, Again: &again}, nil
}

func (t *Totals) judgeFooter() error {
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
			text := fmt.Sprintf("%s (%s) %s and is left out", t.grid.rules.Place(row.Line), cell.Quote(firstText(row)), what)
			t.notes = append(t.notes, leftOut(text))
		}
	}
	return t.checkLastRow()
}

// judgeClosing takes the labelled rows at the end as one block, and reports whether
// it holds a true total. A lone figure that agrees may be chance, unless it is a sum.
func (t *Totals) judgeClosing() (summed bool, err error) {
	block := slices.DeleteFunc(slices.Clone(t.grid.footer), func(row gridRow) bool { return labelOf(row).statistic == noStatistic })
	if len(block) == 0 {
		return false, nil
	}
	first, l := block[0], labelOf(block[0])
	setApart := first.afterGap || len(t.subtotals) > 0 && t.groupRows == 0
	agreeing := 0
	for _, row := range block {
		s := labelOf(row).statistic
		agrees := t.agreement(row.Row, s)
		if s == total && agrees.some && (!agrees.byChance || setApart || len(block) > 1) {
			summed = true
		}
		if agrees.all {
			agreeing++
		}
	}
	agrees := t.agreement(first.Row, l.statistic)
	tellingMean := agrees.all && l.statistic == mean && t.rows >= manyRows
	likeName := !agrees.all && !setApart && (l.statistic == count || l.statistic == least || l.statistic == most)
	switch {
	case summed, agreeing > 1, agreeing == 1 && setApart, tellingMean:
	case len(block) == 1 && (t.rows == 0 || likeName):
		t.data = first.Line
	default:
		return false, t.doubtLabel(first.Line, l, agrees.some || l.statistic == unchecked)
	}
	return summed, nil
}

// checkLastRow looks for totals without a label: each number of the last row is the sum of those above it.
func (t *Totals) checkLastRow() error {
	var sums, named, unnamed bool
	for i, v := range t.last {
		inRow := t.lastLines[i] == t.line
		if inRow && v.IsNumber() && v.Float() != 0 {
			all := t.group[i].plus(t.earlier[i])
			sums = all.count >= 4 && math.Abs(all.total-2*v.Float()) <= 1e-6*math.Abs(all.total)
			if !sums {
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
