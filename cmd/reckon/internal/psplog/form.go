package psplog

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/reckon/reckon/algorithms/psp"
	"github.com/reckon/reckon/internal/host"
)

// The longest name and comment, in characters.
const (
	maxName    = 300
	maxComment = 10_000
)

const mostLines = 10_000_000

// limit is the most minutes that a field takes, and what more than that would be.
type limit struct {
	most   float64
	beyond string
}

var (
	day            = limit{24 * 60, "more than a day"}
	longestProject = limit{1_200_000, "more than ten working years"}
)

// Form holds an action's fields as a person typed them.
type Form map[string]string

// FieldError is a fault in one field. Its message has the caller's label for the field between Before and After.
type FieldError struct {
	Field, Before, After string
	label                string
}

func (e *FieldError) Error() string { return e.Before + cmp.Or(e.label, e.Field) + e.After }

func badField(field, format string, args ...any) error {
	return &FieldError{Field: field, After: " " + fmt.Sprintf(format, args...)}
}

// refuse quotes a field, and says what it must be instead.
func (f Form) refuse(field, format string, args ...any) error {
	return badField(field, "is %.40q, but %s", f[field], fmt.Sprintf(format, args...))
}

// gives reports whether the form has the field, though it be empty.
func (f Form) gives(field string) bool {
	_, given := f[field]
	return given
}

func (f Form) has(field string) bool { return strings.TrimSpace(f[field]) != "" }

// id returns a field that numbers something. What is no number is 0, which nothing has.
func (f Form) id(field string) host.Value {
	number, _ := strconv.ParseInt(strings.TrimSpace(f[field]), 10, 64)
	return host.Integer(number)
}

// minutes returns a duration. An empty one is 0.
func (f Form) minutes(field string, l limit) (float64, error) {
	if !f.has(field) {
		return 0, nil
	}
	minutes, ok := parseMinutes(f[field])
	if !ok {
		return 0, f.refuse(field, "must be minutes from 0 to %.0f, or a time such as 2h or 1:30", l.most)
	}
	if minutes > l.most {
		return 0, badField(field, "is %.40q, which is %s; give at most %.0f minutes", f[field], l.beyond, l.most)
	}
	return minutes, nil
}

// lines returns a size, or NaN where it is empty.
func (f Form) lines(field string) (float64, error) {
	if !f.has(field) {
		return math.NaN(), nil
	}
	lines, ok := parseLines(f[field])
	if !ok || lines > mostLines {
		return 0, f.refuse(field, "must be a number of lines from 0 to 10 million")
	}
	return lines, nil
}

// rating returns a rating, or NaN where it is empty.
func (f Form) rating(field string) (float64, error) {
	if !f.has(field) {
		return math.NaN(), nil
	}
	rating, ok := parseNumber(f[field])
	if !ok || rating > 7 {
		return 0, f.refuse(field, "must be a number from 0 to 7")
	}
	return rating, nil
}

func (f Form) phase() (string, error) {
	phase := strings.ToLower(strings.TrimSpace(f["phase"]))
	if !slices.Contains(psp.Phases[:psp.Total], phase) {
		return "", f.refuse("phase", "must be analysis, design, code, test or other")
	}
	return phase, nil
}

func (f Form) comment() (string, error) {
	if utf8.RuneCountInString(f["comment"]) > maxComment {
		return "", badField("comment", "is longer than %d characters; shorten it", maxComment)
	}
	return strings.TrimSpace(f["comment"]), nil
}

func checkName(field, name string) (string, error) {
	name = strings.TrimSpace(name)
	switch {
	case name == "":
		return "", badField(field, "is empty; give a name")
	case utf8.RuneCountInString(name) > maxName:
		return "", badField(field, "is longer than %d characters; shorten it", maxName)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return "", badField(field, "is %.60q, but must be one line of UTF-8 text", name)
	}
	return name, nil
}

var errNotTime = errors.New("must be a time such as 2024-03-01 09:30")

// parseTime reads an ISO date or time, in zone unless it names its own.
func parseTime(text string, zone *time.Location) (time.Time, error) {
	text = strings.Replace(strings.TrimSpace(text), " ", "T", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04", "2006-01-02T15:04Z07:00", time.DateOnly} {
		if t, err := time.ParseInLocation(layout, text, zone); err == nil && t.Year() >= 1900 && t.Year() < 9999 {
			return t, nil
		}
	}
	return time.Time{}, errNotTime
}
