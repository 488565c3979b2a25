// Package tracker recognises the exports of issue trackers by their headers, and
// writes the view that gives all of them the same columns, units and states.
package tracker

import (
	"slices"
	"strings"

	"github.com/reckon/reckon/internal/files/cell"
)

// Field is a column of the view, or a column of an export that helps to fill one.
type Field string

// The columns of the view.
const (
	ID          Field = "id"
	Title       Field = "title"
	Description Field = "description"
	Type        Field = "type"
	Priority    Field = "priority"
	Assignee    Field = "assignee"
	Project     Field = "project"
	Labels      Field = "labels"
	Components  Field = "components"
	Points      Field = "points"
	Estimate    Field = "estimate"
	Actual      Field = "actual"
	Created     Field = "created"
	Started     Field = "started"
	Finished    Field = "finished"
	State       Field = "state"
)

// The helping fields.
const (
	// Updated tells the newer of two copies of an item.
	Updated Field = "updated"
	// resolution says why an item was closed.
	resolution Field = "resolution"
	// category is the tracker's own grouping of its statuses, and categoryChanged the date of the item's last move between groups.
	category        Field = "category"
	categoryChanged Field = "category changed"
	// cancelled is a date that only dropped items have.
	cancelled Field = "cancelled"
	// pullRequest is filled in rows that are no items.
	pullRequest Field = "pull request"
	// otherTime lists further columns in the tracker's unit of time.
	otherTime Field = "other time"
)

// Fields lists the columns of the view, in order.
var Fields = []Field{
	ID, Title, Description, Type, Priority, Assignee, Project, Labels, Components,
	Points, Estimate, Actual, Created, Started, Finished, State,
}

func (f Field) isTime() bool { return f == Estimate || f == Actual }

func (f Field) isDate() bool {
	return slices.Contains([]Field{Created, Started, Finished, Updated, categoryChanged, cancelled}, f)
}

func (f Field) isList() bool { return f == Labels || f == Components }

// words is a list of names with bars between them, which match in any letter case.
type words string

func (w words) list() []string {
	return strings.FieldsFunc(fold(string(w)), func(r rune) bool { return r == '|' })
}

// format describes one kind of export.
type format struct {
	name string
	// signs are sets of headers, joined by +, of which the export has one. It has none of the headers in unless.
	signs, unless words
	// headers names each field's columns, the best first.
	headers map[Field]words
	// unit is that of its times, if not hours.
	unit Unit
	// separators are the characters between the labels in one cell.
	separators string
	// nested is set if lists and people are JSON.
	nested bool
	// states holds the statuses that mean something else here than in commonStates.
	states map[Stage]words
}

// Header returns the name that a column has in the export, in lower case and without the number of a repeat.
func Header(column string) string {
	column = fold(column)
	if base, number, _ := strings.CutLast(column, "_"); number != "" && strings.Trim(number, "0123456789") == "" {
		return base
	}
	return column
}

// isRepeat reports whether a column's name is another's with a number, as Labels_2 is.
func isRepeat(column, of string) bool {
	return !strings.EqualFold(column, of) && Header(column) == Header(of)
}

// sources returns the columns that fill each field.
func (f *format) sources(columns []string) map[Field][]string {
	byHeader := map[string][]string{}
	for _, column := range columns {
		byHeader[Header(column)] = append(byHeader[Header(column)], column)
	}
	found := map[Field][]string{}
	for field, names := range f.headers {
		for _, name := range names.list() {
			if repeats := byHeader[name]; repeats != nil {
				found[field] = append(found[field], repeats...)
			}
		}
	}
	return found
}

// recognise returns the format that has these columns, or nil.
func recognise(columns []string) *format {
	present := map[string]bool{}
	for _, column := range columns {
		present[fold(column)] = true
	}
	has := func(name string) bool { return present[name] }
	hasAll := func(sign string) bool {
		return !slices.ContainsFunc(strings.Split(sign, "+"), func(name string) bool { return !has(name) })
	}
	for _, f := range formats {
		if !slices.ContainsFunc(f.signs.list(), hasAll) || slices.ContainsFunc(f.unless.list(), has) {
			continue
		}
		if sources := f.sources(columns); sources[ID] != nil && len(sources) > 1 {
			return f
		}
	}
	return nil
}

// Export is a table's columns, with the part that each plays.
type Export struct {
	format  *format
	mapping Mapping
	sources map[Field][]string
	// mappedUnits holds the units that the mapping gives to columns.
	mappedUnits map[string]Unit
}

// Find returns the export that has these columns, as the mapping corrects it. It
// returns nil if they are no tracker's and the mapping is empty.
func Find(columns []string, mapping Mapping) *Export {
	f := recognise(columns)
	if f == nil && mapping.isEmpty() {
		return nil
	}
	if f == nil {
		f = otherFormat
	}
	e := &Export{format: f, mapping: mapping, sources: f.sources(columns), mappedUnits: map[string]Unit{}}
	for field, names := range mapping.Columns {
		e.sources[field] = nil
		for _, name := range names {
			wanted, unit := splitUnit(name, columns)
			for _, column := range columns {
				if strings.EqualFold(column, wanted) || field.isList() && Header(column) == fold(wanted) {
					e.sources[field] = append(e.sources[field], column)
					e.mappedUnits[column] = unit
				}
			}
		}
	}
	if _, mapped := mapping.Columns[State]; mapped {
		e.sources[category] = nil
	}
	return e
}

// Recognised reports whether the columns are those of a known tracker, and so hold each item once.
func (e *Export) Recognised() bool { return e.format != otherFormat }

// Key returns the column of ids if a tracker or the user vouches for it, and otherwise "".
func (e *Export) Key() string {
	if !e.Recognised() && e.mapping.Columns[ID] == nil {
		return ""
	}
	return e.Column(ID)
}

// Column returns the best column for a field, or "".
func (e *Export) Column(field Field) string {
	if len(e.sources[field]) == 0 {
		return ""
	}
	return e.sources[field][0]
}

// Adjust readies a file's columns for the view. Titles and labels stay as written, even if they are like 1.10.
// Among a tracker's hundreds of columns, one that the view does not read may not stop the import.
func (e *Export) Adjust(columns []cell.Field, rules *cell.Rules) {
	fills := map[string]Field{}
	for field, names := range e.sources {
		for _, name := range names {
			if field != otherTime {
				fills[name] = field
			}
		}
	}
	for i := range columns {
		column := &columns[i]
		field, used := fills[column.Name]
		column.Incidental = e.Recognised() && !used
		isText := field.isList() || field == Title || field == Description
		if isText && column.Type == cell.Any {
			column.Type = cell.NotNumeric
		}
	}
	if e.Recognised() && rules.Languages == 0 {
		rules.Languages = cell.JiraLanguages
	}
}
