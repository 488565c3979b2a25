package source

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/internal/note"
)

// Beyond this many different numbers, a column holds a quantity and no grades.
const mostGrades = 10

// band matches a range of numbers, such as 5-8, 10+ or <3.
var band = regexp.MustCompile(`^\s*([<>≤≥]=?\s*[\d.]+|[\d.]+\s*(\+|(-|–|to)\s*[\d.]+))\s*$`)

// placeholders are what people type where they have no number yet.
var placeholders = []string{"tbd", "tba", "tbc", "todo", "pending", "unknown", "n/a", "#n/a", "na", "null", "nan", "?", "??", "???", "-", "--", "–", "—"}

// mixture describes a categorical column by which of its values are numbers.
// Codes such as 007 are neither numbers nor words.
type mixture struct {
	numbers, words  []string // the different ones
	known, numeric  int      // rows
	firstWord, rows int      // the first row with a word, and how many have one
}

func mixtureOf(column frame.Column) mixture {
	var m mixture
	kinds := make([]spelling, len(column.Levels))
	isNumeric := make([]bool, len(column.Levels))
	for level, label := range column.Levels {
		_, kinds[level] = spell(label)
		isNumeric[level] = kinds[level] == number || isInfinity(label)
	}
	if !slices.Contains(isNumeric, true) {
		return m
	}
	for level, label := range column.Levels {
		switch kinds[level] {
		case number:
			m.numbers = append(m.numbers, label)
		case word:
			m.words = append(m.words, label)
		}
	}
	for i, x := range column.Values {
		if frame.Missing(x) {
			continue
		}
		m.known++
		if isNumeric[int(x)] {
			m.numeric++
		}
		if kinds[int(x)] == word {
			if m.rows == 0 {
				m.firstWord = i
			}
			m.rows++
		}
	}
	return m
}

func isInfinity(label string) bool {
	return slices.Contains([]string{"Inf", "+Inf", "-Inf"}, label)
}

// hasStrays reports whether the column is one of numbers, with words where some should be.
func (m mixture) hasStrays() bool {
	all := func(is func(string) bool) bool {
		return !slices.ContainsFunc(m.words, func(word string) bool { return !is(word) })
	}
	isPlaceholder := func(word string) bool { return slices.Contains(placeholders, strings.ToLower(strings.TrimSpace(word))) }
	hasNoDigit := func(word string) bool { return !strings.ContainsFunc(word, unicode.IsDigit) }
	const fewWords, fewNumbers = 5, 2
	switch {
	case len(m.words) == 0:
		return false
	case len(m.numbers) <= mostGrades && all(band.MatchString):
		return false
	case 5*m.numeric >= 4*m.known:
		return true
	case len(m.numbers) > fewNumbers && all(isPlaceholder):
		return true
	default:
		return len(m.numbers) > mostGrades && len(m.words) <= fewWords && all(hasNoDigit)
	}
}

// mostlyQuantities reports whether a column of labels could be mistaken for one of numbers.
func (m mixture) mostlyQuantities() bool {
	return len(m.words) > 0 && len(m.numbers) > mostGrades && 2*m.numeric >= m.known
}

var mixedFinding = note.Finding{
	Kind: note.Guess, Advice: "for a quantity, turn the text into numbers or NULL",
	One:  "%s holds text among its numbers, so every value is taken as a label",
	Many: "%s hold text among their numbers, so every value is taken as a label",
}
