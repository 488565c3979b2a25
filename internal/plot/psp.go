package plot

import (
	"github.com/reckon/reckon/algorithms/psp"
	"github.com/reckon/reckon/internal/plot/chart"
)

func learning(m *psp.Networks, look Look) *chart.Figure {
	f := look.figure("The networks' learning curves")
	if len(m.Ratios) == 0 {
		f.Caption("The history has only coding time, so no network was trained.")
		return f
	}
	f.Caption("Each network picks a band for its phase's time, as a ratio to coding time. This shows how training went, and is no measure " +
		"of the estimates: a row in the right band can still be far off, as can the coding time. psp_backtest measures the real miss.")
	keys := []chart.Key{{Label: "training rows", Line: true}}
	var panels []*chart.Panel
	for _, r := range m.Ratios {
		var epochs, errors, training, heldOut []float64
		for i, e := range r.Epochs {
			epochs, errors = append(epochs, float64(i+1)), append(errors, e.Error)
			training, heldOut = append(training, e.Accuracy), append(heldOut, e.HeldOut)
		}
		x := chart.Axis{Label: "Epoch of the " + psp.Phases[r.Phase] + " network", Scale: chart.Whole}
		accuracy := &chart.Panel{X: x, Y: chart.Axis{Label: "Rows in the right band", Scale: chart.Percent}}
		loss := &chart.Panel{X: x, Y: chart.Axis{Label: "Squared error"}}
		accuracy.Y.Cover(0, 0.1)
		loss.Y.Cover(0)
		loss.Line(epochs, errors, 0)
		accuracy.Line(epochs, training, 0)
		if r.HeldOut > 0 {
			accuracy.Line(epochs, heldOut, 1)
			keys = append(keys[:1], chart.Key{Label: "held-out rows", Series: 1, Line: true})
		}
		panels = append(panels, accuracy, loss)
	}
	f.Legend("", keys)
	f.Panels(panels, f.Columns(2, 260), 180)
	return f
}

func phases(m *psp.Personal, look Look) *chart.Figure {
	f := look.figure("Where the time goes")
	f.Caption("Each phase's share of a typical project, before a person's own record is applied.")
	var bars []chart.Bar
	for phase, share := range m.TypicalShares() {
		if share > 0 {
			bars = append(bars, chart.Bar{Label: psp.Phases[phase], Value: share, Text: chart.Share(share)})
		}
	}
	f.Bars(chart.Axis{Label: "Share of the total time", Scale: chart.Percent}, bars)
	return f
}
