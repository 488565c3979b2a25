package sqlfuncs

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/kmeans"
	"github.com/reckon/reckon/algorithms/regress"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
)

// noteFit says what a fit guessed or could not do. The model has been trimmed to the inputs that it uses.
func (c *call) noteFit(h *history, m *regress.Model) {
	var useless []frame.Omission
	var gaps []string
	var twins note.Findings
	for _, column := range h.X.Columns {
		used := slices.ContainsFunc(m.Fields, func(f frame.Field) bool { return f.Name == column.Name })
		sameness, missing := frame.Sameness(column), len(h.Y)-frame.CountKnown(column.Values)
		switch {
		case column.Prose, column.Tag != "":
		// Some methods tell a lone label from its absence.
		case sameness == frame.ConstantOrMissing && used:
		case sameness != frame.Varies:
			useless = append(useless, frame.Omission{Column: column, Cause: sameness})
		case !used && !column.Categorical:
			if twin := twinOf(column, h.X, m.Fields); twin != "" {
				twins.Add(note.Finding{
					Kind: note.LeftOut, One: "left out %s: it says the same as " + twin, Many: "left out %s: they say the same as " + twin,
				}, column.Name)
			}
		case used && missing > 0:
			gaps = append(gaps, fmt.Sprintf("%s (%d)", column.Name, missing))
		}
	}
	twins.Condense(note.Finding{Kind: note.LeftOut, Many: "left out %s: each says the same as another input"})
	c.note(twins.Notes()...)
	c.noteOmissions("nothing to learn from", useless)
	if gaps != nil {
		text := "filled missing values with a typical one in "
		if m.IsEnsemble() {
			text = "some values are missing in " // boosted trees learn where those belong
		}
		c.note(note.Note{Kind: note.Guess, Text: text + note.Few(gaps)})
	}
	if len(useless) == len(h.X.Columns) {
		c.note(note.Note{Kind: note.Suspect, Text: "no input is left to learn from, so every estimate is the same"})
	}
	if pooled := len(m.Groups) - (len(m.Estimators) - 1); pooled > 0 {
		by := m.Fields[m.By].Name
		text := fmt.Sprintf("the pooled model serves %s of %s with fewer than %d rows (min_group)", note.Count(pooled, "value"), by, h.settings.MinGroup)
		c.note(note.Note{Kind: note.Remark, Column: by, Text: text})
	}
	if low, high := frame.Span(h.Y); low == high && len(h.Y) > 1 {
		text := fmt.Sprintf("%s is %s in every row, so ranges have no width", h.Target, host.Real(low))
		c.note(note.Note{Kind: note.Suspect, Column: h.Target, Text: text, Advice: "check that it is measured, and not a default"})
	}
	if doubt := m.RangeDoubt(m.Level); doubt != "" {
		c.remark(doubt)
	}
	c.remark(m.Estimators[0].Notes...)
}

// twinOf names the one of the used numeric fields, if any, of which a column is a
// shifted or scaled copy.
func twinOf(column frame.Column, x frame.Frame, used []frame.Field) string {
	const enough, same = 5, 1 - 1e-9
	for _, field := range used {
		if field.Words != nil || field.Tag != "" {
			continue
		}
		var own, other []float64
		for i, v := range x.Columns[x.Index(field.Name)].Values[:min(x.Rows, 500)] {
			if !field.Categorical && !frame.Missing(v) && !frame.Missing(column.Values[i]) {
				own, other = append(own, column.Values[i]), append(other, v)
			}
		}
		if len(own) >= enough && math.Abs(stat.Correlation(own, other, nil)) > same {
			return field.Name
		}
	}
	return ""
}

// sharedReasons word each cause for several columns.
var sharedReasons = map[frame.Cause]string{
	frame.Empty:             "they have no values",
	frame.Constant:          "they are constant",
	frame.ConstantOrMissing: "they are constant apart from their NULLs; where NULL is the other value, select coalesce(column, 0)",
	frame.TooManyLevels:     fmt.Sprintf("they have more than %d categories", kmeans.MaxLevels),
	frame.Weightless:        "their weight is 0",
}

// noteOmissions gives the unused columns a note for each cause, which starts with the given words.
func (c *call) noteOmissions(start string, omissions []frame.Omission) {
	var findings note.Findings
	byCause := map[frame.Cause]note.Finding{}
	for _, o := range omissions {
		if _, seen := byCause[o.Cause]; !seen {
			byCause[o.Cause] = note.Finding{Kind: note.LeftOut, One: start + " %s: " + o.Reason(), Many: start + " %s: " + sharedReasons[o.Cause]}
		}
		findings.Add(byCause[o.Cause], o.Column.Name)
	}
	if byCause[frame.TooManyLevels] == (note.Finding{}) && byCause[frame.Weightless] == (note.Finding{}) {
		findings.Condense(note.Finding{Kind: note.LeftOut, Many: start + " %s: they are empty, or have only one value", Advice: "profile_columns says which"})
	}
	c.note(findings.Notes()...)
}
