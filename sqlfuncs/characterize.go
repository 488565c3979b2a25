package sqlfuncs

import (
	"context"
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/characterize"
	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/m5p"
	"github.com/reckon/reckon/algorithms/metrics"
	"github.com/reckon/reckon/algorithms/regress"
	"github.com/reckon/reckon/algorithms/validate"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/options"
)

func characterizeFunctions() []*Function {
	own := []options.Spec{
		{Name: "keep", Type: options.Number, Default: "0.5", Min: 0.01, Max: 1, Summary: "The share of the rows to keep."},
		{Name: "min_leaf", Type: options.Integer, Default: "2", Min: 1, Summary: "The fewest rows in a zone."},
		logOption,
	}
	return []*Function{{
		Name: "characterize", Group: Examine, Args: []string{"source", "target"}, Options: fitOptions(own...), rows: characterizeRows,
		Columns: []string{"id", "zone", "kept", "features"},
		Summary: "Picks the rows and columns on which a linear regression predicts best. The zones are M5P's, and each keeps its share. " +
			"features lists the columns kept, and is the same in every row. Rows with no target are skipped.",
		Example: "SELECT zone, count(*), sum(kept) FROM characterize('projects', 'effort') GROUP BY zone",
	}, {
		Name: "characterize_report", Group: Examine, Args: []string{"source", "target"}, rows: characterizeReport,
		Columns: []string{"method", "stage", "n", "features", "mmre", "mdmre", "pred25", "mae", "bias"},
		Options: fitOptions(slices.Concat(own, foldOptions)...),
		Summary: "Scores linear and lms before and after characterize. Selection happens inside each fold, and both stages are scored on the " +
			"same unfiltered held-out rows. n and features are what the stage keeps of the whole source. bias is total predicted ÷ total actual − 1.",
		Example: "SELECT * FROM characterize_report('projects', 'effort', '{ignore: [expert]}')",
	}}
}

func (c *call) characterizeOptions(h *history) characterize.Options {
	o := characterize.Options{Keep: c.opts.Number("keep"), Tree: m5p.Defaults(), Logs: h.settings.Logs}
	o.Tree.MinLeaf = c.opts.Int("min_leaf")
	return o
}

func columnList(x frame.Frame) host.Value {
	names := make([]string, len(x.Columns))
	for j, column := range x.Columns {
		names[j] = column.Name
	}
	return host.Text(strings.Join(names, ", "))
}

func characterizeRows(c *call) (host.Rows, error) {
	h, err := c.history(0)
	if err != nil {
		return nil, err
	}
	var r characterize.Result
	err = c.compute(func(ctx context.Context) (err error) {
		r, err = characterize.Run(ctx, h.Data, c.characterizeOptions(h))
		return err
	})
	features := columnList(r.Narrow(h.Data).X)
	kept := make([]bool, len(r.Zones))
	for _, i := range r.Rows {
		kept[i] = true
	}
	return host.Indexed(len(r.Zones), func(i int, row []host.Value) {
		copy(row, []host.Value{h.id(i), host.Integer(r.Zones[i]), host.Bool(kept[i]), features})
	}), err
}

func characterizeReport(c *call) (host.Rows, error) {
	h, plan, err := c.folded(0)
	if err != nil {
		return nil, err
	}
	o := c.characterizeOptions(h)
	scored := []*learner{learnerNamed("linear"), learnerNamed("lms")}
	// Each method has a result before, then one after.
	results := make([][]regress.Estimate, 2*len(scored))
	for k := range results {
		results[k] = validate.Blank(len(h.Y))
	}
	fold := func(ctx context.Context, learn, held []int) error {
		training := h.Take(learn)
		r, err := characterize.Run(ctx, training, o)
		for k := 0; k < len(results) && err == nil; k++ {
			data, all, settings := training, h.Data, h.settings
			if k%2 == 1 {
				data, all, settings.Logs = r.Narrow(training).Take(r.Rows), r.Narrow(all), r.NarrowLogs(settings.Logs)
			}
			var model *regress.Model
			if model, err = regress.Fit(ctx, scored[k/2].withDefaults(), data, settings); err == nil {
				validate.Predict(model, all.X, held, results[k])
			}
		}
		return err
	}
	var whole characterize.Result
	err = c.compute(func(ctx context.Context) (err error) {
		if err = plan.Each(ctx, func(learn, held []int) error { return fold(ctx, learn, held) }); err == nil {
			whole, err = characterize.Run(ctx, h.Data, o)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	rows := validate.Common(results...)
	actual := frame.Take(h.Y, rows)
	if score := func(k int) float64 { return metrics.MMRE.Of(actual, validate.Values(frame.Take(results[k], rows))) }; score(1) > score(0) {
		c.remark("characterizing raised linear regression's held-out MMRE here; keep the whole history")
	}
	return host.Indexed(len(results), func(k int, row []host.Value) {
		row[0], row[1], row[2], row[3] = host.Text(scored[k/2].name), host.Text("before"), host.Integer(len(h.Y)), columnList(h.X)
		if k%2 == 1 {
			row[1], row[2], row[3] = host.Text("after"), host.Integer(len(whole.Rows)), columnList(whole.Narrow(h.Data).X)
		}
		predictions := validate.Values(frame.Take(results[k], rows))
		copy(row[4:], measure(actual, predictions, metrics.MMRE, metrics.MdMRE, metrics.Pred, metrics.MAE))
		row[8] = host.Real(metrics.Bias(actual, predictions))
	}), nil
}
