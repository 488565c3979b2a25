package report

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/reckon/reckon/algorithms/metrics"
	"github.com/reckon/reckon/algorithms/regress"
	"github.com/reckon/reckon/algorithms/validate"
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

// dealt qualifies figures from folds.
const dealt = "The parts depend on the order of the rows, so another order gives other figures, most of all when rows are few."

// add takes a row of actual, prediction, low, high and id, unless it has no prediction.
func (o *outcomes) add(row []host.Value) {
	if !row[1].IsNull() {
		o.Actual, o.Prediction = append(o.Actual, number(row[0])), append(o.Prediction, number(row[1]))
		o.Low, o.High = append(o.Low, number(row[2])), append(o.High, number(row[3]))
		o.ids = append(o.ids, row[4].Clone())
	}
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

func newScores() *Table {
	return &Table{
		Name: "Validation", Charted: []int{0, 2}, Highlight: 1,
		Columns: []Column{{"Estimate", Words}, {"Rows", Amount}, {"Average miss", Amount}, {"Typical miss", Share}, {"Within 25%", Share}, {"In range", Share}},
		Key: "Average miss is the mean absolute error (MAE). Typical miss is the median error as a share of the actual value (MdMRE). " +
			"Within 25% is the share of estimates that close (Pred(25)). In range is the share of actual values inside the estimate's range.",
	}
}

func (t *Table) score(name string, o *outcomes) {
	t.add(host.Text(name), host.Integer(len(o.Actual)), host.Real(o.measure(metrics.MAE)),
		host.Real(o.measure(metrics.MdMRE)), host.Real(o.measure(metrics.Pred)), host.Real(o.coverage()))
}

// show fills a section with scores, and the held-out estimates of a target.
func (s *Section) show(scores *Table, target string, o *outcomes) {
	const most = 5000 // points that a spreadsheet draws without lag
	points := &Table{Name: "Held out", Columns: []Column{{"Id", Label}, {"Estimate", Amount}, {"Actual", Amount}}, Charted: []int{1, 2}, Scatter: true, SheetOnly: true}
	n := len(o.Actual)
	for k := range min(n, most) {
		i := k * n / min(n, most)
		if points.add(host.Null, host.Real(o.Prediction[i]), host.Real(o.Actual[i])); o.ids != nil {
			points.Rows[k][0] = o.ids[i]
		}
	}
	if o.ids == nil {
		points.dropEmpty()
		points.Charted = []int{0, 1}
	}
	if n > most {
		points.Key = fmt.Sprintf("The sheet Held out has %d evenly spaced rows of the %d.", most, n)
	}
	s.Tables, s.Pictures = []*Table{scores, points}, []plot.Picture{plot.Accuracy(target, o.Outcomes)}
}

// verdict words how estimates fared.
func (o *outcomes) verdict() string {
	typical := o.measure(metrics.MdMRE)
	if math.IsNaN(typical) {
		return fmt.Sprintf("On rows it had not seen, it missed by %s on average.", chart.Number(o.measure(metrics.MAE)))
	}
	return fmt.Sprintf("On rows it had not seen, it typically missed by %s, and came within 25%% of the actual value for %s of them.",
		chart.Share(typical), chart.Share(o.measure(metrics.Pred)))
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

// against compares the average miss with a baseline's, and the typical miss too
// where that tells another story.
func (o *outcomes) against(baseline *outcomes, name string) string {
	own, other := o.measure(metrics.MAE), baseline.measure(metrics.MAE)
	typical, otherTypical := o.measure(metrics.MdMRE), baseline.measure(metrics.MdMRE)
	if max(own, other) < validate.Rounding*floats.Norm(o.Actual, 1)/float64(len(o.Actual)) {
		return " It was exact, as was " + name + "."
	}
	average := compare(own, other)
	how := [...]string{chart.Share(1-own/other) + " smaller than", "about the same as", chart.Share(own/other-1) + " larger than"}[average+1]
	switch usual := compare(typical, otherTypical); {
	case usual != 0 && usual != average && chart.Share(typical) != chart.Share(otherTypical):
		return fmt.Sprintf(" Its average miss was %s that of %s, but its typical miss was %s: %s against %s.",
			how, name, [...]string{"smaller", "", "larger"}[usual+1], chart.Share(typical), chart.Share(otherTypical))
	case average < 0:
		return fmt.Sprintf(" Its average miss was %s that of %s.", how, name)
	case average > 0:
		return fmt.Sprintf(" It did worse than %s: its average miss was %s larger.", name, chart.Share(own/other-1))
	}
	return " It did no better than " + name + "."
}
