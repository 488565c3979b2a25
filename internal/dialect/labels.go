package dialect

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/internal/host"
)

// withTwins adds the other spelling of each label that has one.
func withTwins(labels []string) (all []string) {
	for _, label := range labels {
		all = append(all, label)
		if frame.Twin(label) != "" {
			all = append(all, frame.Twin(label))
		}
	}
	return all
}

// truths returns, as SQL text, the values that labels become where an engine
// loads them into a BOOLEAN column.
func truths(labels []string) (values []string) {
	for _, label := range labels {
		switch strings.ToLower(label) {
		case "true", "t", "yes", "y", "1":
			values = append(values, "'true'")
		case "false", "f", "no", "n", "0":
			values = append(values, "'false'")
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// moment returns the time that a label spells as import stores it, with or without a time of day.
func moment(label string) (time.Time, bool) {
	layout := time.DateOnly
	if len(label) > len(layout) {
		layout = time.DateTime
	}
	t, err := time.Parse(layout, label)
	return t, err == nil && len(label) == len(layout)
}

// timestamps returns, as SQL text, the labels that an engine would load as a date or a timestamp.
func timestamps(labels []string) (values []string) {
	for _, label := range labels {
		if t, ok := moment(label); ok {
			values = append(values, "'"+t.Format(time.DateTime)+"'")
		}
	}
	return values
}

// in writes the test of a column's label. Text must match exactly, and a
// stored number matches the label that is its shortest spelling.
func (w *sqlWriter) in(column string, labels []string) {
	defer w.descend(12)()
	labels = withTwins(labels)
	var texts, numbers []string
	numeric := false
	for _, label := range labels {
		if w.dialect != SQLite {
			w.refuseNUL(label)
		}
		texts = append(texts, w.text(label))
		x, err := strconv.ParseFloat(strings.TrimSpace(label), 64)
		if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
			continue
		}
		numeric = true
		if n, err := strconv.ParseInt(label, 10, 64); err == nil && w.dialect == SQLite && host.Integer(n).String() == label {
			numbers = append(numbers, label)
		} else if host.Real(x).String() == label {
			numbers = append(numbers, w.number(x))
		}
	}
	if w.dialect == SQLite {
		if numeric {
			w.put("+") // drops the column's affinity, which would equate '007' and 7
		}
		w.put(w.among(column+" COLLATE BINARY", append(texts, numbers...)))
		return
	}
	asText, byType := w.asText(column), ""
	if numbers != nil {
		byType += " WHEN " + of(w.fractional, column) + " THEN " + w.among("CAST("+asText+" AS "+w.float+")", numbers)
	}
	if values := truths(labels); values != nil {
		byType += " WHEN " + of(w.boolean, column) + " THEN " + w.among(asText, values)
	}
	if values := timestamps(labels); values != nil {
		// Cutting it short drops a time zone.
		byType += " WHEN " + of(w.dated, column) + " THEN " + w.among("left("+asText+" || ' 00:00:00', 19)", values)
	}
	if byType == "" {
		w.put(w.among(asText, texts))
	} else {
		w.put("CASE", byType, " ELSE ", w.among(asText, texts), " END")
	}
}

func (w *sqlWriter) asText(column string) string { return "CAST(" + column + " AS " + w.varchar + ")" }

func (w *sqlWriter) among(x string, literals []string) string {
	list := strings.Join(literals, ", ")
	switch {
	case len(literals) == 1:
		return x + " = " + list
	case len(literals) > 4 && w.dialect == DuckDB:
		// It plans a join for each longer IN, which for an ensemble takes minutes.
		return "list_contains([" + list + "], " + x + ")"
	default:
		return x + " IN (" + list + ")"
	}
}

// isMissing writes the test for no value. SQLite stores no NaN.
func (w *sqlWriter) isMissing(column string) {
	defer w.descend(8)()
	empty := "coalesce(" + w.asText(column) + ", '') = ''"
	if w.dialect == SQLite {
		w.put(empty)
	} else {
		w.put("(", empty, " OR ", of(w.fractional, column), " AND lower(", w.asText(column), ") IN ('nan', '-nan'))")
	}
}
