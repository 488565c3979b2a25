package tracker

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
)

// word reads a status, a category or a resolution. SQLite's lower() changes only ASCII letters.
func (v *view) word(field Field) string { return "lower(" + v.value(field) + ")" }

// findWords places the words that the table holds. The view also knows the common
// English ones, for rows that come later by other means than an import.
func (v *view) findWords() error {
	reasons := map[Stage]words{Dropped: closingReasons}
	v.statuses = newVocabulary(commonStates, v.format.states).with(v.mapping)
	v.categories = newVocabulary(map[Stage]words{Todo: "To Do|new", Doing: "In Progress|indeterminate", Done: "Done"})
	v.resolutions = newVocabulary(commonStates, reasons).with(v.mapping)
	knownStatuses := newVocabulary(commonStates, translatedStates, v.format.states).with(v.mapping)
	knownResolutions := newVocabulary(commonStates, translatedStates, reasons).with(v.mapping)

	fields := []Field{State, category, resolution}
	selection := fmt.Sprintf("DISTINCT %s, %s, %s", v.value(State), v.value(category), v.value(resolution))
	rows, err := v.query(selection, v.where())
	unknown := map[Field]map[string]bool{State: {}, resolution: {}}
	unused := maps.Clone(v.mapping.Stages)
	for _, row := range rows {
		of := func(field Field) string { return row[slices.Index(fields, field)].Bytes() }
		delete(unused, fold(of(State)))
		delete(unused, fold(of(resolution)))
		group := v.categories.learn(of(category), knownStatuses)
		status := v.statuses.learn(of(State), knownStatuses)
		reason := v.resolutions.learn(of(resolution), knownResolutions)
		if group == "" && status == "" && of(State) != "" {
			unknown[State][of(State)] = true
		}
		if reason == "" && of(resolution) != "" && cmp.Or(group, status) == Done {
			unknown[resolution][of(resolution)] = true
		}
	}
	open := "doing"
	if v.has(Started) {
		open = "doing if they have started, or todo"
	}
	for _, word := range slices.Sorted(maps.Keys(unused)) {
		text := fmt.Sprintf("no item has the status or resolution %s, which is placed at %s", cell.Quote(word), unused[word])
		v.notes = append(v.notes, note.Hint{Kind: note.Guess, Text: text})
	}
	v.noteUnknown(State, unknown[State], "status", "count as done if they have a finish date, and otherwise as "+open, Doing)
	v.noteUnknown(resolution, unknown[resolution], "resolution", "count as done", Dropped)
	return err
}

// learn adds a word if its stage is known, and returns that stage or "".
func (v vocabulary) learn(word string, known vocabulary) Stage {
	stage := known[fold(word)]
	if stage != "" {
		v[strings.Map(lowerASCII, word)] = stage
	}
	return stage
}

func lowerASCII(r rune) rune {
	if 'A' <= r && r <= 'Z' {
		return r + 'a' - 'A'
	}
	return r
}

func (v *view) noteUnknown(field Field, unknown map[string]bool, what, outcome string, likely Stage) {
	if len(unknown) == 0 {
		return
	}
	list := slices.Sorted(maps.Keys(unknown))
	remedy := note.Advise("{} places one, as do "+join(slices.DeleteFunc(slices.Clone(Stages), func(s Stage) bool { return s == likely })),
		mapTo(string(likely), list[0]))
	for i, word := range list {
		list[i] = cell.Quote(word)
	}
	text := fmt.Sprintf("items with an unknown %s (%s) %s", what, note.List(list), outcome)
	v.notes = append(v.notes, note.Hint{Kind: note.Suspect, Column: v.Column(field), Text: text, Remedy: remedy})
}

// state is the expression for an item's stage. The first of its rules that applies decides.
func (v *view) state() string {
	if !v.has(State) && !v.has(category) && !v.has(resolution) && !v.has(Finished) {
		return "NULL"
	}
	placed := maps.Clone(v.statuses)
	maps.DeleteFunc(placed, func(word string, _ Stage) bool { return v.mapping.Stages[fold(word)] == "" })
	r := rules{view: v}
	r.word(State, v.statuses, Dropped)
	r.word(State, placed, Todo, Doing)
	r.filled(cancelled, Dropped)
	// An open item may keep the resolution and the date of an earlier closing.
	r.unless = among(v.word(State), placed.at(Done))
	r.word(category, v.categories, Todo, Doing)
	r.unless = ""
	if v.has(category) {
		r.unless = among(v.word(category), v.categories.at(Done))
	}
	r.word(State, v.statuses, Todo, Doing)
	r.unless = ""
	r.word(resolution, v.resolutions, Dropped)
	r.word(category, v.categories, Done)
	r.word(State, v.statuses, Done)
	r.word(resolution, v.resolutions, Done)
	r.filled(Finished, Done)
	if v.has(Started) {
		r.filled(Started, Doing)
	} else {
		r.filled(State, Doing) // the statuses that teams add are mostly steps of the work
	}
	return "CASE" + r.text + "\n    ELSE 'todo' END"
}

// rules gathers the branches of a CASE, for the fields that the export has.
type rules struct {
	view *view
	text string
	// unless is a condition under which the next rules do not apply, or "".
	unless string
}

func (r *rules) add(field Field, condition string, stage Stage) {
	if !r.view.has(field) || condition == "" {
		return
	}
	if r.unless != "" {
		condition += " AND (" + r.unless + ") IS NOT 1"
	}
	r.text += "\n    WHEN " + condition + " THEN '" + string(stage) + "'"
}

// word gives each of the stages to the items whose field is one of its words.
func (r *rules) word(field Field, known vocabulary, stages ...Stage) {
	for _, stage := range stages {
		r.add(field, among(r.view.word(field), known.at(stage)), stage)
	}
}

func (r *rules) filled(field Field, stage Stage) {
	r.add(field, r.view.value(field)+" IS NOT NULL", stage)
}

func among(x string, list []string) string {
	if len(list) == 0 {
		return ""
	}
	quoted := make([]string, len(list))
	for i, word := range list {
		quoted[i] = host.QuoteText(word)
	}
	return x + " IN (" + strings.Join(quoted, ", ") + ")"
}
