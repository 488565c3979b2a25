package cell

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reckon/reckon/internal/note"
)

func (s *Survey) settleDecimal(c *Column, around neighbours) error {
	c.decimal = '.'
	switch {
	case s.rules.Decimal != 0:
		c.decimal = s.rules.Decimal
	case s.point.ruledOut.seen() && s.comma.ruledOut.seen():
		return s.refuseMixed("decimal marks", s.comma.ruledOut, s.point.ruledOut)
	case s.point.ruledOut.seen():
		c.decimal = ','
		c.remark("commas", "has decimal commas, as "+s.cite(s.point.ruledOut))
	case s.comma.ruledOut.seen():
	case s.twoValues.seen():
		return s.guessDecimal(c, around)
	default:
		c.decimal = 0 // no mark has been seen, so the first must be surveyed
	}
	return nil
}

func (s *Survey) settleNumbers(c *Column, around neighbours) error {
	if err := s.settleDecimal(c, around); err != nil {
		return err
	}
	c.Unit = s.unit
	fraction := s.infinite || c.decimal == ',' && s.comma.fraction || c.decimal != ',' && s.point.fraction
	switch {
	case s.Type == Integer || s.Type == Real:
	case fraction && s.wide:
		c.Type = Numeric
	case fraction || s.numbers == 0:
		c.Type, c.Provisional = Real, c.Provisional || s.numbers == 0
	default:
		c.Type = Integer
	}
	if s.Type == Any && fraction && !s.outline.ruledOut {
		c.outline = &s.outline
	}
	if s.unit == "%" {
		c.remark("percent", "holds percentages, stored as fractions")
	} else if s.unit != "" {
		c.remark("in "+s.unit, "is in "+s.unit+"; the unit is left out")
	}
	if s.Type == Any && s.least > unixDay && s.most < latestLikelyDay && namesDate(s.Name) {
		c.Provisional = true
		c.add(note.Suspect, "serial", "may hold dates as a spreadsheet's serial numbers", note.Advise("{} converts them", s.As("date")))
	}
	return nil
}

// latestLikelyDay is a serial number in 2050.
const latestLikelyDay = 55000

func namesDate(name string) bool {
	name = strings.ToLower(name)
	words := []string{"date", "start", "finish", "created", "closed", "due"}
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) })
}

// guessDecimal settles a column whose only marks stand before three digits.
// 1.234 is taken at face value unless something in the file speaks for commas.
func (s *Survey) guessDecimal(c *Column, around neighbours) error {
	dotted := strings.Contains(s.twoValues.text, ".")
	switch {
	case dotted && !around.comma && (around.point || !s.suggestsThousands()):
		c.allMarked = !around.point && s.mostBare == 0
		return nil
	case !dotted && !around.comma && !around.point && (s.unit == "$" || s.unit == "£"):
		c.guess("reads "+s.doubtfulAs('.')+", since money seldom has three decimals", note.OptDecimal)
		return nil
	case around.comma && !around.point && (!dotted || s.rules.Separator != ','):
		c.decimal = ','
	case !around.point || around.comma:
		cause := fmt.Errorf("column %s: %s is %s with a decimal point and %s with a decimal comma, and no other value tells which",
			s.Name, s.cite(s.twoValues), parseNumber(s.twoValues.text, '.').value, parseNumber(s.twoValues.text, ',').value)
		return note.Refuse(cause, "pass {} or {}", note.OptDecimal.To("point"), note.OptDecimal.To("comma"))
	}
	c.guess("follows the other columns in reading "+s.doubtfulAs(c.decimal), note.OptDecimal)
	return nil
}

// doubtfulAs words what a decimal mark makes of the first number that depends on it.
func (s *Survey) doubtfulAs(decimal byte) string {
	return s.cite(s.twoValues) + " as " + parseNumber(s.twoValues.text, decimal).value.String()
}

// suggestsThousands reports whether the point in a column of numbers like 1.200
// may well group thousands. Money seldom has three decimals, and a writer of
// three decimals seldom leaves them off a number such as 950.
func (s *Survey) suggestsThousands() bool {
	mixed := s.mostBare > 0 && s.endsInZero || s.mostBare >= 10 && s.rules.Separator != ','
	return s.rules.Separator == ';' || isCurrency(s.unit) || mixed && s.mostBare < 1000
}
