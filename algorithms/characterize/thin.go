package characterize

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/linear"
	"github.com/reckon/reckon/algorithms/parallel"
	"github.com/reckon/reckon/algorithms/regress"
)

// The loss is MMRE plus the absolute error as a share of the total. MMRE rewards
// guessing low, so a total that is off by more than freeBias costs heavily too.
const (
	freeBias   = 0.07
	biasWeight = 4
)

const (
	// Up to this many rows, one goes at a time. A larger table loses its surplus
	// in this many batches.
	singleRows = 1000
	batches    = 48
	// The removals that the loss's slope favours most are priced exactly.
	shortlist = 24
)

// thin returns the rows that remain once each zone has lost its surplus.
func thin(ctx context.Context, data regress.Data, logs regress.Logs, zones, surplus []int) ([]int, error) {
	t := &thinning{data: data, logs: logs, zones: zones, surplus: surplus, kept: frame.Sequence(len(data.Y)), floor: slices.Min(data.Y)}
	total := 0
	for _, n := range surplus {
		total += n
	}
	for _, y := range data.Y {
		t.total += math.Abs(y)
	}
	batch, meter := 1, parallel.Expect(ctx, total)
	if len(data.Y) > singleRows {
		batch = (total + batches - 1) / batches
	}
	for ; total > 0; total -= batch {
		if err := t.fit(ctx); err != nil {
			return nil, err
		}
		t.remove(t.choose(min(batch, total)))
		meter.Advance(batch)
	}
	return t.kept, nil
}

type thinning struct {
	data           regress.Data
	logs           regress.Logs
	zones, surplus []int
	kept           []int
	floor, total   float64

	// Of the linear fit to the kept rows: every row's terms, centred and scaled,
	// after a 1; the inverse of their cross-products; and every row's fitted value.
	x       *mat.Dense
	memory  []float64
	inverse mat.SymDense
	fitted  []float64
}

// fit runs the linear regression as linear_fit would on the kept rows.
func (t *thinning) fit(ctx context.Context) error {
	kept := t.data.Take(t.kept)
	design, err := regress.NewDesign(regress.NewTask(kept.X, kept.Y, t.logs), regress.Coding{})
	if err != nil {
		return err
	}
	moments, err := linear.Gather(ctx, design, design.AllRows())
	if err != nil {
		return err
	}
	solver := linear.Solver{Select: true}
	equation, _ := solver.Solve(moments, moments.Terms)
	n, size := len(t.data.Y), len(equation.Terms)+1
	t.memory = slices.Grow(t.memory[:0], n*size)[:n*size]
	t.x, t.fitted = mat.NewDense(n, size, t.memory), slices.Repeat([]float64{equation.Intercept}, n)
	cross := mat.NewSymDense(size, nil)
	cross.SetSym(0, 0, float64(len(t.kept)))
	for i := range n {
		t.memory[i*size] = 1
	}
	for k, at := range equation.Terms {
		term, mean, scale := &design.Terms[at], moments.Mean(at), math.Sqrt(moments.Cross(at, at))
		for i, raw := range t.data.X.Columns[term.Input].Values {
			value := term.Value(raw)
			t.memory[i*size+k+1] = (value - mean) / scale
			t.fitted[i] += equation.Coefficients[k] * value
		}
		for l, other := range equation.Terms[:k+1] {
			cross.SetSym(l+1, k+1, moments.Cross(at, other)/scale/math.Sqrt(moments.Cross(other, other)))
		}
		cross.SetSym(k+1, k+1, 1+1e-10)
	}
	var factor mat.Cholesky
	if !factor.Factorize(cross) {
		return errors.New("the linear fit is numerically singular; leave out columns that repeat others")
	}
	t.inverse.Reset()
	if err := factor.InverseTo(&t.inverse); err != nil && !errors.As(err, new(mat.Condition)) {
		return err
	}
	return nil
}

// estimate turns a fitted value into the target's units, and returns its slope too.
func (t *thinning) estimate(fitted float64) (estimate, slope float64) {
	if t.logs.Target {
		estimate = math.Exp(min(fitted, 700))
		return estimate, estimate
	}
	return fitted, 1
}

// weight is what one unit of error in a row adds to the loss.
func (t *thinning) weight(y float64) float64 {
	if y == 0 {
		return 1 / t.total
	}
	return 1/t.total + 1/math.Abs(y)/float64(len(t.data.Y))
}

// loss scores the fit with a multiple of change added to its fitted values, and
// returns the total's bias too.
func (t *thinning) loss(change []float64, multiple float64) (loss, bias float64) {
	for i, y := range t.data.Y {
		estimate, _ := t.estimate(t.fitted[i] + multiple*change[i])
		loss, bias = loss+t.weight(y)*math.Abs(estimate-y), bias+(estimate-y)/t.total
	}
	return loss + biasWeight*max(math.Abs(bias)-freeBias, 0), bias
}

// residual is what the fit leaves of a row, on the scale it was fitted on.
func (t *thinning) residual(i int) float64 {
	if t.logs.Target {
		return math.Log(t.data.Y[i]) - t.fitted[i]
	}
	return t.data.Y[i] - t.fitted[i]
}

// choose returns the next rows to remove. Removing row i moves the coefficients
// by −A⁻¹xᵢeᵢ/(1 − hᵢ), where A is the cross-products, e the residual and h the
// leverage.
func (t *thinning) choose(count int) []int {
	n := len(t.fitted)
	slopes := make([]float64, n)
	_, bias := t.loss(slopes, 0)
	for i, y := range t.data.Y {
		estimate, slope := t.estimate(t.fitted[i])
		if slopes[i] = slope * math.Copysign(t.weight(y), estimate-y); math.Abs(bias) > freeBias {
			slopes[i] += slope * math.Copysign(biasWeight/t.total, bias)
		}
	}
	var gradient, direction, change mat.VecDense
	gradient.MulVec(t.x.T(), mat.NewVecDense(n, slopes))
	direction.MulVec(&t.inverse, &gradient)
	candidates := slices.DeleteFunc(slices.Clone(t.kept), func(i int) bool { return t.surplus[t.zones[i]] == 0 })
	prices := make([]float64, len(candidates))
	for k, i := range candidates {
		prices[k] = -t.residual(i) * floats.Dot(t.x.RawRowView(i), direction.RawVector().Data)
	}
	order := frame.Order(prices)
	if n > singleRows {
		var chosen []int
		for _, k := range order {
			if i := candidates[k]; t.surplus[t.zones[i]] > 0 && len(chosen) < count {
				chosen = append(chosen, i)
				t.surplus[t.zones[i]]--
			}
		}
		return chosen
	}
	best, least := candidates[order[0]], math.Inf(1)
	for _, k := range order[:min(len(order), shortlist)] {
		i := candidates[k]
		direction.MulVec(&t.inverse, t.x.RowView(i))
		change.MulVec(t.x, &direction)
		// A row that alone decides a coefficient has leverage 1, and stays if it can.
		if free := 1 - change.AtVec(i); free > 1e-6 {
			if loss, _ := t.loss(change.RawVector().Data, -t.residual(i)/free); loss < least {
				best, least = i, loss
			}
		}
	}
	t.surplus[t.zones[best]]--
	return []int{best}
}

func (t *thinning) remove(rows []int) {
	gone := make([]bool, len(t.zones))
	for _, i := range rows {
		gone[i] = true
	}
	t.kept = slices.DeleteFunc(t.kept, func(i int) bool { return gone[i] })
}
