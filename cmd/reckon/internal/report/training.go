package report

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/reckon/reckon/internal/note"
	"github.com/reckon/reckon/internal/plot/chart"
	"github.com/reckon/reckon/internal/source"
	"github.com/reckon/reckon/schema"
)

// checkRows reads the source again, and warns if it is not what the fit read.
func (b *builder) checkRows() {
	request := source.Request{Optional: []string{}, AsIs: true}
	for _, c := range b.fit.Columns {
		if request.Extras = append(request.Extras, c.Name); c.Categorical {
			request.Categorical = append(request.Categorical, c.Name)
		}
	}
	_ = json.Unmarshal(b.options()["id"], &request.ID) // absent, or a name
	rows, err := source.Read(b.conn, b.fit.Source, request)
	if err != nil {
		// The advice after the cause lists tables and columns, which a page to be mailed must not.
		cause, _, _ := strings.Cut(err.Error(), "; ")
		b.Warning = fmt.Sprintf("The training rows are gone, or can no longer be read (%s). The model still works as it was saved.", cause)
		return
	}
	if b.rows = rows; source.Digest(rows.All) == b.fit.Digest {
		b.Facts = append(b.Facts, Fact{"Training rows", "the same values as at the fit; their order is not checked"})
		return
	}
	how := "there are as many, but some values differ"
	if then := b.fit.Rows + b.fit.Skipped; rows.All.Rows != then {
		how = fmt.Sprintf("the source had %s and now has %s", chart.Count(then, "row"), chart.Number(float64(rows.All.Rows)))
	}
	b.Warning = "The training rows have changed since the fit: " + how + ". The model has not learnt from the change; fit it again to include it."
}

// trialOptions returns the fit's options, amended so that the source as it is now
// gives just the columns that the fit read.
func (b *builder) trialOptions() options {
	o := b.options()
	cursor, err := source.Open(b.conn, b.fit.Source)
	if err != nil {
		return o // checkRows reports it
	}
	defer cursor.Close()
	ignored, id := o.names("ignore"), o.names("id")
	kept := slices.DeleteFunc(slices.Clone(ignored), func(name string) bool { return cursor.Index(name) < 0 })
	changed := len(kept) < len(ignored)
	for _, name := range cursor.Names() {
		same := func(other string) bool { return strings.EqualFold(name, other) }
		wanted := o["features"] == nil
		if b.fit.Kind == "psp" {
			wanted = slices.ContainsFunc(planColumns, same) || slices.ContainsFunc(historyColumns, same)
		}
		if wanted && !slices.ContainsFunc(slices.Concat(kept, id), same) && !slices.ContainsFunc(b.fit.Columns, func(c schema.Column) bool { return same(c.Name) }) {
			kept, changed = append(kept, name), true
		}
	}
	if changed {
		if o.setNames("ignore", kept...); len(kept) == 0 {
			delete(o, "ignore")
		}
	}
	return o
}

// leaks returns the fit's notes on inputs that give an outcome away, without their advice.
func (b *builder) leaks() (found []string) {
	for _, n := range b.fit.Notes {
		if n.Kind == note.Leak {
			found = append(found, n.Text)
		}
	}
	return found
}

// warnOfLeaks puts the leaks at the top, since they make every figure look too good.
func (b *builder) warnOfLeaks() {
	const most = 5
	leaks := b.leaks()
	if leaks == nil {
		return
	}
	if len(leaks) > most {
		leaks = append(leaks[:most-1], fmt.Sprintf("the notes name %d more", len(leaks)-most+1))
	}
	b.Leak = "The accuracy in this report is probably too good, because the inputs hold the answer. " + strings.Join(leaks, "; ") +
		". Unless those inputs are known beforehand, fit again with them named in ignore."
}

// conclude adds the held-out result to the summary.
func (b *builder) conclude(verdict string) {
	if b.Leak != "" {
		verdict = "With inputs that give the answer away, and so no guide to new work: " + strings.ToLower(verdict[:1]) + verdict[1:]
	}
	b.Summary = append(b.Summary, verdict)
}
