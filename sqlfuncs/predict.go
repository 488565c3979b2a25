package sqlfuncs

import (
	"errors"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/options"
	"github.com/reckon/reckon/internal/source"
)

func init() {
	declare(&Function{
		Name: "predict", Group: Predict, Args: []string{"model", "inputs", "…"}, perRow: true, scalar: predict,
		Summary: "Returns the estimate; for k-means, the cluster; for rules, the rule that applies or NULL. " +
			"Give the inputs as one object, or as pairs of a name and a value. NULLs and unseen categories count as missing.",
		Example: "SELECT name, predict('effort', 'size', size, 'lang', lang, 'team', team, 'platform', platform,\n" +
			"  'experience', experience, 'reuse', reuse) FROM backlog",
	}, &Function{
		Name: "predict_rows", Group: Predict, Args: []string{"model", "source"}, Options: []options.Spec{idOption}, rows: predictRows,
		Columns: []string{"id", "actual", "prediction", "low", "high", "zone", "note"},
		Summary: "Predicts each row of a source. actual is the row's own target, where the source has it. " +
			"For k-means and rules, prediction and zone are the cluster or rule, and there is no range.",
		Example: "SELECT * FROM predict_rows('effort', 'backlog')",
	})
}

// predictor returns the model in argument 0, which must predict, and its inputs.
func (c *call) predictor() (*model, predictor, error) {
	m, p, err := modelOf[predictor](c, "a regression, clusters or rules; psp_predict serves PSP models")
	if err == nil && m.inputs == nil {
		m.inputs = newInputs(p.Inputs())
	}
	return m, p, err
}

func predict(c *call) (host.Value, error) {
	m, p, err := c.predictor()
	switch pairs := c.args[1:]; {
	case err != nil:
	case len(pairs) == 1:
		err = c.loadObject(m.inputs, 1)
	case len(pairs)%2 == 1:
		err = errors.New("a name has no value; call it as predict(model, name, value, …) or predict(model, inputs)")
	default:
		err = c.loadNamed(m.inputs, len(pairs)/2, func(k int) string { return pairs[2*k].Bytes() }, pairs[1:], 2)
	}
	if err != nil {
		return host.Null, err
	}
	return label(p.Predict(m.inputs.row)), nil
}

// label is the number of a cluster or rule, or NULL.
func label(x float64) host.Value {
	if frame.Missing(x) {
		return host.Null
	}
	return host.Integer(int(x))
}

func predictRows(c *call) (host.Rows, error) {
	m, p, err := c.predictor()
	if err != nil {
		return nil, err
	}
	var ids source.IDs
	var out []float64
	err = c.scan(1, newInputs(m.inputs.Fields), nil, func(cursor *source.Cursor, _ []host.Value, in *inputs) error {
		ids.Add(cursor.ID())
		out = append(out, p.Predict(in.row))
		return nil
	})
	return host.Indexed(len(out), func(i int, row []host.Value) {
		row[0], row[2], row[5] = ids.At(i), label(out[i]), label(out[i])
	}), err
}
