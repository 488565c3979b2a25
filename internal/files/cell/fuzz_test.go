package cell

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"
	"time"
)

// FuzzNumber compares with strconv wherever both read the text.
func FuzzNumber(f *testing.F) {
	for _, seed := range []string{
		"0", "-12.5", "0.000001", "123456789.012345", "1e-7", "1,234.5", "(€1 234,5)", "12,34,567", "１２", "9007199254740993",
		"5 %", "-.5",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		n := parseNumber(text, '.')
		want, err := strconv.ParseFloat(text, 64)
		plain := strings.Trim(text, "0123456789+-.eE") == "" && len(text) <= 400
		if err == nil && plain && (!n.valid() || n.value.Float() != want) {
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
	for _, seed := range []string{
		"2024-02-29", "1/2/24 1:05 pm", "31.01.2024", "Mon, 1st Jan 2024 10:00:00.50 GMT+1", "02-Nov-04",
		"2024-01-31T23:59:59-0330",
		"31/lis/24", "04/3月/24 下午 9:00", "Tue Aug 23 2022 13:54:01 GMT+0000 (GMT)",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		d, ok := parseDate(text, anyLanguage)
		for order := DMY; ok && order <= YMD; order <<= 1 {
			if d.orders&order == 0 {
				continue
			}
			iso := d.iso(order)
			if _, err := time.Parse(time.DateOnly, iso[:len(time.DateOnly)]); err != nil {
				t.Fatalf("%q: %v", text, err)
			}
			if again, ok := parseDate(iso, anyLanguage); !ok || again.iso(YMD) != iso {
				t.Fatalf("%q gives %q, which reads back as %q", text, iso, again.iso(YMD))
			}
		}
	})
}

// FuzzDuration compares with time.ParseDuration wherever both read the text.
func FuzzDuration(f *testing.F) {
	for _, seed := range []string{"6h45m", "-1.5h", "1w 2d", "26:45:00.5", "1h30", "90s"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		d, ok := parseDuration(text)
		want, err := time.ParseDuration(text)
		if ok && err == nil && math.Abs(d.hours(8)-want.Hours()) > 1e-6 {
			t.Fatalf("%q: got %v hours, want %v", text, d.hours(8), want.Hours())
		}
	})
}

// English names are read first, so none may be another month elsewhere.
func TestNoLanguageHasAnEnglishNameForAnotherMonth(t *testing.T) {
	for _, calendar := range calendars() {
		for month := time.January; month <= time.December; month++ {
			for _, name := range []string{calendar.MonthAbbreviated(month), calendar.MonthWide(month)} {
				language, _ := Language(calendar.Locale())
				d, ok := parseDate("28/"+name+"/24 2:30 PM", language)
				if want := fmt.Sprintf("2024-%02d-28 14:30:00", month); !ok || d.iso(YMD) != want {
					t.Errorf("%s in %s: got %s, want %s", name, calendar.Locale(), d.iso(YMD), want)
				}
			}
		}
	}
}
