package tracker

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
)

// Summary describes a view.
type Summary struct {
	View string
	// Tracker is the name of the tracker that was recognised, or "".
	Tracker string
	Items   int
	Stages  map[Stage]int
	// Sources names the columns that fill each field, or is "" where none does.
	Sources map[Field]string
}

// String says what was recognised, how many items are in each state, and which column fills each field.
func (s *Summary) String() string {
	name := s.View
	if !plainName(name) {
		name = host.QuoteName(name) // as it must be typed in SQL
	}
	text := name + ": a view of " + note.Count(s.Items, "item")
	if s.Tracker != "" {
		text += " from " + s.Tracker
	}
	var counts []string
	for _, stage := range Stages {
		counts = append(counts, fmt.Sprintf("%d %s", s.Stages[stage], stage))
	}
	if s.Stages[""] == 0 {
		text += ": " + strings.Join(counts, ", ")
	}
	figures := slices.Index(Fields, Points)
	for _, fields := range [][]Field{Fields[:figures], Fields[figures:]} {
		var filled []string
		for _, field := range fields {
			if s.Sources[field] != "" {
				filled = append(filled, string(field)+" = "+s.Sources[field])
			}
		}
		if filled != nil {
			text += "\n  " + strings.Join(filled, "; ")
		}
	}
	if lacking := slices.DeleteFunc(slices.Clone(Fields), func(f Field) bool { return s.Sources[f] != "" }); len(lacking) > 0 {
		text += "\n  no column for: " + join(lacking)
	}
	return text
}

func plainName(name string) bool {
	isOdd := func(r rune) bool { return r < utf8.RuneSelf && r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return !strings.ContainsFunc(name, isOdd) && !unicode.IsDigit(rune(name[0]))
}

// describe names a field's columns, leaving out the repeats of each.
func (v *view) describe(fields ...Field) string {
	var parts []string
	for _, field := range fields {
		var names []string
		columns := v.sources[field]
		for len(columns) > 0 {
			name, n := columns[0], 1
			for n < len(columns) && isRepeat(columns[n], name) {
				n++
			}
			switch unit := v.units[name]; {
			case n > 1:
				name += " (" + note.Count(n, "column") + ")"
			case field.isTime():
				name += " (" + string(unit) + ")"
			}
			names, columns = append(names, name), columns[n:]
		}
		if names != nil {
			parts = append(parts, strings.Join(names, " or "))
		}
	}
	return strings.Join(parts, ", ")
}

// summarise counts the view's items, and notes what would mislead those who use it.
func (v *view) summarise() (*Summary, error) {
	s := &Summary{View: ViewName(v.table.Name), Tracker: v.format.name, Stages: map[Stage]int{}, Sources: map[Field]string{}}
	for _, field := range Fields {
		s.Sources[field] = v.describe(field)
	}
	s.Sources[Finished] = v.describe(Finished, categoryChanged)
	s.Sources[State] = cmp.Or(v.describe(State, category, resolution, cancelled), v.describe(Finished))

	var undated, repeats int
	seen := map[string]bool{}
	query := v.selectFromTable(v.value(ID)+", "+v.state()+", "+v.closed()+" IS NULL", v.where())
	err := host.Each(v.db, query, nil, func(row []host.Value) error {
		id, stage, lacksDate := row[0], Stage(row[1].Clone().Bytes()), row[2].Int() == 1
		s.Items++
		s.Stages[stage]++
		if stage == Done && lacksDate {
			undated++
		}
		if seen[id.Bytes()] {
			repeats++
		} else if !id.IsNull() {
			seen[id.Clone().Bytes()] = true
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if repeats > 0 {
		text := "the id of an earlier row recurs in " + note.Count(repeats, "row") + ", and the view counts each as an item"
		v.notes = append(v.notes, note.Hint{Kind: note.Suspect, Column: v.Column(ID), Text: text})
	}
	if undated > 0 {
		text := fmt.Sprintf("%d of the %d items that are done have no finish date", undated, s.Stages[Done])
		remedy := note.Advise("{} names the column that has it", mapTo(string(Finished), "COLUMN"))
		v.notes = append(v.notes, note.Hint{Kind: note.Suspect, Column: v.Column(Finished), Text: text, Remedy: remedy})
	}
	return s, v.notePullRequests(s.Items)
}

func (v *view) notePullRequests(items int) error {
	if !v.has(pullRequest) {
		return nil
	}
	rows, err := v.query("count(*)", "")
	if err != nil {
		return err
	}
	if n := int(rows[0][0].Int()) - items; n > 0 {
		v.notes = append(v.notes, note.Hint{Kind: note.Skipped, Text: "the view leaves out " + note.Count(n, "pull request")})
	}
	return nil
}
