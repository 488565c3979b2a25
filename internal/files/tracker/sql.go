package tracker

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reckon/reckon/internal/host"
)

// selectItems is the view's query. It names no schema, so that its database may be attached.
func (v *view) selectItems() string {
	var columns []string
	for _, field := range Fields {
		expression := v.value(field)
		switch field {
		case Finished:
			expression = v.finished()
		case State:
			expression = "reckon_state"
		}
		columns = append(columns, "  "+expression+" AS "+host.QuoteName(string(field)))
	}
	inner := "SELECT " + v.inner() + "\n  FROM " + host.QuoteName(v.table.Name) + " AS t" + v.where()
	return "SELECT\n" + strings.Join(columns, ",\n") + "\nFROM (" + inner + ") AS t"
}

// inner selects the state once, beside the columns that the other fields read.
func (v *view) inner() string {
	var columns []string
	for _, field := range append([]Field{categoryChanged}, Fields...) {
		for _, name := range v.sources[field] {
			if !slices.Contains(columns, reference(name)) {
				columns = append(columns, reference(name))
			}
		}
	}
	return strings.Join(append(columns, v.state()+" AS reckon_state"), ", ")
}

func (v *view) where() string {
	if !v.has(pullRequest) {
		return ""
	}
	return " WHERE " + v.value(pullRequest) + " IS NULL"
}

func (v *view) has(field Field) bool { return len(v.sources[field]) > 0 }

// closed is the date at which an item was last closed, whatever its state.
func (v *view) closed() string {
	if v.has(categoryChanged) {
		return firstOf(v.value(Finished), v.value(categoryChanged))
	}
	return v.value(Finished)
}

func (v *view) finished() string {
	date := v.closed()
	if date == "NULL" {
		return date
	}
	return "CASE reckon_state WHEN 'done' THEN " + date + " END"
}

// value reads a field from the first of its columns that holds something, or a list from all of them.
func (v *view) value(field Field) string {
	if field.isList() && v.has(field) {
		return v.list(field)
	}
	var values []string
	for _, column := range v.sources[field] {
		values = append(values, v.scalar(field, column))
	}
	return firstOf(values...)
}

func firstOf(values ...string) string {
	switch len(values) {
	case 0:
		return "NULL"
	case 1:
		return values[0]
	}
	return "coalesce(" + strings.Join(values, ", ") + ")"
}

func reference(column string) string { return "t." + host.QuoteName(column) }

func (v *view) scalar(field Field, column string) string {
	x := reference(column)
	text := "CAST(nullif(" + x + ", '') AS TEXT)"
	switch {
	case field == Points:
		return number(column)
	case field == Estimate:
		return number(column) + perHour(v.units[column])
	case field == Actual:
		return "nullif(" + number(column) + ", 0)" + perHour(v.units[column])
	case field.isDate():
		return fmt.Sprintf("CASE WHEN %s GLOB '[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]*' THEN %[1]s END", x)
	case field == Assignee && v.format.nested:
		return fmt.Sprintf("CASE WHEN %s THEN json_extract(%s, '$[0].login') ELSE %s END", isArray(x), x, text)
	case field == Description && strings.HasSuffix(column, ".content"):
		// Jira's rich text is a tree, with the words in its leaves.
		return fmt.Sprintf("(SELECT group_concat(node.value, ' ') FROM json_tree(%s) AS node WHERE node.key = 'text')", x)
	}
	return text
}

// number gives reals, lest a ratio be cut to a whole number, from a column that a stray word may have left as text.
func number(column string) string {
	const form = "CASE WHEN typeof(%s) <> 'text' OR %[1]s GLOB '[0-9]*' AND %[1]s NOT GLOB '*[^0-9.]*' THEN CAST(%[1]s AS REAL) END"
	return fmt.Sprintf(form, reference(column))
}

func perHour(unit Unit) string {
	return map[Unit]string{Minutes: " / 60.0", Seconds: " / 3600.0"}[unit]
}

func isArray(x string) string { return x + " GLOB '[[]*' AND json_valid(" + x + ")" }

// list gathers the columns' values in a JSON array. A cell holds one value, several
// between separators, or a JSON array of names or of objects with a name.
func (v *view) list(field Field) string {
	separators := v.format.separators
	if field == Components && v.Recognised() && v.mapping.Columns[field] == nil {
		separators = "" // a category or an area is one name, whatever it holds
	}
	var rows []string
	for _, column := range v.sources[field] {
		rows = append(rows, "(CAST("+reference(column)+" AS TEXT))")
	}
	cells := "(VALUES " + strings.Join(rows, ", ") + ")"
	if separators == "" && !v.format.nested {
		return "(SELECT json_group_array(column1) FROM " + cells + " WHERE column1 <> '')"
	}
	// json_quote writes no separator of its own, so each can become the gap between two strings.
	// Commas go first, because the gap holds one.
	split := "json_quote(column1)"
	for _, separator := range separators {
		split = fmt.Sprintf(`replace(%s, '%c', '","')`, split, separator)
	}
	array := fmt.Sprintf("CASE WHEN %s THEN column1 ELSE '[' || %s || ']' END", isArray("column1"), split)
	const name = "trim(CASE part.type WHEN 'object' THEN json_extract(part.value, '$.name') ELSE part.value END)"
	return fmt.Sprintf("(SELECT json_group_array(%s) FROM %s, json_each(%s) AS part WHERE %[1]s <> '')", name, cells, array)
}
