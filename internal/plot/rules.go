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

// cutColumn is a column with the cuts that the rules use.
type cutColumn struct {
	rules.Attribute
	used []float64
}

// cutColumns returns the columns that the rules speak of, outcomes first. With no
// rule, it returns every column with all its cuts.
func cutColumns(m *rules.Model) []cutColumn {
	var outcomes, inputs []cutColumn
	for j, a := range m.Attributes {
		c := cutColumn{a, m.UsedCuts(j)}
		if len(m.Rules) == 0 {
			c.used = a.Cuts
		}
		switch {
		case a.Counts == nil || len(m.Rules) > 0 && m.ConditionsOn(j) == nil:
		case a.Outcome:
			outcomes = append(outcomes, c)
		default:
			inputs = append(inputs, c)
		}
	}
	return append(outcomes, inputs...)
}

func intervals(m *rules.Model, look Look) *chart.Figure {
	f := look.figure("Where the rules cut each column")
	columns := head(f, cutColumns(m), 16, "first columns")
	var panels []*chart.Panel
	tallest := 0
	for _, c := range columns {
		if len(c.Spans) > 0 {
			panels = append(panels, c.clusterSpans())
			tallest = max(tallest, len(c.Spans))
		}
	}
	if len(m.Rules) == 0 {
		f.Caption("No rule passed the thresholds, so these are the cuts that were tried.")
	}
	if panels != nil {
		f.Caption("A bar is a cluster's mean ± one standard deviation. The dashed lines are the cuts.")
		f.Panels(panels, f.Columns(len(panels), 300), float64(18*tallest+76))
	}
	for _, c := range columns {
		if len(c.Spans) == 0 {
			c.drawCounts(f)
		}
	}
	return f
}

// drawCounts adds the rows in each interval. Intervals that no rule tells apart are merged.
func (c cutColumn) drawCounts(f *chart.Figure) {
	labels, counts := c.Labels(), c.Counts
	if !c.Categorical {
		kept := slices.DeleteFunc(slices.Clone(c.Cuts), func(cut float64) bool { return !slices.Contains(c.used, cut) })
		if len(kept) < len(c.used) {
			f.Caption(c.cutLabel() + ".") // rows were not counted at those cuts
			return
		}
		labels, counts = kept.Labels(), make([]int, len(kept)+1)
		merged := 0
		for bin, n := range c.Counts {
			if bin > 0 && slices.Contains(kept, c.Cuts[bin-1]) {
				merged++
			}
			counts[merged] += n
		}
	}
	var bars []chart.Bar
	for bin, n := range counts {
		bars = append(bars, chart.Bar{Label: labels[bin], Value: float64(n), Text: chart.Number(float64(n))})
	}
	f.Bars(chart.Axis{Label: "Rows by " + c.Name, Scale: chart.Whole}, head(f, bars, 20, "first intervals of "+c.Name))
}

func (c cutColumn) cutLabel() string {
	if len(c.used) == 0 {
		return c.Name + ", not cut"
	}
	cuts := make([]string, len(c.used))
	for k, cut := range c.used {
		cuts[k] = discretize.Format(cut)
	}
	return c.Name + ", cut at " + strings.Join(cuts, ", ")
}

func (c cutColumn) clusterSpans() *chart.Panel {
	p := &chart.Panel{X: chart.Axis{Label: c.cutLabel()}, Y: chart.Axis{Scale: chart.Names}}
	if c.Log && c.Min > 0 {
		p.X.Scale = chart.Log
	}
	var spans []chart.Span
	for _, s := range c.Spans {
		p.Y.Names = append(p.Y.Names, fmt.Sprint("Cluster ", s.Cluster))
		spans = append(spans, chart.Span{Low: s.Low, Value: s.Mean, High: s.High})
	}
	for _, cut := range c.used {
		p.Cut(cut)
	}
	p.Spans(spans)
	return p
}
