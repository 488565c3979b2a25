package cell

import (
	"math"
	"strconv"
	"strings"
	"testing"
	"time"
)

// FuzzNumber compares with strconv wherever both read the text.
func FuzzNumber(f *testing.F) {
	for _, seed := range []string{"0", "-12.5", "0.000001", "123456789.012345", "1e-7", "1,234.5", "(€1 234,5)", "12,34,567", "１２", "9007199254740993", "5 %", "-.5"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		n := parseNumber(text, '.')
		want, err := strconv.ParseFloat(text, 64)
		if plain := strings.Trim(text, "0123456789+-.eE") == "" && len(text) <= 400; err == nil && plain && (!n.valid() || n.value.Float() != want) {
			t.Fatalf("%q: got %v, want %v", text, n.value, want)
		}
		if comma := parseNumber(text, ','); comma.valid() && math.IsInf(comma.value.Float(), 0) {
			t.Fatalf("%q is infinite", text)
		}
		if spelled := string(AppendReal(nil, n.value.Float())); parseNumber(spelled, '.').value.Float() != n.value.Float() {
			t.Fatalf("%v is written as %s, which reads back otherwise", n.value, spelled)
		}
	})
}

// FuzzDate checks that every reading is a day of the calendar, and reads back as itself.
func FuzzDate(f *testing.F) {
	for _, seed := range []string{"2024-02-29", "1/2/24 1:05 pm", "31.01.2024", "Mon, 1st Jan 2024 10:00:00.50 GMT+1", "02-Nov-04", "2024-01-31T23:59:59-0330"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		d, ok := parseDate(text)
		for order := DMY; ok && order <= YMD; order <<= 1 {
			if d.orders&order == 0 {
				continue
			}
			iso := d.iso(order)
			if _, err := time.Parse(time.DateOnly, iso[:len(time.DateOnly)]); err != nil {
				t.Fatalf("%q: %v", text, err)
			}
			if again, ok := parseDate(iso); !ok || again.iso(YMD) != iso {
				t.Fatalf("%q gives %q, which reads back as %q", text, iso, again.iso(YMD))
			}
		}
	})
}
