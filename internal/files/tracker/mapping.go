package tracker

import (
	"encoding/json/v2"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/note"
)

// Mapping is what the user says about a table. The view keeps it, so that it holds for later exports too.
type Mapping struct {
	// Columns names the columns that fill a field, or none for a field that stays NULL.
	// That of a time may end in its unit, as in Logged:minutes.
	Columns map[Field][]string `json:"columns,omitempty"`
	// Stages places statuses and resolutions, given in lower case.
	Stages map[string]Stage `json:"states,omitempty"`
}

func (m *Mapping) isEmpty() bool { return len(m.Columns)+len(m.Stages) == 0 }

// Set fills a field from a column, or places a status at a stage.
func (m *Mapping) Set(name, value string) error {
	field, stage := Field(strings.ToLower(name)), Stage(strings.ToLower(name))
	value = cell.CleanName(value)
	*m = m.Over(Mapping{})
	switch {
	case slices.Contains(Stages, stage):
		m.Stages[fold(value)] = stage
	case !slices.Contains(Fields, field) && field != resolution && field != Updated:
		words := "{} takes one of the fields " + join(Fields) + ", resolution and updated, or one of the states " + join(Stages)
		return note.Refuse(fmt.Errorf("there is no field %q", name), words, note.OptMap.Set())
	case value == "":
		m.Columns[field] = []string{}
	default:
		m.Columns[field] = append(m.Columns[field], value)
	}
	return nil
}

func join[T ~string](names []T) string {
	texts := make([]string, len(names))
	for i, name := range names {
		texts[i] = string(name)
	}
	return strings.Join(texts, ", ")
}

// Over returns an earlier mapping as m corrects it.
func (m *Mapping) Over(earlier Mapping) Mapping {
	both := Mapping{Columns: map[Field][]string{}, Stages: map[string]Stage{}}
	for _, one := range []Mapping{earlier, *m} {
		maps.Copy(both.Columns, one.Columns)
		maps.Copy(both.Stages, one.Stages)
	}
	return both
}

// check catches a mistyped column name.
func (m *Mapping) check(columns []string) error {
	for _, field := range slices.Sorted(maps.Keys(m.Columns)) {
		for _, name := range m.Columns[field] {
			column, _ := splitUnit(name, columns)
			before, _, _ := strings.CutLast(name, ":")
			switch {
			case hasColumn(columns, column):
			case hasColumn(columns, before):
				return note.Refuse(nil, "the unit in {} must be seconds, minutes or hours", mapTo(string(field), name))
			default:
				return note.Refuse(nil, "{} names no column; the columns are "+note.List(columns), mapTo(string(field), name))
			}
		}
	}
	return nil
}

func hasColumn(columns []string, name string) bool {
	return slices.ContainsFunc(columns, func(column string) bool { return strings.EqualFold(column, name) })
}

// markOpen and markClose surround the mapping in CREATE VIEW. SQLite keeps the comment, which also tells the view from one of the user's.
const markOpen, markClose = "/* reckon items ", " */"

func (m *Mapping) mark() (string, error) {
	text, err := json.Marshal(m, json.Deterministic(true))
	return markOpen + strings.ReplaceAll(string(text), "*", `\u002a`) + markClose, err
}

func parseMark(createView string) (m Mapping, ok bool) {
	_, rest, marked := strings.Cut(createView, " AS "+markOpen)
	text, _, _ := strings.Cut(rest, markClose)
	ok = marked && json.Unmarshal([]byte(text), &m) == nil
	return m, ok
}
