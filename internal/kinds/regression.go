package kinds

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/regress"
	"github.com/reckon/reckon/internal/plot"
	"github.com/reckon/reckon/internal/plot/chart"
)

const fewerInputs = "fit it with fewer features or without by"

// regression returns the descriptor of a regression method. method words how a
// model of that kind works, to follow "It is".
func regression(name string, method func(*regress.Model) string, shrink string) *Kind {
	return define(Kind{Name: name, Validation: CrossValidate, Shrink: shrink}, traits[regress.Model]{
		result: regressionResult,
		describe: func(m *regress.Model, origin string) Description {
			return Description{
				Title:   "Estimating " + m.Quantity(),
				Summary: fmt.Sprintf("This model estimates %s %s. It learnt from %s. It is %s.", m.Quantity(), basis(m), origin, method(m)),
			}
		},
		pictures: regressionPictures,
		rename: func(m *regress.Model, label func(string) string) {
			m.Target = label(m.Target)
			renameFields(m.Fields, label)
		},
	})
}

func regressionResult(m *regress.Model) Result {
	if m.Classes != nil {
		return Probability
	}
	return Amount
}

func regressionPictures(m *regress.Model) []plot.Picture {
	var pictures []plot.Picture
	switch {
	case m.IsEnsemble():
		pictures = []plot.Picture{plot.Influence(m)}
	case m.Grouped() || m.Splits():
		pictures = []plot.Picture{plot.Tree(m, m.ZoneMisses()), plot.Coefficients(m)}
	default:
		pictures = []plot.Picture{plot.Coefficients(m), plot.Tree(m, m.ZoneMisses())}
	}
	if actual, predictions := m.HeldOut(); actual != nil {
		pictures = append(pictures, plot.Accuracy(m.Target, plot.Outcomes{Actual: actual, Prediction: predictions}))
	}
	return pictures
}

// basis words what the estimates come from.
func basis(m *regress.Model) string {
	names := frame.Origins(m.Fields)
	if names == nil {
		return "as one constant, since no input helped"
	}
	if !m.IsEnsemble() || len(names) == 1 {
		return "from " + chart.List(names)
	}
	shares := map[string]float64{}
	for j, share := range m.Estimators[0].Ensemble.Influence {
		shares[m.Fields[j].Origin()] += share
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(shares[b], shares[a]) })
	return "from " + chart.List(names) + ", in order of influence"
}

func renameFields(fields []frame.Field, label func(string) string) {
	for j := range fields {
		field := &fields[j]
		if field.Tag == "" {
			field.Name = label(field.Name)
			continue
		}
		field.List = label(field.List)
		field.Name = field.List + "=" + field.Tag
	}
}

// scope words the rows that one equation or tree serves.
func scope(m *regress.Model) string {
	if !m.Grouped() {
		return "for all rows"
	}
	return fmt.Sprintf("for each of %s of %s, and a pooled one for any other", chart.Count(len(m.Estimators)-1, "value"), m.Fields[m.By].Name)
}

// perGroup adds the groups, if there are any, to the words for a method.
func perGroup(m *regress.Model, method string) string {
	if !m.Grouped() {
		return method
	}
	return method + ". There is one " + scope(m)
}

func oneEquation(method string) func(*regress.Model) string {
	return func(m *regress.Model) string { return method + ", with one equation " + scope(m) }
}

func manyTrees(method string) func(*regress.Model) string {
	return func(m *regress.Model) string {
		if !m.IsEnsemble() {
			return oneEquation("a regression")(m)
		}
		return perGroup(m, method+", built for accuracy rather than for reading")
	}
}

func modelTree(m *regress.Model) string {
	if !m.Splits() {
		return "a model tree (M5P) that found no split worth making, so it has one equation " + scope(m)
	}
	return perGroup(m, "a model tree (M5P), which sorts rows into zones and gives each zone its own equation")
}
