package xlsx

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/reckon/reckon/internal/files/cell"
)

const (
	day = 24 * time.Hour
	// firstDate, in 1927, is the least count of days that is a date although only
	// its time is shown. A smaller one is a time that ran past midnight.
	firstDate = 10000
	// maxElapsed is the longest length of time, in days.
	maxElapsed = 100_000
)

// serialCell reads a count of days whose format shows a date, a time of day or a length of time.
func (b *Book) serialCell(text string, s style) (cell.Cell, bool) {
	days, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return cell.Cell{}, false
	}
	if s.date || s.clock && days >= firstDate {
		iso, ok := cell.FromSerial(days, b.from1904, s.clock)
		return cell.Cell{Kind: cell.Date, Text: iso}, ok && days >= 0
	}
	return timeCell(time.Duration(days*float64(day)), s), math.Abs(days) < maxElapsed
}

// timeCell spells a time of day or a length of time, to the second. People also
// keep hours worked in a clock's format, so that is left to its column, as in CSV.
func timeCell(t time.Duration, s style) cell.Cell {
	seconds := int(t.Round(time.Second) / time.Second)
	sign := ""
	if seconds < 0 {
		sign, seconds = "-", -seconds
	}
	text := sign + twoDigits(seconds/3600) + ":" + twoDigits(seconds/60%60) + ":" + twoDigits(seconds%60)
	if s.elapsed {
		return cell.Cell{Kind: cell.Duration, Text: text}
	}
	return cell.Cell{Kind: cell.Loose, Text: text}
}

func twoDigits(n int) string {
	if n < 10 {
		return "0" + strconv.Itoa(n)
	}
	return strconv.Itoa(n)
}

// isoCell reads a cell that is stored as ISO 8601 text, as strict workbooks do
// (ECMA-376 part 1, 18.17.4), and gives what the same count of days would.
func isoCell(text string, s style) cell.Cell {
	if length, ok := parseDuration(text); ok {
		s.elapsed = !s.clock
		return timeCell(length, s)
	}
	local := strings.TrimSuffix(text, "Z")
	if t, err := time.Parse(time.TimeOnly, strings.TrimPrefix(local, "T")); err == nil {
		return timeCell(t.Sub(t.Truncate(day)), s)
	}
	t, err := time.Parse("2006-01-02T15:04:05", local)
	if err != nil {
		t, err = time.Parse(time.DateOnly, local)
	}
	if err != nil {
		return cell.Cell{Kind: cell.Loose, Text: text}
	}
	t = t.Round(time.Millisecond)
	days, sinceMidnight := cell.ToSerial(t), t.Sub(t.Truncate(day))
	switch {
	case s.elapsed && math.Abs(days) < maxElapsed:
		return timeCell(time.Duration(days*float64(day)), s)
	case s.clock && !s.date && days < firstDate:
		return timeCell(sinceMidnight, s)
	}
	return cell.Cell{Kind: cell.Date, Text: cell.ISO(t, s.clock || sinceMidnight != 0)}
}

// parseDuration reads days, hours, minutes and seconds as in -P1DT12H30M.
func parseDuration(text string) (length time.Duration, ok bool) {
	text, negative := strings.CutPrefix(text, "-")
	text, ok = strings.CutPrefix(text, "P")
	if !ok {
		return 0, false
	}
	dayPart, timePart, _ := strings.Cut(text, "T")
	if dayPart != "" {
		days, err := strconv.Atoi(strings.TrimSuffix(dayPart, "D"))
		if err != nil || days < 0 || days >= maxElapsed {
			return 0, false
		}
		length = time.Duration(days) * day
	}
	rest, err := time.ParseDuration("0s" + strings.ToLower(timePart))
	length += rest
	if negative {
		length = -length
	}
	return length, err == nil
}
