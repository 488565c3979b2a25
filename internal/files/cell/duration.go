package cell

import (
	"strconv"
	"strings"
)

// form is a set of ways to write a duration.
type form uint16

const (
	shortClock form = 1 << iota // 1:30
	longClock                   // 1:30:00
	pastDay                     // a clock that shows no time of day, as 26:45:00
	bareM                       // 45m, which may also be months, metres or millions
	smallUnit                   // 45 min or 30s
	hourUnit                    // 6h
	dayUnit                     // 2d
	weekUnit                    // 1w
	capital                     // 2H or 3D, which are likelier to be codes

	anyClock = shortClock | longClock
)

// duration is text read as a length of time. Weeks and days stand apart, as their length is the user's to say.
type duration struct {
	weeks, days, seconds float64
	form                 form
}

// hours returns the length, given that of a day. A week has five working days, or seven of 24 hours.
func (d duration) hours(dayHours float64) float64 {
	return (d.weeks*daysInWeek(dayHours)+d.days)*dayHours + d.seconds/3600
}

func daysInWeek(dayHours float64) float64 {
	if dayHours == 24 {
		return 7
	}
	return 5
}

// IsDuration reports whether the cell could be a length of time.
func (c Cell) IsDuration() bool {
	_, ok := parseDuration(Trim(c.Text))
	return ok
}

// Minutes reads a length of time such as 1:30, 2h or 1h 30m. It refuses days, weeks and negatives.
func Minutes(text string) (float64, bool) {
	d, ok := parseDuration(Trim(text))
	return d.seconds / 60, ok && d.form&(dayUnit|weekUnit) == 0 && d.seconds >= 0
}

// parseDuration reads trimmed text such as 26:45:00, -1:30 or 1d 3.5h.
func parseDuration(text string) (d duration, ok bool) {
	if len(text) < len("1h") || len(text) > 64 {
		return d, false
	}
	size, negative := strings.CutPrefix(narrow(text), "-")
	if size == "" || !isDigit(size[0]) {
		return d, false
	}
	if strings.Contains(size, ":") {
		d, ok = parseElapsed(scanner(size))
	} else {
		d, ok = parseAmounts(scanner(size))
	}
	if !negative {
		return d, ok
	}
	if d.form&anyClock != 0 {
		d.form |= pastDay
	}
	return duration{-d.weeks, -d.days, -d.seconds, d.form}, ok
}

// parseElapsed reads h:mm or h:mm:ss, with any number of hours.
func parseElapsed(s scanner) (duration, bool) {
	hours, digits := s.number()
	if digits > 7 || !s.accept(':') {
		return duration{}, false
	}
	minutes, ok := s.sixtieth()
	d := duration{seconds: float64(hours*3600 + minutes*60), form: shortClock}
	if ok && s.accept(':') {
		var seconds int
		seconds, ok = s.sixtieth()
		d.seconds, d.form = d.seconds+float64(seconds), longClock
		if s.accept('.') {
			fraction, _ := strconv.ParseFloat("0."+s.take(isDigit), 64)
			d.seconds += fraction
		}
	}
	if d.seconds > 24*3600 {
		d.form |= pastDay
	}
	return d, ok && s == ""
}

// parseAmounts reads numbers with units, the longest unit first. In 1h30 the last needs none.
func parseAmounts(s scanner) (d duration, ok bool) {
	previous := noUnit
	for s != "" {
		amount, ok := s.amount()
		s.skip(" ")
		word := s.letters()
		unit := timeUnitNamed(strings.ToLower(word))
		if word == "" && previous == hour && amount < 60 {
			unit = minute
		}
		if !ok || unit <= previous {
			return d, false
		}
		d.add(amount, unit, word)
		previous = unit
		s.skip("., ")
	}
	return d, true
}

func (d *duration) add(amount float64, unit timeUnit, word string) {
	written := smallUnit
	switch unit {
	case week:
		d.weeks, written = amount, weekUnit
	case day:
		d.days, written = amount, dayUnit
	case hour:
		d.seconds, written = amount*3600, hourUnit
	case minute:
		d.seconds += amount * 60
	default:
		d.seconds += amount
	}
	if strings.EqualFold(word, "m") {
		written = bareM
	}
	if len(word) == 1 && word[0] <= 'Z' {
		written |= capital
	}
	d.form |= written
}

// timeUnit lists the units from the longest.
type timeUnit uint8

const (
	noUnit timeUnit = iota
	week
	day
	hour
	minute
	second
)

func timeUnitNamed(word string) timeUnit {
	switch word {
	case "w", "wk", "wks", "week", "weeks":
		return week
	case "d", "day", "days":
		return day
	case "h", "hr", "hrs", "hour", "hours":
		return hour
	case "m", "min", "mins", "minute", "minutes":
		return minute
	case "s", "sec", "secs", "second", "seconds":
		return second
	}
	return noUnit
}
