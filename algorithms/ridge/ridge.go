// Package ridge is a linear regression that learns how much to shrink each
// input, and gives less weight to rows that it misses by far. For two classes it
// is a logistic regression.
//
// Each input's coefficients have a prior variance of their own, drawn toward a
// common one and set by MacKay's evidence updates (Bayesian Interpolation,
// 1992). Size escapes shrinkage; a dozen weak ratings do not.
package ridge

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/moments"
	"github.com/reckon/reckon/algorithms/regress"
)

// Result is a fitted regression.
type Result struct {
	// Terms holds one term for each of the task's columns.
	Terms    []regress.Term
	Equation regress.Equation
	// HeldOut is each row's prediction by the fit that leaves it out.
	HeldOut []float64
}

const (
	// How many coefficients' worth of pull the common variance has.
	priorWeight = 4
	// A row's weight falls once it is missed by this many robust deviations.
	huber = 2
)

// Fit runs the regression. Its cost grows with rows × columns², so callers give
// it a sample of a large table.
func Fit(ctx context.Context, task *regress.Task) (*Result, error) {
	r := newRegression(task)
	fit := r.fitAmounts
	if task.Classes {
		fit = r.fitClasses
	}
	if err := fit(ctx); err != nil {
		return nil, err
	}
	result := &Result{HeldOut: r.predictions(true)}
	result.Terms, result.Equation = r.equation(r.beta)
	for _, j := range r.wide {
		r.addWideCategory(result, j)
	}
	return result, nil
}

func newRegression(task *regress.Task) *regression {
	n := len(task.Y)
	r := &regression{design: newDesign(task), y: task.Y, given: task.Weights}
	if r.given == nil {
		r.given = slices.Repeat([]float64{1}, n)
	}
	r.weights = slices.Clone(r.given)
	_, squares := moments.Spread(task.Y)
	r.total = cmp.Or(squares/float64(n), 1)
	r.noise = r.total / 2
	if task.Classes {
		r.total, r.noise = 4, 1 // log odds seldom vary by more than 2
	}
	r.common = r.total / 2 / float64(max(len(r.groups), 1))
	r.variances = slices.Repeat([]float64{r.common}, len(r.groups))
	return r
}

// fitAmounts settles the variances, and again once far misses weigh less.
func (r *regression) fitAmounts(ctx context.Context) error {
	const firstSteps, laterSteps = 8, 3
	if err := r.settle(ctx, firstSteps); err != nil {
		return err
	}
	r.reweigh()
	return r.settle(ctx, laterSteps)
}

// fitClasses is logistic regression by iteratively reweighted least squares.
func (r *regression) fitClasses(ctx context.Context) error {
	const rounds, leastVariance = 7, 1e-3
	odds := slices.Repeat([]float64{regress.BaseOdds(r.y)}, len(r.y))
	r.y = make([]float64, len(odds))
	for range rounds {
		for i, outcome := range r.task.Y {
			p := regress.Probability(odds[i])
			variance := max(p*(1-p), leastVariance)
			r.y[i], r.weights[i] = odds[i]+(outcome-p)/variance, variance*r.given[i]
		}
		if err := r.settle(ctx, 1); err != nil {
			return err
		}
		odds = r.predictions(false)
	}
	return nil
}

// settle solves for the coefficients and their variances in turn, under the present weights.
func (r *regression) settle(ctx context.Context, steps int) error {
	r.accumulate()
	for range steps {
		if err := cmp.Or(ctx.Err(), r.solve()); err != nil {
			return err
		}
		r.updateVariances()
	}
	return nil
}

// regression is the state of the fit. Column 0 is the intercept.
type regression struct {
	*design
	// given holds the task's weights, which weights multiplies by its own.
	y, given, weights []float64

	gram, moment         []float64 // XᵀWX and XᵀWy
	origin, energy       float64   // y's mean, and its weighted squares around it
	total, noise, common float64   // variances
	variances            []float64 // of each group's coefficients
	inverse, beta        []float64
}

func (r *regression) accumulate() {
	p := r.size
	r.gram, r.moment, r.origin, r.energy = make([]float64, p*p), make([]float64, p), moments.Of(r.y).Mean, 0
	for i, w := range r.weights {
		at, values := r.row(i)
		y := r.y[i] - r.origin
		r.energy += w * y * y
		for a, j := range at {
			weighted, out := w*values[a], r.gram[int(j)*p:(int(j)+1)*p]
			r.moment[j] += weighted * y
			for b := a; b < len(at); b++ {
				out[at[b]] += weighted * values[b]
			}
		}
	}
}

// penalty is the ridge on each coefficient of a group.
func (r *regression) penalty(g int) float64 {
	return max(r.noise/r.variances[g], 1e-9*float64(len(r.y)))
}

func (r *regression) solve() error {
	p := r.size
	r.inverse = append(r.inverse[:0], r.gram...)
	for g, group := range r.groups {
		for j := group.start; j < group.end; j++ {
			r.inverse[j*p+j] += r.penalty(g)
		}
	}
	factor, ok := lapack64.Potrf(blas64.Symmetric{N: p, Stride: p, Data: r.inverse, Uplo: blas.Upper})
	if !ok {
		return errors.New("the regression is numerically singular; rescale columns with extreme values")
	}
	inverse, _ := lapack64.Potri(factor)
	r.beta = make([]float64, p)
	blas64.Symv(1, inverse, vector(r.moment), 0, vector(r.beta))
	return nil
}

func vector(values []float64) blas64.Vector {
	return blas64.Vector{N: len(values), Inc: 1, Data: values}
}

// updateVariances sets each variance to its coefficients' squares over the
// number of them that the data determines.
func (r *regression) updateVariances() {
	left, used := r.energy-floats.Dot(r.beta, r.moment), 1.0
	squares, determined := make([]float64, len(r.groups)), make([]float64, len(r.groups))
	for g, group := range r.groups {
		for j := group.start; j < group.end; j++ {
			squares[g] += r.beta[j] * r.beta[j]
			determined[g] += max(1-r.penalty(g)*r.inverse[j*r.size+j], 0)
		}
		left, used = left-r.penalty(g)*squares[g], used+determined[g]
	}
	if !r.task.Classes {
		r.noise = max(left/max(float64(len(r.y))-used, 1), 1e-12*r.total)
	}
	precision := 0.0
	for g := range r.groups {
		r.variances[g] = (squares[g] + priorWeight*r.common) / (determined[g] + priorWeight)
		precision += 1 / r.variances[g]
	}
	r.common = max(float64(len(r.groups))/precision, 1e-12*r.total)
	r.beta[0] += r.origin
}

// predictions returns each row's fitted value or, from its leverage, that of the fit which leaves it out.
func (r *regression) predictions(leftOut bool) []float64 {
	predictions := make([]float64, len(r.y))
	for i, w := range r.weights {
		at, values := r.row(i)
		for a, j := range at {
			predictions[i] += values[a] * r.beta[j]
		}
		if !leftOut {
			continue
		}
		leverage := 0.0
		for a, j := range at {
			out := r.inverse[int(j)*r.size : (int(j)+1)*r.size]
			sum := out[j] * values[a] / 2
			for b := a + 1; b < len(at); b++ {
				sum += out[at[b]] * values[b]
			}
			leverage += 2 * values[a] * sum
		}
		predictions[i] = r.y[i] - (r.y[i]-predictions[i])/max(1-w*leverage, 0.01)
	}
	return predictions
}

// reweigh gives each row Huber's weight.
func (r *regression) reweigh() {
	misses := r.predictions(true)
	for i, prediction := range misses {
		misses[i] = math.Abs(r.y[i] - prediction)
	}
	limit := max(huber*1.4826*frame.Median(misses), 0.1*math.Sqrt(r.noise))
	for i, miss := range misses {
		r.weights[i] = r.given[i] * limit / max(miss, limit)
	}
}
