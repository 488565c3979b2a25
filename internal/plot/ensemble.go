package plot

import (
	"cmp"
	"math"
	"slices"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/regress"
	"github.com/reckon/reckon/internal/plot/chart"
)

// Influences returns each input's share of the variation in an ensemble's
// estimates, largest first. With groups, it is the pooled ensemble's.
func Influences(m *regress.Model) (bars []chart.Bar) {
	for j, share := range m.Estimators[0].Ensemble.Influence {
		bars = append(bars, chart.Bar{Label: m.Fields[j].Name, Value: share, Text: chart.Share(share)})
	}
	slices.SortStableFunc(bars, func(a, b chart.Bar) int { return cmp.Compare(b.Value, a.Value) })
	return bars
}

func influence(m *regress.Model, look Look) *chart.Figure {
	f := look.figure("What moves the estimate of " + m.Target)
	if bars := Influences(m); bars == nil {
		f.Caption("No input is used, so every estimate is the same.")
	} else {
		f.Bars(chart.Axis{Label: "Share of the variation in the estimates", Scale: chart.Percent}, head(f, bars, 30, "inputs of most influence"))
	}
	return f
}

// HeldOut returns the estimates that a fit made of rows it had set aside, and
// those rows' actual values. With groups, they are the pooled model's.
func HeldOut(m *regress.Model) (actual, predictions []float64) {
	e := m.Estimators[0].Errors
	for i, prediction := range e.Predictions {
		if e.Ratio {
			actual = append(actual, prediction*math.Exp(e.Residuals[i]))
		} else {
			actual = append(actual, prediction+e.Residuals[i])
		}
	}
	return actual, e.Predictions
}

func misses(m *regress.Model, look Look) *chart.Figure {
	actual, predictions := HeldOut(m)
	return accuracy(m.Target, Outcomes{Actual: actual, Prediction: predictions}, look)
}

// Outcomes are estimates beside what happened. Low and High may be nil.
type Outcomes struct{ Actual, Prediction, Low, High []float64 }

// Accuracy draws held-out estimates of a target against its actual values.
func Accuracy(target string, o Outcomes) Picture {
	return Picture{"errors", func(l Look) *chart.Figure { return accuracy(target, o, l) }}
}

func accuracy(target string, o Outcomes, look Look) *chart.Figure {
	f := look.figure("Estimated against actual " + target + ", on held-out rows")
	scale := chart.Linear
	if skewed(o.Actual) && slices.Min(o.Prediction) > 0 {
		scale = chart.Log
	}
	p := &chart.Panel{X: axis("Estimated "+target, scale), Y: axis("Actual "+target, scale)}
	caption := "Points on the dashed line were estimated exactly; those above it were underestimated."
	if o.Low != nil {
		ranges(p, o.Prediction, o.Low, o.High, false)
		caption += " Pale blue marks each estimate's range."
	}
	shown := p.Points(o.Prediction, o.Actual, nil)
	p.Diagonal()
	f.Caption(caption + densityCaption(shown, 1))
	f.Plot(p)
	return f
}

// skewed reports whether values are positive and span enough to need logarithms.
func skewed(values []float64) bool {
	low, high := frame.Span(values)
	return low > 0 && high > 30*low
}

// Estimates draws named estimates with their ranges.
func Estimates(target string, names []string, spans []chart.Span) Picture {
	return Picture{"estimates", func(l Look) *chart.Figure {
		f := l.figure("Estimated " + target + ", with ranges")
		spanRows(f, target, head(f, names, 30, "first rows"), spans)
		return f
	}}
}
