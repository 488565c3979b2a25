package sqlfuncs

import (
	"errors"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/regress"
	"github.com/reckon/reckon/internal/host"
)

func zoneFunctions() []*Function {
	return []*Function{{
		Name: "model_zones", Group: Models, Args: []string{"model"}, rows: modelZones,
		Columns: []string{"zone", "condition", "n", "error_pct", "equation", "mdmre"},
		Summary: "Lists a regression's zones. error_pct is a zone's unsmoothed training RMSE as a percentage of the target's standard " +
			"deviation. mdmre is its typical miss on held-out rows, as a share of the actual value. A linear model has one zone, whose condition is TRUE.",
		Example: "SELECT zone, condition, n, round(mdmre, 2) FROM model_zones('effort')",
	}, {
		Name: "model_terms", Group: Models, Args: []string{"model"}, rows: modelTerms,
		Columns: []string{"zone", "term", "coefficient"},
		Summary: "Lists the coefficients of each zone's equation, starting with the term intercept. A term that is a condition counts as 1 " +
			"where it holds. With log on the target, the terms add up to the estimate's logarithm.",
		Example: "SELECT * FROM model_terms('effort') WHERE zone = 1",
	}}
}

// regression returns the model in argument 0, which must be a regression.
func (c *call) regression() (*model, *regress.Model, error) {
	m, r, err := modelOf[*regress.Model](c, "a regression, as from m5p_fit")
	if err == nil && m.inputs == nil {
		m.inputs = newInputs(r.Fields)
	}
	return m, r, err
}

func (c *call) zones() (*regress.Model, []regress.Zone, error) {
	_, r, err := c.regression()
	if err != nil {
		return nil, nil, err
	}
	if r.IsEnsemble() {
		return nil, nil, errors.New("an ensemble has no zones or equations to list; model_text describes it, " +
			"and predict_reasons explains one estimate")
	}
	return r, r.Zones(), nil
}

func modelZones(c *call) (host.Rows, error) {
	r, zones, err := c.zones()
	if err != nil {
		return nil, err
	}
	misses := r.ZoneMisses()
	return host.Indexed(len(zones), func(i int, row []host.Value) {
		z := zones[i]
		if z.Condition == "" {
			z.Condition = "TRUE"
		}
		copy(row, []host.Value{
			host.Integer(z.Number), host.Text(z.Condition), host.Integer(z.Leaf.Rows), host.Real(z.Leaf.ErrorPct),
			host.Text(r.Equation(z, " ")), host.Real(frame.Median(misses[i])),
		})
	}), nil
}

func modelTerms(c *call) (host.Rows, error) {
	r, zones, err := c.zones()
	var rows [][]host.Value
	for _, z := range zones {
		zone := host.Integer(z.Number)
		rows = append(rows, []host.Value{zone, host.Text("intercept"), host.Real(z.Leaf.Intercept)})
		for k, term := range z.Leaf.Terms {
			rows = append(rows, []host.Value{zone, host.Text(r.TermName(&z.Estimator.Terms[term])), host.Real(z.Leaf.Coefficients[k])})
		}
	}
	return host.Listed(rows), err
}
