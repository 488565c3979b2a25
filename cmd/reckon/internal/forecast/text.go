package forecast

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"io"
	"math"
	"strings"
	"unicode"
)

// WriteText writes the answer in about a dozen lines.
func (a *Answer) WriteText(w io.Writer) error {
	var text strings.Builder
	say := func(heading string, lines ...string) {
		for _, line := range lines {
			if line != "" {
				fmt.Fprintf(&text, "%-8s %s\n", heading, printable(line))
				heading = ""
			}
		}
	}
	say("Open", a.openWords())
	if a.Backlog.Items > 0 {
		if a.Effort != nil {
			say("Effort", a.Effort.words())
		}
		if s := a.Schedule; s != nil {
			say("Finish", s.finishWords(), a.mostWords())
			if a.By != "" {
				say("Chance", chance(s.Chance)+" that all is done by "+a.By)
			}
			alone := a.aloneWords()
			if alone != "" {
				alone += " (--fixed-scope)"
			}
			say("Assumes", a.assumption(), alone)
		}
		say("Record", a.records()...)
	}
	for _, n := range a.noteWords() {
		say("Note", n)
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// printable keeps an item's text from moving the cursor or starting a line.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

// WriteJSON writes the answer for a program. What is not known is null.
func (a *Answer) WriteJSON(w io.Writer) error {
	type finish struct {
		Chance float64 `json:"chance"`
		Date   *string `json:"date"`
	}
	result := struct {
		Items   int      `json:"items"`
		Effort  *Hours   `json:"effort"`
		Dates   []finish `json:"dates"`
		Chance  *float64 `json:"chance"`
		Notes   []string `json:"notes"`
		AsOf    *string  `json:"as_of"`
		NewWork *bool    `json:"new_work"`
	}{Items: a.Backlog.Items, Notes: a.noteWords()}
	if a.Effort != nil {
		result.Effort = &a.Effort.Left
	}
	if s := a.Schedule; s != nil {
		result.AsOf, result.NewWork = new(s.Outlook.Plan.AsOf.String()), &s.NewWork
		result.Notes = append(result.Notes, "the dates assume that "+a.assumption())
		for _, f := range s.Finishes {
			entry := finish{Chance: f.Chance}
			if f.Date != "" {
				entry.Date = &f.Date
			}
			result.Dates = append(result.Dates, entry)
		}
		if !math.IsNaN(s.Chance) {
			result.Chance = &s.Chance
		}
	}
	if err := json.MarshalWrite(w, result, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true)); err != nil {
		return err
	}
	_, err := fmt.Fprintln(w)
	return err
}

// WriteSQL writes the statements as a script, under a comment that says how to run it.
func (a *Answer) WriteSQL(w io.Writer, usage string) error {
	_, err := fmt.Fprintf(w, "-- %s\n\n%s;\n", printable(usage), strings.Join(a.SQL, ";\n\n"))
	return err
}
