package report

import (
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/drift"
	"github.com/reckon/reckon/cmd/reckon/internal/document"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/plot/chart"
)

// finding is a row of model_check that failed.
type finding struct {
	subject, note   string
	measure         drift.Measure
	value, expected float64
}

// undermines reports whether a finding about an input leaves the estimates without a basis.
func (f finding) undermines() bool {
	emptied := f.measure == drift.Missing && 1-f.value < (1-f.expected)/2
	unknown := (f.measure == drift.Outside || f.measure == drift.Unseen) && f.value > 0.5
	return emptied || unknown || f.measure == drift.Zero
}

// check compares the new rows with the training rows, and puts what it finds
// first. It reports whether their actual values contradict the model.
func (r regression) check() (contradicted bool, err error) {
	sql := r.sql("SELECT subject, measure, value, expected, ok, note\nFROM model_check(%s, %s)", r.saved, host.QuoteText(r.Source))
	rows, err := host.Query(r.conn, sql)
	if err != nil {
		return false, err
	}
	sheet := document.NewTable("Checks", document.Words.Named("Subject"), document.Label.Named("Measure"), document.Amount.Named("Value"),
		document.Amount.Named("Expected"), document.Label.Named("Passed"), document.Words.Named("Note"))
	sheet.Rows, sheet.SheetOnly = rows, true
	r.reproduce.Tables = []*document.Table{sheet}
	var outcomes, inputs []finding
	for _, row := range rows {
		subject, measure, value, expected, ok, text := row[0], row[1], row[2], row[3], row[4], row[5]
		f := finding{subject.String(), text.String(), drift.Measure(measure.String()), document.Number(value), document.Number(expected)}
		switch {
		case ok != host.Integer(0):
		case f.subject == r.m.Target:
			outcomes = append(outcomes, f)
		case !slices.ContainsFunc(inputs, func(other finding) bool { return other.subject == f.subject }):
			inputs = append(inputs, f)
		}
	}
	r.Alerts = slices.Concat(r.warnOfOutcomes(outcomes), r.warnOfInputs(inputs), r.Alerts)
	return outcomes != nil, nil
}

func (r regression) warnOfOutcomes(findings []finding) []string {
	if findings == nil {
		return nil
	}
	r.discredit("Do not rely on these estimates: the rows whose outcome is known contradict them.")
	alert := "The model does not fit these rows."
	for _, f := range findings {
		alert += " " + capital(f.note) + "."
	}
	return []string{alert}
}

func (r regression) warnOfInputs(findings []finding) []string {
	const most = 3
	if findings == nil {
		if !r.discredited {
			r.because("Nothing suggests that the new rows are unlike those that it learnt from.")
		}
		return nil
	}
	var notes, subjects []string
	for _, f := range findings {
		if f.undermines() {
			r.discredit("Do not rely on these estimates: they lean on " + r.label(f.subject) + ", which is not as it was in the history.")
		}
		notes, subjects = append(notes, f.note), append(subjects, r.label(f.subject))
	}
	r.judge(document.Doubtful, "Take care: these rows differ from those that the model learnt from.")
	r.because("These rows differ from the history in %s.", chart.List(subjects))
	if len(notes) > most {
		notes = append(notes[:most], "model_check lists "+chart.Count(len(notes)-most, "more input"))
	}
	return []string{"These rows are unlike the history: " + strings.Join(notes, ". Also, ") + "."}
}
