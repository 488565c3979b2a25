package flow

import (
	"math"
	"strings"
	"testing"

	"github.com/reckon/reckon/algorithms/forecast"
	"github.com/reckon/reckon/internal/host"
)

func FuzzDayAndWork(f *testing.F) {
	for _, seed := range []string{"2027-06-30", " 2027-06-30T23:00:00-08:00", "2027-06-301", "0000-01-01", "[3, 9.5]", "[", "[,]", "40", ""} {
		f.Add(seed)
	}
	known := dayReader{}
	f.Fuzz(func(t *testing.T, text string) {
		day, err := Day(host.Text(text))
		if err == nil && day != forecast.Unknown && !strings.HasPrefix(strings.TrimSpace(text), day.String()) {
			t.Errorf("read %q as %s", text, day)
		}
		if again, againErr := known.read(host.Text(text)); (err == nil) != (againErr == nil) || err == nil && again != day {
			t.Errorf("%q: got %v, %v from memory, want %v, %v", text, again, againErr, day, err)
		}
		work, err := Work(host.Text(text))
		inOrder := work.Low >= 0 && work.Low <= work.High && work.High <= MaxAmount
		if err == nil && !inOrder && !math.IsNaN(work.High) {
			t.Errorf("read %q as %v", text, work)
		}
	})
}
