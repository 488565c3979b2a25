package regress

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/parallel"
)

// Data is a history to learn from. No value of Y is missing.
type Data struct {
	X frame.Frame
	Y []float64
	// Target is the name of Y.
	Target string
	// Classes, if not nil, says that Y is 1 for an event and otherwise 0.
	Classes *Classes
	// Times, if not nil, say when each row happened. Only their order counts.
	Times []float64
}

// Take returns a copy of the given rows.
func (d Data) Take(rows []int) Data {
	d.X, d.Y = d.X.Take(rows), frame.Take(d.Y, rows)
	if d.Times != nil {
		d.Times = frame.Take(d.Times, rows)
	}
	return d
}

// Settings are the choices that every method shares.
type Settings struct {
	Logs Logs
	// By, if not empty, names a categorical column. Each of its values with at
	// least MinGroup rows gets an estimator of its own.
	By       string
	MinGroup int
	// Level is the share of actual values that a range should hold. At 0 the
	// model measures no errors and has no ranges.
	Level float64
	// Grow, if not nil, lets the width of a range follow the row, and not only its estimate.
	Grow Grower
	// Recency lets recent rows, by the data's Times, weigh more where that proves better.
	Recency bool
	Seed    uint64
}

// Fit returns a model whose inputs are all the columns of data.X.
func Fit(ctx context.Context, method Method, data Data, settings Settings) (*Model, error) {
	if len(data.Y) == 0 {
		return nil, errors.New("there are no rows to learn from")
	}
	f := fitter{method: method, Settings: settings, signed: slices.Min(data.Y) < 0, zero: zeroStandIn(data.Y)}
	var err error
	if data.Classes, err = f.classes(data); err != nil {
		return nil, err
	}
	if data, err = readProse(ctx, data, settings.Seed); err != nil {
		return nil, err
	}
	if choose := method.Habits().Logs; !f.Logs.Set && choose != nil {
		if f.Logs, err = choose(ctx, data); err != nil {
			return nil, err
		}
	}
	if f.Logs.Target && f.zero == 0 {
		return nil, fmt.Errorf("log needs some %s above zero, and none below", data.Target)
	}
	m := &Model{Target: data.Target, Classes: data.Classes, Fields: data.X.Fields(), Level: settings.Level, By: -1}
	for _, column := range data.X.Columns {
		var span []float64
		if low, high := frame.Span(column.Values); !column.Categorical && low <= high {
			span = []float64{low, high}
		}
		m.Spans = append(m.Spans, span)
	}
	members := [][]int{nil}
	if settings.By != "" {
		m.By = data.X.Index(settings.By)
		if m.By < 0 || !m.Fields[m.By].Categorical {
			return nil, fmt.Errorf("by needs a categorical column, and %s is not one", settings.By)
		}
		members = m.group(data.X.Columns[m.By], settings.MinGroup)
	}
	if f.halfLife, err = f.chooseHalfLife(ctx, data); err != nil {
		return nil, err
	}
	m.Estimators = make([]*Estimator, len(members))
	var meter *parallel.Meter
	if len(members) > 1 {
		meter = parallel.Expect(ctx, len(members))
	}
	err = parallel.For(ctx, len(members), func(g int) (err error) {
		defer meter.Advance(1)
		rows := data
		if g > 0 {
			rows = data.Take(members[g])
			// Within a group its column says nothing, and a fit's work would grow with its levels.
			by := &rows.X.Columns[m.By]
			by.Levels, by.Values = nil, slices.Repeat([]float64{math.NaN()}, len(rows.Y))
		}
		m.Estimators[g], err = f.calibrated(ctx, rows)
		return err
	})
	if err != nil {
		return nil, err
	}
	m.prepare()
	return m, nil
}

// group sets m.Groups and returns the rows of each estimator; nil stands for
// the pooled one's.
func (m *Model) group(by frame.Column, least int) [][]int {
	rows := make([][]int, len(by.Levels))
	for i, level := range by.Values {
		if !frame.Missing(level) {
			rows[int(level)] = append(rows[int(level)], i)
		}
	}
	members := [][]int{nil}
	m.Groups = make([]int, len(rows))
	for level := range rows {
		if len(rows[level]) >= max(least, 1) {
			m.Groups[level] = len(members)
			members = append(members, rows[level])
		}
	}
	return members
}

type fitter struct {
	Settings
	method   Method
	signed   bool    // some target is negative
	zero     float64 // what stands for a target of zero in a logarithm, if it has one
	halfLife float64 // of a row's weight, or 0
}

// fit runs the method once.
func (f *fitter) fit(ctx context.Context, data Data, rough bool) (*Estimator, error) {
	task := newTask(data.X, data.Y, f.Logs, f.zero)
	task.Seed, task.Rough, task.Classes = f.Seed, rough, data.Classes != nil
	if f.halfLife > 0 {
		task.Weights = recencyWeights(data.Times, f.halfLife)
	}
	e, err := f.method.Fit(ctx, task)
	if err != nil {
		return nil, err
	}
	e.Log, e.Rows = f.Logs.Target, len(data.Y)
	e.Odds, e.HalfLife = task.Classes, f.halfLife
	if e.Odds && !rough && e.Ensemble != nil {
		e.centreBlanks(task)
	}
	if !f.signed && !e.Log && !e.Odds && !f.method.Habits().NoFloor {
		e.Floor, e.Hard = smallest(data.Y), true
	}
	return e, nil
}
