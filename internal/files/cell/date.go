package cell

import (
	"fmt"
	"math"
	"strings"
	"time"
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

const midnight = " 00:00:00"

// date is text read as a date, before its column has settled the order.
type date struct {
	parts [3]int
	// orders are those under which the parts make a date.
	orders Order
	// fixed marks a date that shows its order. Its parts are year, month and day.
	fixed bool
	// unusual are orders that people rarely mean by this punctuation.
	unusual   Order
	shortYear bool
	clock     string // " HH:MM:SS" with any fraction and zone, or ""
}

// in returns the year, month and day under one order.
func (d date) in(order Order) [3]int {
	ymd := d.parts
	switch {
	case d.fixed:
	case order == DMY:
		ymd = [3]int{d.parts[2], d.parts[1], d.parts[0]}
	case order == MDY:
		ymd = [3]int{d.parts[2], d.parts[0], d.parts[1]}
	}
	if d.shortYear {
		ymd[0] = FullYear(ymd[0])
	}
	return ymd
}

// FullYear places a two-digit year in 1969 to 2068, as POSIX does.
func FullYear(year int) int { return 1969 + (year+31)%100 }

func (d date) iso(order Order) string {
	ymd := d.in(order)
	digit := func(n int) byte { return '0' + byte(n%10) }
	y, m, day := ymd[0], ymd[1], ymd[2]
	text := [...]byte{digit(y / 1000), digit(y / 100), digit(y / 10), digit(y), '-', digit(m / 10), digit(m), '-', digit(day / 10), digit(day)}
	return string(text[:]) + d.clock
}

func exists(ymd [3]int) bool {
	y, m, d := ymd[0], ymd[1], ymd[2]
	return y >= 1 && m >= 1 && m <= 12 && d >= 1 && (d <= 28 || d <= time.Date(y, time.Month(m+1), 0, 0, 0, 0, 0, time.UTC).Day())
}

// isISODay quickly recognises the commonest date, which needs no respelling.
func isISODay(text string) bool {
	if len(text) != len(time.DateOnly) || text[4] != '-' || text[7] != '-' {
		return false
	}
	var ymd [3]int
	for i, part := range [...]string{text[:4], text[5:7], text[8:]} {
		for j := range len(part) {
			if !isDigit(part[j]) {
				return false
			}
			ymd[i] = ymd[i]*10 + int(part[j]-'0')
		}
	}
	return exists(ymd)
}

// scanner is text that is being read from the left.
type scanner string

func (s *scanner) take(in func(c byte) bool) string {
	i := 0
	for i < len(*s) && in((*s)[i]) {
		i++
	}
	taken := string((*s)[:i])
	*s = (*s)[i:]
	return taken
}

func (s *scanner) number() (value, digits int) {
	text := s.take(isDigit)
	for i := range min(len(text), 9) {
		value = value*10 + int(text[i]-'0')
	}
	return value, len(text)
}

func (s *scanner) word() string {
	return strings.ToLower(s.take(func(c byte) bool { return c|0x20-'a' < 26 }))
}

func (s *scanner) skip(set string) string {
	return s.take(func(c byte) bool { return strings.IndexByte(set, c) >= 0 })
}

func (s *scanner) accept(c byte) bool {
	ok := *s != "" && (*s)[0] == c
	if ok {
		*s = (*s)[1:]
	}
	return ok
}

// Month returns the number of an English month, given in lower case by at
// least three letters, or 0.
func Month(word string) int {
	for m := time.January; m <= time.December && len(word) >= 3; m++ {
		if name := m.String(); len(word) <= len(name) && strings.EqualFold(name[:len(word)], word) {
			return int(m)
		}
	}
	return 0
}

func isWeekday(word string) bool {
	for d := time.Sunday; d <= time.Saturday && len(word) >= 3; d++ {
		if name := d.String(); len(word) <= len(name) && strings.EqualFold(name[:len(word)], word) {
			return true
		}
	}
	return false
}

// parseDate reads trimmed text as a date with an optional time of day.
func parseDate(text string) (d date, ok bool) {
	if len(text) < len("1/1/24") || len(text) > 64 {
		return d, false
	}
	s := scanner(narrow(text))
	if ahead := s; isWeekday(ahead.word()) {
		ahead.skip("., ")
		s = ahead
	}
	var digits [3]int
	var gaps [2]string
	named := -1
	for i := range d.parts {
		if d.parts[i], digits[i] = s.number(); digits[i] == 0 {
			if d.parts[i] = Month(s.word()); d.parts[i] == 0 || named >= 0 {
				return d, false
			}
			named = i
		} else if digits[i] == 3 || digits[i] > 4 {
			return d, false
		}
		if i < len(gaps) {
			ahead := s
			if w := ahead.word(); w == "st" || w == "nd" || w == "rd" || w == "th" {
				s = ahead
			}
			gaps[i] = s.skip("-/., ")
		}
	}
	if !d.arrange(digits, gaps, named) {
		return d, false
	}
	for order := DMY; order <= YMD; order <<= 1 {
		if !exists(d.in(order)) {
			d.orders &^= order
		}
	}
	if s != "" {
		if d.clock, ok = parseClock(s); !ok {
			return d, false
		}
	}
	return d, d.orders != 0
}

// arrange finds the orders that the parts' lengths and punctuation allow.
func (d *date) arrange(digits [3]int, gaps [2]string, named int) bool {
	mark := strings.TrimSpace(gaps[0])
	if named < 0 && (gaps[0] != gaps[1] || mark != "-" && mark != "/" && mark != ".") || named == 2 || digits[1] > 2 {
		return false
	}
	d.orders, d.shortYear = anyOrder, digits[0] != 4 && digits[2] != 4
	switch {
	case digits[0] == 4:
		d.fixed = true
		return digits[2] <= 2
	case digits[2] < 2:
		return false
	case named >= 0:
		d.parts, d.fixed = [3]int{d.parts[2], d.parts[named], d.parts[1-named]}, true
	case !d.shortYear:
		if d.orders = DMY | MDY; mark == "." {
			d.unusual = MDY
		}
	case mark == "/":
		d.unusual = YMD
	default:
		if mark == "." {
			d.unusual = MDY | YMD
		}
		return digits[0] == 2 && digits[1] == 2 // 1.2.10 is a version
	}
	return true
}

// parseClock reads the time of day and zone that follow a date.
func parseClock(s scanner) (string, bool) {
	if !s.accept('T') && s.skip(", ") == "" {
		return "", false
	}
	hour, digits := s.number()
	if digits == 0 || digits > 2 || !s.accept(':') {
		return "", false
	}
	minute, digits := s.number()
	second, fraction := 0, ""
	if digits == 2 && s.accept(':') {
		if second, digits = s.number(); s.accept('.') {
			fraction = strings.TrimRight(fmt.Sprintf(".%.9s", s.take(isDigit)), "0")
		}
	}
	s.skip(" ")
	ahead := s
	if half := ahead.word(); half == "am" || half == "pm" {
		if hour > 12 {
			return "", false
		}
		if s, hour = ahead, hour%12; half == "pm" {
			hour += 12
		}
	}
	zone, ok := Zone(strings.TrimSpace(string(s)))
	if !ok || digits != 2 || hour > 23 || minute > 59 || second > 59 {
		return "", false
	}
	return fmt.Sprintf(" %02d:%02d:%02d%s%s", hour, minute, second, strings.TrimSuffix(fraction, "."), zone), true
}

// Zone spells an offset from UTC as SQLite reads it: "", "Z" or "+HH:MM".
func Zone(text string) (string, bool) {
	if text == "" {
		return "", true
	}
	s := scanner(text)
	if name := s.word(); name != "" && name != "z" && name != "utc" && name != "gmt" {
		return "", false
	}
	if s == "" {
		return "Z", true
	}
	sign := s.skip("+-")
	hours, digits := s.number()
	minutes := 0
	if digits == 4 {
		hours, minutes = hours/100, hours%100
	} else if s.accept(':') {
		minutes, _ = s.number()
	}
	return fmt.Sprintf("%s%02d:%02d", sign, hours, minutes), len(sign) == 1 && digits > 0 && s == "" && hours <= 14 && minutes <= 59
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

// ParseISO reads exactly what import writes for a date, or for a date with a
// time in whole seconds and no zone.
func ParseISO(text string) (t time.Time, clock, ok bool) {
	if len(text) != len(time.DateOnly) && len(text) != len(time.DateTime) || text[4] != '-' {
		return t, false, false
	}
	t, err := time.Parse(time.DateTime[:len(text)], text)
	return t, len(text) == len(time.DateTime), err == nil
}
