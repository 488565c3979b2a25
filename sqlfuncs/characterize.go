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

// stage is one method's held-out estimates, from the whole history or else from what characterize keeps.
type stage struct {
	method    *learner
	after     bool
	estimates []regress.Estimate
}

// runFold estimates the held rows at each stage, from the rows to learn.
func runFold(ctx context.Context, h *history, o characterize.Options, stages []stage, learn, held []int) error {
	training := h.Take(learn)
	r, err := characterize.Run(ctx, training, o)
	if err != nil {
		return err
	}
	for _, s := range stages {
		data, all, settings := training, h.Data, h.settings
		if s.after {
			data, all, settings.Logs = r.Narrow(training).Take(r.Rows), r.Narrow(all), r.NarrowLogs(settings.Logs)
		}
		model, err := regress.Fit(ctx, s.method.withDefaults(), data, settings)
		if err != nil {
			return err
		}
		validate.Predict(model, all.X, held, s.estimates)
	}
	return nil
}

func characterizeReport(c *call) (host.Rows, error) {
	h, plan, err := c.folded(0)
	if err != nil {
		return nil, err
	}
	o := c.characterizeOptions(h)
	newStage := func(method string, after bool) stage {
		return stage{learnerNamed(method), after, validate.Blank(len(h.Y))}
	}
	before, after := newStage("linear", false), newStage("linear", true)
	stages := []stage{before, after, newStage("lms", false), newStage("lms", true)}
	var whole characterize.Result
	err = c.compute(func(ctx context.Context) error {
		err := plan.Each(ctx, func(learn, held []int) error { return runFold(ctx, h, o, stages, learn, held) })
		if err != nil {
			return err
		}
		whole, err = characterize.Run(ctx, h.Data, o)
		return err
	})
	if err != nil {
		return nil, err
	}
	rows := validate.Common(before.estimates) // every stage estimates the same rows
	actual := frame.Take(h.Y, rows)
	predictions := func(s stage) []float64 { return validate.Values(frame.Take(s.estimates, rows)) }
	if metrics.MMRE.Of(actual, predictions(after)) > metrics.MMRE.Of(actual, predictions(before)) {
		c.remark("characterizing raised linear regression's held-out MMRE here; keep the whole history")
	}
	return host.Indexed(len(stages), func(k int, row []host.Value) {
		s := stages[k]
		name, n, inputs := "before", len(h.Y), h.X
		if s.after {
			name, n, inputs = "after", len(whole.Rows), whole.Narrow(h.Data).X
		}
		copy(row, slices.Concat(
			[]host.Value{host.Text(s.method.name), host.Text(name), host.Integer(n), columnList(inputs)},
			measure(actual, predictions(s), metrics.MMRE, metrics.MdMRE, metrics.Pred, metrics.MAE),
			[]host.Value{host.Real(metrics.Bias(actual, predictions(s)))}))
	}), nil
}
