package sqlfuncs

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/regress"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/options"
	"github.com/reckon/reckon/internal/source"
)

// Options that every regression shares.
var (
	logOption = options.Spec{Name: "log", Type: options.Free, Summary: "true takes logarithms of the target, which must be positive, " +
		"and of each numeric column with no negative value (of 1 + x where it has zeros). A list names the columns instead, the target among them or not."}
	levelOption       = options.Spec{Name: "level", Type: options.Number, Default: "0.8", Min: 0.01, Max: 0.999, Summary: "The share of actual values that a range should hold."}
	regressionOptions = []options.Spec{
		logOption,
		{Name: "by", Type: options.Text, Summary: "Fit one model for each value of this column, and a pooled one for other values."},
		{Name: "min_group", Type: options.Integer, Default: "10", Min: 1, Summary: "With by, the fewest rows that earn a value its own model."},
		levelOption,
	}
)

// Values beyond this would overflow when squared and summed.
const largestValue = 1e100

// history is a source ready for regression: its rows that have a target.
type history struct {
	regress.Data
	settings regress.Settings
	table    *source.Table
	// rows holds each row's position in the table, or is nil when none was skipped.
	rows []int
}

func (h *history) position(i int) int {
	if h.rows == nil {
		return i
	}
	return h.rows[i]
}

func (h *history) id(i int) host.Value { return h.table.IDs.At(h.position(i)) }

// keep narrows the history to some of its rows.
func (h *history) keep(rows []int) {
	h.Data = h.Take(rows)
	if h.rows != nil {
		rows = frame.Take(h.rows, rows)
	}
	h.rows = rows
}

// column returns any column that was read, for the history's rows.
func (h *history) column(name string) frame.Column {
	column := h.table.Column(name)
	if h.rows != nil {
		column.Values = frame.Take(column.Values, h.rows)
	}
	return column
}

// keepKnown drops and counts the rows where a column is missing.
func (c *call) keepKnown(h *history, name string) error {
	column := h.column(name)
	if !slices.ContainsFunc(column.Values, frame.Missing) {
		return nil
	}
	known := slices.DeleteFunc(frame.Sequence(len(h.Y)), func(i int) bool { return frame.Missing(column.Values[i]) })
	if len(known) == 0 {
		return fmt.Errorf("no row has a value of %s; choose another column, or fill it in", column.Name)
	}
	c.note(fmt.Sprintf("skipped %s with no %s", count(len(h.Y)-len(known), "row"), column.Name))
	h.keep(known)
	return nil
}

// count words a number of things.
func count(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}

// history reads the source in argument i and the target that follows it.
func (c *call) history(i int, extras ...string) (*history, error) {
	target, err := c.text(i + 1)
	if err != nil {
		return nil, err
	}
	by := c.opts.Text("by")
	request := source.Request{Targets: []string{target}, Extras: extras}
	if by != "" {
		request.Extras, request.Categorical = append(extras, by), []string{by}
	}
	if slices.ContainsFunc(request.Extras, func(name string) bool { return strings.EqualFold(name, target) }) {
		return nil, fmt.Errorf("%s is the target, so it cannot also group, order or rival the estimates; name another column", target)
	}
	table, err := c.read(i, request)
	if err != nil {
		return nil, err
	}
	y, err := table.Numbers(target)
	if err != nil {
		return nil, fmt.Errorf("the target is not numeric: %w", err)
	}
	h := &history{table: table, X: table.Features, Y: y, Target: table.Column(target).Name}
	if by != "" && h.X.Index(by) < 0 {
		h.X.Columns = append(h.X.Columns, table.Column(by))
	}
	if err := c.keepKnown(h, target); err != nil {
		return nil, err
	}
	for _, column := range append(slices.Clip(h.X.Columns), frame.Numbers(h.Target, h.Y)) {
		if i := slices.IndexFunc(column.Values, func(x float64) bool { return math.Abs(x) > largestValue }); i >= 0 {
			return nil, fmt.Errorf("column %s: %s holds %g, beyond the limit of %g; correct it or rescale the column",
				column.Name, table.IDs.Place(h.position(i)), column.Values[i], largestValue)
		}
	}
	h.settings = regress.Settings{By: by, MinGroup: c.opts.Int("min_group"), Level: c.opts.Number("level"), Seed: c.seed()}
	h.settings.Logs, err = h.logs(c.opts.Node("log"))
	return h, err
}

// logs reads the log option and checks it against the data.
func (h *history) logs(option options.Node) (regress.Logs, error) {
	logs := regress.Logs{Set: option.Shape != options.Null}
	if all, ok := option.Bool(); ok || !logs.Set {
		logs.Target, logs.All = all, all
	} else if names, ok := option.Names(); !ok {
		return logs, errors.New("option log must be true, false or a list of columns")
	} else {
		for _, name := range names {
			j := h.X.Index(name)
			if strings.EqualFold(name, h.Target) {
				logs.Target = true
				continue
			}
			if j < 0 || h.X.Columns[j].Categorical {
				return logs, fmt.Errorf("option log must be true, false or a list of numeric inputs and the target, but it names %.60q", name)
			}
			if i := slices.IndexFunc(h.X.Columns[j].Values, func(x float64) bool { return x < 0 }); i >= 0 {
				return logs, fmt.Errorf("%s is negative in %s, and so has no logarithm; take it out of log", name, h.table.IDs.Place(h.position(i)))
			}
			logs.Inputs = append(logs.Inputs, j)
		}
	}
	if i := slices.IndexFunc(h.Y, func(y float64) bool { return y <= 0 }); i >= 0 && logs.Target {
		return logs, fmt.Errorf("log needs a positive target, but %s is %g in %s; leave such rows out with WHERE, or drop log",
			h.Target, h.Y[i], h.table.IDs.Place(h.position(i)))
	}
	return logs, nil
}

// fitRegression is the body of every regression's fit function.
func fitRegression(c *call, l *learner) (host.Value, error) {
	h, err := c.history(0)
	if err == nil {
		err = c.noteLeaks(h)
	}
	if err != nil {
		return host.Null, err
	}
	var m *regress.Model
	var notes []string
	err = c.compute(func(ctx context.Context) (err error) {
		if m, err = regress.Fit(ctx, l.method(c.opts), h.Data, h.settings); err == nil {
			notes = fitNotes(h, m)
			m.Trim(h.X)
		}
		return err
	})
	if err != nil {
		return host.Null, err
	}
	c.note(notes...)
	return c.fitted(l.name, h.Target, h.table, len(h.Y), m)
}

// fitNotes says what a fit guessed or could not do.
func fitNotes(h *history, m *regress.Model) []string {
	var notes, empty, constant, gaps []string
	varies := false
	for _, column := range h.X.Columns {
		known := frame.CountKnown(column.Values)
		low, high := frame.Span(column.Values)
		switch varies = varies || low < high; {
		case known == 0:
			empty = append(empty, column.Name)
		case low == high && known < len(h.Y):
			notes = append(notes, "nothing to learn from "+column.Name+": it is "+frame.DescribeConstant(column))
		case low == high:
			constant = append(constant, column.Name)
		case known < len(h.Y):
			gaps = append(gaps, fmt.Sprintf("%s (%d)", column.Name, len(h.Y)-known))
		}
	}
	if empty != nil {
		notes = append(notes, "nothing to learn from columns that hold only NULL: "+source.List(empty))
	}
	if constant != nil {
		notes = append(notes, "nothing to learn from columns that never vary: "+source.List(constant))
	}
	if gaps != nil {
		notes = append(notes, "filled missing values with a typical one in "+source.List(gaps))
	}
	if !varies {
		notes = append(notes, "no input is left to learn from, so every estimate is the same")
	}
	if pooled := len(m.Groups) - (len(m.Estimators) - 1); pooled > 0 {
		notes = append(notes, fmt.Sprintf("the pooled model serves %s of %s with fewer than %d rows (min_group)",
			count(pooled, "value"), m.Fields[m.By].Name, h.settings.MinGroup))
	}
	if len(h.Y) < regress.RowsFor(m.Level) {
		notes = append(notes, noRange(m))
	}
	return append(notes, m.Estimators[0].Notes...)
}

func noRange(m *regress.Model) string {
	return fmt.Sprintf("no range: level %g needs at least %d training rows", m.Level, regress.RowsFor(m.Level))
}
