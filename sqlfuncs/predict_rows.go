package sqlfuncs

import (
	"fmt"

	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/options"
	"github.com/reckon/reckon/internal/source"
)

func predictRowsFunctions() []*Function {
	return []*Function{{
		Name: "predict_rows", Group: Predict, Args: []string{"model", "source"}, rows: predictRows,
		Options: []options.Spec{idOption, rangeLevelOption, spentOption, limitOption},
		Columns: []string{"id", "actual", "prediction", "low", "high", "zone", "note", "expected", "chance"},
		Summary: "Predicts each row of a source, as predict_range does. The id option defaults to the fit's, where the source has that column. " +
			"actual is the row's own target, where the source has it; for two classes, 1 for the event and otherwise 0. " +
			"For k-means and rules, prediction and zone are the cluster or rule, and there is no range.",
		Example: "SELECT * FROM predict_rows('effort', 'backlog')",
	}, {
		Name: "predict_range", Group: Predict, Args: []string{"model", "inputs"}, rows: predictRange,
		Options: []options.Spec{rangeLevelOption, spentOption, limitOption},
		Columns: []string{"prediction", "low", "high", "zone", "note", "expected", "chance"},
		Summary: "Returns one estimate with its range. prediction is a typical outcome, and expected the mean, which is the one to add up. " +
			"chance is the probability of staying at or under limit. A model of fewer than 3 rows has no range, and note says so.",
		Example: "SELECT * FROM predict_range('effort', '{size: 400, lang: 3GL, platform: web, team: 5, experience: 3, reuse: 0.2}')",
	}}
}

func predictRange(c *call) (host.Rows, error) {
	m, _, err := c.regression()
	if err != nil {
		return nil, err
	}
	asked, err := c.asker(m, nil)
	if err != nil {
		return nil, err
	}
	if err := c.loadObject(m.inputs, 1); err != nil {
		return nil, err
	}
	s := c.keptScorer(m)
	result := s.score(m.inputs, asked.fixed)
	return host.Indexed(1, func(_ int, row []host.Value) { s.fill(&result, row) }), nil
}

// predictRows reads the whole source before it returns a row, so that
// INSERT … SELECT into the source's own table comes to an end.
func predictRows(c *call) (host.Rows, error) {
	m, p, err := c.predictor()
	if err != nil {
		return nil, err
	}
	const block = 1 << 12
	var identifier *source.Identifier
	var results [][]scored
	s, target, n := c.newScorer(m), -1, 0
	var asked asker
	opened := func(cursor *source.Cursor) (err error) {
		// The fit's id column goes on identifying rows, in a source that has it.
		_ = cursor.UseID(m.Option("id"))
		identifier = source.NewIdentifier(cursor, p.Inputs())
		if s.regression != nil {
			target = cursor.Index(m.Target)
		}
		asked, err = c.asker(m, cursor)
		return err
	}
	err = c.scan(1, newInputs(p.Inputs()), opened, func(cursor *source.Cursor, values []host.Value, in *inputs) error {
		q, err := asked.about(values)
		if err != nil {
			return fmt.Errorf("%s, %w", cursor.Place(), err)
		}
		result := s.score(in, q)
		if target >= 0 {
			result.actual = c.actual(s.regression, values[target])
		}
		if n%block == 0 {
			results = append(results, make([]scored, 0, min(n, block)))
		}
		results[n/block] = append(results[n/block], result)
		n++
		return identifier.Add(1, 0)
	})
	if err != nil {
		return nil, err
	}
	ids, notes := identifier.Finish()
	c.note(notes...)
	return host.Indexed(n, func(i int, row []host.Value) {
		result := &results[i/block][i%block]
		row[0], row[1] = ids.At(i), host.Real(result.actual)
		s.fill(result, row[2:])
	}), nil
}
