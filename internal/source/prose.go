package source

import (
	"strings"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/internal/note"
)

// Notes on columns of prose and of lists, which name the options that read them.
var (
	proseFinding = note.Finding{
		Kind: note.LeftOut,
		One:  "left out %s: it is prose (for auto_fit or boost_fit to learn from its words, name it in text)",
		Many: "left out %s: they are prose (for auto_fit or boost_fit to learn from their words, name them in text)",
	}
	listFinding = note.Finding{
		Kind: note.LeftOut,
		One:  "left out %s: it holds lists (for auto_fit, boost_fit or apriori to use each tag, name it in tags)",
		Many: "left out %s: they hold lists (for auto_fit, boost_fit or apriori to use each tag, name them in tags)",
	}
	wholeListFinding = note.Finding{
		Kind: note.Guess,
		One:  "each list in %s counts as one label (for auto_fit, boost_fit or apriori to use each tag, name it in tags)",
		Many: "each list in %s counts as one label (for auto_fit, boost_fit or apriori to use each tag, name them in tags)",
	}
)

// mostly reports whether over half of a column's first labels pass a test.
func mostly(column frame.Column, test func(label string) bool) bool {
	labels, passed := column.Levels[:min(len(column.Levels), 100)], 0
	for _, label := range labels {
		if test(label) {
			passed++
		}
	}
	return 2*passed > len(labels)
}

// isList tells a list of tags from a sentence with commas by its short parts.
func isList(label string) bool {
	if strings.HasPrefix(label, `["`) {
		return true
	}
	separators := strings.Count(label, ",") + strings.Count(label, ";")
	return separators > 0 && strings.Count(label, " ") <= 2*separators
}

func isProse(label string) bool { return strings.Count(label, " ") >= 2 }

// leftOut words why an identifier is left out.
func leftOut(column frame.Column, why identity) note.Finding {
	switch {
	case why == isName && mostly(column, isList):
		return listFinding
	case why == isName && mostly(column, isProse):
		return proseFinding
	default:
		return why.finding()
	}
}
