package psplog

import (
	"math"
	"regexp"
	"strings"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/options"
)

// These read one amount as a person types it. Unlike a file's cell, it has no column to tell its convention by.

var (
	grouped       = regexp.MustCompile(`^[1-9]\d{0,2}([,'\pZ]\d{3})+(\.\d+)?$`)
	groupedByDots = regexp.MustCompile(`^[1-9]\d{0,2}(\.\d{3})+$`)
	groupMark     = regexp.MustCompile(`[,'\pZ]`)
)

// parseNumber reads a number that is not negative. A comma before three digits
// groups thousands, as in 1,200; any other is a decimal mark, as in 1,5.
func parseNumber(text string) (float64, bool) {
	text = strings.TrimSpace(text)
	if grouped.MatchString(text) {
		text = groupMark.ReplaceAllString(text, "")
	}
	x, ok := options.Node{Text: strings.Replace(text, ",", ".", 1)}.Number()
	return math.Abs(x), ok && x >= 0
}

// parseLines also takes 1.200 for 1200, since nobody counts thousandths of a line.
func parseLines(text string) (float64, bool) {
	if groupedByDots.MatchString(strings.TrimSpace(text)) {
		text = strings.ReplaceAll(text, ".", "")
	}
	return parseNumber(text)
}

// parseMinutes reads 90, 1:30, 1:30:00, 1.5h, 1h30, 1h 30m or 90 min.
func parseMinutes(text string) (float64, bool) {
	if minutes, ok := parseNumber(text); ok {
		return minutes, true
	}
	return cell.Minutes(text)
}
