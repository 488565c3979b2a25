package cell

import (
	"fmt"
	"strings"

	"github.com/reckon/reckon/internal/note"
)

// neighbours is what the columns of a file that are beyond doubt show about its writer.
type neighbours struct {
	point, comma bool
	// proven are the orders that some date demands, and usual those that punctuation suggests too.
	proven, usual Order
}

// Settle decides the type of each column. An ambiguous column follows the
// others of its file, and is an error if they do not settle it either.
func Settle(surveys []*Survey) ([]*Column, error) {
	var around neighbours
	for _, s := range surveys {
		if s.allQuantities() {
			around.point = around.point || s.comma.ruledOut.seen()
			around.comma = around.comma || s.point.ruledOut.seen()
		}
		if likely := s.likelyOrders(); s.dates > s.words+s.numbers && !s.clash.seen() && likely == likely.first() {
			if around.usual |= likely; s.orders&(DMY|MDY) != DMY|MDY {
				around.proven |= likely
			}
		}
	}
	columns := make([]*Column, len(surveys))
	for i, s := range surveys {
		columns[i] = &Column{Field: s.Field, rules: s.rules, demand: s.Type}
		if err := s.settle(columns[i], around); err != nil {
			return nil, err
		}
	}
	return columns, nil
}

func (s *Survey) settle(c *Column, around neighbours) error {
	switch {
	case s.Type == Text || s.Type == Nominal || s.Type == Bytes:
		return nil
	case s.Type.IsNumber():
		return s.settleNumbers(c, around)
	case s.Type == Dates || s.Type == Calendar:
		return s.settleDates(c, around)
	case s.Empty():
		c.Type, c.empty = Any, true
		return nil
	case s.allDates():
		return s.settleDates(c, around)
	case s.Type == NotNumeric:
		c.Type, c.Provisional = Text, s.words+s.numbers == 0
		return nil
	case s.allQuantities() && (s.strings == 0 || s.native > 0), s.native > 0 && s.numbers+s.dates+s.words+s.blobs == 0:
		return s.settleNumbers(c, around)
	case s.blobs > 0 || s.native > 0 && s.strings+s.exact > 0:
		c.Type = Any
	default:
		c.Type, c.strict = Text, s.strings+s.exact > 0
	}
	c.Provisional = s.words == 0 && !s.firstCode().seen()
	s.explainText(c)
	return nil
}

func (s *Survey) cite(w witness) string { return Quote(w.text) + " in " + s.rules.Place(w.line) }

// explainText says why a column that is mostly numbers or dates stays text.
func (s *Survey) explainText(c *Column) {
	const because = "stays text, because "
	switch {
	case s.exact > 0 || s.blobs > 0:
	case s.words > 0 && s.words <= max(s.numbers, s.dates):
		what := "number"
		if s.dates > s.numbers {
			what = "date"
		}
		c.suspect(because+s.cite(s.word)+" is not a "+what, "correct it, or pass {}", note.OptNull.To(s.word.text))
	case s.words > 0:
		if isAmount(s.word.text) {
			c.suspect(because+"its numbers have words beside them, as "+s.cite(s.word), "remove the unit to compute with them")
		}
	case s.dates > 0 && s.numbers > 0:
		c.suspect(because+"it mixes dates and numbers", "{} reads the numbers as a spreadsheet's days", s.As("date"))
	case s.otherUnit.seen():
		c.suspect(because+s.cite(s.otherUnit)+" has another unit than the numbers above it", "")
	case s.firstCode().seen():
		c.suspect(because+s.cite(s.firstCode())+" is a code whose digits a number would not keep", "{} converts it", s.As("number"))
	case s.outline.evidence() != "":
		c.suspect(because+"it holds both "+s.outline.evidence()+", like versions or numbered items", "{} converts it", s.As("number"))
	case s.numbers > 0:
		c.suspect(because+"its numbers are written as strings", "{} converts them", s.As("number"))
	}
}

// refuseMixed reports two cells that no one reading of the column suits.
func (s *Survey) refuseMixed(what string, one, other witness) error {
	cause := fmt.Errorf("column %s mixes %s: %s, but %s", s.Name, what, s.cite(one), s.cite(other))
	return note.Refuse(cause, "correct one, or keep them as written with {}", s.As("text"))
}

// isAmount reports whether text is a number with one word after it, or a fraction with one before it.
func isAmount(text string) bool {
	words := strings.Fields(text)
	isNumber := func(text string) bool { return ShapeOf(text) == LooksNumber }
	last := len(words) - 1
	return last > 0 && (isNumber(strings.Join(words[:last], " ")) || isNumber(strings.Join(words[1:], " ")) && strings.ContainsAny(words[last], ".,"))
}
