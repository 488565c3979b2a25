package cell

import (
	"math"
	"strings"
	"time"
	"unicode/utf8"
)

// Order is a set of orders in which a date's three numbers may stand.
type Order uint8

// The orders.
const (
	DMY Order = 1 << iota
	MDY
	YMD
	anyOrder = DMY | MDY | YMD
)

func (o Order) String() string {
	var names []string
	for i, name := range []string{"dmy", "mdy", "ymd"} {
		if o&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, " or ")
}

// first returns the first order of the set.
func (o Order) first() Order { return o & -o }

// calendarDay is a year, a month and a day, which may not exist.
type calendarDay struct{ year, month, day int }

func (c calendarDay) exists() bool {
	if c.year < 1 || c.month < 1 || c.month > 12 || c.day < 1 {
		return false
	}
	return c.day <= 28 || c.day <= time.Date(c.year, time.Month(c.month+1), 0, 0, 0, 0, 0, time.UTC).Day()
}

// date is text read as a date, before its column has settled the order.
type date struct {
	first, middle, last int
	// orders are those under which the parts make a date.
	orders Order
	// fixed marks a date that shows its order. Its parts are year, month and day.
	fixed bool
	// unusual are orders that people rarely mean by this punctuation.
	unusual   Order
	shortYear bool
	// foreign is a month's name that is not English, and languages are those in which it makes a date.
	foreign   string
	languages Languages
	// twoMonths is set if those languages disagree on the month.
	twoMonths bool
	clock     clock
}

// in returns the day under one order.
func (d *date) in(order Order) calendarDay {
	c := calendarDay{year: d.first, month: d.middle, day: d.last}
	switch {
	case d.fixed:
	case order == DMY:
		c = calendarDay{day: d.first, month: d.middle, year: d.last}
	case order == MDY:
		c = calendarDay{month: d.first, day: d.middle, year: d.last}
	}
	if d.shortYear {
		c.year = FullYear(c.year)
	}
	return c
}

// FullYear places a two-digit year in 1969 to 2068, as POSIX does.
func FullYear(year int) int { return 1969 + (year+31)%100 }

func (d *date) iso(order Order) string {
	c := d.in(order)
	text := make([]byte, 0, len(time.RFC3339Nano))
	text = appendTwoDigits(append(text, '0'+byte(c.year/1000%10)), '0'+byte(c.year/100%10), c.year)
	text = appendTwoDigits(text, '-', c.month)
	text = appendTwoDigits(text, '-', c.day)
	return string(d.clock.appendISO(text))
}

// isISODay quickly recognises the commonest date, which needs no respelling.
func isISODay(text string) bool {
	if len(text) != len(time.DateOnly) || text[4] != '-' || text[7] != '-' {
		return false
	}
	s := scanner(text)
	year, _ := s.number()
	s.accept('-')
	month, _ := s.number()
	s.accept('-')
	day, _ := s.number()
	return s == "" && calendarDay{year, month, day}.exists()
}

// part is a date's day, month or year as written: digits, or a month's name.
type part struct {
	value, digits int
	name          string
}

// part reads a number or an English month.
func (s *scanner) part() (p part, ok bool) {
	p.value, p.digits = s.number()
	if p.digits > 0 {
		return p, p.digits <= 2 || p.digits == 4
	}
	p.name = s.letters()
	p.value = Month(p.name)
	return p, p.value > 0
}

// middlePart also reads a month's name in another language, whose value it leaves 0.
// Some hold digits, spaces or points, as "3月" and "thg 3" do, and need a slash after them.
func (s *scanner) middlePart() (part, bool) {
	start := *s
	p, ok := s.part()
	if ok && (*s == "" || (*s)[0] < utf8.RuneSelf) {
		return p, true
	}
	if end := strings.IndexByte(string(start), '/'); end > 0 {
		*s = start
		return part{name: s.cut(end)}, true
	}
	return p, p.name != ""
}

// gap reads what stands between two parts.
func (s *scanner) gap() string {
	if *s != "" && (*s)[0] >= 'A' {
		s.acceptAny("st", "nd", "rd", "th")
	}
	return s.skip("-/., ")
}

// parseDate reads trimmed text as a date with an optional time of day. A month's name is English or in one of the languages.
func parseDate(text string, languages Languages) (d date, ok bool) {
	if len(text) < len("1/1/24") || len(text) > 160 {
		return d, false
	}
	s := scanner(narrow(text))
	if ahead := s; isWeekday(ahead.letters()) {
		ahead.skip("., ")
		s = ahead
	}
	first, ok := s.part()
	if !ok {
		return d, false
	}
	before := s.gap()
	middle, ok := s.middlePart()
	if !ok {
		return d, false
	}
	after := s.gap()
	last, ok := s.part()
	if !ok || !d.arrange(first, middle, last) || !d.punctuate(first, middle, before, after) {
		return d, false
	}
	if s != "" {
		if d.clock, ok = parseClock(s); !ok {
			return d, false
		}
	}
	d.languages = anyLanguage
	if middle.name != "" && middle.value == 0 {
		d.translate(middle.name, languages)
	}
	for order := DMY; order <= YMD; order <<= 1 {
		if !d.in(order).exists() {
			d.orders &^= order
		}
	}
	return d, d.orders != 0
}

// arrange finds the orders that the parts' lengths and a month's name allow.
func (d *date) arrange(first, middle, last part) bool {
	twoNames := first.name != "" && middle.name != ""
	if twoNames || last.name != "" || middle.digits > 2 {
		return false
	}
	d.first, d.middle, d.last = first.value, middle.value, last.value
	d.orders, d.shortYear = anyOrder, first.digits != 4 && last.digits != 4
	switch {
	case first.digits == 4:
		d.fixed = true
		return last.digits <= 2
	case first.name != "":
		d.first, d.middle, d.last, d.fixed = last.value, first.value, middle.value, true
	case middle.name != "":
		d.first, d.last, d.fixed = last.value, first.value, true
	case !d.shortYear:
		d.orders = DMY | MDY
	}
	return last.digits >= 2
}

// punctuate checks the marks between three numbers, and finds the orders that they make unusual.
func (d *date) punctuate(first, middle part, before, after string) bool {
	if first.name != "" || middle.name != "" {
		return true
	}
	mark := strings.TrimSpace(before)
	switch {
	case before != after || mark != "-" && mark != "/" && mark != ".":
		return false
	case d.fixed:
		return true
	case mark == "/" && d.shortYear:
		d.unusual = YMD
	case mark == ".":
		d.unusual = d.orders &^ DMY
	}
	likeVersion := d.shortYear && mark != "/" && (first.digits < 2 || middle.digits < 2) // as 1.2.10
	return !likeVersion
}

// translate sets the month that a name has in the languages, or 0 if none makes a date of it.
func (d *date) translate(name string, languages Languages) {
	d.foreign, d.languages = name, 0
	month := 0
	for _, m := range meaningsOf(name) {
		d.middle = m.month
		if m.languages&languages != 0 && d.in(YMD).exists() {
			d.twoMonths = month != 0
			d.languages |= m.languages & languages
			month = m.month
		}
	}
	d.middle = month
}

// ISO spells a moment as a date, and with clock also as a time of day.
func ISO(t time.Time, clock bool) string {
	if clock {
		return t.Format("2006-01-02 15:04:05.999999999")
	}
	return t.Format(time.DateOnly)
}

// unixDay is a spreadsheet's number for 1 January 1970.
const unixDay, dayMillis = 25569, 86_400_000

// ToSerial returns a spreadsheet's count of days for a moment from March 1900 on.
func ToSerial(t time.Time) float64 { return float64(t.UnixMilli()+unixDay*dayMillis) / dayMillis }

// FromSerial spells a spreadsheet's count of days since 1900, or since 1904, as
// ISO text. The time of day is written if there is one, or if clock is set.
func FromSerial(days float64, from1904, clock bool) (string, bool) {
	if from1904 {
		days += 1462
	} else if days < 60 {
		days++ // spreadsheets count a 29 February 1900
	}
	if !(days >= 1 && days < 2958466) {
		return "", false
	}
	millis := int64(math.Round(days * dayMillis))
	return ISO(time.UnixMilli(millis-unixDay*dayMillis).UTC(), clock || millis%dayMillis != 0), true
}

// IsISO reports whether text is an ISO date, with or without a time.
func IsISO(text string) bool {
	_, ok := parseDate(text, anyLanguage)
	return ok && isISODay(text[:min(len(text), len(time.DateOnly))])
}

// ParseISO reads exactly what import writes for a date, or for a date with a
// time in whole seconds and no zone.
func ParseISO(text string) (t time.Time, clock, ok bool) {
	if len(text) != len(time.DateOnly) && len(text) != len(time.DateTime) || text[4] != '-' {
		return t, false, false
	}
	t, err := time.Parse(time.DateTime[:len(text)], text)
	return t, len(text) == len(time.DateTime), err == nil
}
