package cell

import (
	"math"
	"net/netip"
	"slices"
	"strings"

	"github.com/reckon/reckon/internal/host"
)

// witness is the first cell that showed something about a column.
type witness struct {
	line int
	text string
}

func (w *witness) see(line int, text string) {
	if !w.seen() {
		*w = witness{line, text}
	}
}

func (w witness) seen() bool { return w.line > 0 }

// reading is what a column's numbers are under one decimal mark.
type reading struct {
	ruledOut witness // a number that needs the other mark
	fraction bool    // some are reals
}

// Survey gathers the evidence for one column's type.
type Survey struct {
	Field
	rules *Rules

	numbers, dates, words int
	// Cells whose format gives their kind.
	native, strings, exact, blobs int
	missing, infinite             bool
	word, code                    witness

	point, comma reading
	twoValues    witness // a number whose value depends on the mark
	wide         bool    // an integer that a real cannot hold
	unit         string
	hasUnit      bool // a number has shown the unit, or that there is none
	otherUnit    witness
	least, most  float64
	mostBare     float64 // the largest size of a number written without a mark
	endsInZero   bool    // some number like twoValues does, as 1.200
	addresses    int     // numbers that are also IP addresses
	outline      outline

	orders, unusual Order
	narrowed, clash witness
	// twoDays holds, for each set of orders, a date on which they disagree.
	twoDays   [anyOrder + 1]witness
	shortYear bool
	timed     bool // some date has a time other than midnight
	// languages are those that have every month's name, and twoMonths holds a date for each name on which some disagree.
	languages Languages
	twoMonths []witness

	durations durations
}

// NewSurvey starts the survey of a column. The field's type is a demand.
func NewSurvey(field Field, rules *Rules) *Survey {
	return &Survey{Field: field, rules: rules, orders: anyOrder, languages: anyLanguage}
}

// Empty reports whether the column has held nothing so far.
func (s *Survey) Empty() bool {
	return s.numbers+s.dates+s.words+s.blobs == 0 && !s.missing && !s.infinite
}

// Observe adds one cell to the evidence.
func (s *Survey) Observe(c Cell, line int) {
	c = c.spelled()
	text := Trim(c.Text)
	if s.rules.isNull(c, text) {
		return
	}
	switch c.Kind {
	case Blob:
		s.blobs++
		return
	case Number:
		s.native++
	case String:
		s.strings++
	case Exact:
		s.exact++
	}
	s.durations.observe(c.Kind, text, line)
	// A column that is plainly text need not be read any further.
	mostlyWords := s.words > 100 && s.words > s.numbers+s.dates && s.Type != Hours
	plainlyText := c.Kind == Exact || mostlyWords || s.Type == Text || s.Type == Nominal
	if !plainlyText {
		if s.observeFigure(c.Kind, text, line) {
			return
		}
		if IsMissing(text) {
			s.missing = true
			return
		}
		if _, ok := parseInfinity(text); ok {
			s.infinite = true
			return
		}
	}
	s.words++
	s.word.see(line, text)
}

// observeFigure tries the likelier reading first. No text is both a date and a number.
func (s *Survey) observeFigure(kind Kind, text string, line int) bool {
	if s.dates > s.numbers {
		return s.observeDate(text, line) || s.observeNumber(kind, text, line)
	}
	return s.observeNumber(kind, text, line) || s.observeDate(text, line)
}

func (s *Survey) observeNumber(kind Kind, text string, line int) bool {
	point, comma := s.readings(kind, text)
	n := point
	switch {
	case !point.valid() && !comma.valid():
		return false
	case !point.valid():
		n = comma
		s.point.ruledOut.see(line, text)
		if strings.Count(text, ".") == 3 {
			if _, err := netip.ParseAddr(text); err == nil {
				s.addresses++
			}
		}
	case !comma.valid():
		s.comma.ruledOut.see(line, text)
	case point.value.Float() != comma.value.Float():
		s.twoValues.see(line, text)
		s.endsInZero = s.endsInZero || int64(max(math.Abs(point.value.Float()), math.Abs(comma.value.Float())))%10 == 0
	case !n.marked:
		s.mostBare = max(s.mostBare, math.Abs(n.value.Float()))
	}
	if !s.outline.ruledOut {
		s.outline.observe(n.spelling(kind, text))
	}
	s.point.fraction = s.point.fraction || point.value.Kind == host.KindReal
	s.comma.fraction = s.comma.fraction || comma.value.Kind == host.KindReal
	if n.code {
		s.code.see(line, text)
	}
	x := n.value.Float()
	s.numbers++
	if s.numbers == 1 {
		s.least, s.most = x, x
	}
	switch {
	case n.suits(s.unit):
		s.hasUnit = s.hasUnit || x != 0
	case !s.hasUnit:
		s.unit, s.hasUnit = n.unit, true
	default:
		s.otherUnit.see(line, text)
	}
	s.least, s.most, s.wide = min(s.least, x), max(s.most, x), s.wide || IsWide(n.value)
	return true
}

// readings returns the number that text is with a decimal point, and with a decimal comma.
func (s *Survey) readings(kind Kind, text string) (point, comma number) {
	if kind == Number {
		point = parseNumber(text, '.')
		return point, point
	}
	if s.rules.Decimal != ',' {
		point = parseNumber(text, '.')
	}
	// A number that fits a proven point has nothing more to tell.
	settled := point.valid() && s.comma.ruledOut.seen()
	if s.rules.Decimal != '.' && !settled {
		comma = parseNumber(text, ',')
	}
	return point, comma
}

// IsWide reports whether v is an integer that a real may not hold exactly.
func IsWide(v host.Value) bool {
	return v.Kind == host.KindInteger && (v.Int() > 1<<53 || v.Int() < -1<<53)
}

func (s *Survey) observeDate(text string, line int) bool {
	d, ok := parseDate(text, anyLanguage)
	if !ok {
		return false
	}
	s.dates++
	s.shortYear = s.shortYear || d.shortYear
	s.timed = s.timed || !d.clock.isMidnight()
	s.languages &= d.languages
	if d.twoMonths && !slices.ContainsFunc(s.twoMonths, func(w witness) bool { return strings.Contains(w.text, d.foreign) }) {
		s.twoMonths = append(s.twoMonths, witness{line, text})
	}
	if d.fixed {
		return true
	}
	s.unusual |= d.unusual
	if left := s.orders & d.orders; left == 0 {
		s.clash.see(line, text)
	} else if left != s.orders {
		s.orders, s.narrowed = left, witness{line, text}
	}
	for set := range anyOrder + 1 {
		for order := DMY; order <= YMD; order <<= 1 {
			if set&order != 0 && d.in(order) != d.in(set.first()) {
				s.twoDays[set].see(line, text)
			}
		}
	}
	return true
}

// allQuantities reports whether nothing but numbers that are no codes, and gaps, has been seen.
func (s *Survey) allQuantities() bool {
	onlyNumbers := s.numbers > 0 && s.words+s.dates+s.blobs == 0
	return onlyNumbers && !s.otherUnit.seen() && !s.firstCode().seen() && s.outline.evidence() == ""
}

// firstCode returns a number that shows the column to hold codes, if there is one.
func (s *Survey) firstCode() witness {
	if 2*s.addresses > s.numbers {
		return s.point.ruledOut
	}
	return s.code
}

func (s *Survey) allDates() bool {
	return s.dates > 0 && s.words+s.numbers+s.blobs == 0 && !s.infinite && s.languages != 0
}

// likelyOrders are the orders that fit every date, less the unusual ones.
func (s *Survey) likelyOrders() Order {
	if usual := s.orders &^ s.unusual; usual != 0 {
		return usual
	}
	return s.orders
}
