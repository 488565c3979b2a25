// Package probe estimates a program's size and time from a proxy size, by the
// PROBE method of Humphrey's Personal Software Process.
package probe

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// History holds one value for each past program, NaN where it is unknown. A
// column that is wholly unknown may be nil.
type History struct{ Proxy, Plan, Size, Time []float64 }

// Estimate is Beta0 + Beta1 × the proxy size. What a method lacks is NaN.
type Estimate struct {
	// Method is A, B, C or D.
	Method string
	// Low and High are the 70% range, or under C the best and worst past ratio.
	Value, Low, High float64
	Beta0, Beta1, R  float64
	// Tail is the chance of so large a correlation between unrelated values.
	Tail float64
	// Note says why earlier methods were passed over.
	Note string
}

// EstimateSize estimates the actual size by the first method that qualifies,
// or by the one that force names.
func (h History) EstimateSize(proxy float64, force string) (Estimate, error) {
	q := quantity{name: "size", actual: h.Size, leastSlope: 0.5, mostSlope: 2,
		bases: []base{{"plan_size", h.Plan}, {"proxy_size", h.Proxy}}}
	return h.estimate(q, proxy, force)
}

// EstimateTime is EstimateSize for the time.
func (h History) EstimateTime(proxy float64, force string) (Estimate, error) {
	q := quantity{name: "time", actual: h.Time, mostSlope: math.Inf(1),
		bases: []base{{"proxy_size", h.Proxy}, {"plan_size", h.Plan}, {"actual_size", h.Size}}}
	if size, time := pairs(h.Size, h.Time); size != nil {
		rate := floats.Sum(time) / floats.Sum(size)
		q.leastSlope, q.mostSlope = 0.5*rate, 1.5*rate
	}
	return h.estimate(q, proxy, force)
}

type base struct {
	name   string
	values []float64
}

type quantity struct {
	name                  string
	actual                []float64
	leastSlope, mostSlope float64 // the bounds of a believable β1
	bases                 []base  // what method C divides by, in order of preference
}

func (h History) estimate(q quantity, proxy float64, force string) (Estimate, error) {
	var passed []string
	for i, b := range []base{{"proxy_size", h.Proxy}, {"plan_size", h.Plan}} {
		method := "AB"[i : i+1]
		if force != "" && force != method {
			continue
		}
		e, err := regress(b, q.actual, proxy)
		if err != nil && force != "" {
			return e, fmt.Errorf("method %s cannot estimate %s: %w; leave out method to use the best that can", method, q.name, err)
		}
		if err == nil {
			err = q.qualify(e)
		}
		if err != nil {
			passed = append(passed, method+" does not qualify: "+err.Error())
		}
		if err == nil || force != "" {
			e.Method, e.Note = method, strings.Join(passed, "; ")
			return e, nil
		}
	}
	nan := math.NaN()
	e := Estimate{Method: "D", Value: nan, Low: nan, High: nan, Beta0: nan, Beta1: nan, R: nan, Tail: nan,
		Note: "there is no history of " + q.name + "; use your judgement"}
	for _, b := range q.bases {
		if x, y := pairs(b.values, q.actual); x != nil {
			e.Method, e.Beta0, e.Beta1 = "C", 0, floats.Sum(y)/floats.Sum(x)
			floats.Div(y, x)
			e.Value, e.Low, e.High = e.Beta1*proxy, floats.Min(y)*proxy, floats.Max(y)*proxy
			e.Note = strings.Join(append(passed, "the range is the lowest and highest past ratio to "+b.name), "; ")
			if floats.Min(y) == floats.Max(y) {
				e.Low, e.High = nan, nan
				e.Note = strings.Join(append(passed, "a range needs two programs that differ in their ratio to "+b.name), "; ")
			}
			break
		}
	}
	return e, nil
}

func (q quantity) qualify(e Estimate) error {
	switch {
	case !(e.R >= 0.7):
		return fmt.Errorf("r is %.2f, below 0.7", e.R)
	case math.Abs(e.Beta0) >= 0.25*e.Value:
		return fmt.Errorf("beta0 is %.4g, not within 25%% of the estimate %.4g", e.Beta0, e.Value)
	case e.Beta1 < q.leastSlope || e.Beta1 > q.mostSlope:
		return fmt.Errorf("beta1 is %.3g, outside %.3g to %.3g", e.Beta1, q.leastSlope, q.mostSlope)
	}
	return nil
}

// pairs returns the programs with a positive x and a known y.
func pairs(xs, ys []float64) (x, y []float64) {
	for i := range min(len(xs), len(ys)) {
		if xs[i] > 0 && !math.IsNaN(ys[i]) {
			x, y = append(x, xs[i]), append(y, ys[i])
		}
	}
	return x, y
}

// regress fits a line and projects it to at, with the 70% prediction interval
// t(0.85, n − 2)·σ·√(1 + 1/n + (at − x̄)²/Σ(x − x̄)²), cut off at 0.
func regress(b base, actual []float64, at float64) (Estimate, error) {
	x, y := pairs(b.values, actual)
	if len(x) < 3 {
		return Estimate{}, fmt.Errorf("it needs 3 programs with %s, and has %d", b.name, len(x))
	}
	if floats.Min(x) == floats.Max(x) {
		return Estimate{}, fmt.Errorf("every %s is the same", b.name)
	}
	var e Estimate
	e.Beta0, e.Beta1 = stat.LinearRegression(x, y, nil, false)
	n, squares := float64(len(x)), 0.0
	for i := range x {
		residual := y[i] - e.Beta0 - e.Beta1*x[i]
		squares += residual * residual
	}
	mean, variance := stat.MeanVariance(x, nil)
	t := distuv.StudentsT{Sigma: 1, Nu: n - 2}
	half := t.Quantile(0.85) * math.Sqrt(squares/(n-2)*(1+1/n+(at-mean)*(at-mean)/(variance*(n-1))))
	e.Value, e.R = e.Beta0+e.Beta1*at, stat.Correlation(x, y, nil)
	e.Low, e.High = min(e.Value, max(0, e.Value-half)), e.Value+half
	if unexplained := 1 - e.R*e.R; unexplained > 0 {
		e.Tail = 2 * t.Survival(math.Abs(e.R)*math.Sqrt((n-2)/unexplained))
	}
	return e, nil
}

// Labels name the relative sizes, from very small to very large.
var Labels = [5]string{"VS", "S", "M", "L", "VL"}

// Sizes returns exp(m + j·s) for j from −2 to 2, where m and s are the mean and
// sample deviation of the logarithms of the given sizes, which must be positive.
func Sizes(perItem []float64) (sizes [5]float64, err error) {
	if len(perItem) < 2 {
		return sizes, errors.New("relative sizes need at least 2 rows with a size; add more parts")
	}
	logs := make([]float64, len(perItem))
	for i, size := range perItem {
		logs[i] = math.Log(size)
	}
	mean, deviation := stat.MeanStdDev(logs, nil)
	for j := range sizes {
		sizes[j] = math.Exp(mean + float64(j-2)*deviation)
	}
	return sizes, nil
}
