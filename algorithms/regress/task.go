package regress

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/moments"
)

// Method is a way to fit a regression.
type Method interface {
	// Fit returns an estimator's terms and trees for at least one row. Its
	// inputs are the task's columns.
	Fit(ctx context.Context, task *Task) (*Estimator, error)
	Habits() Habits
}

// Habits are a method's defaults for the steps around its fit.
type Habits struct {
	// Logs, if not nil, decides about logarithms when the settings do not.
	Logs func(ctx context.Context, data Data) (Logs, error)
	// NoFloor lets estimates run on without a floor or a ceiling.
	NoFloor bool
	// HoldsOut, if not nil, reports whether a fit to the data sets the estimator's HeldOut.
	HoldsOut func(Data) bool
	// Classes says that the method can fit a task of two classes, and Weighs that it heeds a task's Weights.
	Classes, Weighs bool
}

// Task is one fit's training data.
type Task struct {
	X frame.Frame
	// Y is the target or, if Log is set, its logarithm.
	Y   []float64
	Log bool
	// Classes says that Y is 0 or 1, and that the trees are to add up to the log odds of 1.
	Classes bool
	// Weights, if not nil, say how much each row counts, from 0 to 1.
	Weights []float64
	// Terms holds a term for each column. A numeric one has its logarithm chosen
	// and its mean as the fill.
	Terms []Term
	// Values holds each numeric column's term for every row, and each
	// categorical column as it is.
	Values [][]float64
	Seed   uint64
	// Rough marks a fit that only measures errors, and may search less.
	Rough bool
}

// Logs says which columns are replaced by their logarithms.
type Logs struct {
	// Set is false to follow the method's habit.
	Set    bool
	Target bool
	// All takes every numeric input that has no negative value.
	All bool
	// Inputs are positions of further columns, which must not be negative.
	Inputs []int
}

// NewTask prepares rows for a method. If logs.Target is set, y must have a
// logarithm, as HasLogarithm tells.
func NewTask(x frame.Frame, y []float64, logs Logs) *Task {
	if !logs.Target {
		return newTask(x, y, logs, 0)
	}
	return newTask(x, y, logs, zeroStandIn(y))
}

func newTask(x frame.Frame, y []float64, logs Logs, zero float64) *Task {
	t := &Task{X: x, Y: y, Log: logs.Target, Terms: make([]Term, len(x.Columns)), Values: make([][]float64, len(x.Columns))}
	if logs.Target {
		t.Y = make([]float64, len(y))
		for i, v := range y {
			t.Y[i] = math.Log(cmp.Or(v, zero))
		}
	}
	for j, column := range x.Columns {
		t.Terms[j], t.Values[j] = Term{Input: j}, column.Values
		if !column.Categorical {
			t.prepareNumbers(j, logs.All || slices.Contains(logs.Inputs, j))
		}
	}
	return t
}

func (t *Task) prepareNumbers(j int, log bool) {
	term, values := &t.Terms[j], t.Values[j]
	if log {
		if low, _ := frame.Span(values); low >= 0 {
			term.Log, term.Smallest = true, low
		}
	}
	gaps := slices.ContainsFunc(values, frame.Missing)
	if term.Log || gaps {
		values = slices.Clone(values)
		t.Values[j] = values
	}
	if term.Log {
		for i, x := range values {
			if !frame.Missing(x) {
				values[i] = term.transform(x)
			}
		}
	}
	term.Fill = moments.Of(values).Mean
	for i := 0; gaps && i < len(values); i++ {
		if frame.Missing(values[i]) {
			values[i] = term.Fill
		}
	}
}

// Take returns the task on a copy of some rows, with the same terms.
func (t *Task) Take(rows []int) *Task {
	taken := *t
	taken.X, taken.Y, taken.Values = t.X.Take(rows), frame.Take(t.Y, rows), make([][]float64, len(t.Values))
	for j, column := range taken.X.Columns {
		taken.Values[j] = column.Values
		if !column.Categorical {
			taken.Values[j] = frame.Take(t.Values[j], rows)
		}
	}
	if t.Weights != nil {
		taken.Weights = frame.Take(t.Weights, rows)
	}
	return &taken
}

// Single returns the estimator of one equation, whose squared errors over the
// task's rows add up to sse.
func (t *Task) Single(terms []Term, equation Equation, sse float64) *Estimator {
	leaf := Node{Equation: equation, Rows: len(t.Y)}
	if _, squares := moments.Spread(t.Y); squares > 0 {
		leaf.ErrorPct = 100 * math.Sqrt(sse/squares)
	}
	return &Estimator{Terms: terms, Trees: []Tree{{leaf}}}
}

// Median is the baseline method: the median of the target, whatever the inputs.
// For two classes it is the base rate.
type Median struct{}

// Fit implements Method.
func (Median) Fit(_ context.Context, t *Task) (*Estimator, error) {
	if t.Classes {
		return t.Single(nil, Equation{Intercept: BaseOdds(t.Y)}, 0), nil
	}
	median := frame.Median(t.Y)
	mean, squares := moments.Spread(t.Y)
	return t.Single(nil, Equation{Intercept: median}, squares+float64(len(t.Y))*(mean-median)*(mean-median)), nil
}

// Habits implements Method.
func (Median) Habits() Habits { return Habits{Classes: true} }
