package sqlfuncs

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/regress"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/options"
	"github.com/reckon/reckon/internal/source"
)

func explainFunctions() []*Function {
	return []*Function{{
		Name: "predict_reasons", Group: Predict, Args: []string{"model", "inputs"}, rows: predictReasons,
		Columns: []string{"feature", "value", "contribution"},
		Summary: "Takes one estimate apart, in the target's units. The row (baseline) is the estimate when nothing is known; each input " +
			"follows with what it adds, largest first; a row (floor) appears where the floor applied. They add up to the estimate.",
		Example: "SELECT * FROM predict_reasons('effort', '{size: 400, lang: 3GL, platform: web, team: 5, experience: 3, reuse: 0.2}')",
	}, {
		Name: "predict_total", Group: Predict, Args: []string{"model", "source"}, Options: []options.Spec{seedOption}, rows: predictTotal,
		Columns: []string{"n", "expected", "p10", "p50", "p80", "p90"},
		Summary: "Simulates the total of a source's rows from the model's held-out errors, including the error that all rows share. " +
			"The total stays at or under p80 four times in five. All but n are NULL when the model has too few rows for a range.",
		Example: "SELECT * FROM predict_total('effort', 'backlog')",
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
	c.newScorer(r).score(m.inputs) // for its notes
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
	if reasons.Floor != 0 {
		rows = append(rows, []host.Value{host.Text("(floor)"), host.Null, host.Real(reasons.Floor)})
	}
	return host.Listed(rows), nil
}

func predictTotal(c *call) (host.Rows, error) {
	_, r, err := c.regression()
	if err != nil {
		return nil, err
	}
	s := c.newScorer(r)
	var estimates []regress.Estimate
	err = c.scan(1, newInputs(r.Fields), nil, func(_ *source.Cursor, _ []host.Value, in *inputs) error {
		estimates = append(estimates, r.Estimate(in.row))
		s.annotate(in, &estimates[len(estimates)-1])
		return source.CheckSize(len(estimates), 1)
	})
	var totals []float64
	if err == nil {
		err = c.compute(func(ctx context.Context) (err error) {
			totals, err = r.Totals(ctx, estimates, c.seed())
			return err
		})
	}
	row := []host.Value{host.Integer(len(estimates))}
	if totals != nil {
		row = append(row, host.Real(stat.Mean(totals, nil)))
		for _, p := range []float64{0.1, 0.5, 0.8, 0.9} {
			row = append(row, host.Real(stat.Quantile(p, stat.Empirical, totals, nil)))
		}
	}
	return host.Listed([][]host.Value{row}), err
}
