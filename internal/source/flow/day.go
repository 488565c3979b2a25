package flow

import (
	"fmt"
	"strings"
	"time"

	"github.com/reckon/reckon/algorithms/forecast"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/source"
)

// Day reads a date, which is Unknown for NULL. It takes the date as written,
// whatever time or offset follows, since that is the team's own calendar.
func Day(v host.Value) (forecast.Day, error) {
	if source.Absent(v) {
		return forecast.Unknown, nil
	}
	if v.IsNumber() {
		return 0, fmt.Errorf("the number %s is not a date; write a date as text, as in '2027-06-30', "+
			"and convert seconds since 1970 with date(x, 'unixepoch')", v)
	}
	day, ok := parseDay(v.Bytes())
	if !ok {
		return 0, fmt.Errorf("%.40q is not a date; write it as 2027-06-30", v.Bytes())
	}
	return day, nil
}

func parseDay(text string) (forecast.Day, bool) {
	const length = len(time.DateOnly)
	text = strings.TrimSpace(text)
	if len(text) < length || len(text) > length && !strings.Contains(" TZ+-", text[length:length+1]) {
		return 0, false
	}
	t, err := time.Parse(time.DateOnly, text[:length])
	return forecast.DayOf(t), err == nil
}

// dayReader is Day with a memory, since a history has few days and many items.
type dayReader map[[len(time.DateOnly) + 1]byte]forecast.Day

func (known dayReader) read(v host.Value) (forecast.Day, error) {
	text := v.Bytes()
	if len(text) < len(time.DateOnly) || text[0] < '0' || text[0] > '9' {
		return Day(v)
	}
	key := [len(time.DateOnly) + 1]byte{len(time.DateOnly): ' '}
	copy(key[:], text)
	if day, ok := known[key]; ok {
		return day, nil
	}
	day, err := Day(v)
	if err == nil {
		known[key] = day
	}
	return day, err
}
