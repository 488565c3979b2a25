package plot

import (
	"cmp"
	"slices"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/regress"
	"github.com/reckon/reckon/internal/plot/chart"
)

func influence(m *regress.Model, look Look) *chart.Figure {
	f := look.figure("What moves the estimate of " + m.Quantity())
	var bars []chart.Bar
	for _, input := range m.Influences() {
		bars = append(bars, chart.Bar{Label: input.Name, Value: input.Share, Text: chart.Share(input.Share)})
	}
	if bars == nil {
		f.Caption("No input is used, so every estimate is the same.")
		return f
	}
	f.Bars(chart.Axis{Label: "Share of the variation in the estimates", Scale: chart.Percent}, head(f, bars, 30, "inputs of most influence"))
	return f
}

// Outcomes are estimates beside what happened. Low and High may be nil.
type Outcomes struct{ Actual, Prediction, Low, High []float64 }

// Accuracy draws held-out estimates of a target against its actual values.
func Accuracy(target string, o Outcomes) Picture {
	return Picture{"errors", func(l Look) *chart.Figure { return accuracy(target, o, l) }}
}

func accuracy(target string, o Outcomes, look Look) *chart.Figure {
	f := look.figure("Estimated against actual " + target + ", on held-out rows")
	// A few zeros are not worth crowding all the other rows into a corner.
	positive := slices.DeleteFunc(frame.Sequence(len(o.Actual)), func(i int) bool { return o.Actual[i] <= 0 || o.Prediction[i] <= 0 })
	scale := chart.Linear
	if 10*len(positive) >= 9*len(o.Actual) && skewed(frame.Take(o.Actual, positive)) {
		scale = chart.Log
	}
	p := &chart.Panel{X: axis("Estimated "+target, scale), Y: axis("Actual "+target, scale)}
	caption := "Points on the dashed line were estimated exactly; those above it were underestimated."
	if o.Low != nil {
		ranges(p, o.Prediction, o.Low, o.High, false)
		caption += " Pale blue marks each estimate's range."
	}
	shown := p.Points(o.Prediction, o.Actual, nil)
	if scale == chart.Log && shown < len(o.Actual) {
		caption += " Not shown: " + chart.Count(len(o.Actual)-shown, "row") + " with a value of 0 or less."
	}
	p.Diagonal()
	f.Caption(caption + densityCaption(shown, 1))
	f.Plot(p)
	return f
}

// skewed reports whether values are positive, and so crowded at their low end
// that they need logarithms.
func skewed(values []float64) bool {
	low, high := frame.Span(values)
	return low > 0 && high > 15*low && frame.Median(values)-low < (high-low)/5
}

// Estimates draws named estimates with their ranges.
func Estimates(target string, names []string, spans []chart.Span) Picture {
	return Picture{"estimates", func(l Look) *chart.Figure {
		f := l.figure("Estimated " + target + ", with ranges")
		const most = 30
		rows := frame.Sequence(len(spans))
		if len(rows) > most {
			slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(spans[b].Value, spans[a].Value) })
		}
		rows = head(f, rows, most, "largest estimates")
		spanRows(f, target, frame.Take(names, rows), frame.Take(spans, rows), true)
		return f
	}}
}
