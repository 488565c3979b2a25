package sqlfuncs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/metrics"
	"github.com/reckon/reckon/algorithms/parallel"
	"github.com/reckon/reckon/algorithms/regress"
	"github.com/reckon/reckon/algorithms/validate"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/options"
)

var foldOptions = []options.Spec{
	{Name: "folds", Type: options.Integer, Default: "10", Min: 2,
		Summary: "How many parts to hold out in turn. As many as there are rows, or more, leaves one out."},
	{Name: "shuffle", Type: options.Bool, Default: "true", Summary: "When false, a row's fold is its position from 0, modulo folds."},
	{Name: "order_by", Type: options.Text, Summary: "Predict each row from earlier rows only, by this column of numbers or ISO dates. " +
		"folds is then the most times to refit: by default 100, or 10 above 5,000 rows."},
	{Name: "fold_by", Type: options.Text, Summary: "Keep rows with the same value of this column in one fold, as when a task has several rows."},
	{Name: "min_history", Type: options.Integer, Default: "10", Min: 1, Summary: "With order_by, the fewest earlier rows that a prediction needs."},
}

func validationFunctions() []*Function {
	var own []options.Spec
	var names []string
	for _, l := range methods {
		names = append(names, l.name)
		for _, spec := range l.options {
			if !slices.ContainsFunc(own, func(known options.Spec) bool { return known.Name == spec.Name }) {
				spec.Summary = "As for " + l.name + "_fit."
				own = append(own, spec)
			}
		}
	}
	return []*Function{{
		Name: "cross_validate", Group: Examine, Args: []string{"method", "source", "target"}, rows: crossValidate,
		Columns: []string{"id", "fold", "actual", "prediction", "low", "high"},
		Options: fitOptions(slices.Concat(foldOptions, regressionOptions, own)...),
		Summary: "Predicts each row by a model that has not seen it. method is one of " + strings.Join(names, ", ") + ". Filling, encoding, " +
			"selection and ranges are learnt inside each fold. With order_by, the earliest rows have no fold and no prediction.",
		Example: "SELECT mmre(actual, prediction), avg(actual BETWEEN low AND high)\n  FROM cross_validate('m5p', 'projects', 'effort', '{log: true}')",
	}, {
		Name: "compare_methods", Group: Examine, Args: []string{"source", "target"}, rows: compareMethods,
		Columns: []string{"method", "n", "mae", "mmre", "mdmre", "pred25", "std_accuracy", "coverage", "bias", "width", "log_loss", "auc"},
		Options: fitOptions(slices.Concat([]options.Spec{
			{Name: "versus", Type: options.Names,
				Summary: "A column of existing estimates, or several, to score beside the methods. It stays an input unless ignored."},
			{Name: "methods", Type: options.Names, Summary: "The methods to compare. By default, all."},
		}, foldOptions, regressionOptions, own)...),
		Summary: "Cross-validates every method on the same folds and scores them on the same rows. " +
			"coverage is the share of actual values inside the ranges, " +
			"and width their median high ÷ low. bias is the total predicted ÷ the total actual − 1. For two classes, log_loss and auc score " +
			"the probabilities of auto and boost, beside the base_rate.",
		Example: "SELECT * FROM compare_methods('projects', 'effort', '{versus: expert, ignore: [expert]}')",
	}}
}

// chooseMethods returns the named methods, and refuses an option that none of them has.
func (c *call) chooseMethods(names []string) ([]*learner, error) {
	var chosen []*learner
	for _, name := range names {
		l := learnerNamed(name)
		if l == nil {
			var known []string
			for _, l := range methods {
				known = append(known, l.name)
			}
			return nil, fmt.Errorf("unknown method %.40q; the methods are %s", name, strings.Join(known, ", "))
		}
		chosen = append(chosen, l)
	}
	for _, l := range methods {
		for _, spec := range l.options {
			has := func(l *learner) bool {
				return slices.ContainsFunc(l.options, func(own options.Spec) bool { return own.Name == spec.Name })
			}
			if c.opts.Has(spec.Name) && !slices.ContainsFunc(chosen, has) {
				return nil, fmt.Errorf("option %s belongs to %s, which is not being validated; remove it", spec.Name, l.name)
			}
		}
	}
	return chosen, nil
}

// folded reads the source in argument i and its target, and assigns rows to folds.
func (c *call) folded(i int, extras ...string) (*history, validate.Plan, error) {
	orderBy, foldBy, folds := c.opts.Text("order_by"), c.opts.Text("fold_by"), c.opts.Int("folds")
	if orderBy != "" && foldBy != "" {
		return nil, validate.Plan{}, errors.New("order_by and fold_by each decide the folds; give one of them")
	}
	if foldBy != "" {
		extras = append(slices.Clip(extras), foldBy)
	}
	h, err := c.history(i, extras...)
	if err == nil && foldBy != "" {
		err = c.keepKnown(h, foldBy)
	}
	if key := orderBy + foldBy; err == nil && h.X.Index(key) >= 0 {
		c.remark(alsoAnInput(key))
	}
	if err != nil {
		return nil, validate.Plan{}, err
	}
	switch n := len(h.Y); {
	case orderBy != "":
		h.settings.Recency = true
		if !c.opts.Has("folds") && n <= 5000 {
			folds = 100
		}
		return h, validate.InOrder(h.Times, folds, c.opts.Int("min_history")), nil
	case foldBy != "":
		return h, validate.Together(h.column(foldBy).Values, folds, c.opts.Bool("shuffle"), c.seed()), nil
	case c.opts.Bool("shuffle"):
		return h, validate.Cyclic(frame.Shuffled(n, c.seed()), folds), nil
	case h.rows != nil:
		return h, validate.Cyclic(h.rows, folds), nil
	default:
		return h, validate.Cyclic(frame.Sequence(n), folds), nil
	}
}

func alsoAnInput(name string) string {
	return "the methods also learn from " + name + ", as a fit would; name it in ignore to see how they do without it"
}

func crossValidate(c *call) (host.Rows, error) {
	name, err := c.text(0)
	if err != nil {
		return nil, err
	}
	chosen, err := c.chooseMethods([]string{name})
	if err != nil {
		return nil, err
	}
	h, plan, err := c.folded(1)
	if err != nil {
		return nil, err
	}
	var estimates []regress.Estimate
	err = c.compute(func(ctx context.Context) (err error) {
		estimates, err = plan.Run(ctx, chosen[0].method(c.opts), h.Data, h.settings)
		return err
	})
	return host.Indexed(len(h.Y), func(i int, row []host.Value) {
		row[0], row[2] = h.id(i), host.Real(h.Y[i])
		if plan.Fold[i] >= 0 {
			e := estimates[i]
			row[1], row[3], row[4], row[5] = host.Integer(plan.Fold[i]), host.Real(e.Value), host.Real(e.Low), host.Real(e.High)
		}
	}), err
}

func compareMethods(c *call) (host.Rows, error) {
	const baseRate, auc = "base_rate", 11 // the baseline's name for two classes, and a column
	chosen, versus := methods, c.opts.Names("versus")
	if c.opts.Has("methods") {
		var err error
		if chosen, err = c.chooseMethods(c.opts.Names("methods")); err != nil {
			return nil, err
		}
	}
	h, plan, err := c.folded(0, versus...)
	if err != nil {
		return nil, err
	}
	if h.Classes != nil && !c.opts.Has("methods") {
		chosen = slices.DeleteFunc(slices.Clone(chosen), func(l *learner) bool { return !l.withDefaults().Habits().Classes })
	}
	names, results := make([]string, len(chosen)), make([][]regress.Estimate, len(chosen))
	for _, name := range versus {
		if _, err := h.table.Numbers(name); err != nil {
			return nil, fmt.Errorf("versus: %w", err)
		}
		column, estimates := h.column(name), validate.Blank(len(h.Y))
		for i, x := range column.Values {
			estimates[i].Value = x
		}
		names, results = append(names, column.Name), append(results, estimates)
		if h.X.Index(name) >= 0 {
			c.remark(alsoAnInput(column.Name))
		}
	}
	err = c.compute(func(ctx context.Context) (err error) {
		meter := parallel.Expect(ctx, len(chosen))
		for k := 0; k < len(chosen) && err == nil; k++ {
			names[k] = chosen[k].name
			if h.Classes != nil && names[k] == "median" {
				names[k] = baseRate
			}
			results[k], err = plan.Run(ctx, chosen[k].method(c.opts), h.dataFor(chosen[k]), h.settings)
			meter.Advance(1)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	scored := validate.Common(results...)
	if len(scored) < len(h.Y) {
		c.remark(fmt.Sprintf("scored the %d of %d rows that have every estimate; the rest lack a versus value or came before min_history",
			len(scored), len(h.Y)))
	}
	actual := frame.Take(h.Y, scored)
	return host.Indexed(len(results), func(k int, row []host.Value) {
		copy(row, append([]host.Value{host.Text(names[k]), host.Integer(len(scored))}, scores(actual, frame.Take(results[k], scored), h.Classes)...))
		if k < len(chosen) && names[k] == baseRate {
			row[auc] = host.Null // it ranks nothing, and differs only from fold to fold
		}
	}), nil
}

// scores returns the columns of compare_methods from mae on. Relative errors mean nothing for two classes.
func scores(actual []float64, estimates []regress.Estimate, classes *regress.Classes) []host.Value {
	predictions := validate.Values(estimates)
	relative := measure(actual, predictions, metrics.MMRE, metrics.MdMRE, metrics.Pred, metrics.StandardAccuracy)
	chances := []host.Value{host.Null, host.Null}
	if classes != nil {
		clear(relative)
		chances = []host.Value{host.Real(metrics.LogLoss(actual, predictions)), host.Real(metrics.AUC(actual, predictions))}
	}
	coverage, bias, width := validate.Coverage(actual, estimates), metrics.Bias(actual, predictions), validate.Width(estimates)
	ranges := []host.Value{host.Real(coverage), host.Real(bias), host.Real(width)}
	return slices.Concat(measure(actual, predictions, metrics.MAE), relative, ranges, chances)
}

func measure(actual, prediction []float64, measures ...metrics.Measure) []host.Value {
	values := make([]host.Value, len(measures))
	for k, m := range measures {
		values[k] = host.Real(m.Of(actual, prediction))
	}
	return values
}
