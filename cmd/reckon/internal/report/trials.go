package report

import (
	"errors"
	"fmt"
	"maps"
	"math"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/cmd/reckon/internal/document"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/plot/chart"
)

// The more rows, the fewer times a method is refitted to test it.
const (
	fewRows  = 1000
	someRows = 5000
	manyRows = 50_000
)

// trial is how a regression is tested.
type trial struct {
	options options
	// time is the column that orders the rows, or "" where they are dealt into folds.
	time  string
	folds int
	outcomes
}

// planTrial tests in time order if a column is given. The first fifth of the rows is
// then only learnt from, since a model of a handful of rows says little about this one.
func (r regression) planTrial(time string) *trial {
	const leastHistory = 10
	rows := frame.CountKnown(r.rows.Column(r.m.Target).Values)
	t := &trial{options: r.trialOptions(), time: time, folds: min(10, rows)}
	delete(t.options, "order_by")
	switch {
	case rows > manyRows:
		t.folds = 3
	case rows > someRows:
		t.folds = 4
	case time != "" && rows <= fewRows:
		t.folds = 20
	}
	if time != "" {
		t.options.set("order_by", time)
		t.options.set("min_history", max(leastHistory, rows/5))
	}
	if time != "" || rows > someRows {
		t.options.set("folds", t.folds)
	}
	return t
}

// crossValidate returns a method's held-out estimates, and the SQL for them.
func (r regression) crossValidate(method string, o options) (held outcomes, from string, err error) {
	from = call("cross_validate", o, method, r.fit.Source, r.fit.Target)
	err = host.Each(r.conn, "SELECT "+outcomeColumns+" FROM "+from, nil, func(row []host.Value) error {
		held.add(row)
		return nil
	})
	if err == nil && held.Actual == nil {
		err = errors.New("there are too few rows to hold any out")
	}
	return held, from, err
}

// runTrial tests the model's own method: in time order, unless too few rows have earlier ones.
func (r regression) runTrial() (t *trial, from string, err error) {
	time, err := r.timeColumn()
	if err != nil {
		return nil, "", err
	}
	if time != "" {
		t = r.planTrial(time)
		t.outcomes, from, err = r.crossValidate(r.fit.Kind, t.options)
		if err == nil && 3*len(t.Actual) >= r.fit.Rows {
			return t, from, nil
		}
		r.accuracy.Say("Too few rows have enough earlier ones, by %s, for a test in time order.", r.label(time))
	}
	t = r.planTrial("")
	t.outcomes, from, err = r.crossValidate(r.fit.Kind, t.options)
	return t, from, err
}

// explainTrial says how the rows were tested, and returns that in short, to start a sentence.
func (r regression) explainTrial(t *trial) string {
	rows := chart.Count(len(t.Actual), "past row")
	if t.time == "" {
		r.accuracy.Say("The rows were split into %d parts. Each part was estimated by a model fitted on the others, so no estimate saw its own answer. "+
			"That ignores any change over time, and may flatter the model. "+dealt, t.folds)
		return "on " + rows + " that it had not seen"
	}
	r.accuracy.Say("The history was replayed in time order, by the column %s. Each row was estimated by a model fitted on earlier rows only, "+
		"as it would have been at the time. The earliest rows served only to learn from.", r.label(t.time))
	return "on " + rows + ", each estimated from earlier ones"
}

func (r regression) validate() error {
	t, from, err := r.runTrial()
	if err != nil {
		return err
	}
	if r.m.Classes != nil {
		r.sql("SELECT actual, prediction FROM %s", from)
		r.assessChances(r.explainTrial(t), &t.outcomes)
		return nil
	}
	const figures = "SELECT mae(actual, prediction), mdmre(actual, prediction), pred(actual, prediction),\n  avg(actual BETWEEN low AND high)\nFROM %s"
	r.sql(figures, from)
	scores, baselines := r.newScores(), r.baselines(t)
	scores.Add(t.scores("This method")...)
	for _, b := range baselines {
		if b.outcomes, from, err = r.crossValidate(b.method, b.options); err != nil {
			return err
		}
		r.sql(figures, from)
		scores.Add(b.scores(b.heading)...)
	}
	median := baselines[0]
	r.assess(r.explainTrial(t), &t.outcomes, &median.outcomes, r.m.Level)
	r.record = append(r.record, t.against(&median.outcomes, median.name))
	for _, b := range baselines[1:] {
		r.accuracy.Say("%s", t.against(&b.outcomes, b.name))
	}
	r.showScores(scores, r.labelled.Target, &t.outcomes)
	r.measureZones(t)
	return nil
}

// baseline is a simpler method that the model's own should beat.
type baseline struct {
	heading, name, method string
	options               options
	outcomes
}

// baselines returns the median first. They see the same columns in the same folds.
func (r regression) baselines(t *trial) []*baseline {
	shared := t.options.only("features", "ignore", "categorical", "id", "seed", "folds", "level", "log", "order_by", "min_history")
	all := []*baseline{{heading: "Always the median", name: "always guessing the median", method: "median", options: shared}}
	readsWords := t.options["text"] != nil || t.options["tags"] != nil
	if r.fit.Kind == "linear" || readsWords {
		return all
	}
	linear := &baseline{heading: "Linear regression", name: "a linear regression", method: "linear", options: maps.Clone(shared)}
	// Logarithms that the method chose for itself are no merit of the method.
	if least, _ := frame.Span(r.rows.Column(r.m.Target).Values); r.m.Estimators[0].Log && least >= 0 {
		linear.heading += " on logarithms"
		linear.name += " on logarithms"
		if shared["log"] == nil {
			linear.options.set("log", true)
		}
	}
	return append(all, linear)
}

// measureZones shows each zone with the misses of the report's own trial, so that they agree with its headline.
func (r regression) measureZones(t *trial) {
	if r.m.IsEnsemble() {
		return
	}
	past, err := r.readPast(t.time)
	if err != nil {
		return // A row that no longer suits the model leaves the misses that the fit recorded.
	}
	zoneOf := map[host.Value]int32{}
	for _, it := range past.rows {
		zoneOf[it.sourceID] = r.m.Estimate(it.inputs).Zone
	}
	misses, found := make([][]float64, len(r.m.Zones())), 0
	for i, id := range t.ids {
		zone, known := zoneOf[id]
		if known {
			found++
		}
		if known && t.Actual[i] != 0 {
			misses[zone-1] = append(misses[zone-1], math.Abs(t.Prediction[i]/t.Actual[i]-1))
		}
	}
	if idsDiffer := len(zoneOf) == len(past.rows); idsDiffer && 2*found >= min(len(t.ids), mostPast) {
		r.showZones(misses)
	}
}

// recall reports the held-out errors that the model itself keeps.
func (r regression) recall() {
	var kept outcomes
	kept.Actual, kept.Prediction = r.m.HeldOut()
	if kept.Actual == nil {
		return
	}
	scores := r.newScores()
	scores.Add(kept.scores("This method, at the fit")...)
	r.judge(document.Doubtful, "Take care: the model could not be tested again, so this is only its own record.")
	r.assess(fmt.Sprintf("on %s that its fit set aside", chart.Count(len(kept.Actual), "row")), &kept, nil, r.m.Level)
	r.accuracy.Say("The figures below are those that the model recorded at its fit, on rows that it had set aside.")
	r.showScores(scores, r.labelled.Target, &kept)
}
