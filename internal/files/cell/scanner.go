package cell

import (
	"strconv"
	"strings"
)

// scanner is text that is being read from the left.
type scanner string

func (s *scanner) cut(n int) string {
	taken := string((*s)[:n])
	*s = (*s)[n:]
	return taken
}

func (s *scanner) take(in func(c byte) bool) string {
	n := 0
	for n < len(*s) && in((*s)[n]) {
		n++
	}
	return s.cut(n)
}

func (s *scanner) number() (value, digits int) {
	text := s.take(isDigit)
	for i := range min(len(text), 9) {
		value = value*10 + int(text[i]-'0')
	}
	return value, len(text)
}

// sixtieth reads the two digits of minutes or seconds.
func (s *scanner) sixtieth() (int, bool) {
	value, digits := s.number()
	return value, digits == 2 && value < 60
}

// amount reads a number with either decimal mark. It refuses 1,200, which has two readings.
func (s *scanner) amount() (float64, bool) {
	text := s.take(func(c byte) bool { return isDigit(c) || c == '.' || c == ',' })
	mark := strings.IndexAny(text, ".,")
	mayGroup := mark > 0 && text[0] != '0' && len(text)-mark == len(",000")
	value, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	return value, err == nil && !mayGroup
}

// letters reads a word. Every byte beyond ASCII counts as part of one.
func (s *scanner) letters() string {
	return s.take(func(c byte) bool { return c|0x20-'a' < 26 || c >= 0x80 })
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

// acceptAny reads the first of the texts that stands next, in any letter case.
func (s *scanner) acceptAny(texts ...string) bool {
	for _, text := range texts {
		if startsWith(string(*s), text) {
			s.cut(len(text))
			return true
		}
	}
	return false
}

func startsWith(text, start string) bool {
	return len(start) <= len(text) && strings.EqualFold(text[:len(start)], start)
}
