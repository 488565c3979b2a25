package sqlfuncs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/simulator"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
	"github.com/reckon/reckon/internal/options"
	"github.com/reckon/reckon/internal/source"
)

func simulateFunctions() []*Function {
	policyOptions := []options.Spec{seedOption}
	var names []string
	for j, input := range simulator.Inputs {
		spec := options.Spec{Name: input.Name, Type: options.Number, Min: input.Min, Max: input.Max,
			Default: host.Real(input.Base).String(), Summary: input.Summary}
		names = append(names, input.Name+" ("+spec.Default+")")
		if j < simulator.Policies {
			spec.Type, spec.Summary = options.Free, input.Summary+" A number, or [low, high] to sample."
			spec.Default = "[" + host.Real(input.Low).String() + ", " + host.Real(input.High).String() + "]"
		}
		policyOptions = append(policyOptions, spec)
	}
	return []*Function{{
		Name: "simulate_project", Group: Simulate, Args: []string{"inputs"}, flags: pure, rows: simulateProject,
		Columns: []string{"jbszmd", "schcdt", "anerpt"},
		Summary: "Simulates one project. " + glossary(simulator.OutcomeColumns) + " This is a reduced model " +
			"for comparing policies, not for forecasts. An input that is absent or NULL keeps its base value: " + strings.Join(names, ", ") + ".",
		Example: "SELECT * FROM simulate_project('{asimdy: 60, hiredy: 20}')",
	}, {
		Name: "simulate_trace", Group: Simulate, Args: []string{"inputs"}, flags: pure, rows: simulateTrace,
		Columns: []string{"day", "newcomers", "experienced", "developed", "tested", "rework", "escaped", "due_date", "effort"},
		Options: []options.Spec{{Name: "every", Type: options.Number, Default: "1", Summary: "Days between rows; 0 gives every step."}},
		Summary: "Returns a simulated project's stocks on each day, and last at its finish. It takes the inputs of simulate_project. " +
			"A project that does not finish is traced for five times its planned days, with a note.",
		Example: "SELECT * FROM simulate_trace('{add_people: 12, add_day: 200}', '{every: 50}')",
	}, {
		Name: "simulate_policies", Group: Simulate, Args: []string{"n"}, flags: pure, rows: simulatePolicies, Options: policyOptions,
		Columns: []string{"asimdy", "hiredy", "trnsdy", "mxscdx", "jbszmd", "schcdt", "anerpt"},
		Summary: "Simulates the base project under n staffing policies drawn uniformly from their ranges. " +
			glossary(slices.Concat(simulator.PolicyColumns, simulator.OutcomeColumns)) + " " +
			"A run that does not finish has NULL outcomes; it is an error if none finishes.",
		Example: "SELECT avg(jbszmd), avg(schcdt) FROM simulate_policies(100, '{hiredy: [5, 10], qa_share: 0.2}')",
	}}
}

// glossary says what some columns hold.
func glossary(columns []simulator.Column) string {
	var meanings []string
	for _, column := range columns {
		meanings = append(meanings, column.Name+" is "+column.Label)
	}
	return "Column " + strings.Join(meanings, "; ") + "."
}

// project returns the base project with the changes in argument 0, if any.
func (c *call) project() (simulator.Project, error) {
	p := simulator.Base()
	if !c.given(0) {
		return p, nil
	}
	names, values, err := c.object(0)
	if err != nil {
		return p, err
	}
	var seen [len(simulator.Inputs)]bool
	for i, name := range names {
		j := slices.IndexFunc(simulator.Inputs[:], func(input simulator.Input) bool { return strings.EqualFold(input.Name, name) })
		if strings.EqualFold(name, "every") {
			return p, errors.New("every is not an input but an option of simulate_trace, in its second argument: simulate_trace('{}', " +
				"'{every: 100}')")
		}
		if j < 0 {
			var known []string
			for _, input := range simulator.Inputs {
				known = append(known, input.Name)
			}
			return p, fmt.Errorf("unknown input %.60q; the inputs are %s", name, note.List(known))
		}
		x, err := source.Number(values[i])
		switch {
		case seen[j]:
			return p, fmt.Errorf("input %s is given twice; keep one", name)
		case err != nil:
			return p, fmt.Errorf("input %s: %w", name, err)
		case frame.Missing(x):
			c.remark(fmt.Sprintf("%s is NULL, so it keeps its base value, %g", name, simulator.Inputs[j].Base))
		default:
			*simulator.Inputs[j].In(&p) = x
		}
		seen[j] = true
	}
	return p, nil
}

// noteAddition says when add_day has no effect on runs that end on the given days.
func (c *call) noteAddition(p *simulator.Project, ends ...float64) {
	runs := len(ends)
	early := slices.DeleteFunc(ends, p.JoinsBy)
	switch {
	case p.AddPeople == 0 && p.AddDay > 0:
		c.remark("add_day has no effect without add_people; say how many join")
	case p.AddPeople == 0 || len(early) == 0:
	case runs == 1:
		c.remark(fmt.Sprintf("nobody was added: the run ends on day %.1f, and add_day is %g", early[0], p.AddDay))
	default:
		c.remark(fmt.Sprintf("nobody was added in %d of %d finished runs, which end before add_day, %g", len(early), runs, p.AddDay))
	}
}

func simulateProject(c *call) (host.Rows, error) {
	p, err := c.project()
	if err != nil {
		return nil, err
	}
	end, err := p.Run(nil)
	if err != nil {
		return nil, err
	}
	c.noteAddition(&p, end.Days)
	return host.Listed([][]host.Value{outcomeRow(end)}), nil
}

func outcomeRow(o simulator.Outcome) []host.Value {
	return []host.Value{host.Real(o.Effort), host.Real(o.Days), host.Real(o.Errors)}
}

func simulateTrace(c *call) (host.Rows, error) {
	p, err := c.project()
	if err != nil {
		return nil, err
	}
	var trace []simulator.Stocks
	var last simulator.Stocks
	every := c.opts.Number("every")
	_, err = p.Run(func(s simulator.Stocks) {
		last = s
		if s.Day >= float64(len(trace))*every-1e-9 {
			trace = append(trace, s)
		}
	})
	if errors.Is(err, simulator.ErrUnfinished) {
		c.remark(err.Error())
	} else if err != nil {
		return nil, err
	}
	c.noteAddition(&p, last.Day)
	if trace[len(trace)-1] != last {
		trace = append(trace, last)
	}
	return host.Indexed(len(trace), func(i int, row []host.Value) {
		s := trace[i]
		for j, x := range [...]float64{s.Day, s.Newcomers, s.Experienced, s.Developed, s.Tested, s.Rework, s.Escaped, s.DueDate, s.Effort} {
			row[j] = host.Real(x)
		}
	}), nil
}

func simulatePolicies(c *call) (host.Rows, error) {
	n, err := c.integer(0, 0, simulator.MaxRuns)
	if err != nil {
		return nil, err
	}
	base := simulator.Base()
	var ranges [simulator.Policies]simulator.Range
	for j, input := range simulator.Inputs {
		if j >= simulator.Policies {
			*input.In(&base) = c.opts.Number(input.Name)
			continue
		}
		ranges[j] = simulator.Range{Low: input.Low, High: input.High}
		if c.opts.Has(input.Name) {
			var ok bool
			ranges[j].Low, ranges[j].High, ok = interval(c.opts.Node(input.Name))
			if !ok {
				return nil, fmt.Errorf("option %s is %.60s, but must be a number or [low, high]", input.Name, c.opts.Node(input.Name).JSON())
			}
		}
	}
	var trials []simulator.Trial
	err = c.compute(func(ctx context.Context) (err error) {
		trials, err = simulator.Sample(ctx, base, ranges, n, c.seed())
		return err
	})
	if err != nil {
		return nil, err
	}
	var ends []float64
	for _, t := range trials {
		if t.Finished {
			ends = append(ends, t.Days)
		}
	}
	c.noteAddition(&base, ends...)
	if len(ends) < len(trials) {
		c.remark("some runs did not finish in five times days_est, and have NULL outcomes")
	}
	return host.Indexed(len(trials), func(i int, row []host.Value) {
		t := trials[i]
		clear(row)
		for j, x := range t.Policy {
			row[j] = host.Real(x)
		}
		if t.Finished {
			copy(row[simulator.Policies:], outcomeRow(t.Outcome))
		}
	}), nil
}
