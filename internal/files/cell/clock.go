package cell

import (
	"strings"
)

const midnight = " 00:00:00"

// clock is the time of day that follows a date.
type clock struct {
	present              bool
	hour, minute, second int
	// fraction holds the digits after the second's point, and zone is as Zone spells it.
	fraction, zone string
}

func (c clock) isMidnight() bool { return c == clock{present: c.present} }

func appendTwoDigits(out []byte, before byte, n int) []byte {
	return append(out, before, '0'+byte(n/10%10), '0'+byte(n%10))
}

func (c clock) appendISO(out []byte) []byte {
	if !c.present {
		return out
	}
	out = appendTwoDigits(out, ' ', c.hour)
	out = appendTwoDigits(out, ':', c.minute)
	out = appendTwoDigits(out, ':', c.second)
	if c.fraction != "" {
		out = append(append(out, '.'), c.fraction...)
	}
	return append(out, c.zone...)
}

// parseClock reads the time of day and zone that follow a date.
func parseClock(s scanner) (c clock, ok bool) {
	if !s.accept('T') && s.skip(", ") == "" {
		return c, false
	}
	half, halved := s.halfOfDay()
	hour, digits := s.number()
	if digits == 0 || digits > 2 || !s.accept(':') {
		return c, false
	}
	c.minute, ok = s.sixtieth()
	if ok && s.accept(':') {
		c.second, ok = s.sixtieth()
		if s.accept('.') {
			fraction := s.take(isDigit)
			c.fraction = strings.TrimRight(fraction[:min(len(fraction), 9)], "0")
		}
	}
	s.skip(" ")
	if !halved {
		half, halved = s.halfOfDay()
	}
	if !ok || hour > 23 || halved && hour > 12 {
		return c, false
	}
	if halved {
		hour = hour%12 + half
	}
	c.present, c.hour = true, hour
	c.zone, ok = Zone(withoutZoneName(string(s)))
	return c, ok
}

// halfOfDay reads AM or PM, and returns the hour at which it starts.
func (s *scanner) halfOfDay() (hour int, ok bool) {
	switch {
	case *s == "" || isDigit((*s)[0]):
		return 0, false
	case s.acceptAny("am", "a.m.", "a. m.", "上午", "午前", "오전"):
	case s.acceptAny("pm", "p.m.", "p. m.", "下午", "午後", "오후"):
		hour = 12
	default:
		return 0, false
	}
	s.skip(" ")
	return hour, true
}

// withoutZoneName drops the name that JavaScript writes after an offset, as in "GMT+0100 (Central European Time)".
func withoutZoneName(text string) string {
	if offset, _, named := strings.Cut(text, " ("); named && strings.HasSuffix(text, ")") {
		return offset
	}
	return text
}

// Zone spells an offset from UTC as SQLite reads it: "", "Z" or "+HH:MM".
func Zone(text string) (string, bool) {
	if text == "" {
		return "", true
	}
	s := scanner(text)
	s.acceptAny("z", "utc", "gmt")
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
	if len(sign) != 1 || digits == 0 || s != "" || hours > 14 || minutes > 59 {
		return "", false
	}
	return string(appendTwoDigits(appendTwoDigits(make([]byte, 0, len("+01:00")), sign[0], hours), ':', minutes)), true
}
