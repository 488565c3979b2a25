package flow

import (
	"encoding/binary"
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

// startsWithDate reports whether text has the shape of a date, alone or before a time or an offset.
func startsWithDate(text string) bool {
	const length = len(time.DateOnly)
	if len(text) < length || text[len("2006")] != '-' {
		return false
	}
	return len(text) == length || strings.IndexByte(" TZ+-", text[length]) >= 0
}

func parseDay(text string) (forecast.Day, bool) {
	text = strings.TrimSpace(text)
	if !startsWithDate(text) {
		return 0, false
	}
	t, err := time.Parse(time.DateOnly, text[:len(time.DateOnly)])
	return forecast.DayOf(t), err == nil
}

// dayReader is Day with a memory of the dates last seen, since a history has few
// days and many items.
type dayReader [1 << 12]struct {
	text [len(time.DateOnly)]byte
	day  forecast.Day
}

func (known *dayReader) read(v host.Value) (forecast.Day, error) {
	text := v.Bytes()
	if !startsWithDate(text) {
		return Day(v)
	}
	var key [len(time.DateOnly)]byte
	copy(key[:], text)
	hash := binary.LittleEndian.Uint64(key[2:]) * 0x9e3779b97f4a7c15
	slot := &known[hash>>52]
	if slot.text == key {
		return slot.day, nil
	}
	day, err := Day(v)
	if err == nil {
		slot.text, slot.day = key, day
	}
	return day, err
}
