package sqlfuncs

import (
	"errors"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/regress"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/kinds"
)

func predictFunctions() []*Function {
	return []*Function{{
		Name: "predict", Group: Predict, Args: []string{"model", "inputs", "…"}, perRow: true, scalar: predict,
		Summary: "Returns the estimate; for two classes, a probability; for k-means, the cluster; for rules, the rule that applies or NULL. " +
			"Give the inputs as one object, or as pairs of a name and a value. NULLs and unseen categories count as missing.",
		Example: "SELECT name, predict('effort', 'size', size, 'lang', lang, 'team', team, 'platform', platform,\n" +
			"  'experience', experience, 'reuse', reuse) FROM backlog",
	}}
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
	if m.kind.Result() == kinds.Number {
		return label(p.Predict(m.inputs.row)), nil
	}
	value, floored := p.(*regress.Model).Floored(m.inputs.row)
	if floored {
		c.tell(flooredNote)
	}
	return host.Real(value), nil
}

// label is the number of a cluster or rule, or NULL.
func label(x float64) host.Value {
	if frame.Missing(x) {
		return host.Null
	}
	return host.Integer(int(x))
}
