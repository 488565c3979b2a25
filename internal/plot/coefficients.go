package plot

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/reckon/reckon/algorithms/regress"
	"github.com/reckon/reckon/internal/plot/chart"
)

func coefficients(m *regress.Model, look Look) *chart.Figure {
	zones, target := m.Zones(), m.Target
	if zones[0].Estimator.Log {
		target = "ln(" + target + ")"
	}
	f := look.figure("Coefficients for " + target)
	if len(zones) > 1 {
		coefficientTable(f, m, zones)
		return f
	}
	intercept, effects := chart.Number(zones[0].Leaf.Intercept), m.Effects(zones[0])
	if effects == nil {
		f.Caption("No input is used: " + target + " is always estimated as " + intercept + ".")
		return f
	}
	f.Caption("Each term is shown with its coefficient. The bar and its number are the term's effect from the input's least training " +
		"value to its greatest, " +
		"or when the condition holds. The intercept is " + intercept + ".")
	var bars []chart.Bar
	for _, e := range head(f, effects, 30, "terms of largest effect") {
		link := " × "
		if e.Condition {
			link = " if "
		}
		bars = append(bars, chart.Bar{Label: chart.Number(e.Coefficient) + link + e.Term, Value: e.Size, Text: chart.Number(e.Size)})
	}
	f.Bars(chart.Axis{Label: "Change in " + target}, bars)
	return f
}

func coefficientTable(f *chart.Figure, m *regress.Model, zones []regress.Zone) {
	f.Caption("Each " + part(m) + "'s equation. Blue terms raise the estimate and orange ones lower it; the deeper the shade, " +
		"the larger the effect over the input's range.")
	slices.SortStableFunc(zones, func(a, b regress.Zone) int { return b.Leaf.Rows - a.Leaf.Rows })
	zones = head(f, zones, 12, "largest "+part(m)+"s")
	slices.SortFunc(zones, func(a, b regress.Zone) int { return a.Number - b.Number })
	t := chart.Table{Corner: "Term", Rows: [][]string{{"intercept"}}, Cells: [][]*chart.Cell{nil}}
	var terms []string
	cells, weights := map[string][]*chart.Cell{}, map[string]float64{}
	groups := m.GroupNames()
	for k, z := range zones {
		var heading []string
		if groups != nil {
			heading = append(heading, groups[z.Estimator])
		}
		if len(z.Estimator.Trees[0]) > 1 {
			heading = append(heading, fmt.Sprint("Zone ", z.Number))
		}
		t.Columns = append(t.Columns, heading)
		t.Cells[0] = append(t.Cells[0], &chart.Cell{Lines: []string{chart.Number(z.Leaf.Intercept)}})
		effects := m.Effects(z)
		for _, e := range effects {
			if cells[e.Term] == nil {
				terms, cells[e.Term] = append(terms, e.Term), make([]*chart.Cell, len(zones))
			}
			shade := e.Size / max(math.Abs(effects[0].Size), math.SmallestNonzeroFloat64)
			cells[e.Term][k] = &chart.Cell{Lines: []string{chart.Number(e.Coefficient)}, Shade: shade}
			weights[e.Term] += math.Abs(shade)
		}
	}
	slices.SortStableFunc(terms, func(a, b string) int { return cmp.Compare(weights[b], weights[a]) })
	for _, term := range head(f, terms, 20, "terms of largest effect") {
		t.Rows, t.Cells = append(t.Rows, []string{term}), append(t.Cells, cells[term])
	}
	f.Table(t)
}
