package sqlfuncs

import (
	"maps"
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/auto"
	"github.com/reckon/reckon/algorithms/boost"
	"github.com/reckon/reckon/algorithms/linear"
	"github.com/reckon/reckon/algorithms/lms"
	"github.com/reckon/reckon/algorithms/m5p"
	"github.com/reckon/reckon/algorithms/regress"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/options"
)

// learner is a regression method. An entry in learners gives it a fit function,
// a kind of model, and a place in cross_validate and compare_methods.
type learner struct {
	name    string
	summary string
	example string
	options []options.Spec
	method  func(options.Values) regress.Method
}

var wekaOption = options.Spec{Name: "weka", Type: options.Bool, Default: "false",
	Summary: "Give Weka's results exactly, its negative estimates and unit-dependent choices included."}

var learners = []*learner{{
	name:    "m5p",
	summary: "Fits an M5P model tree: zones of similar rows, each with a linear equation.",
	example: "SELECT model_text(m5p_fit('projects', 'effort', '{min_leaf: 30, log: true, ignore: [expert, finished]}'))",
	options: []options.Spec{
		{Name: "min_split", Type: options.Integer, Default: "4", Min: 2, Summary: "The fewest rows that a node needs to be split."},
		{Name: "min_leaf", Type: options.Integer, Default: "2", Min: 1, Summary: "The fewest rows in a zone."},
		{Name: "prune", Type: options.Bool, Default: "true", Summary: "Replace a subtree by one equation where that does as well."},
		{Name: "smooth", Type: options.Bool, Default: "true", Summary: "Blend each zone's equation with those above it."},
		{Name: "leaves", Type: options.Choice, Default: "linear", Choices: []string{"linear", "constant"}, Summary: "What a zone predicts with."},
		wekaOption,
	},
	method: func(o options.Values) regress.Method {
		method := m5p.Defaults()
		method.MinSplit, method.MinLeaf, method.Prune = o.Int("min_split"), o.Int("min_leaf"), o.Bool("prune")
		method.Constant, method.Weka = o.Choice("leaves") == "constant", o.Bool("weka")
		if !o.Bool("smooth") {
			method.Smoothing = 0
		}
		return method
	},
}, {
	name:    "linear",
	summary: "Fits a least-squares linear regression.",
	example: "SELECT model_text(linear_fit('projects', 'effort', '{log: true, features: [size, lang]}'))",
	options: []options.Spec{
		{Name: "select", Type: options.Bool, Default: "true", Summary: "Drop columns that are collinear or add nothing."},
		{Name: "ridge", Type: options.Number, Default: "0", Max: 1e12,
			Summary: "Added to the diagonal of the standardised cross-products; with weka, at least 1e-8."},
		wekaOption,
	},
	method: func(o options.Values) regress.Method {
		method := linear.Options{Select: o.Bool("select"), Ridge: o.Number("ridge"), Weka: o.Bool("weka")}
		if method.Weka {
			method.Ridge = max(method.Ridge, linear.WekaRidge)
		}
		return method
	},
}, {
	name:    "lms",
	summary: "Fits a linear regression by least median of squares, which up to half the rows cannot sway.",
	example: "SELECT model_text(lms_fit('projects', 'effort', '{log: true, features: [size, reuse], refit: true}'))",
	options: []options.Spec{
		{Name: "samples", Type: options.Integer, Default: "500", Min: 1, Max: 1e6,
			Summary: "How many subsets of rows to try; all of them if there are no more."},
		{Name: "refit", Type: options.Bool, Default: "false", Summary: "End with least squares on the rows that are not outliers."},
	},
	method: func(o options.Values) regress.Method {
		return lms.Options{Samples: o.Int("samples"), Refit: o.Bool("refit")}
	},
}, {
	name: "boost",
	summary: "Fits gradient-boosted trees: many small trees, each of which corrects those before it. " +
		"A target of 0 and 1, or of two labels, gets a probability.",
	example: "SELECT model_text(boost_fit('projects', 'effort', '{ignore: [expert]}'))",
	options: []options.Spec{
		{Name: "trees", Type: options.Integer, Min: 1, Max: boost.MaxTrees,
			Summary: "How many trees to grow. By default, until the error on held-out rows stops falling, and at most 2,000."},
		{Name: "leaves_per_tree", Type: options.Integer, Default: "31", Min: 2, Max: boost.MaxLeaves, Summary: "The most leaves that a tree has."},
		{Name: "rate", Type: options.Number, Default: "0.1", Min: 0.001, Max: 1,
			Summary: "The share of its own fit that each tree adds. A lower rate needs more trees."},
		{Name: "loss", Type: options.Choice, Choices: lossNames, Summary: "squared aims at the mean, absolute at the median, and huber between them, " +
			"unswayed by wild values. By default huber, or logistic for two classes."},
		eventOption, textOption, tagsOption,
	},
	method: func(o options.Values) regress.Method {
		method := boost.Defaults()
		method.Trees, method.Leaves, method.Rate = o.Int("trees"), o.Int("leaves_per_tree"), o.Number("rate")
		method.Loss = losses[o.Choice("loss")]
		return method
	},
}, {
	name: "auto",
	summary: "Fits the most accurate model that needs no tuning: a blend of a ridge regression with forests or, from 1,000 rows, with boosted trees " +
		"and a small neural network. It takes logarithms unless the data is better without. A target of 0 and 1, or of two labels, gets a probability.",
	example: "SELECT model_text(auto_fit('projects', 'effort'))",
	options: []options.Spec{
		{Name: "trees", Type: options.Integer, Max: 1000, Summary: "The most trees to grow in all. By default 75 or, from 1,000 rows, as many as help. " +
			"Fewer make a smaller model; 0 leaves the ridge regression alone."},
		eventOption, textOption, tagsOption,
	},
	method: func(o options.Values) regress.Method {
		if !o.Has("trees") {
			return auto.Options{Trees: auto.Enough}
		}
		return auto.Options{Trees: o.Int("trees")}
	},
}}

var (
	losses    = map[string]boost.Loss{"huber": boost.Huber, "squared": boost.Squared, "absolute": boost.Absolute, "logistic": boost.Logistic}
	lossNames = slices.Sorted(maps.Keys(losses))
)

// methods are the learners, then the baseline that any of them should beat.
var methods = append(slices.Clip(learners), &learner{name: "median", method: func(options.Values) regress.Method { return regress.Median{} }})

// learnerNamed returns one of the methods, or nil.
func learnerNamed(name string) *learner {
	if at := slices.IndexFunc(methods, func(l *learner) bool { return strings.EqualFold(l.name, name) }); at >= 0 {
		return methods[at]
	}
	return nil
}

// withDefaults returns the method as its fit function runs it with no options.
func (l *learner) withDefaults() regress.Method { return l.method(options.Defaults(l.options)) }

func learnerFunctions() []*Function {
	var functions []*Function
	for _, l := range learners {
		functions = append(functions, &Function{
			Name: l.name + "_fit", Group: Fit, Args: []string{"source", "target"}, Example: l.example,
			Summary: l.summary + " Rows with no target are skipped, and inputs may be missing.",
			Options: fitOptions(slices.Concat(l.options, regressionOptions, []options.Spec{fitOrderOption})...),
			scalar:  func(c *call) (host.Value, error) { return fitRegression(c, l) },
		})
	}
	return functions
}
