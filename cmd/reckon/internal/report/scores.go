package report

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/reckon/reckon/algorithms/metrics"
	"github.com/reckon/reckon/algorithms/regress"
	"github.com/reckon/reckon/algorithms/validate"
	"github.com/reckon/reckon/cmd/reckon/internal/document"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/plot"
	"github.com/reckon/reckon/internal/plot/chart"
)

// outcomes are held-out estimates beside what happened.
type outcomes struct {
	plot.Outcomes
	// ids name the rows, where that is known.
	ids []host.Value
}

// outcomeColumns are those of cross_validate and psp_backtest that add takes.
const outcomeColumns = "actual, prediction, low, high, id"

// dealt qualifies figures from folds.
const dealt = "The parts depend on the order of the rows, so another order gives other figures, most of all when rows are few."

// add takes a row that starts with the outcomeColumns, unless it has no prediction.
func (o *outcomes) add(row []host.Value) {
	actual, prediction, low, high, id := row[0], row[1], row[2], row[3], row[4]
	if prediction.IsNull() {
		return
	}
	o.Actual, o.Prediction = append(o.Actual, document.Number(actual)), append(o.Prediction, document.Number(prediction))
	o.Low, o.High = append(o.Low, document.Number(low)), append(o.High, document.Number(high))
	o.ids = append(o.ids, id.Clone())
}

func (o *outcomes) measure(m metrics.Measure) float64 { return m.Of(o.Actual, o.Prediction) }

// coverage is the share of ranges that held the actual value, or NaN without any.
func (o *outcomes) coverage() float64 {
	ranges := make([]regress.Estimate, len(o.Low))
	for i := range ranges {
		ranges[i].Low, ranges[i].High = o.Low[i], o.High[i]
	}
	return validate.Coverage(o.Actual, ranges)
}

func (b *builder) newScores() *document.Table {
	t := document.NewTable("Validation", document.Words.Named("Estimate"), document.Amount.Named("Rows"), document.Amount.Named("Average miss"),
		document.Share.Named("Typical miss"), document.Share.Named("Within 25%"), document.Share.Named("In range"))
	t.Chart, t.Highlight = document.Bars("Estimate", "Average miss"), 1
	t.Key = b.withUnit("Average miss") + " is the mean gap between estimate and actual value (MAE). " +
		"Typical miss is the middle gap, as a share of the actual value (MdMRE). Within 25% is the share of estimates that close. " +
		"In range is the share of actual values inside the estimate's range."
	return t
}

func (o *outcomes) scores(name string) []host.Value {
	return []host.Value{
		host.Text(name), host.Integer(len(o.Actual)), host.Real(o.measure(metrics.MAE)),
		host.Real(o.measure(metrics.MdMRE)), host.Real(o.measure(metrics.Pred)), host.Real(o.coverage()),
	}
}

// showScores fills the accuracy section with scores, and the held-out estimates of a target.
func (b *builder) showScores(scores *document.Table, target string, o *outcomes) {
	const most = 5000 // points that a spreadsheet draws without lag
	points := document.NewTable("Held out", document.Label.Named("Id"), document.Amount.Named("Estimate"), document.Amount.Named("Actual"))
	points.Chart, points.SheetOnly = &document.Chart{X: "Estimate", Y: []string{"Actual"}, Scatter: true}, true
	n := len(o.Actual)
	for k := range min(n, most) {
		i, id := k*n/min(n, most), host.Null
		if o.ids != nil {
			id = o.ids[i]
		}
		points.Add(id, host.Real(o.Prediction[i]), host.Real(o.Actual[i]))
	}
	points.DropEmpty()
	if n > most {
		points.Key = fmt.Sprintf("The sheet Held out has %d evenly spaced rows of the %d.", most, n)
	}
	b.accuracy.Tables, b.accuracy.Pictures = []*document.Table{scores, points}, []plot.Picture{plot.Accuracy(target, o.Outcomes)}
}

// The bounds of a sound verdict.
const (
	// fewTests is too few held-out rows to say much.
	fewTests = 20
	// roughMiss is the typical miss above which a single estimate says little.
	roughMiss = 0.5
)

// assess gives the verdict on estimates with ranges at some level. how says which rows
// they were tested on, and median is the baseline, or nil.
func (b *builder) assess(how string, own, median *outcomes, level float64) {
	n, typical, coverage := len(own.Actual), own.measure(metrics.MdMRE), own.coverage()
	if math.IsNaN(typical) {
		b.tested("%s, it missed by %s on average.", how, b.amount(own.measure(metrics.MAE)))
	} else {
		b.tested("%s, it typically missed by %s, and came within 25%% of the actual value for %s of them.",
			how, chart.Share(typical), chart.Share(own.measure(metrics.Pred)))
		b.pastFigure(chart.Share(typical), "typical miss of one estimate, on past rows")
	}
	if !math.IsNaN(coverage) {
		b.tested("its ranges, meant to hold %s of actual values, held %s.", chart.Share(level), chart.Share(coverage))
	}
	if b.Source == "" && !math.IsNaN(coverage) {
		b.pastFigure(chart.Share(own.measure(metrics.Pred)), "of estimates came within 25%")
		b.pastFigure(chart.Share(coverage), "of actual values fell in their range")
	}
	chance := 2 * math.Sqrt(level*(1-level)/float64(n))
	switch {
	case n < fewTests:
		b.judge(document.Doubtful, "Take care: there is too little history to say how good this model is.")
	case coverage < level-max(chance, 0.07):
		b.judge(document.Doubtful, "Take care: its ranges have been too narrow, so allow more room than they show.")
	case median != nil && !own.exact() && compare(own.measure(metrics.MAE), median.measure(metrics.MAE)) >= 0:
		b.judge(document.Doubtful, "Of little help: on average it does no better than guessing the same for every row.")
	case typical > roughMiss:
		b.judge(document.Doubtful, "Rough: a single estimate is often far off, so plan on ranges and totals.")
	default:
		b.judge(document.Sound, "Fit for planning, if you plan on the ranges.")
	}
}

// compare returns -1 for a miss that is clearly smaller than another, 1 for a
// larger one, and otherwise 0.
func compare(own, other float64) int {
	switch {
	case own < 0.98*other:
		return -1
	case own > 1.02*other && other > 0:
		return 1
	}
	return 0
}

// exact reports whether the misses are only rounding.
func (o *outcomes) exact() bool {
	return o.measure(metrics.MAE) <= validate.Rounding*floats.Norm(o.Actual, 1)/float64(len(o.Actual))
}

// against compares the average miss with a baseline's, and the typical miss too
// where that tells another story.
func (o *outcomes) against(baseline *outcomes, name string) string {
	if o.exact() && baseline.exact() {
		return "It was exact, as was " + name + "."
	}
	own, other := o.measure(metrics.MAE), baseline.measure(metrics.MAE)
	typical, otherTypical := o.measure(metrics.MdMRE), baseline.measure(metrics.MdMRE)
	average, usual := compare(own, other), compare(typical, otherTypical)
	how := map[int]string{-1: chart.Share(1-own/other) + " smaller than", 0: "about the same as", 1: chart.Share(own/other-1) + " larger than"}
	disagree := usual != 0 && usual != average && chart.Share(typical) != chart.Share(otherTypical)
	switch {
	case disagree:
		return fmt.Sprintf("Its average miss was %s that of %s, but its typical miss was %s: %s against %s.",
			how[average], name, map[int]string{-1: "smaller", 1: "larger"}[usual], chart.Share(typical), chart.Share(otherTypical))
	case average < 0:
		return fmt.Sprintf("Its average miss was %s that of %s.", how[average], name)
	case average > 0:
		return fmt.Sprintf("It did worse than %s: its average miss was %s larger.", name, chart.Share(own/other-1))
	}
	return "It did no better than " + name + "."
}
