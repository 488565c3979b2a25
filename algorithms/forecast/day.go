package forecast

import (
	"math"
	"time"
)

// Day is a calendar date, counted from 1970-01-01.
type Day int32

// Unknown stands for a date that an item lacks. It is later than every other.
const Unknown Day = math.MaxInt32

const (
	week          = 7
	year          = 52 * week
	secondsPerDay = 24 * 60 * 60
)

// DayOf returns the date that t has in its own time zone.
func DayOf(t time.Time) Day {
	y, month, day := t.Date()
	return Day(time.Date(y, month, day, 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay)
}

// Time returns the start of the day in UTC.
func (d Day) Time() time.Time { return time.Unix(int64(d)*secondsPerDay, 0).UTC() }

// String writes the day as 2027-06-30.
func (d Day) String() string { return d.Time().Format(time.DateOnly) }

func (d Day) weekday() time.Weekday {
	return time.Weekday((int(d)%week + week + int(time.Thursday)) % week)
}

// Period is the days from First to Last, both included.
type Period struct{ First, Last Day }

// Days returns the period's length.
func (p Period) Days() int { return int(p.Last-p.First) + 1 }
