package layout

import (
	"slices"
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
		"summe", "gesamt", "ergebnis", "gesamtergebnis", "zwischensumme", "totaal", "totale",
		"total time", "temps total", "gesamtzeit":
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
	column := slices.IndexFunc(row.Cells, func(c cell.Cell) bool { return !c.Blank() })
	if column < 0 {
		return label{}
	}
	l := parseLabel(cell.Trim(row.Cells[column].Text), row.afterGap)
	if l.statistic == noStatistic || !takeCensus(row).isLabelledFigures() {
		return label{}
	}
	l.column = column
	return l
}

// parseLabel finds a statistic in the whole text, at its end or at its start.
func parseLabel(text string, afterGap bool) label {
	name := strings.TrimSuffix(text, ":")
	if s := statisticNamed(name); s != noStatistic {
		return label{text: text, statistic: s}
	}
	group, last, spaced := strings.CutLast(name, " ")
	if !spaced {
		return label{}
	}
	if s := statisticNamed(last); s != noStatistic {
		return label{text: text, statistic: s, group: group}
	}
	first, rest, _ := strings.Cut(name, " ")
	l := label{text: text, statistic: statisticNamed(first), group: strings.TrimPrefix(rest, "for "), leads: true}
	if l.statistic == total && (afterGap || strings.HasPrefix(rest, "(") || cell.IsUnit(rest)) {
		l.group = ""
	}
	return l
}

// isFootnote reports whether a row is a lone remark, set apart from the table.
func (g *Grid) isFootnote(row gridRow) bool {
	setApart := row.afterGap || len(g.footer) > 0 || len(row.Cells) == 1
	if len(g.fields) < 2 || !setApart {
		return false
	}
	if n := takeCensus(row); n.filled != 1 || n.words != 1 {
		return false
	}
	text := firstText(row)
	remark := strings.Contains(text, ": ") || strings.Count(text, " ") >= 4 || text[0] == '*'
	return text == "```" || len(g.footer) > 0 || row.afterGap && remark
}
