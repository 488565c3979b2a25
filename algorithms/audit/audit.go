// Package audit measures whether estimates run high or low, overall and for
// each of several groups, without branding a group for a few unlucky items.
package audit

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/reckon/reckon/algorithms/metrics"
)

// Level is the share of the time that an interval should hold the true ratio.
const Level = 0.95

// Items are finished pieces of work. Every value is above zero.
type Items struct{ Actual, Estimate []float64 }

// Add appends an item.
func (items *Items) Add(actual, estimate float64) {
	items.Actual = append(items.Actual, actual)
	items.Estimate = append(items.Estimate, estimate)
}

// Result describes the estimates of some items.
type Result struct {
	N int
	// Ratio is the typical actual ÷ estimate: a geometric mean. Low and High
	// bound it, and are NaN where nothing shows how much the items vary.
	Ratio, Low, High float64
	// TotalRatio is the sum of the actuals over the sum of the estimates.
	TotalRatio float64
	// MdMRE is the median miss as a share of the actual value.
	MdMRE float64
	// Equal counts the actuals that are exactly their estimate.
	Equal int
	// Above is the chance that a group's true ratio exceeds the overall Ratio. It is NaN for the whole.
	Above float64

	// mean and squares are the mean of ln(actual ÷ estimate), and the sum of squares around it.
	mean, squares float64
}

func measure(items Items) Result {
	r := Result{
		N: len(items.Actual), Low: math.NaN(), High: math.NaN(), Above: math.NaN(),
		TotalRatio: floats.Sum(items.Actual) / floats.Sum(items.Estimate),
		MdMRE:      metrics.MdMRE.Of(items.Actual, items.Estimate),
	}
	logs := make([]float64, r.N)
	for i, actual := range items.Actual {
		logs[i] = math.Log(actual) - math.Log(items.Estimate[i])
		if actual == items.Estimate[i] {
			r.Equal++
		}
	}
	r.mean = stat.Mean(logs, nil)
	for _, x := range logs {
		r.squares += (x - r.mean) * (x - r.mean)
	}
	r.Ratio = math.Exp(r.mean)
	return r
}

// margin is how many standard errors an interval reaches, with a variance of that many degrees of freedom.
func margin(freedom float64) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile((1 + Level) / 2)
}

// Overall audits at least one item, with Student's interval on the logarithms.
func Overall(items Items) Result {
	r := measure(items)
	if r.N > 1 {
		n := float64(r.N)
		reach := margin(n-1) * math.Sqrt(r.squares/(n-1)/n)
		r.Low, r.High = math.Exp(r.mean-reach), math.Exp(r.mean+reach)
	}
	return r
}

// Differs reports whether a result's interval leaves out a ratio, by more than rounding.
func (r Result) Differs(ratio float64) bool {
	const rounding = 1e-9
	return r.Low > ratio*(1+rounding) || r.High < ratio*(1-rounding)
}
