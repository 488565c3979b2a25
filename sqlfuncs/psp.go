package sqlfuncs

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/reckon/reckon/algorithms/network"
	"github.com/reckon/reckon/algorithms/psp"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
	"github.com/reckon/reckon/internal/options"
	"github.com/reckon/reckon/internal/source"
)

var networkOptions = []options.Spec{
	{Name: "hidden", Type: options.Free, Default: "[25, 25]",
		Summary: "Networks: the sizes of the hidden layers, up to 4 of up to 200 units."},
	{Name: "bias", Type: options.Bool, Default: "true", Summary: "Networks: whether units have biases."},
	{Name: "epochs", Type: options.Integer, Default: "100", Min: 1, Max: 20_000, Summary: "Networks: passes over the history."},
	{Name: "momentum", Type: options.Number, Default: "0.9", Max: 0.99,
		Summary: "Networks: the share of a weight's last change that is added to its next."},
	{Name: "rate", Type: options.Number, Min: 0.000001, Max: 10,
		Summary: "Networks: the learning rate; 0.2 with one hidden layer, otherwise 0.02."},
	{Name: "stop_at", Type: options.Number, Max: 1, Summary: "Networks: stop at this accuracy on the training rows."},
	{Name: "held_out", Type: options.Number, Default: "0.2", Max: 0.5,
		Summary: "Networks: the share of rows kept from training to measure accuracy and ranges, from 10 rows up."},
	{Name: "calibrate", Type: options.Bool, Default: "true", Summary: "Networks: scale the published coding time to the history."},
}

func pspFunctions() []*Function {
	level := options.Spec{Name: "level", Type: options.Number, Default: "0.8", Min: psp.LeastLevel, Max: psp.MostLevel,
		Summary: "The share of outcomes that a range should hold."}
	fit := fitOptions(slices.Concat([]options.Spec{
		{Name: "method", Type: options.Choice, Default: "personal", Choices: []string{"personal", "network"},
			Summary: "personal, a regression with each person's record, or network, the published networks."},
		{Name: "start", Type: options.Choice, Default: "builtin", Choices: []string{"builtin", "neutral"},
			Summary: "What a short history shrinks toward: builtin, fitted on PSP course programs, or neutral, fitted on nothing."},
	}, networkOptions)...)
	return []*Function{{
		Name: "psp_fit", Group: Fit, Args: []string{"source"}, Options: fit, scalar: pspFit,
		Summary: "Learns phase times from one row for each finished project. It reads the minutes in code and, where present, " +
			"analysis, design, test and total; " +
			"loc or planned or both; and optionally familiarity, complexity, level (0 to 7), person and seq. " +
			"Rows whose code is NULL or 0, with neither loc nor planned, or with a total below their phases are skipped and counted.",
		Example: "SELECT model_text(psp_fit('programs'))",
	}, {
		Name: "psp_code_time", Group: PSP, Args: []string{"loc", "familiarity", "complexity", "level"}, flags: pure, perRow: true, scalar: pspCodeTime,
		Summary: "Returns the published coding time in minutes, loc × (1.85 + 0.0004 loc + 0.04 familiarity + 0.11 complexity − 0.02 level). " +
			"A NULL loc gives NULL. A NULL rating counts as 4, and a loc outside 100 to 2500 is extrapolated, each with a note.",
		Example: "SELECT psp_code_time(500, 4, 3, 5)",
	}, {
		Name: "psp_predict", Group: PSP, Args: []string{"model", "inputs"}, Options: []options.Spec{level}, rows: pspPredict,
		Columns: []string{"phase", "minutes", "low", "high", "note"},
		Summary: "Returns the minutes of analysis, design, code, test, other (where the history has such time) and their total. " +
			"The inputs are loc or planned or both, " +
			"and optionally familiarity, complexity, level and person; a missing rating counts as 4. A NULL model means the built-in starting point.",
		Example: "SELECT * FROM psp_predict(NULL, '{loc: 150}')",
	}, {
		Name: "psp_backtest", Group: PSP, Args: []string{"source"}, Options: append(slices.Clone(fit), level), rows: pspBacktest,
		Columns: []string{"id", "phase", "actual", "prediction", "low", "high"},
		Summary: "Predicts each project of a history as psp_fit would, without seeing it or its author's later work. " +
			"A phase with no recorded time has no row.",
		Example: "SELECT phase, mdmre(actual, prediction) FROM psp_backtest('programs') GROUP BY phase",
	}, {
		Name: "model_history", Group: Models, Args: []string{"model"}, rows: modelHistory,
		Columns: []string{"network", "epoch", "error", "accuracy", "held_out_accuracy"},
		Summary: "Returns the learning curves of a psp_fit with method: network. error is the mean summed squared error of the ten outputs. " +
			"A row is accurate when only its range's output is above one half. held_out_accuracy is NULL when no rows were held out.",
		Example: "SELECT * FROM model_history(psp_fit('programs', '{method: network}')) WHERE epoch = 100",
	}}
}

func (c *call) pspOptions() (psp.Options, error) {
	o := psp.Options{
		Networks: c.opts.Choice("method") == "network", Calibrate: c.opts.Bool("calibrate"), HeldOut: c.opts.Number("held_out"),
		Network: network.Options{Hidden: []int{25, 25}, Bias: c.opts.Bool("bias"), Epochs: c.opts.Int("epochs"),
			Momentum: c.opts.Number("momentum"), Rate: 0.02, StopAt: c.opts.Number("stop_at"), Seed: c.seed()},
	}
	if c.opts.Choice("start") == "neutral" {
		o.Start = psp.Neutral()
	}
	for _, spec := range networkOptions {
		if c.opts.Has(spec.Name) && !o.Networks {
			return o, fmt.Errorf("option %s is for the networks; add method: network", spec.Name)
		}
	}
	if c.opts.Has("hidden") {
		sizes, ok := c.opts.Node("hidden").Names()
		o.Network.Hidden = make([]int, len(sizes))
		for l, text := range sizes {
			size, err := strconv.Atoi(text)
			o.Network.Hidden[l] = size
			if err != nil || size < 1 || size > 200 {
				ok = false
			}
		}
		if !ok || len(sizes) < 1 || len(sizes) > 4 {
			return o, fmt.Errorf("option hidden is %.60s, but must list 1 to 4 layers of 1 to 200 units, as in [25, 25]", c.opts.Node("hidden").JSON())
		}
	}
	if c.opts.Has("rate") {
		o.Network.Rate = c.opts.Number("rate")
	} else if len(o.Network.Hidden) == 1 {
		o.Network.Rate = 0.2
	}
	return o, nil
}

func pspFit(c *call) (host.Value, error) {
	table, history, o, err := c.pspHistory(mostPSPFitRows)
	if err != nil {
		return host.Null, err
	}
	var m *psp.Model
	err = c.compute(func(ctx context.Context) (err error) {
		m, err = psp.Fit(ctx, history, o)
		return err
	})
	if err != nil {
		return host.Null, err
	}
	return c.fitted("psp", "", table, len(history), m)
}

// planFields points to a plan's numbers, in the order of planNames.
func planFields(p *psp.Plan) [5]*float64 {
	return [...]*float64{&p.LOC, &p.Ratings[psp.Familiarity], &p.Ratings[psp.Complexity], &p.Ratings[psp.Level], &p.Planned}
}

var planNames = []string{"loc", "familiarity", "complexity", "level", "planned"}

func pspCodeTime(c *call) (_ host.Value, err error) {
	p := psp.Unknown()
	for i := range c.args {
		if *planFields(&p)[i], err = c.number(i); err != nil {
			return host.Null, err
		}
	}
	if err := p.Check(); err != nil || math.IsNaN(p.LOC) {
		return host.Null, err
	}
	c.remark(psp.CodeTimeNotes(p)...)
	return host.Real(psp.CodeTime(p)), nil
}

// pspPlan reads the inputs object in argument i.
func (c *call) pspPlan(i int) (psp.Plan, error) {
	p, seen := psp.Unknown(), map[string]bool{}
	names, values, err := c.object(i)
	if err != nil {
		return p, err
	}
	for k, name := range names {
		name = strings.ToLower(name)
		if seen[name] {
			return p, fmt.Errorf("input %.60s is given twice; keep one", name)
		}
		seen[name] = true
		if j := slices.Index(planNames, name); j >= 0 {
			if *planFields(&p)[j], err = source.Number(values[k]); err != nil {
				return p, fmt.Errorf("%s: %w", name, err)
			}
		} else if name == "person" {
			p.Person = values[k].String()
		} else {
			// Every input is optional, so a misspelt one would otherwise go unseen.
			c.remark(fmt.Sprintf("ignored the input %.60q; the inputs are %s and person", name, strings.Join(planNames, ", ")))
		}
	}
	return p, nil
}

func pspPredict(c *call) (rows host.Rows, err error) {
	m := &psp.Model{Personal: psp.Start()}
	if c.given(0) {
		if _, m, err = modelOf[*psp.Model](c, "a model from psp_fit, or NULL"); err != nil {
			return nil, err
		}
	}
	plan, err := c.pspPlan(1)
	if err != nil {
		return nil, err
	}
	prediction, notes, err := m.Predict(plan, c.opts.Number("level"))
	if err != nil {
		return nil, err
	}
	c.remark(notes...)
	if level := plan.Ratings[psp.Level]; level > 0 && level < 1 {
		c.remark(fmt.Sprintf("the input level is the programmer's, from 0 to 7; for the ranges' level, give '{level: %v}' as the third argument", level))
	}
	var result [][]host.Value
	for phase, e := range prediction {
		remarks := ""
		switch {
		case phase == psp.Total:
			remarks = strings.Join(note.Strings(c.notes), "; ")
		case e.Minutes == 0 && phase == psp.Other:
			continue
		case e.Minutes == 0:
			remarks = "the history has no " + psp.Phases[phase] + " time"
		}
		result = append(result, []host.Value{host.Text(psp.Phases[phase]), host.Real(e.Minutes), host.Real(e.Low), host.Real(e.High),
			host.TextOrNull(remarks)})
	}
	return host.Listed(result), nil
}

func pspBacktest(c *call) (host.Rows, error) {
	table, history, o, err := c.pspHistory(mostPSPBacktestRows)
	if err != nil {
		return nil, err
	}
	var predictions []psp.Prediction
	level := c.opts.Number("level")
	err = c.compute(func(ctx context.Context) (err error) {
		predictions, err = psp.Backtest(ctx, history, o, level)
		return err
	})
	if err != nil {
		return nil, err
	}
	// places holds, for each row of the source, one more than its place in history.
	places := make([]int, table.All.Rows)
	hasOther := false
	for i := range history {
		places[history[i].Row] = i + 1
		hasOther = hasOther || history[i].Minutes[psp.Other] > 0
	}
	next := 0
	return func(row []host.Value) bool {
		for ; next < len(places)*len(psp.Phases); next++ {
			at, phase := next/len(psp.Phases), next%len(psp.Phases)
			i := places[at] - 1
			if i < 0 || math.IsNaN(history[i].Minutes[phase]) || phase == psp.Other && !hasOther {
				continue
			}
			e := predictions[i][phase]
			copy(row, []host.Value{table.IDs.At(at), host.Text(psp.Phases[phase]), host.Real(history[i].Minutes[phase]),
				host.Real(e.Minutes), host.Real(e.Low), host.Real(e.High)})
			next++
			return true
		}
		return false
	}, nil
}

func modelHistory(c *call) (host.Rows, error) {
	const wanted = "a model from psp_fit with method: network"
	_, m, err := modelOf[*psp.Model](c, wanted)
	if err != nil {
		return nil, err
	}
	if m.Networks == nil {
		return nil, fmt.Errorf("the personal method has no epochs; the function needs %s", wanted)
	}
	var rows [][]host.Value
	for _, r := range m.Networks.Ratios {
		for i, e := range r.Epochs {
			heldOut := host.Null
			if r.HeldOut > 0 {
				heldOut = host.Real(e.HeldOut)
			}
			rows = append(rows, []host.Value{host.Text(psp.Phases[r.Phase]), host.Integer(i + 1), host.Real(e.Error), host.Real(e.Accuracy), heldOut})
		}
	}
	return host.Listed(rows), nil
}
