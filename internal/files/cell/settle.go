package cell

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/reckon/reckon/internal/note"
)

// neighbours is what the columns of a file that are beyond doubt show about its writer.
type neighbours struct {
	point, comma bool
	// proven are the orders that some date demands, and usual those that punctuation suggests too.
	proven, usual Order
	// languages are those that have every month's name.
	languages Languages
}

func (n *neighbours) include(s *Survey) {
	if s.allQuantities() {
		n.point = n.point || s.comma.ruledOut.seen()
		n.comma = n.comma || s.point.ruledOut.seen()
	}
	if s.dates <= s.words+s.numbers {
		return
	}
	n.languages &= s.languages
	if likely := s.likelyOrders(); !s.clash.seen() && likely == likely.first() {
		n.usual |= likely
		if s.orders&(DMY|MDY) != DMY|MDY {
			n.proven |= likely
		}
	}
}

// Settle decides the type of each column. An ambiguous column follows the
// others of its file, and is an error if they do not settle it either.
func Settle(surveys []*Survey, rules *Rules) ([]*Column, error) {
	around := neighbours{languages: cmp.Or(rules.Languages, anyLanguage)}
	for _, s := range surveys {
		if !s.Nested {
			around.include(s)
		}
	}
	columns := make([]*Column, len(surveys))
	for i, s := range surveys {
		columns[i] = s.column()
		err := s.settle(columns[i], around)
		if err != nil && s.Type == Any && (s.Incidental || s.Nested) {
			columns[i], err = s.ambiguous(err), nil
		}
		if err != nil {
			return nil, err
		}
	}
	return columns, nil
}

func (s *Survey) column() *Column { return &Column{Field: s.Field, rules: s.rules, demand: s.Type} }

// ambiguous returns the column as text, with the reason as a note.
func (s *Survey) ambiguous(reason error) *Column {
	c := s.column()
	c.Type, c.Provisional = Text, true
	if refusal, ok := errors.AsType[*note.Refusal](reason); ok && !s.Nested {
		text := refusal.Cause.Error() + ", so it stays text"
		c.notes = []note.Hint{{Kind: c.textKind(), Column: s.Name, Topic: "stays text", Text: text, Remedy: refusal.Remedy}}
	}
	return c
}

func (s *Survey) settle(c *Column, around neighbours) error {
	switch {
	case s.Type == Text || s.Type == Nominal || s.Type == Bytes:
		return nil
	case s.demandsHours():
		if err := s.settleDecimal(c, around); err != nil {
			return err
		}
		return s.settleHours(c)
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
	case s.holdsNumbers():
		return s.settleNumbers(c, around)
	case s.durations.pure() && s.meansHours():
		return s.settleHours(c)
	case s.blobs > 0 || s.native > 0 && s.strings+s.exact > 0:
		c.Type = Any
	default:
		c.Type, c.strict = Text, s.strings+s.exact > 0
	}
	c.Provisional = s.words == 0 && !s.firstCode().seen() || s.mayProveDurations()
	if !s.explainDurations(c) {
		s.explainText(c)
	}
	return nil
}

// holdsNumbers reports whether the column is numbers. A typed format's strings are so only beside its own numbers.
func (s *Survey) holdsNumbers() bool {
	onlyInfinite := s.native > 0 && s.numbers+s.dates+s.words+s.blobs == 0
	return s.allQuantities() && (s.strings == 0 || s.native > 0) || onlyInfinite
}

func (s *Survey) cite(w witness) string { return Quote(w.text) + " in " + s.rules.Place(w.line) }

// explainText says why a column that is mostly numbers or dates stays text.
func (s *Survey) explainText(c *Column) {
	convert := note.Advise("{} converts it", s.As("number"))
	switch {
	case s.exact > 0 || s.blobs > 0:
	case s.words > 0 && s.words <= max(s.numbers, s.dates):
		switch {
		case s.dates > s.numbers:
			c.staysText(s.cite(s.word)+" is not a date", correct(s.word.text))
		case isBand(s.word.text):
			c.staysText(s.cite(s.word)+" is a band and not a number", note.Remedy{})
		default:
			c.staysText(s.cite(s.word)+" is not a number", correct(s.word.text))
		}
	case s.words > 0:
		if !s.Incidental && !s.Nested && isAmount(s.word.text) {
			c.staysText("its numbers have words beside them, as "+s.cite(s.word), note.Advise("remove the unit to compute with them"))
		}
	case s.dates > 0 && s.numbers > 0:
		c.staysText("it mixes dates and numbers", note.Advise("{} reads the numbers as a spreadsheet's days", s.As("date")))
	case s.dates > 0 && s.languages == 0:
		c.staysText("its month names are of no one language", note.Advise("{} converts it", s.As("date")))
	case s.otherUnit.seen():
		c.staysText(s.cite(s.otherUnit)+" has another unit than the numbers above it", note.Remedy{})
	case s.firstCode().seen():
		c.staysText(s.cite(s.firstCode())+" is a code whose digits a number would not keep", convert)
	case s.outline.evidence() != "":
		c.staysText("it holds both "+s.outline.evidence()+", like versions or numbered items", convert)
	case s.numbers > 0:
		c.staysText("its numbers are written as strings", note.Advise("{} converts them", s.As("number")))
	}
}

// isBand reports whether text is a range of numbers, as 5-8, 20+ or <3.
func isBand(text string) bool {
	text = strings.Replace(narrow(text), " to ", "-", 1)
	return strings.ContainsFunc(text, unicode.IsDigit) && strings.ContainsAny(text, "-+<>≤≥") && strings.Trim(text, "0123456789.,-+<>≤≥= ") == ""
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
	if last < 1 {
		return false
	}
	endsInFraction := isNumber(strings.Join(words[1:], " ")) && strings.ContainsAny(words[last], ".,")
	return isNumber(strings.Join(words[:last], " ")) || endsInFraction
}
