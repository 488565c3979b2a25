package source

import (
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/frame"
)

// naming is what a column's name says that it holds, the surest identifier last.
type naming uint8

const (
	namedOtherwise naming = iota
	namedAsMeasure        // size, Story Points
	namedAsLabel          // name, title
	namedAsNumber         // TaskNumber, ticket, #
	namedAsKey            // Issue key
	namedAsID             // id, Project ID, team_id
)

var (
	idWords      = []string{"id", "rowid", "uuid", "guid"}
	numberWords  = []string{"#", "no", "nr", "num", "number", "ref", "seq"}
	itemWords    = []string{"project", "task", "ticket", "issue", "item", "row"}
	labelWords   = []string{"name", "title", "code"}
	measureWords = []string{
		"size", "points", "fp", "afp", "ufp", "ucp", "loc", "sloc", "kloc", "lines", "count", "effort", "estimate", "cost",
		"minutes", "hours", "days", "weeks", "months", "duration", "length", "team",
	}
)

func namingOf(name string) naming {
	words := frame.Words(name)
	if len(words) == 0 {
		return namedOtherwise
	}
	last := words[len(words)-1]
	switch {
	case slices.Contains(idWords, last) || words[0] == "id":
		return namedAsID
	case last == "key":
		return namedAsKey
	case slices.ContainsFunc(words, func(word string) bool { return slices.Contains(measureWords, word) }):
		return namedAsMeasure
	case slices.Contains(numberWords, last) || len(words) == 1 && slices.Contains(itemWords, last):
		return namedAsNumber
	case slices.Contains(labelWords, last):
		return namedAsLabel
	default:
		return namedOtherwise
	}
}

// namesIndex reports whether a column, among the names of its source, is called
// as a data frame's index is. Import calls one without a name column_1.
func namesIndex(name string, names []string) bool {
	isUnnamed := name == "column_1" && !slices.Contains(names, "column_2")
	return isUnnamed || strings.EqualFold(name, "index") || name == "Unnamed: 0"
}
