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

const checkAdvice = "it was used as it is, so correct it if it is a slip"

// noteSuspects warns of values that look wrong among a table's targets and features.
func (c *call) noteSuspects(table *source.Table, targets []string) {
	var columns []frame.Column
	for _, name := range targets {
		columns = append(columns, table.Column(name))
	}
	var codes, wild note.Findings
	for _, column := range append(columns, table.Features.Columns...) {
		for _, text := range profile.MissingCodes(column) {
			codes.Add(note.Finding{Kind: note.Suspect, One: "in %s, " + text, Many: "in each of %s, " + text, Advice: "set it to NULL"}, column.Name)
		}
		if text := wildValues(table, column); text != "" {
			wild.Add(note.Finding{Kind: note.Suspect, One: "in %s, " + text, Many: "in each of %s, " + text, Advice: checkAdvice}, column.Name)
		}
	}
	c.noteSome(wild.Notes(), "values that dwarf the rest")
	c.noteSome(codes.Notes(), "codes that probably mean missing")
}

// noteSome records the first few notes on suspect values, and counts the rest.
func (c *call) noteSome(notes []note.Note, what string) {
	const most = 3
	if len(notes) <= most+1 {
		c.note(notes...)
		return
	}
	c.note(notes[:most]...)
	text := fmt.Sprintf("at least %d more columns have %s", len(notes)-most, what)
	c.note(note.Note{Kind: note.Suspect, Text: text, Advice: "profile_columns lists them"})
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
