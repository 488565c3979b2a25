package tabular

import (
	"strings"

	"github.com/reckon/reckon/internal/files/cell"
)

// statistic is what a row's label says about its figures.
type statistic uint8

const (
	noStatistic statistic = iota
	total
	mean
	count
	least
	most
	// unchecked needs more than running sums to confirm, as a median does.
	unchecked
)

func statisticNamed(name string) statistic {
	var lower [len("standard deviation")]byte
	if len(name) < len("sum") || len(name) > len(lower) {
		return noStatistic
	}
	for i := range len(name) {
		lower[i] = name[i] | 0x20 // spaces and hyphens have this bit already
	}
	switch string(lower[:len(name)]) {
	case "total", "totals", "subtotal", "sub total", "sub-total", "grand total", "overall total", "sum",
		"summe", "gesamt", "ergebnis", "gesamtergebnis", "zwischensumme", "totaal", "totale":
		return total
	case "average", "avg", "mean", "grand average", "mittelwert":
		return mean
	case "count", "grand count":
		return count
	case "min", "minimum", "grand min":
		return least
	case "max", "maximum", "grand max":
		return most
	case "median", "stdev", "stddev", "std", "std dev", "std. dev.", "standard deviation", "variance":
		return unchecked
	}
	return noStatistic
}

// label is the text of a row that may sum up others. It may as well be data: Total
// is a company, Average a level of complexity and Max a person.
type label struct {
	text      string
	column    int
	statistic statistic
	// group is the rest of a label such as "Java Total" or "Total for Java".
	group string
	// leads is set if the statistic stands before the group.
	leads bool
}

// bare reports whether the label names a statistic and nothing else.
func (l label) bare() bool { return l.statistic != noStatistic && l.group == "" }

// labelOf returns the label of a row that is one such text and otherwise numbers, or the zero label.
func labelOf(row gridRow) label {
	column := 0
	for column < len(row.Cells) && row.Cells[column].Blank() {
		column++
	}
	if column == len(row.Cells) {
		return label{}
	}
	l := label{text: cell.Trim(row.Cells[column].Text), column: column}
	name := strings.TrimSuffix(l.text, ":")
	if l.statistic = statisticNamed(name); l.statistic == noStatistic {
		first, rest, spaced := strings.Cut(name, " ")
		if !spaced {
			return label{}
		}
		last := strings.LastIndexByte(name, ' ')
		if l.statistic, l.group = statisticNamed(name[last+1:]), name[:last]; l.statistic == noStatistic {
			l.statistic, l.group, l.leads = statisticNamed(first), strings.TrimPrefix(rest, "for "), true
		}
		if l.statistic == noStatistic {
			return label{}
		}
		if l.leads && l.statistic == total && (row.afterGap || strings.HasPrefix(rest, "(") || cell.IsUnit(rest)) {
			l.group = ""
		}
	}
	if n := takeCensus(row); n.words != 1 || n.data()+n.years == 0 {
		return label{}
	}
	return l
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
