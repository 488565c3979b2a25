package tabular

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/reckon/reckon/internal/cell"
	"github.com/reckon/reckon/internal/host"
)

// isTotal reports whether a row is a label such as "Total" and otherwise numbers.
func isTotal(row gridRow) bool {
	label := firstText(row)
	if len(label) < len("sum") || len(label) > 30 || strings.IndexByte("tsgamo", label[0]|0x20) < 0 {
		return false
	}
	word, rest, _ := strings.Cut(strings.ToLower(strings.TrimRight(label, ": ")), " ")
	switch word {
	case "total", "totals":
		if rest != "" && rest[0] != '(' && !cell.IsUnit(rest) && !row.afterGap {
			return false
		}
	case "grand", "overall", "sub":
		if rest != "total" {
			return false
		}
	case "subtotal", "sum", "summe", "gesamt", "totaal", "totale", "average", "avg", "mean":
		if rest != "" {
			return false
		}
	default:
		return false
	}
	n := takeCensus(row)
	return n.words == 1 && n.data()+n.years > 0
}

// isFootnote reports whether a row is a lone remark, set apart from the table.
func (g *grid) isFootnote(row gridRow) bool {
	if len(g.fields) < 2 || !row.afterGap && len(g.footer) == 0 && len(row.Cells) > 1 {
		return false
	}
	if n := takeCensus(row); n.filled != 1 || n.words != 1 {
		return false
	}
	text := firstText(row)
	remark := strings.Contains(text, ": ") || strings.Count(text, " ") >= 4 || text[0] == '*'
	return text == "```" || len(g.footer) > 0 || row.afterGap && remark
}

// sum adds up a column.
type sum struct {
	total float64
	count int
	last  host.Value
}

func (s *sum) add(v host.Value) {
	if s.last = v; v.IsNumber() {
		s.total += v.Float()
		s.count++
	}
}

// totals holds what is needed to tell a row of totals from a project called Total.
type totals struct {
	sums []sum
	line int // of the last row
}

// roundsTo reports whether x could be shown as the figure.
func roundsTo(x, figure float64) bool {
	return math.Abs(x-figure) <= min(0.5, 0.01*math.Abs(x))+1e-9*math.Abs(x)
}

// check accounts for the rows that g held back at the end. A row labelled as
// totals is left out only if one of its figures is its column's sum or mean.
func (t *totals) check(g *grid, columns []*cell.Column) (notes []string, err error) {
	if g.subtotal > 0 {
		notes = append(notes, fmt.Sprintf("%s looks like a subtotal, but is kept as data; --drop-line %d leaves it out", g.rules.Place(g.subtotal), g.subtotal))
	}
	for _, row := range g.footer {
		what := "is a footnote"
		if isTotal(row) {
			if what = "holds totals"; !t.explains(row, columns) {
				return nil, fmt.Errorf("%s: %s looks like a totals row, but its figures are not those of the rows above; pass --drop-line %d, or --keep-rows if it is data",
					g.rules.Place(row.Line), cell.Quote(firstText(row)), row.Line)
			}
		}
		notes = append(notes, fmt.Sprintf("%s (%s) %s and is left out; --keep-rows keeps it", g.rules.Place(row.Line), cell.Quote(firstText(row)), what))
	}
	if t.endsWithSums() {
		notes = append(notes, fmt.Sprintf("%s equals the sum of the rows above, like a totals row, but is kept as data; --drop-line %d leaves it out", g.rules.Place(t.line), t.line))
	}
	return notes, nil
}

func (t *totals) explains(row gridRow, columns []*cell.Column) bool {
	for i, c := range row.Cells[:min(len(row.Cells), len(columns))] {
		v, _ := columns[i].Convert(c)
		if s := t.sums[i]; v.IsNumber() && s.count > 0 && (roundsTo(s.total, v.Float()) || roundsTo(s.total/float64(s.count), v.Float())) {
			return true
		}
	}
	return false
}

// endsWithSums reports whether each number of the last row is the sum of those above it.
func (t *totals) endsWithSums() bool {
	numbers := slices.DeleteFunc(slices.Clone(t.sums), func(s sum) bool { return !s.last.IsNumber() || s.last.Float() == 0 })
	return len(numbers) > 0 && !slices.ContainsFunc(numbers, func(s sum) bool {
		return s.count < 4 || math.Abs(s.total-2*s.last.Float()) > 1e-6*math.Abs(s.total)
	})
}
