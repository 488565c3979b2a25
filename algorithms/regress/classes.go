package regress

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/reckon/reckon/algorithms/formula"
	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/metrics"
)

// Classes are the two values of a yes-or-no target. A model of one predicts the
// probability of Event, which is 1 in the data, and has no ranges.
type Classes struct {
	Event string `json:"event"`
	Other string `json:"other"`
}

// ZeroAndOne returns the classes of a target whose known values are 0 and 1, or else nil.
func ZeroAndOne(y []float64) *Classes {
	neither := func(v float64) bool { return v != 0 && v != 1 && !frame.Missing(v) }
	if slices.ContainsFunc(y, neither) || !slices.Contains(y, 0) || !slices.Contains(y, 1) {
		return nil
	}
	return &Classes{Event: "1", Other: "0"}
}

// Numbers reports whether the classes are 0 and 1, and not labels.
func (c *Classes) Numbers() bool {
	return c.Event == "1" && c.Other == "0" || c.Event == "0" && c.Other == "1"
}

// classes returns those that the method is to predict. To one that knows no classes, 0 and 1 are amounts.
func (f *fitter) classes(data Data) (*Classes, error) {
	switch able := f.method.Habits().Classes; {
	case data.Classes == nil, !able && data.Classes.Numbers():
		return nil, nil
	case !able:
		return nil, fmt.Errorf("%s holds two labels, and this method predicts only amounts; use auto, or boost with logistic loss", data.Target)
	case f.Logs.Target:
		return nil, fmt.Errorf("%s has two classes, and so no logarithm; drop log, or list only inputs in it", data.Target)
	default:
		return data.Classes, nil
	}
}

// BaseOdds returns the log odds of 1 among some outcomes, with half a row added to each class.
func BaseOdds(y []float64) float64 {
	ones := floats.Sum(y)
	return math.Log((ones + 0.5) / (float64(len(y)) - ones + 0.5))
}

// maxOdds limits log odds, which keeps a probability strictly between 0 and 1.
const maxOdds = 30

// Probability turns log odds into a probability.
func Probability(logOdds float64) float64 {
	return 1 / (1 + math.Exp(-min(max(logOdds, -maxOdds), maxOdds)))
}

// probabilityFormula is Probability, as exp(−ln(1 + exp(−x))).
func probabilityFormula(logOdds formula.Expr) formula.Expr {
	minus := func(x formula.Expr) formula.Expr { return formula.Product(formula.Number(-1), x) }
	against := formula.Exp(minus(between(logOdds, -maxOdds, maxOdds)))
	return formula.Exp(minus(formula.Ln(formula.Sum(formula.Number(1), against))))
}

// LogLoss is −ln of the probability that some log odds give to an outcome of 0 or 1.
func LogLoss(outcome, logOdds float64) float64 {
	return max(logOdds, 0) - outcome*logOdds + math.Log1p(math.Exp(-math.Abs(logOdds)))
}

// AboveAll is the cut that parts every number from the missing values.
const AboveAll = 1e200

// centreBlanks makes rows that lack every input which the history always had get
// the base rate, on average. A row of typical values does not, since risk comes from
// the untypical ones. Each of those inputs takes a share of the shift, by its influence.
func (e *Estimator) centreBlanks(task *Task) {
	x := task.X.Take(frame.Sample(task.X.Rows, influenceRows, rand.New(rand.NewPCG(1, 1))))
	shares := e.influence(x)
	for j, column := range task.X.Columns {
		if slices.ContainsFunc(column.Values, frame.Missing) {
			shares[j] = 0 // the trees have learnt what a blank means
		} else {
			x.Columns[j].Values = slices.Repeat([]float64{math.NaN()}, x.Rows)
		}
	}
	sums, row := make([]float64, x.Rows), make([]float64, len(shares))
	for i := range sums {
		sums[i], _ = e.Sum(x.Row(i, row))
	}
	shift, total := shiftToMean(sums, stat.Mean(task.Y, task.Weights)), floats.Sum(shares)
	for j, share := range shares {
		if share == 0 {
			continue
		}
		known := Split{Input: j, Sides: strings.Repeat("L", len(x.Columns[j].Levels))}
		if known.Sides == "" {
			known.Cut = AboveAll
		}
		e.Trees = append(e.Trees, Tree{{Split: known, Right: 2}, {}, {Intercept: shift * share / total}})
	}
	e.arranged.Store(nil)
}

// shiftToMean finds, by bisection, what to add to some log odds to give them a mean probability.
func shiftToMean(logOdds []float64, mean float64) float64 {
	shift := 0.0
	for step := float64(maxOdds); step > 1e-6; step /= 2 {
		sum := 0.0
		for _, x := range logOdds {
			sum += Probability(x + shift)
		}
		shift += math.Copysign(step, mean*float64(len(logOdds))-sum)
	}
	return shift
}

// Chances say how well an estimator of two classes did on rows that it had not seen.
type Chances struct {
	Rows int `json:"rows"`
	// BaseRate is the share of those rows with the event.
	BaseRate float64 `json:"base_rate"`
	LogLoss  float64 `json:"log_loss"`
	// AUC is the chance that a row with the event ranks above one without; 0.5 where either kind is absent.
	AUC float64 `json:"auc"`
}

func newChances(outcomes, probabilities []float64) *Chances {
	c := &Chances{Rows: len(outcomes), BaseRate: stat.Mean(outcomes, nil), LogLoss: metrics.LogLoss(outcomes, probabilities), AUC: 0.5}
	if auc := metrics.AUC(outcomes, probabilities); !math.IsNaN(auc) {
		c.AUC = auc
	}
	return c
}

// BaseLogLoss is the log loss of giving every row the base rate.
func (c *Chances) BaseLogLoss() float64 { return stat.Entropy([]float64{c.BaseRate, 1 - c.BaseRate}) }

func (c *Chances) text() string {
	return fmt.Sprintf("On %d held-out rows the log loss was %.3f, against %.3f for giving each the base rate of %.1f%%. The AUC was %.2f.\n\n",
		c.Rows, c.LogLoss, c.BaseLogLoss(), 100*c.BaseRate, c.AUC)
}
