package sqlfuncs

import (
	"fmt"
	"math"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/metrics"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/source"
)

func measureFunctions() []*Function {
	var functions []*Function
	const relative = " Rows whose actual is 0 have no relative error and are skipped."
	for _, measure := range []struct {
		name, summary string
		kind          metrics.Measure
	}{
		{"mae", "The mean absolute error.", metrics.MAE},
		{"rmse", "The root of the mean squared error.", metrics.RMSE},
		{"r2", "1 − the squared errors ÷ those of the actual values' mean; NULL when the actual values are all equal.", metrics.R2},
		{"mmre", "The mean of |actual − prediction| ÷ |actual|. It rewards guessing low." + relative, metrics.MMRE},
		{"mdmre", "The median of |actual − prediction| ÷ |actual|." + relative, metrics.MdMRE},
		{"std_accuracy", "1 − MAE ÷ the MAE of guessing another row's actual value at random: 0 is guessing and 1 is perfect.", metrics.StandardAccuracy},
		{"pred", "The share of rows predicted within percent (25) of the actual value." + relative, metrics.Pred},
	} {
		f := &Function{
			Name: measure.name, Group: Errors, Args: []string{"actual", "prediction"}, flags: pure,
			Summary: measure.summary + " An aggregate, also over windows. It skips rows with a NULL, and is NULL for no rows.",
			Example: "SELECT " + measure.name + "(effort, expert) FROM projects",
		}
		if measure.kind == metrics.Pred {
			f.Args = append(f.Args, "[percent]")
		}
		f.aggregate = func() host.Accumulator { return &errorWindow{function: f, window: metrics.NewWindow(measure.kind)} }
		functions = append(functions, f)
	}
	return functions
}

// errorWindow feeds SQL values to a measure.
type errorWindow struct {
	function *Function
	window   metrics.Window
}

// read returns a row, and whether it has all its values.
func (w *errorWindow) read(args []host.Value) (metrics.Row, bool, error) {
	if len(args) < 2 || len(args) > len(w.function.Args) {
		return metrics.Row{}, false, fmt.Errorf("%s: wrong number of arguments; call it as %s", w.function.Name, w.function.Signature())
	}
	const actual, prediction, percent = 0, 1, 2
	numbers := [...]float64{percent: 25}
	for i, arg := range args {
		var err error
		if numbers[i], err = source.Number(arg); err != nil {
			return metrics.Row{}, false, fmt.Errorf("%s: %w; set it to NULL to skip the row", w.function.Name, err)
		}
	}
	if math.IsNaN(numbers[percent]) || numbers[percent] < 0 {
		return metrics.Row{}, false, fmt.Errorf("%s: percent must be a number from 0 up, such as 25", w.function.Name)
	}
	row := metrics.Row{Actual: numbers[actual], Prediction: numbers[prediction], Tolerance: numbers[percent] / 100}
	return row, !frame.Missing(row.Actual) && !frame.Missing(row.Prediction), nil
}

func (w *errorWindow) Step(args []host.Value) error {
	row, known, err := w.read(args)
	if known {
		w.window.Add(row)
	}
	return err
}

func (w *errorWindow) Inverse(args []host.Value) error {
	row, known, err := w.read(args)
	if known {
		w.window.Remove(row)
	}
	return err
}

func (w *errorWindow) Value() (host.Value, error) { return host.Real(w.window.Value()), nil }
