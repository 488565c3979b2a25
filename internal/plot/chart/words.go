package chart

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/reckon/reckon/internal/note"
)

// Number writes x for a reader: to three significant digits, or whole from 100
// up, with thousands separated. NaN is a dash.
func Number(x float64) string {
	if math.IsNaN(x) {
		return "–"
	}
	digits := 3
	if size := math.Abs(x); size >= 1000 && size < 1e15 {
		digits = int(math.Log10(size)) + 1
	}
	return spell(x, digits, false)
}

// Count words a number of things, as in "1,200 rows".
func Count(n int, thing string) string {
	return Number(float64(n)) + " " + note.Plural(n, thing)
}

// Share writes a fraction as a whole percentage, or with a digit that shows it is
// neither none nor all.
func Share(x float64) string {
	switch {
	case math.IsNaN(x):
		return Number(x)
	case x != 0 && math.Abs(x) < 0.01:
		return spell(100*x, 1, false) + "%"
	case x > 0.99 && x < 1:
		return Number(math.Floor(1000*x)/10) + "%"
	}
	return Number(math.Round(100*x)) + "%"
}

// spell writes x to some significant digits; short uses k, M and G.
func spell(x float64, digits int, short bool) string {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64)
	size := math.Abs(x)
	switch {
	case size == 0:
		return "0"
	case size < 1e-5 || size >= 1e15 || short && size >= 1e12:
		return strconv.FormatFloat(x, 'g', -1, 64)
	case short && size >= 1e3:
		thousands := int(math.Log10(size)+1e-9) / 3
		return spell(x/math.Pow10(3*thousands), digits, false) + " kMGT"[thousands:thousands+1]
	}
	text := strconv.FormatFloat(size, 'f', -1, 64)
	whole, _, _ := strings.Cut(text, ".")
	for at := len(whole) - 3; at > 0; at -= 3 {
		text = text[:at] + "," + text[at:]
	}
	if x < 0 {
		return "-" + text
	}
	return text
}

// List joins words as a sentence does, and cuts a long list short.
func List(words []string) string {
	const most = 12
	n := len(words)
	switch {
	case n > most:
		return fmt.Sprintf("%s and %d more", strings.Join(words[:most-1], ", "), n-most+1)
	case n > 1:
		return strings.Join(words[:n-1], ", ") + " and " + words[n-1]
	}
	return strings.Join(words, "")
}
