package sqlfuncs

import (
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
	return host.Listed(reasonLines(r.Fields, m.inputs.explained(), r.Explain(m.inputs.row))), nil
}
