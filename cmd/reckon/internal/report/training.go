package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/kinds"
	"github.com/reckon/reckon/internal/note"
	"github.com/reckon/reckon/internal/plot/chart"
	"github.com/reckon/reckon/internal/source"
)

// checkRows reads the source again, and warns if it is not what the fit read.
func (b *builder) checkRows() {
	request := source.Request{Optional: []string{}, AsIs: true, ID: b.fit.Option("id")}
	for _, c := range b.fit.Columns {
		request.Extras = append(request.Extras, c.Name)
		if c.Categorical {
			request.Categorical = append(request.Categorical, c.Name)
		}
	}
	rows, err := source.Read(b.conn, b.fit.Source, request)
	if err != nil {
		// The advice lists tables and columns, which a page to be mailed must not.
		const gone = "The training rows are gone, or can no longer be read (%s). The model still works as it was saved."
		b.Alerts = append(b.Alerts, fmt.Sprintf(gone, note.Cause(err)))
		return
	}
	b.rows, b.changed = rows, source.Digest(rows.All) != b.fit.Digest
	if !b.changed {
		b.fact("Training rows", "the same values as at the fit; their order is not checked")
		return
	}
	how := "there are as many, but some values differ"
	if then := b.fit.Rows + b.fit.Skipped; rows.All.Rows != then {
		how = fmt.Sprintf("the source had %s and now has %s", chart.Count(then, "row"), chart.Number(float64(rows.All.Rows)))
	}
	b.Alerts = append(b.Alerts, "The training rows have changed since the fit: "+how+
		". The model has not learnt from the change; fit it again to include it.")
}

func among(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(name, other) })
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
	ignored := slices.DeleteFunc(o.names("ignore"), func(name string) bool { return cursor.Index(name) < 0 })
	accounted := slices.Concat(ignored, o.names("id"))
	for _, column := range b.fit.Columns {
		accounted = append(accounted, column.Name)
	}
	for _, name := range cursor.Names() {
		wouldBeRead := o["features"] == nil
		if b.model.Result() == kinds.Phases {
			wouldBeRead = among(planColumns, name) || among(historyColumns, name)
		}
		if wouldBeRead && !among(accounted, name) {
			ignored = append(ignored, name)
		}
	}
	switch {
	case len(ignored) == 0:
		delete(o, "ignore")
	case !slices.Equal(ignored, o.names("ignore")):
		o.set("ignore", ignored)
	}
	return o
}

func isDate(v host.Value) bool {
	text := v.Bytes()
	if v.Kind != host.KindText || len(text) < len(time.DateOnly) {
		return false
	}
	_, err := time.Parse(time.DateOnly, text[:len(time.DateOnly)])
	return err == nil
}

// finishWords name the date from which a row's outcome was known.
var finishWords = []string{"finished", "finish", "resolved", "completed", "completion", "closed", "done", "end", "ended", "delivered"}

// timeColumn returns the column that puts the training rows in order, or "". It
// is the fit's order_by, or else a column of dates that nine rows in ten have,
// whether or not the fit read it.
func (b *builder) timeColumn() (string, error) {
	if given := b.fit.Option("order_by"); given != "" {
		return given, nil
	}
	cursor, err := source.Open(b.conn, b.fit.Source)
	if err != nil {
		return "", err
	}
	defer cursor.Close()
	names, target := cursor.Names(), cursor.Index(b.fit.Target)
	dates, spoilt, rows := make([]int, len(names)), make([]bool, len(names)), 0
	for {
		row, err := cursor.Step()
		if err != nil {
			return "", err
		}
		if row == nil {
			break
		}
		if source.Absent(row[target]) {
			continue
		}
		rows++
		for j, v := range row {
			if !spoilt[j] && !source.Absent(v) {
				dates[j]++
				spoilt[j] = !isDate(v)
			}
		}
		if !slices.Contains(spoilt, false) {
			return "", nil
		}
	}
	chosen, best := "", 0
	for j, name := range names {
		merit := dates[j]
		if slices.ContainsFunc(frame.Words(name), func(word string) bool { return slices.Contains(finishWords, word) }) {
			merit += rows
		}
		if !spoilt[j] && 10*dates[j] >= 9*rows && merit > best {
			chosen, best = name, merit
		}
	}
	return chosen, nil
}
