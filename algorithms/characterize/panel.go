package characterize

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/reckon/reckon/algorithms/linear"
	"github.com/reckon/reckon/algorithms/regress"
)

// The loss is MMRE plus the absolute error as a share of the total. MMRE rewards
// guessing low, so a total that is off by more than freeBias costs heavily too.
const (
	freeBias   = 0.07
	biasWeight = 4
)

// panel is a set of rows that a linear fit to some of them is judged on.
type panel struct {
	data  regress.Data
	logs  regress.Logs
	total float64

	// Of the fit: its equation over terms, and the mean and scale of each term that it uses.
	terms         []regress.Term
	equation      regress.Equation
	means, scales []float64
	// x holds every row's terms, centred and scaled, after a 1. inverse is that of
	// their cross-products over the fitted rows.
	x       *mat.Dense
	memory  []float64
	inverse mat.SymDense
	fitted  []float64
}

func newPanel(data regress.Data, logs regress.Logs) *panel {
	p := &panel{data: data, logs: logs}
	for _, y := range data.Y {
		p.total += math.Abs(y)
	}
	return p
}

// fit runs the linear regression as linear_fit would on the given rows.
func (p *panel) fit(ctx context.Context, rows []int) error {
	kept := p.data.Take(rows)
	design, err := regress.NewDesign(regress.NewTask(kept.X, kept.Y, p.logs), regress.Coding{})
	if err != nil {
		return err
	}
	moments, err := linear.Gather(ctx, design, design.AllRows())
	if err != nil {
		return err
	}
	solver := linear.Solver{Select: true}
	p.terms = design.Terms
	p.equation, _ = solver.Solve(moments, moments.Terms)
	p.means, p.scales = nil, nil
	for _, at := range p.equation.Terms {
		p.means, p.scales = append(p.means, moments.Mean(at)), append(p.scales, math.Sqrt(moments.Cross(at, at)))
	}
	p.tabulate()
	return p.invert(moments)
}

// tabulate sets x and fitted.
func (p *panel) tabulate() {
	n, size := len(p.data.Y), len(p.equation.Terms)+1
	p.memory = slices.Grow(p.memory[:0], n*size)[:n*size]
	p.x, p.fitted = mat.NewDense(n, size, p.memory), slices.Repeat([]float64{p.equation.Intercept}, n)
	for i := range n {
		row := p.x.RawRowView(i)
		row[0] = 1
		for k, at := range p.equation.Terms {
			term := &p.terms[at]
			value := term.Value(p.data.X.Columns[term.Input].Values[i])
			row[k+1] = (value - p.means[k]) / p.scales[k]
			p.fitted[i] += p.equation.Coefficients[k] * value
		}
	}
}

// invert sets inverse from the moments of the fitted rows.
func (p *panel) invert(moments *linear.Moments) error {
	const ridge = 1e-10
	cross := mat.NewSymDense(len(p.equation.Terms)+1, nil)
	cross.SetSym(0, 0, float64(moments.Rows))
	for k, at := range p.equation.Terms {
		for l, other := range p.equation.Terms[:k] {
			cross.SetSym(l+1, k+1, moments.Cross(at, other)/p.scales[k]/p.scales[l])
		}
		cross.SetSym(k+1, k+1, 1+ridge)
	}
	var factor mat.Cholesky
	if !factor.Factorize(cross) {
		return errors.New("the linear fit is numerically singular; leave out columns that repeat others")
	}
	p.inverse.Reset()
	err := factor.InverseTo(&p.inverse)
	if _, illConditioned := errors.AsType[mat.Condition](err); illConditioned {
		return nil // the prices need only be rough
	}
	return err
}

// estimate turns a fitted value into the target's units, and returns its slope too.
func (p *panel) estimate(fitted float64) (estimate, slope float64) {
	if p.logs.Target {
		estimate = math.Exp(min(fitted, 700))
		return estimate, estimate
	}
	return fitted, 1
}

// weight is what one unit of error in a row adds to the loss.
func (p *panel) weight(y float64) float64 {
	if y == 0 {
		return 1 / p.total
	}
	return 1/p.total + 1/math.Abs(y)/float64(len(p.data.Y))
}

// loss scores the fit with a multiple of change added to its fitted values, and
// returns the total's bias too.
func (p *panel) loss(change []float64, multiple float64) (loss, bias float64) {
	for i, y := range p.data.Y {
		estimate, _ := p.estimate(p.fitted[i] + multiple*change[i])
		loss += p.weight(y) * math.Abs(estimate-y)
		bias += (estimate - y) / p.total
	}
	return loss + biasWeight*max(math.Abs(bias)-freeBias, 0), bias
}

// pull returns the equation whose value for a row is xᵀA⁻¹g, where g is the gradient
// of the loss: how fast the loss rises as the fit is drawn toward that row.
func (p *panel) pull() regress.Equation {
	n := len(p.fitted)
	slopes := make([]float64, n)
	_, bias := p.loss(slopes, 0)
	for i, y := range p.data.Y {
		estimate, slope := p.estimate(p.fitted[i])
		slopes[i] = slope * math.Copysign(p.weight(y), estimate-y)
		if math.Abs(bias) > freeBias {
			slopes[i] += slope * math.Copysign(biasWeight/p.total, bias)
		}
	}
	var gradient, direction mat.VecDense
	gradient.MulVec(p.x.T(), mat.NewVecDense(n, slopes))
	direction.MulVec(&p.inverse, &gradient)
	pull := regress.Equation{Intercept: direction.AtVec(0), Terms: p.equation.Terms}
	for k, scale := range p.scales {
		coefficient := direction.AtVec(k+1) / scale
		pull.Coefficients = append(pull.Coefficients, coefficient)
		pull.Intercept -= coefficient * p.means[k]
	}
	return pull
}

// lossWithout is the loss once a fitted row, whose target on the scale of the fit is
// y, has been removed. It is infinite for a row that alone decides a coefficient.
func (p *panel) lossWithout(row int, y float64) float64 {
	var direction, change mat.VecDense
	direction.MulVec(&p.inverse, p.x.RowView(row))
	change.MulVec(p.x, &direction)
	leverage := change.AtVec(row)
	if leverage > 1-1e-6 {
		return math.Inf(1)
	}
	loss, _ := p.loss(change.RawVector().Data, (p.fitted[row]-y)/(1-leverage))
	return loss
}
