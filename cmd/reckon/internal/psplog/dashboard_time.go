package psplog

import (
	"strings"
	"time"
)

// splitZone separates a time from the name of its zone, if it has one. The
// dashboard writes times as Java does, "Mon Jan 08 09:00:00 EST 2024".
func splitZone(text string) (at, zone string) {
	words := strings.Fields(text)
	if len(words) == 6 {
		if t, err := time.Parse("Jan 2 15:04:05 2006", strings.Join([]string{words[1], words[2], words[3], words[5]}, " ")); err == nil {
			return t.Format(time.DateTime), words[4]
		}
	}
	if last := len(words) - 1; last > 0 && len(letters(words[last])) >= 3 {
		return strings.Join(words[:last], " "), words[last]
	}
	return text, ""
}

// namedZone returns the zone of a usual abbreviation or of "GMT+02:00". It is
// nil for others, such as CST and IST, which each stand for several.
func namedZone(name string) *time.Location {
	if t, err := time.Parse("GMT-07:00", name); err == nil {
		_, offset := t.Zone()
		return time.FixedZone(name, offset)
	}
	hours, known := map[string]int{
		"UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11,
		"NZST": 12, "NZDT": 13, "EDT": -4, "EST": -5, "MDT": -6, "MST": -7, "PDT": -7, "PST": -8,
	}[strings.ToUpper(name)]
	if !known {
		return nil
	}
	return time.FixedZone(name, 3600*hours)
}
