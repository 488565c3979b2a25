package kinds

import (
	"fmt"

	"github.com/reckon/reckon/algorithms/psp"
	"github.com/reckon/reckon/internal/plot"
	"github.com/reckon/reckon/internal/plot/chart"
)

// process is a model of the Personal Software Process.
var process = define(Kind{Name: "psp", Validation: Backtest}, traits[psp.Model]{
	result:   func(*psp.Model) Result { return Phases },
	describe: describeProcess,
	rename:   func(*psp.Model, func(string) string) {}, // its words name no column
	pictures: func(m *psp.Model) []plot.Picture {
		if m.Networks != nil {
			return []plot.Picture{plot.Learning(m.Networks)}
		}
		return []plot.Picture{plot.Phases(m.Personal)}
	},
})

func describeProcess(m *psp.Model, origin string) Description {
	method := "a formula for the coding time, and a neural network for each other phase"
	if m.Personal != nil {
		method = "a regression on a program's " + chart.List(m.Personal.Bases()) + ", adjusted by each person's own record"
	}
	return Description{
		Title:   "Estimating the time of each phase",
		Summary: fmt.Sprintf("This model estimates the minutes that each phase of a program will take. It learnt from %s. It is %s.", origin, method),
	}
}
