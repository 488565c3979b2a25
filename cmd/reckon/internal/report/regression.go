package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/regress"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/plot"
	"github.com/reckon/reckon/internal/plot/chart"
)

// Above this many rows a method is refitted fewer times to test it.
const manyRows = 50_000

type regression struct {
	*builder
	m *regress.Model
}

func fieldNames(fields []frame.Field) (names []string) {
	for _, field := range fields {
		names = append(names, field.Name)
	}
	return names
}

func (r regression) describe() error {
	// The fit's own held-out miss comes from other folds than the report's, and would contradict it.
	r.Text = regexp.MustCompile(`(?m)^On \d+ held-out rows the median miss was .*?\. The `).ReplaceAllString(r.Text, "The ")
	r.Model.Pictures = slices.DeleteFunc(r.Model.Pictures, func(p plot.Picture) bool {
		return p.Kind == "errors" || p.Kind == "tree" && len(r.m.Estimators) == 1 && !r.m.Splits()
	})
	if r.m.IsEnsemble() {
		t := shares("Influence", "Input")
		for _, input := range r.m.Influences() {
			t.add(host.Text(input.Name), host.Real(input.Share))
		}
		r.Model.Tables = []*Table{t}
		return nil
	}
	zones := &Table{Name: "Zones", Charted: []int{0, 2}, SheetOnly: true,
		Columns: []Column{{"Zone", Label}, {"Condition", Words}, {"Rows", Amount}, {"Error, % of deviation", Amount}, {"Equation", Words}}}
	terms := &Table{Name: "Terms", SheetOnly: true, Columns: []Column{{"Zone", Label}, {"Term", Words}, {"Coefficient", Amount}}}
	r.Model.Tables = []*Table{zones, terms}
	err := errors.Join(zones.fill(r.conn, "SELECT zone, condition, n, error_pct, equation FROM model_zones("+r.saved+")"),
		terms.fill(r.conn, "SELECT zone, term, coefficient FROM model_terms("+r.saved+")"))
	if len(r.m.Estimators) > 1 {
		r.nameGroups(zones, terms)
		if zones.Charted = []int{1, 3}; r.m.Splits() {
			zones.Charted[0] = 0
		}
	}
	return err
}

// nameGroups adds each zone's group to tables whose first column is the zone.
func (r regression) nameGroups(tables ...*Table) {
	groups, zones := r.m.GroupNames(), r.m.Zones()
	for _, t := range tables {
		t.Columns = slices.Insert(t.Columns, 1, Column{"Group", Words})
		for i, row := range t.Rows {
			t.Rows[i] = slices.Insert(row, 1, host.Text(groups[zones[row[0].Int()-1].Estimator]))
		}
	}
}

// shares returns the sheet behind a bar chart of fractions.
func shares(name, thing string) *Table {
	return &Table{Name: name, Columns: []Column{{thing, Words}, {"Share", Share}}, Charted: []int{0, 1}, SheetOnly: true}
}

func (r regression) validate() error {
	own, folds := r.trialOptions(), min(10, r.rows.All.Rows)
	if r.rows.All.Rows > manyRows {
		own["folds"], folds = json.RawMessage("3"), 3
	}
	// The baselines see the same columns in the same folds.
	shared := maps.Clone(own)
	maps.DeleteFunc(shared, func(key string, _ json.RawMessage) bool {
		return !slices.Contains([]string{"features", "ignore", "categorical", "id", "seed", "folds", "level", "log"}, key)
	})
	type trial struct {
		name, method string
		options      options
		outcomes
	}
	trials := []*trial{{name: "This method", method: r.fit.Kind, options: own}, {name: "Always the median", method: "median", options: shared}}
	if r.fit.Kind != "linear" {
		linear := &trial{name: "Linear regression", method: "linear", options: maps.Clone(shared)}
		// Logarithms that the method chose for itself are no merit of the method.
		if least, _ := frame.Span(r.rows.Column(r.fit.Target).Values); r.m.Estimators[0].Log && least > 0 {
			if linear.name += " on logarithms"; shared["log"] == nil {
				linear.options["log"] = json.RawMessage("true")
			}
		}
		trials = append(trials, linear)
	}
	scores := newScores()
	for _, t := range trials {
		from := call("cross_validate", t.options, t.method, r.fit.Source, r.fit.Target)
		err := host.Each(r.conn, "SELECT actual, prediction, low, high, id FROM "+from, nil, func(row []host.Value) error {
			t.add(row)
			return nil
		})
		if err != nil {
			return err
		} else if t.Actual == nil {
			return errors.New("there are too few rows to hold any out")
		}
		scores.score(t.name, &t.outcomes)
		r.SQL = append(r.SQL, "SELECT mae(actual, prediction), mdmre(actual, prediction), pred(actual, prediction),\n  avg(actual BETWEEN low AND high)\nFROM "+from)
	}
	result := &trials[0].outcomes
	verdict := result.verdict() + result.against(&trials[1].outcomes, "always guessing the median")
	if len(trials) > 2 {
		verdict += result.against(&trials[2].outcomes, "a "+strings.ToLower(trials[2].name))
	}
	if coverage := result.coverage(); !math.IsNaN(coverage) {
		verdict += fmt.Sprintf(" Its ranges, meant to hold %s of actual values, held %s.", chart.Share(r.m.Level), chart.Share(coverage))
	}
	r.conclude(verdict)
	r.Accuracy.say("The rows were split into %d parts. Each part was estimated by a model fitted on the others, so no estimate saw its own answer. "+dealt, folds)
	r.Accuracy.show(scores, r.m.Target, result)
	return nil
}

// recall reports the held-out errors that the model itself keeps.
func (r regression) recall() {
	var kept outcomes
	if kept.Actual, kept.Prediction = r.m.HeldOut(); kept.Actual == nil {
		return
	}
	scores := newScores()
	scores.score("This method, at the fit", &kept)
	r.conclude(kept.verdict())
	r.Accuracy.say("The figures below are those that the model recorded at its fit, on rows that it had set aside.")
	r.Accuracy.show(scores, r.m.Target, &kept)
}

func (r regression) estimate(from string) error {
	t, err := r.predictRows(from, "prediction, low, high, actual, note",
		Column{"Estimate", Amount}, Column{"Low", Amount}, Column{"High", Amount}, Column{"Actual", Amount}, Column{"Note", Words})
	if t == nil {
		return err
	}
	var names []string
	var spans []chart.Span
	for _, row := range t.Rows {
		if name := row[1].String(); !row[3].IsNull() {
			if name == "" {
				name = Label.text(row[0])
			}
			names, spans = append(names, name), append(spans, chart.Span{Value: number(row[2]), Low: number(row[3]), High: number(row[4])})
		}
	}
	if t.dropEmpty(); spans == nil {
		return nil
	}
	t.Key = fmt.Sprintf("The range from Low to High is meant to hold %s of actual values.", chart.Share(r.m.Level))
	r.Estimates.Pictures = []plot.Picture{plot.Estimates(r.m.Target, names, spans)}
	sql := fmt.Sprintf("SELECT (SELECT sum(prediction) FROM predict_rows(%s, %s)) AS added, expected, p10, p90\nFROM predict_total(%[1]s, %[2]s)", r.saved, host.QuoteText(from))
	totals, err := host.Query(r.conn, sql)
	if err != nil || totals[0][1].IsNull() {
		return err
	}
	total := func(j int) string { return chart.Number(totals[0][j].Float()) }
	why := "."
	switch added, expected := totals[0][0].Float(), totals[0][1].Float(); {
	case total(0) == total(1):
	case expected > added:
		why = ", but the total to expect is " + total(1) + ": each estimate is a typical outcome, and overruns tend to outweigh savings."
	default:
		why = ", but the total to expect is " + total(1) + ": on held-out rows, the model's estimates ran high on average."
	}
	r.Estimates.say("The estimates add up to %s%s Eight times in ten the total should lie between %s and %s.", total(0), why, total(2), total(3))
	r.SQL = append(r.SQL, sql)
	return nil
}
