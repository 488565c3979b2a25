package source

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/reckon/reckon/algorithms/frame"
)

// Below this many rows, distinct values are no sign of an identifier.
const identifierRows = 20

// A column with no more dates than this may be naming releases or quarters.
const mostDates = 12

func notDate(label string) bool {
	_, err := time.Parse(time.DateOnly, label[:min(len(label), len(time.DateOnly))])
	return err != nil
}

// identifies says why a column names rows rather than describing them, or "".
func identifies(column frame.Column, primaryKey, isIndex bool) string {
	switch {
	case primaryKey && distinct(column):
		return "it is the primary key"
	case isKey(column.Name, false) && distinct(column):
		return "it is named as an id, and its values all differ"
	case isIndex && whole(column) && distinct(column):
		return "it is a data frame's index"
	case len(column.Values) < identifierRows:
		return ""
	case len(column.Levels) > mostDates && !slices.ContainsFunc(column.Levels, notDate):
		return "it holds dates, which will not come again; select julianday() of it for a trend"
	case !column.Categorical && numbersRows(column):
		return "it just numbers the rows"
	case 2*len(column.Levels) >= identifierRows && 10*len(column.Levels) > 9*frame.CountKnown(column.Values):
		return "nearly all its values differ, as names do"
	default:
		return ""
	}
}

// namesIndex reports whether a column, among the names of its source, is called
// as a data frame's index is. Import calls one without a name column_1.
func namesIndex(name string, names []string) bool {
	return strings.EqualFold(name, "index") || name == "Unnamed: 0" || name == "column_1" && !slices.Contains(names, "column_2")
}

// isKey reports whether a column is declared or named as an identifier.
func isKey(name string, primaryKey bool) bool {
	name = strings.ToLower(name)
	return primaryKey || name == "id" || strings.HasSuffix(name, "_id")
}

// looksCoded reports whether a column of whole numbers has a name such as
// team_id or RaisedByID.
func looksCoded(column frame.Column) bool {
	name := column.Name
	coded := strings.HasSuffix(strings.ToLower(name), "_id") || strings.HasSuffix(name, "Id") || strings.HasSuffix(name, "ID") && name != strings.ToUpper(name)
	return coded && whole(column)
}

func whole(column frame.Column) bool {
	return !column.Categorical && !slices.ContainsFunc(column.Values, func(x float64) bool { return math.Abs(x-math.Trunc(x)) > 0 })
}

func distinct(column frame.Column) bool {
	known := frame.Known(column.Values)
	slices.Sort(known)
	n := len(known)
	return n > 0 && len(slices.Compact(known)) == n
}

// numbersRows reports whether a column holds distinct integers with few gaps.
// More gaps are allowed when they ascend, as after some rows were deleted.
func numbersRows(column frame.Column) bool {
	low, high := math.Inf(1), math.Inf(-1)
	for _, x := range column.Values {
		if x != math.Trunc(x) {
			return false
		}
		low, high = min(low, x), max(high, x)
	}
	span := (high - low + 1) / float64(len(column.Values))
	return span >= 1 && (span <= 1.25 || span <= 1.6 && slices.IsSorted(column.Values)) && distinct(column)
}
