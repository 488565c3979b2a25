package report

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/simulator"
	"github.com/reckon/reckon/cmd/reckon/internal/document"
	"github.com/reckon/reckon/internal/kinds"
	"github.com/reckon/reckon/internal/note"
	"github.com/reckon/reckon/internal/plot/chart"
)

// name settles what each column is called, and makes the model that is shown.
func (b *builder) name() (err error) {
	labels := map[string]string{}
	for _, column := range b.simulated() {
		labels[column.Name] = column.Label
	}
	for _, given := range slices.Sorted(maps.Keys(b.Labels)) {
		name, err := b.column(given)
		if err != nil {
			return err
		}
		labels[name] = b.Labels[given]
	}
	b.Labels = labels
	hasAmount := b.model.Result() != kinds.Probability && b.fit.Column(b.fit.Target) != nil
	if b.Unit != "" && !hasAmount && b.model.Result() != kinds.Phases {
		return errors.New("--unit is for a model that estimates one amount; give each column its unit with --label, as in --label 'effort=effort in hours'")
	}
	b.shown = b.model
	if len(labels) > 0 || b.Unit != "" {
		b.shown, err = b.model.Labelled(b.heading)
	}
	return err
}

// column returns the model's spelling of a column that is to be labelled.
func (b *builder) column(name string) (string, error) {
	var known []string
	for _, column := range b.fit.Columns {
		if strings.EqualFold(column.Name, name) {
			return column.Name, nil
		}
		known = append(known, column.Name)
	}
	return "", fmt.Errorf("--label names %.60q, which the model did not read; its columns are %s", name, note.List(known))
}

// label is what the report calls a column.
func (b *builder) label(column string) string {
	if label, given := b.Labels[column]; given {
		return label
	}
	return column
}

// heading is a column's label and, for the target, its unit.
func (b *builder) heading(column string) string {
	if column != b.fit.Target || strings.Contains(strings.ToLower(b.label(column)), strings.ToLower(b.Unit)) {
		return b.label(column)
	}
	return b.withUnit(b.label(column))
}

func (b *builder) withUnit(heading string) string {
	if b.Unit == "" {
		return heading
	}
	return heading + " (" + b.Unit + ")"
}

// amount words a value of the target.
func (b *builder) amount(x float64) string { return strings.TrimSpace(chart.Number(x) + " " + b.Unit) }

// simulated returns the model's columns that are the simulator's. One alone may be a coincidence.
func (b *builder) simulated() []simulator.Column {
	columns := slices.DeleteFunc(slices.Concat(simulator.PolicyColumns, simulator.OutcomeColumns), func(c simulator.Column) bool {
		return b.fit.Column(c.Name) == nil
	})
	if len(columns) < 2 {
		return nil
	}
	return columns
}

// noteSimulation says where the rows are not real, and which column each label stands for.
func (b *builder) noteSimulation() {
	if b.simulated() != nil {
		b.Answer = slices.Insert(b.Answer, 0, "The rows are runs of a project simulator, not real projects. "+
			"What follows is true of the simulator, and is for comparing policies, not for forecasting.")
	}
	for _, column := range b.fit.Columns {
		if label := b.label(column.Name); label != column.Name {
			b.details.Facts = append(b.details.Facts, document.Fact{Name: column.Name, Value: label})
		}
	}
	if b.details.Facts != nil {
		b.details.Say("The notes, the model's text and the SQL use the columns' own names:")
	}
}
