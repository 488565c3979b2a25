package plot

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/discretize"
	"github.com/reckon/reckon/algorithms/rules"
	"github.com/reckon/reckon/internal/plot/chart"
)

func ruleGrid(m *rules.Model, look Look) *chart.Figure {
	f := look.figure("Policies against outcomes: " + chart.Count(len(m.Rules), "rule"))
	if len(m.Rules) == 0 {
		f.Caption("No rule passed the thresholds. The model's notes say how near the best one came.")
		return f
	}
	f.Caption("Confidence, the shade, is the share of a policy's rows that had the outcome. Support, the bar, is the share of all rows with both.")
	shown := head(f, m.Rules, 40, "first rules")
	t, widest := chart.Table{Corner: "If ↓ then →"}, 0.0
	// place returns the position of a rule's side among the headings, adding it if new.
	place := func(headings *[][]string, side []rules.Condition) int {
		var lines []string
		for i := range side {
			lines = append(lines, m.Words(side[i:i+1]))
		}
		at := slices.IndexFunc(*headings, func(known []string) bool { return slices.Equal(known, lines) })
		if at < 0 {
			at, *headings = len(*headings), append(*headings, lines)
		}
		return at
	}
	for _, r := range shown {
		place(&t.Columns, r.Then)
		widest = max(widest, r.Support())
	}
	for i, r := range shown {
		row := place(&t.Rows, r.If)
		if row == len(t.Cells) {
			t.Cells = append(t.Cells, make([]*chart.Cell, len(t.Columns)))
		}
		t.Cells[row][place(&t.Columns, r.Then)] = &chart.Cell{
			Lines: []string{fmt.Sprint("Rule ", i+1), chart.Share(r.Confidence()) + " confidence", chart.Share(r.Support()) + " support"},
			Shade: r.Confidence() * r.Confidence(), Bar: r.Support() / widest,
		}
	}
	f.Table(t)
	return f
}

func intervals(m *rules.Model, look Look) *chart.Figure {
	f := look.figure("Each column's intervals")
	// Outcomes come first.
	attributes := slices.DeleteFunc(slices.Clone(m.Attributes), func(a rules.Attribute) bool { return a.Counts == nil })
	first := max(slices.IndexFunc(attributes, func(a rules.Attribute) bool { return a.Outcome }), 0)
	attributes = head(f, slices.Concat(attributes[first:], attributes[:first]), 16, "first columns")
	var panels []*chart.Panel
	tallest := 0
	for _, a := range attributes {
		if len(a.Spans) > 0 {
			panels = append(panels, clusterSpans(a))
			tallest = max(tallest, len(a.Spans))
		}
	}
	if panels != nil {
		f.Caption("A bar is a cluster's mean ± one standard deviation. The dashed lines are the cuts between intervals.")
		f.Panels(panels, f.Columns(len(panels), 300), float64(18*tallest+76))
	}
	for _, a := range attributes {
		if len(a.Spans) > 0 {
			continue
		}
		var bars []chart.Bar
		for bin, n := range a.Counts {
			bars = append(bars, chart.Bar{Label: a.Label(bin), Value: float64(n), Text: chart.Number(float64(n))})
		}
		f.Bars(chart.Axis{Label: "Rows by " + a.Name, Scale: chart.Whole}, head(f, bars, 20, "first intervals of "+a.Name))
	}
	return f
}

func clusterSpans(a rules.Attribute) *chart.Panel {
	p := &chart.Panel{X: chart.Axis{Label: a.Name + ", not cut"}, Y: chart.Axis{Scale: chart.Names}}
	if a.Log && a.Min > 0 {
		p.X.Scale = chart.Log
	}
	var spans []chart.Span
	for _, s := range a.Spans {
		p.Y.Names, spans = append(p.Y.Names, fmt.Sprint("Cluster ", s.Cluster)), append(spans, chart.Span{Low: s.Low, Value: s.Mean, High: s.High})
	}
	var cuts []string
	for _, cut := range a.Cuts {
		p.Cut(cut)
		cuts = append(cuts, discretize.Format(cut))
	}
	if cuts != nil {
		p.X.Label = a.Name + ", cut at " + strings.Join(cuts, ", ")
	}
	p.Spans(spans)
	return p
}
