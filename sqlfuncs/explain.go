package sqlfuncs

import (
	"cmp"
	"math"
	"slices"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/internal/host"
)

func explainFunctions() []*Function {
	return []*Function{{
		Name: "predict_reasons", Group: Predict, Args: []string{"model", "inputs"}, rows: predictReasons,
		Columns: []string{"feature", "value", "contribution"},
		Summary: "Takes one estimate apart, in the target's units. The row (baseline) is the estimate when nothing is known; each input " +
			"follows with what it adds, largest first; a row (floor) or (ceiling) appears where one applied. They add up to the estimate.",
		Example: "SELECT * FROM predict_reasons('effort', '{size: 400, lang: 3GL, platform: web, team: 5, experience: 3, reuse: 0.2}')",
	}}
}

func predictReasons(c *call) (host.Rows, error) {
	m, r, err := c.regression()
	if err == nil {
		err = c.loadObject(m.inputs, 1)
	}
	if err != nil {
		return nil, err
	}
	c.newScorer(m).score(m.inputs, noQuestion) // for its notes
	row := m.inputs.row
	reasons := r.Explain(row)
	rows := [][]host.Value{{host.Text("(baseline)"), host.Null, host.Real(reasons.Baseline)}}
	for j, field := range r.Fields {
		value := wholeOrReal(row[j])
		if field.Categorical && !frame.Missing(row[j]) {
			value = host.Text(field.Levels[int(row[j])])
		}
		rows = append(rows, []host.Value{host.Text(field.Name), value, host.Real(reasons.Contributions[j])})
	}
	slices.SortStableFunc(rows[1:], func(a, b []host.Value) int { return cmp.Compare(math.Abs(b[2].Float()), math.Abs(a[2].Float())) })
	if reasons.Floor > 0 {
		rows = append(rows, []host.Value{host.Text("(floor)"), host.Null, host.Real(reasons.Floor)})
	} else if reasons.Floor < 0 {
		rows = append(rows, []host.Value{host.Text("(ceiling)"), host.Null, host.Real(reasons.Floor)})
	}
	return host.Listed(rows), nil
}
