package cell

import (
	"fmt"
	"maps"
	"math/bits"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/go-playground/locales"
	"github.com/go-playground/locales/cs"
	"github.com/go-playground/locales/da"
	"github.com/go-playground/locales/de"
	"github.com/go-playground/locales/es"
	"github.com/go-playground/locales/et"
	"github.com/go-playground/locales/fi"
	"github.com/go-playground/locales/fr"
	"github.com/go-playground/locales/hr"
	"github.com/go-playground/locales/hu"
	"github.com/go-playground/locales/is"
	"github.com/go-playground/locales/it"
	"github.com/go-playground/locales/ja"
	"github.com/go-playground/locales/ko"
	"github.com/go-playground/locales/nb"
	"github.com/go-playground/locales/nl"
	"github.com/go-playground/locales/pl"
	"github.com/go-playground/locales/pt"
	"github.com/go-playground/locales/ro"
	"github.com/go-playground/locales/ru"
	"github.com/go-playground/locales/sk"
	"github.com/go-playground/locales/sv"
	"github.com/go-playground/locales/th"
	"github.com/go-playground/locales/tr"
	"github.com/go-playground/locales/uk"
	"github.com/go-playground/locales/vi"
	"github.com/go-playground/locales/zh"
	"golang.org/x/text/unicode/norm"
)

// calendars hold the Unicode CLDR's month names in the languages that Jira offers, and
// in Croatian, whose names would otherwise pass for other months in Czech or Polish.
var calendars = sync.OnceValue(func() []locales.Translator {
	return []locales.Translator{
		cs.New(), da.New(), de.New(), es.New(), et.New(), fi.New(), fr.New(), hu.New(), is.New(), it.New(), ja.New(), ko.New(), nb.New(),
		nl.New(), pl.New(), pt.New(), ro.New(), ru.New(), sk.New(), sv.New(), th.New(), tr.New(), uk.New(), vi.New(), zh.New(), hr.New(),
	}
})

// olderNames are abbreviations that Java wrote before it followed the CLDR.
var olderNames = map[string]map[string]time.Month{"de": {"mrz": time.March}, "ru": {"май": time.May}}

// Languages is a set of the languages of month names. English names belong to all of them.
type Languages uint32

const (
	anyLanguage = ^Languages(0)
	// JiraLanguages are all but Croatian, the last of the calendars.
	JiraLanguages = Languages(1<<25 - 1)
)

// Language returns the language with a code such as pl.
func Language(code string) (Languages, error) {
	var codes []string
	for i, calendar := range calendars() {
		if strings.EqualFold(calendar.Locale(), code) {
			return 1 << i, nil
		}
		codes = append(codes, calendar.Locale())
	}
	return 0, fmt.Errorf("%q is none of %s; English names are always read", code, strings.Join(codes, ", "))
}

// code returns that of the set's first language.
func (l Languages) code() string { return calendars()[bits.TrailingZeros32(uint32(l))].Locale() }

// meaning is the month that a name stands for in some languages.
type meaning struct {
	month     int
	languages Languages
}

// Month returns the number of an English month, given by at least three letters, or 0.
func Month(word string) int {
	for m := time.January; m <= time.December && len(word) >= 3; m++ {
		if name := m.String(); name[0] == word[0]&^0x20 && startsWith(name, word) {
			return int(m)
		}
	}
	return 0
}

func isWeekday(word string) bool {
	for d := time.Sunday; d <= time.Saturday && len(word) >= 3; d++ {
		if startsWith(d.String(), word) {
			return true
		}
	}
	return false
}

// meaningsOf looks up a month's name in a language other than English.
func meaningsOf(name string) []meaning { return monthNames()[foldMonth(name)] }

func foldMonth(name string) string {
	return strings.ToLower(norm.NFC.String(strings.TrimSuffix(name, ".")))
}

// monthNames is built on first use, which a file in English never makes.
var monthNames = sync.OnceValue(func() map[string][]meaning {
	table := map[string][]meaning{}
	for i, calendar := range calendars() {
		for name, month := range spellings(calendar) {
			at := slices.IndexFunc(table[name], func(m meaning) bool { return m.month == int(month) })
			if at < 0 {
				at = len(table[name])
				table[name] = append(table[name], meaning{month: int(month)})
			}
			table[name][at].languages |= 1 << i
		}
	}
	return table
})

// spellings returns a language's names, and each start of three letters or more that only one month has.
func spellings(calendar locales.Translator) map[string]time.Month {
	const several = -1
	names, starts := map[string]time.Month{}, map[string]time.Month{}
	for month := time.January; month <= time.December; month++ {
		names[foldMonth(calendar.MonthAbbreviated(month))] = month
		names[foldMonth(calendar.MonthWide(month))] = month
	}
	for name, month := range names {
		for end := range name {
			switch start := name[:end]; {
			case utf8.RuneCountInString(start) < 3:
			case starts[start] == 0 || starts[start] == month:
				starts[start] = month
			default:
				starts[start] = several
			}
		}
	}
	maps.DeleteFunc(starts, func(_ string, month time.Month) bool { return month == several })
	maps.Copy(starts, names)
	maps.Copy(starts, olderNames[calendar.Locale()])
	return starts
}
