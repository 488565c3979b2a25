package report

import (
	"fmt"
	"math"

	"github.com/reckon/reckon/algorithms/metrics"
	"github.com/reckon/reckon/internal/chart"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/plot"
)

// outcomes are held-out estimates beside what happened.
type outcomes plot.Outcomes

// add takes a row of actual, prediction, low and high, unless it has no prediction.
func (o *outcomes) add(row []host.Value) {
	if !row[1].IsNull() {
		o.Actual, o.Prediction = append(o.Actual, number(row[0])), append(o.Prediction, number(row[1]))
		o.Low, o.High = append(o.Low, number(row[2])), append(o.High, number(row[3]))
	}
}

func (o *outcomes) measure(m metrics.Measure) float64 { return m.Of(o.Actual, o.Prediction) }

// coverage is the share of ranges that held the actual value, or NaN without any.
func (o *outcomes) coverage() float64 {
	inside, ranges := 0.0, 0.0
	for i, low := range o.Low {
		if math.IsNaN(low) {
			continue
		}
		if ranges++; low <= o.Actual[i] && o.Actual[i] <= o.High[i] {
			inside++
		}
	}
	return inside / ranges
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
	points := &Table{Name: "Held out", Columns: []Column{{"Estimate", Amount}, {"Actual", Amount}}, Charted: []int{0, 1}, Scatter: true, SheetOnly: true}
	n := len(o.Actual)
	for k := range min(n, most) {
		i := k * n / min(n, most)
		points.add(host.Real(o.Prediction[i]), host.Real(o.Actual[i]))
	}
	if n > most {
		points.Key = fmt.Sprintf("The sheet Held out has %d evenly spaced rows of the %d.", most, n)
	}
	s.Tables, s.Pictures = []*Table{scores, points}, []plot.Picture{plot.Accuracy(target, plot.Outcomes(*o))}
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

// against compares the average miss with a baseline's.
func (o *outcomes) against(baseline *outcomes, name string) string {
	own, other := o.measure(metrics.MAE), baseline.measure(metrics.MAE)
	switch {
	case own < 0.98*other:
		return fmt.Sprintf(" Its average miss was %s smaller than that of %s.", chart.Share(1-own/other), name)
	case own > 1.02*other && other > 0:
		return fmt.Sprintf(" It did worse than %s: its average miss was %s larger.", name, chart.Share(own/other-1))
	}
	return " It did no better than " + name + "."
}
