package source

import (
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/internal/note"
)

// Below this many rows, distinct values are no sign of an identifier.
const identifierRows = 20

// A column with no more dates than this may be naming releases or quarters.
const mostDates = 12

// identity is why a column names rows rather than describing them, worded for one
// column and for several. The zero identity says that it does describe them.
type identity struct{ one, many string }

var (
	isPrimaryKey = identity{"it is the primary key", "they are primary keys"}
	isNamedID    = identity{"it is named as an id, and most of its values differ", "they are named as ids, and most of their values differ"}
	isIndex      = identity{"it is a data frame's index", "they are a data frame's indexes"}
	isRowNumber  = identity{"it just numbers the rows", "they just number the rows"}
	isName       = identity{"nearly all its values differ, as names do", "nearly all their values differ, as names do"}
	isDate       = identity{
		"it holds dates, which will not come again; select julianday() of it for a trend",
		"they hold dates, which will not come again; select julianday() of one for a trend",
	}
)

func (why identity) finding() note.Finding {
	return note.Finding{
		Kind: note.LeftOut,
		One:  "left out %s: " + why.one + " (to use it as it is, list it with the other inputs in features)",
		Many: "left out %s: " + why.many + " (to use one as it is, list it with the other inputs in features)",
	}
}

// declaration is what a source says of a column, apart from its name and values.
type declaration struct {
	primaryKey, index bool
	// onlyInput says that a fit has no other column to learn from.
	onlyInput bool
}

func identify(column frame.Column, declared declaration) identity {
	named := namingOf(column.Name)
	switch {
	case declared.primaryKey && varietyOf(column).repeats() == 0:
		return isPrimaryKey
	case namesRows(named, column):
		return isNamedID
	case declared.index && whole(column) && varietyOf(column).repeats() == 0:
		return isIndex
	case len(column.Values) < identifierRows:
		return identity{}
	case len(column.Levels) > mostDates && !slices.ContainsFunc(column.Levels, notDate):
		return isDate
	case named != namedAsMeasure && !declared.onlyInput && numbersRows(column):
		return isRowNumber
	case 2*len(column.Levels) >= identifierRows && 10*len(column.Levels) > 9*frame.CountKnown(column.Values):
		return isName
	default:
		return identity{}
	}
}

// namesRows reports whether a column is named as an identifier, and its values
// differ enough to bear that out. An export may hold a row twice, or several for a task.
func namesRows(named naming, column frame.Column) bool {
	if named < namedAsNumber {
		return false
	}
	if hasFractions := !column.Categorical && !whole(column); hasFractions && named != namedAsID {
		return false
	}
	v := varietyOf(column)
	switch {
	case v.known == 0:
		return false
	case v.known < identifierRows:
		return v.repeats() == 0 || v.repeats() == 1 && v.known > 5
	case named == namedAsNumber:
		return 5*v.distinct >= 4*v.known
	default:
		return 2*v.distinct > v.known
	}
}

func notDate(label string) bool {
	_, err := time.Parse(time.DateOnly, label[:min(len(label), len(time.DateOnly))])
	return err != nil
}

// isCode reports whether a column of whole numbers has a name such as team_id or
// RaisedByID, and values that recur.
func isCode(column frame.Column) bool {
	if namingOf(column.Name) != namedAsID || !whole(column) {
		return false
	}
	return frame.CountKnown(column.Values) > 0 && !namesRows(namedAsID, column)
}

var codeFinding = note.Finding{
	Kind: note.Guess, Advice: "for a quantity, rename it with AS",
	One:  "%s is named like a code, so its numbers are taken as labels",
	Many: "%s are named like codes, so their numbers are taken as labels",
}

// asLabels turns a column of whole numbers into a categorical one. Its labels are
// spelt as SQLite spells integers, or else reals.
func asLabels(column frame.Column, reals bool) frame.Column {
	labelled := frame.Column{Name: column.Name, Categorical: true, Values: make([]float64, len(column.Values))}
	codes := map[float64]float64{}
	for i, x := range column.Values {
		code, seen := codes[x]
		switch {
		case frame.Missing(x):
			code = x
		case !seen:
			label := strconv.FormatFloat(x, 'f', 0, 64)
			if reals {
				label += ".0"
			}
			code = float64(len(labelled.Levels))
			codes[x], labelled.Levels = code, append(labelled.Levels, label)
		}
		labelled.Values[i] = code
	}
	return labelled
}

func whole(column frame.Column) bool {
	return !column.Categorical && !slices.ContainsFunc(column.Values, func(x float64) bool { return math.Abs(x-math.Trunc(x)) > 0 })
}

// variety counts a column's known values, and the different ones among them.
type variety struct{ known, distinct int }

func (v variety) repeats() int { return v.known - v.distinct }

func varietyOf(column frame.Column) variety {
	if column.Categorical {
		return variety{known: frame.CountKnown(column.Values), distinct: len(column.Levels)}
	}
	known := frame.Known(column.Values)
	slices.Sort(known)
	return variety{known: len(known), distinct: len(slices.Compact(known))}
}

// numbersRows reports whether a column counts the rows: whole numbers that hardly
// repeat, and either have no gap or start near 1 and have few. More gaps are
// allowed when they ascend, as after some rows were deleted.
func numbersRows(column frame.Column) bool {
	if !whole(column) || slices.ContainsFunc(column.Values, frame.Missing) {
		return false
	}
	rows := len(column.Values)
	mostRepeats := max(1, rows/50)
	low, high := frame.Span(column.Values)
	span := high - low + 1
	if span < float64(rows-mostRepeats) || span > 1.6*float64(rows) {
		return false
	}
	v := varietyOf(column)
	hasFewGaps := span <= 1.25*float64(rows) || slices.IsSorted(column.Values)
	startsNearOne := low >= 0 && low <= float64(rows)/4
	counts := span == float64(v.distinct) || hasFewGaps && startsNearOne
	return counts && v.repeats() <= mostRepeats
}
