package frame

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/reckon/reckon/algorithms/words"
)

// Origin is the name of the source's column that a field is read from.
func (f Field) Origin() string { return cmp.Or(f.List, f.Name) }

// Validate checks a decoded field and makes it ready for use.
func (f Field) Validate() error {
	switch derived := f.Words != nil || f.Tag != ""; {
	case derived && f.Categorical, (f.Tag == "") != (f.List == ""):
		return fmt.Errorf("the input %.40q is of two kinds", f.Name)
	case f.Words != nil:
		return f.Words.Validate()
	default:
		return nil
	}
}

// Origins returns the source's columns that some fields are read from, each once.
func Origins(fields []Field) []string {
	var names []string
	for _, field := range fields {
		if !slices.Contains(names, field.Origin()) {
			names = append(names, field.Origin())
		}
	}
	return names
}

// CommonTags returns the fields of the tags that at least the given number of rows
// have in a categorical column of lists, the commonest first.
func CommonTags(lists Column, least int) []Field {
	rows := make([]int, len(lists.Levels))
	for _, level := range lists.Values {
		if !Missing(level) {
			rows[int(level)]++
		}
	}
	counts := map[string]int{}
	for level, list := range lists.Levels {
		for _, tag := range words.Tags(list) {
			counts[tag] += rows[level]
		}
	}
	tags := slices.Sorted(maps.Keys(counts))
	slices.SortStableFunc(tags, func(a, b string) int { return counts[b] - counts[a] })
	var fields []Field
	seen := map[string]bool{}
	for _, tag := range tags {
		// Tags that differ only in spaces are one.
		if flat := words.Flatten(tag); counts[tag] >= least && !seen[flat] {
			seen[flat] = true
			fields = append(fields, Field{Name: lists.Name + "=" + tag, List: lists.Name, Tag: tag})
		}
	}
	return fields
}

// Derive returns the columns of some fields that are all read from one categorical
// column. A tag's is 1 where the list has the tag, and 0 elsewhere, also where there
// is no list. A text's is its score.
func Derive(from Column, fields ...Field) []Column {
	flattened := make([]string, len(from.Levels))
	if slices.ContainsFunc(fields, func(f Field) bool { return f.Tag != "" }) {
		for level, list := range from.Levels {
			flattened[level] = words.Flatten(list)
		}
	}
	columns := make([]Column, len(fields))
	for k, field := range fields {
		spellings, values := words.Spellings(field.Tag), make([]float64, len(from.Values))
		for i, level := range from.Values {
			switch {
			case field.Words != nil:
				values[i] = field.Words.Score(from.Label(i))
			case !Missing(level) && words.Has(flattened[int(level)], spellings):
				values[i] = 1
			}
		}
		columns[k] = Column{Field: field, Values: values}
	}
	return columns
}

// Label returns the label of row i in a categorical column, or "" where it has none.
func (c Column) Label(i int) string {
	if Missing(c.Values[i]) {
		return ""
	}
	return c.Levels[int(c.Values[i])]
}
