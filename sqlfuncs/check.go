package sqlfuncs

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/drift"
	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/regress"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/source"
	"github.com/reckon/reckon/schema"
)

func checkFunctions() []*Function {
	return []*Function{{
		Name: "model_check", Group: Examine, Args: []string{"model", "source"}, rows: modelCheck,
		Columns: []string{"subject", "measure", "value", "expected", "ok", "note"},
		Summary: "Says whether a source is like what a regression learnt from. Where rows have the target, it checks the estimates' " +
			"bias, coverage and error against the fit's held-out figures. For each input that moves the estimates, it checks the share " +
			"missing, the share unseen or outside the history's range, and any shift. ok is 0 where the gap both matters and is too " +
			"large for chance, and NULL where there is nothing to judge. Failures come first, and note says what they mean.",
		Example: "SELECT subject, measure, round(value, 2), round(expected, 2), ok FROM model_check('effort', 'backlog')",
	}}
}

// profileInputs records in a regression's envelope what its inputs were like, in the rows that have a target.
func profileInputs(envelope *schema.Model, m *regress.Model, table *source.Table) {
	target := table.Column(m.Target).Values
	var learnt []int
	if frame.CountKnown(target) < len(target) {
		learnt = slices.DeleteFunc(frame.Sequence(len(target)), func(i int) bool { return frame.Missing(target[i]) })
	}
	for _, field := range m.Fields {
		column := asRead(table, field)
		if learnt != nil {
			column.Values = frame.Take(column.Values, learnt)
		}
		envelope.SetProfile(field, drift.Describe(column))
	}
}

// checker compares a source's rows with what a regression learnt from.
type checker struct {
	call     *call
	model    *regress.Model
	inputs   *drift.Inputs
	outcomes []drift.Outcome
	// target is the position of the actual values in a row, or -1.
	target int
}

// newChecker starts on an open source. Its target is not taken for an outcome if that is what is spent so far.
func (c *call) newChecker(m *model, r *regress.Model, cursor *source.Cursor) (*checker, error) {
	profiles := make([]drift.Profile, len(r.Fields))
	for j, field := range r.Fields {
		profile := m.Profile(field)
		if profile == nil {
			return nil, schema.Damaged(errors.New("it has no record of " + field.Name))
		}
		profiles[j] = *profile
		if err := profiles[j].Validate(field); err != nil {
			return nil, schema.Damaged(err)
		}
		if span := r.Spans[j]; span != nil {
			profiles[j].Min, profiles[j].Max = slices.Min(span), slices.Max(span)
		}
	}
	k := &checker{call: c, model: r, inputs: drift.NewInputs(r.Fields, profiles), target: cursor.Index(r.Target)}
	if strings.EqualFold(c.opts.Text("spent"), r.Target) {
		k.target = -1
	}
	return k, nil
}

// add takes a row of the source, which has been loaded into in.
func (k *checker) add(values []host.Value, in *inputs) {
	k.inputs.Add(in.row)
	for _, g := range in.gaps {
		if g.unseen == 1 {
			k.inputs.AddUnseen(g.field)
		}
	}
	if k.target < 0 {
		return
	}
	actual := k.call.actual(k.model, values[k.target])
	if frame.Missing(actual) {
		return
	}
	e := k.model.Estimate(in.row)
	// Outcomes often tie, as whole hours and zeros do. A tie takes the middle of its ranks.
	tie := max(1e-5*math.Abs(actual), 1e-300)
	k.outcomes = append(k.outcomes, drift.Outcome{
		Actual: actual, Estimate: e.Value,
		Rank:    (e.Outcomes.Chance(actual-tie) + e.Outcomes.Chance(actual+tie)) / 2,
		InRange: actual+tie >= e.Low && actual-tie <= e.High,
	})
}

func (k *checker) outcomeChecks() []drift.Check {
	if classes := k.model.Classes; classes != nil {
		record := drift.ChanceRecord{Target: k.model.Target, Event: classes.Event}
		if chances := k.model.Estimators[0].Chances; chances != nil {
			record.Rows, record.LogLoss = chances.Rows, chances.LogLoss
		}
		return record.Checks(k.outcomes)
	}
	record := drift.Record{Target: k.model.Target, Level: k.model.Level}
	record.Actual, record.Estimates = k.model.HeldOut()
	return record.Checks(k.outcomes)
}

// influential returns the checks of the inputs that move the estimates, those that move them most first.
func (k *checker) influential(byInput [][]drift.Check) []drift.Check {
	const least = 0.02
	// Scaled by the estimates, so that the largest rows do not decide alone.
	shares := k.inputs.Influences(k.model.Predict, func(a, b float64) float64 {
		return math.Abs(a-b) / max(math.Abs(a)+math.Abs(b), math.SmallestNonzeroFloat64)
	})
	order := slices.DeleteFunc(frame.Sequence(len(shares)), func(j int) bool { return shares[j] < min(least, 0.5/float64(len(shares))) })
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(shares[b], shares[a]) })
	return slices.Concat(frame.Take(byInput, order)...)
}

func failed(check drift.Check) bool { return check.Verdict == drift.Failed }

// findings words the checks that fail, the weightiest first.
func (k *checker) findings() []string {
	if k.inputs.Rows() == 0 {
		return nil
	}
	checks, byInput := k.outcomeChecks(), k.inputs.Checks()
	// Influence is costly to measure, and of no account while every input passes.
	if slices.ContainsFunc(slices.Concat(byInput...), failed) {
		checks = append(checks, k.influential(byInput)...)
	}
	var findings []string
	for _, check := range checks {
		if failed(check) {
			findings = append(findings, check.Note)
		}
	}
	return findings
}

func modelCheck(c *call) (host.Rows, error) {
	m, r, err := c.regression()
	if err != nil {
		return nil, err
	}
	var k *checker
	opened := func(cursor *source.Cursor) (err error) {
		k, err = c.newChecker(m, r, cursor)
		return err
	}
	err = c.scan(1, newInputs(r.Fields), opened, func(_ *source.Cursor, values []host.Value, in *inputs) error {
		k.add(values, in)
		return source.CheckSize(k.inputs.Rows(), 1)
	})
	if err != nil {
		return nil, err
	}
	if k.inputs.Rows() == 0 {
		return nil, errors.New("the source has no rows, so nothing was checked; check its WHERE clause")
	}
	all := append(k.outcomeChecks(), k.influential(k.inputs.Checks())...)
	checks := slices.Concat(
		slices.DeleteFunc(slices.Clone(all), func(check drift.Check) bool { return !failed(check) }),
		slices.DeleteFunc(all, failed),
	)
	verdicts := map[drift.Verdict]host.Value{drift.Failed: host.Integer(0), drift.Passed: host.Integer(1)}
	return host.Indexed(len(checks), func(i int, row []host.Value) {
		check := checks[i]
		copy(row, []host.Value{
			host.Text(check.Subject), host.Text(string(check.Measure)), host.Real(check.Value), host.Real(check.Expected),
			verdicts[check.Verdict], host.TextOrNull(check.Note),
		})
	}), nil
}
