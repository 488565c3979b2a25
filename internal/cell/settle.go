package cell

import (
	"fmt"
	"slices"
	"strings"
)

// neighbours is what the columns of a file that are beyond doubt show about its writer.
type neighbours struct {
	point, comma bool
	orders       Order
}

// Settle decides the type of each column. An ambiguous column follows the
// others of its file, and is an error if they do not settle it either.
func Settle(surveys []*Survey) ([]*Column, error) {
	var around neighbours
	for _, s := range surveys {
		if s.allNumbers() && !s.code.seen() {
			around.point = around.point || s.comma.ruledOut.seen()
			around.comma = around.comma || s.point.ruledOut.seen()
		}
		if likely := s.likelyOrders(); s.allDates() && likely == likely.first() {
			around.orders |= likely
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
	case s.Type == Dates:
		return s.settleDates(c, around)
	case s.Empty():
		c.Type, c.empty = Any, true
		return nil
	case s.allDates():
		return s.settleDates(c, around)
	case s.Type == NotNumeric:
		c.Type, c.Provisional = Text, s.words+s.numbers == 0
		return nil
	case s.allNumbers() && !s.code.seen() && (s.strings == 0 || s.native > 0), s.native > 0 && s.numbers+s.dates+s.words+s.blobs == 0:
		return s.settleNumbers(c, around)
	case s.blobs > 0 || s.native > 0 && s.strings+s.exact > 0:
		c.Type = Any
	default:
		c.Type, c.strict = Text, s.strings+s.exact > 0
	}
	c.Provisional = s.words == 0 && !s.code.seen()
	s.explainText(c)
	return nil
}

// flag spells the option that sets this column's type.
func (s *Survey) flag(name string) string {
	if strings.ContainsAny(s.Name, " \"$&()*;<>?[]|") {
		return fmt.Sprintf("--type '%s=%s'", s.Name, name)
	}
	return fmt.Sprintf("--type %s=%s", s.Name, name)
}

func (s *Survey) cite(w witness) string { return Quote(w.text) + " in " + s.rules.Place(w.line) }

// explainText says why a column that is mostly numbers or dates stays text.
func (s *Survey) explainText(c *Column) {
	switch {
	case s.exact > 0 || s.blobs > 0:
	case s.words > 0 && s.words <= max(s.numbers, s.dates):
		what := "number"
		if s.dates > s.numbers {
			what = "date"
		}
		c.note("stays text, because %s is not a %s; correct it, or pass --null %s", s.cite(s.word), what, Quote(s.word.text))
	case s.words > 0:
		if first, _, spaced := strings.Cut(s.word.text, " "); spaced && strings.Count(s.word.text, " ") == 1 && parseNumber(first, '.').valid() {
			c.note("stays text, because its numbers have words beside them, as %s; remove the unit to compute with them", s.cite(s.word))
		}
	case s.dates > 0 && s.numbers > 0:
		c.note("stays text, because it mixes dates and numbers; %s reads the numbers as a spreadsheet's days", s.flag("date"))
	case s.otherUnit.seen():
		c.note("stays text, because %s has another unit than the numbers above it", s.cite(s.otherUnit))
	case s.code.seen():
		c.note("stays text, because %s is a code whose digits a number would not keep; %s converts it", s.cite(s.code), s.flag("number"))
	case s.numbers > 0:
		c.note("stays text, because its numbers are written as strings; %s converts them", s.flag("number"))
	}
}

func (s *Survey) settleNumbers(c *Column, around neighbours) error {
	c.decimal, c.unit = '.', s.unit
	switch {
	case s.rules.Decimal != 0:
		c.decimal = s.rules.Decimal
	case s.point.ruledOut.seen() && s.comma.ruledOut.seen():
		return fmt.Errorf("column %s mixes decimal marks: %s, but %s; correct one, or keep them as written with %s",
			s.Name, s.cite(s.comma.ruledOut), s.cite(s.point.ruledOut), s.flag("text"))
	case s.point.ruledOut.seen():
		c.decimal = ','
		c.note("has decimal commas, as %s", s.cite(s.point.ruledOut))
	case s.comma.ruledOut.seen():
	case s.twoValues.seen():
		if err := s.guessDecimal(c, around); err != nil {
			return err
		}
	default:
		c.decimal = 0 // no mark has been seen, so the first must be surveyed
	}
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
	if s.unit == "%" {
		c.note("holds percentages, stored as fractions")
	} else if s.unit != "" {
		c.note("is in %s; the unit is left out", s.unit)
	}
	if s.Type == Any && s.least > 25569 && s.most < 55000 && namesDate(s.Name) {
		c.Provisional = true
		c.note("may hold dates as a spreadsheet's serial numbers; %s converts them", s.flag("date"))
	}
	return nil
}

func namesDate(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc([]string{"date", "start", "finish", "created", "closed", "due"}, func(word string) bool { return strings.Contains(name, word) })
}

// guessDecimal settles a column whose only marks stand before three digits.
// 1.234 is taken at face value unless something in the file speaks for commas.
func (s *Survey) guessDecimal(c *Column, around neighbours) error {
	dotted := strings.Contains(s.twoValues.text, ".")
	switch {
	case dotted && !around.comma && (s.rules.Separator != ';' || around.point):
		return nil
	case around.comma && !around.point && (!dotted || s.rules.Separator != ','):
		c.decimal = ','
	case !around.point || around.comma:
		return fmt.Errorf("column %s: %s is %s with a decimal point and %s with a decimal comma, and no other value tells which; pass --decimal point or --decimal comma",
			s.Name, s.cite(s.twoValues), parseNumber(s.twoValues.text, '.').value, parseNumber(s.twoValues.text, ',').value)
	}
	c.note("follows the other columns in reading %s as %s; --decimal overrides that", s.cite(s.twoValues), parseNumber(s.twoValues.text, c.decimal).value)
	return nil
}

func (s *Survey) settleDates(c *Column, around neighbours) error {
	c.Type, c.dayOnly = Dates, s.rules.DropMidnight && !s.timed
	likely := s.likelyOrders()
	switch {
	case s.rules.Order != 0:
		c.order = s.rules.Order
	case s.clash.seen():
		return fmt.Errorf("column %s mixes orders of day and month: %s, but %s; correct one, or keep them as written with %s",
			s.Name, s.cite(s.narrowed), s.cite(s.clash), s.flag("text"))
	case !s.twoDays[anyOrder].seen():
		c.order, c.Provisional = YMD, s.unusual != 0 || s.orders != anyOrder
		c.fixedOnly = !c.Provisional
	case !s.twoDays[likely].seen():
		c.order, c.Provisional = likely.first(), s.orders != s.orders.first()
		c.note("has dates in the order %s", c.order)
	case around.orders == around.orders.first() && around.orders&likely != 0:
		c.order, c.Provisional = around.orders, true
		c.note("follows the other columns in reading dates in the order %s; --dates overrides that", c.order)
	default:
		return fmt.Errorf("column %s: the date %s is ambiguous, and no other value tells day from month; pass --dates %s, or keep it as written with %s",
			s.Name, s.cite(s.twoDays[likely]), likely, s.flag("text"))
	}
	if s.shortYear {
		c.note("has two-digit years, read as 1969 to 2068")
	}
	return nil
}
