package psplog

import (
	"math"
	"testing"
)

func TestAmountsAsPeopleTypeThem(t *testing.T) {
	for text, want := range map[string]float64{
		"90": 90, " 20,5 ": 20.5, "1.200": 1.2, "1,200": 1200, "0,125": 0.125, "1:30": 90, "0:05:30": 5.5, "26:00": 1560,
		"2h": 120, "2H": 120, "1.5 hours": 90, "1,5h": 90, "1h30": 90, "1h 30m": 90, "45m": 45, "90 min": 90,
	} {
		if got, ok := parseMinutes(text); !ok || math.Abs(got-want) > 1e-9 {
			t.Errorf("%q: got %v minutes, %v; want %v", text, got, ok, want)
		}
	}
	for _, text := range []string{"", "h", "-5", "-1:30", "1:75", "1:", "2d", "1 30", "30m 1h", "NaN", "Inf", "1,2,3", "soon"} {
		if got, ok := parseMinutes(text); ok {
			t.Errorf("%q: got %v minutes, want a refusal", text, got)
		}
	}
	for _, text := range []string{"1200", "1,200", "1.200", "1 200", "1\u202f200", "1'200", "1,200.0"} {
		if got, ok := parseLines(text); !ok || got != 1200 {
			t.Errorf("%q: got %v lines, %v", text, got, ok)
		}
	}
}

func FuzzAmounts(f *testing.F) {
	for _, text := range []string{"1,200", "1:30:15", "1h 30m", "1e400"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if minutes, err := (Form{"x": text}).minutes("x", day); err == nil && !(minutes >= 0 && minutes <= day.most) {
			t.Errorf("%q: got %v minutes", text, minutes)
		}
		if lines, ok := parseLines(text); ok && !(lines >= 0) {
			t.Errorf("%q: got %v lines", text, lines)
		}
	})
}
