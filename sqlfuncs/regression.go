package sqlfuncs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/regress"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/options"
)

// Options that every regression shares.
var (
	logOption = options.Spec{Name: "log", Type: options.Free, Summary: "true takes logarithms of the target, which must not be negative, " +
		"and of each numeric column with no negative value (of 1 + x where it has zeros). A list names the columns instead, the target among them or not."}
	levelOption = options.Spec{Name: "level", Type: options.Number, Default: "0.8", Min: 0.01, Max: 0.999,
		Summary: "The share of actual values that a range should hold."}
	fitOrderOption = options.Spec{Name: "order_by", Type: options.Text, Summary: "The column of numbers or ISO dates that says when each row happened. " +
		"Ranges and totals then allow for how the history has changed over time. By default, the source's fullest column of dates. " +
		"When it is given, auto and boost also weigh recent rows more, if that proves better."}
	regressionOptions = []options.Spec{
		logOption,
		{Name: "by", Type: options.Text, Summary: "Fit one model for each value of this column, and a pooled one for other values."},
		{Name: "min_group", Type: options.Integer, Default: "10", Min: 1, Summary: "With by, the fewest rows that earn a value its own model."},
		levelOption,
	}
)

// logs reads the log option and checks it against the data.
func (h *history) logs(option options.Node) (regress.Logs, error) {
	logs := regress.Logs{Set: option.Shape != options.Null}
	all, isBool := option.Bool()
	logs.Target, logs.All = all, all
	var names []string
	if logs.Set && !isBool {
		var isList bool
		if names, isList = option.Names(); !isList {
			return logs, errors.New("option log must be true, false or a list of columns")
		}
	}
	for _, name := range names {
		if strings.EqualFold(name, h.Target) {
			logs.Target = true
			continue
		}
		j := h.X.Index(name)
		if j < 0 || h.X.Columns[j].Categorical {
			return logs, fmt.Errorf("option log must be true, false or a list of numeric inputs and the target, but it names %.60q", name)
		}
		if i := slices.IndexFunc(h.X.Columns[j].Values, func(x float64) bool { return x < 0 }); i >= 0 {
			return logs, fmt.Errorf("%s is negative in %s, and so has no logarithm; take it out of log", name, h.table.IDs.Place(h.position(i)))
		}
		logs.Inputs = append(logs.Inputs, j)
	}
	if i := slices.IndexFunc(h.Y, func(y float64) bool { return y < 0 }); i >= 0 && logs.Target {
		return logs, fmt.Errorf("log needs a target that is never negative, but %s is %g in %s; leave such rows out with WHERE, or drop log",
			h.Target, h.Y[i], h.table.IDs.Place(h.position(i)))
	}
	return logs, nil
}

// fitRegression is the body of every regression's fit function.
func fitRegression(c *call, l *learner) (host.Value, error) {
	h, err := c.history(0)
	if err != nil {
		return host.Null, err
	}
	h.settings.Recency = c.opts.Has("order_by")
	var m *regress.Model
	err = c.compute(func(ctx context.Context) (err error) {
		if m, err = regress.Fit(ctx, l.method(c.opts), h.Data, h.settings); err == nil {
			m.Trim(h.X)
		}
		return err
	})
	if err != nil {
		return host.Null, err
	}
	c.noteFit(h, m)
	if h.Classes != nil && m.Classes == nil {
		c.remark(h.Target + " holds only 0 and 1, and was fitted as an amount; auto_fit predicts its probability")
	}
	return c.fitted(l.name, h.Target, h.table, len(h.Y), m)
}
