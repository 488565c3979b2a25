package sqlfuncs

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/profile"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
	"github.com/reckon/reckon/internal/source"
)

// So many columns get a note of their own on suspect values, and the rest share one.
const mostSuspects = 4

const checkAdvice = "it was used as it is, so correct it if it is a slip"

// noteSuspects warns of values that look wrong among a table's targets and features.
func (c *call) noteSuspects(table *source.Table, targets []string) {
	var columns []frame.Column
	for _, name := range targets {
		columns = append(columns, table.Column(name))
	}
	var others note.Findings
	named := 0
	for _, column := range append(columns, table.Features.Columns...) {
		notes := suspectNotes(table, column)
		switch {
		case notes == nil:
		case named < mostSuspects:
			c.note(notes...)
			named++
		default:
			const text = "values also look wrong in %s"
			others.Add(note.Finding{Kind: note.Suspect, One: text, Many: text, Advice: "profile_columns says which"}, column.Name)
		}
	}
	c.note(others.Notes()...)
}

// suspectNotes names a column's codes for missing, such as -1, or else its wild values.
func suspectNotes(table *source.Table, column frame.Column) (notes []note.Note) {
	for _, text := range profile.MissingCodes(column) {
		notes = append(notes, note.Note{Kind: note.Suspect, Column: column.Name, Text: "in " + column.Name + ", " + text, Advice: "set it to NULL"})
	}
	if text := wildValues(table, column); text != "" {
		notes = append(notes, note.Note{Kind: note.Suspect, Column: column.Name, Text: "in " + column.Name + ", " + text, Advice: checkAdvice})
	}
	return notes
}

// wildValues names the rows whose values dwarf the rest of a column, or returns "".
func wildValues(table *source.Table, column frame.Column) string {
	wild := profile.WildValues(column)
	if wild == nil || profile.MissingCodes(column) != nil {
		return ""
	}
	places := make([]string, len(wild))
	for k, w := range wild {
		places[k] = table.IDs.Place(w.Row) + " holds " + figure(column.Values[w.Row]).String()
	}
	times := roughly(wild[len(wild)-1].Times)
	if len(wild) > 1 {
		times = "at least " + times
	}
	return fmt.Sprintf("%s, %s times as much as any other", note.List(places), times)
}

// noteMismatches warns of the rows whose target is wildly out of keeping with its
// most telling input, unless one of the two values is wild by itself.
func (c *call) noteMismatches(h *history) {
	for _, m := range profile.Mismatches(h.X, h.Y) {
		input, row := h.X.Columns[m.Column], h.position(m.Row)
		isWild := func(name string) bool {
			return slices.ContainsFunc(profile.WildValues(h.table.Column(name)), func(w profile.Wild) bool { return w.Row == row })
		}
		if isWild(input.Name) || isWild(h.Target) {
			continue
		}
		way := "more"
		if m.Times < 1 {
			way = "less"
		}
		text := fmt.Sprintf("in %s, %s is %s where %s is %s, about %s times %s than in like rows", h.table.IDs.Place(row),
			h.Target, figure(h.Y[m.Row]), input.Name, figure(input.Values[m.Row]), roughly(max(m.Times, 1/m.Times)), way)
		c.note(note.Note{Kind: note.Suspect, Text: text, Advice: checkAdvice})
	}
}

// figure returns a value of a user's column without the last digits, which arithmetic blurs.
func figure(x float64) host.Value {
	short, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 14, 64), 64) // what was just formatted parses
	return wholeOrReal(short)
}

// roughly writes a ratio of 1 or more to two significant digits.
func roughly(times float64) string {
	unit := math.Pow(10, max(0, math.Floor(math.Log10(times))-1))
	return figure(math.Round(times/unit) * unit).String()
}
