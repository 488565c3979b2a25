// Package lms is least median of squares regression (Rousseeuw, 1984), which
// ignores up to half the rows however wrong they are.
package lms

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/linear"
	"github.com/reckon/reckon/algorithms/parallel"
	"github.com/reckon/reckon/algorithms/regress"
)

// Options is the method.
type Options struct {
	// Samples is how many subsets to try; all of them if there are no more. With
	// 500, one is almost surely clean when 40% of rows are bad and there are up to
	// eight terms; refinement copes with more.
	Samples int
	// Refit ends with least squares on the rows that the fit does not reject.
	Refit bool
}

const (
	// An exact fit through half the rows would have a median of zero and mean
	// nothing, so each parameter must have this many rows.
	rowsPerParameter = 3
	mostTerms        = 50
	// Candidates are compared on a sample of this many rows, and the winner is
	// refined on ten times more at each stage.
	searchRows = 1500
	finalists  = 6
)

// Habits implements regress.Method.
func (Options) Habits() regress.Habits { return regress.Habits{} }

// Fit implements regress.Method.
func (o Options) Fit(ctx context.Context, task *regress.Task) (*regress.Estimator, error) {
	// Filling indicators with their means would let the search give a rare
	// category a huge effect just to move the rows where it is missing.
	design, err := regress.NewDesign(task, regress.Coding{Mode: true})
	if err != nil {
		return nil, err
	}
	all := task.AllRows()
	moments, err := linear.Gather(ctx, design, all)
	if err != nil {
		return nil, err
	}
	n := len(all)
	most := min(max(n/rowsPerParameter-1, min(1, n-2)), mostTerms)
	terms := linear.Forward(moments, most)
	notes := design.Notes
	if len(terms) == most && len(linear.Forward(moments, most+1)) > most {
		notes = append(notes, fmt.Sprintf("a robust fit to %d rows supports %d terms, so the least telling of the %d were left out", n, most, len(design.Terms)))
	}
	random := rand.New(rand.NewPCG(task.Seed, 0x1d5))
	space := newSpace(design, moments, terms)
	p := space.problem(frame.Sample(n, searchRows, random))
	best, err := o.search(ctx, p, task, random)
	for size := 10 * searchRows; err == nil && p.n < n; size *= 10 {
		p = space.problem(frame.Sample(n, size, random))
		best, err = p.concentrate(p.adjust(best.beta), 3), ctx.Err()
	}
	if err != nil {
		return nil, err
	}
	best.beta = p.settle(best)
	if o.Refit {
		best.beta = p.refit(best)
	}
	equation := space.equation(best.beta)
	residuals := design.Residuals(equation, all, make([]float64, n))
	estimator := task.Single(design.Terms, equation, floats.Dot(residuals, residuals))
	estimator.Notes = notes
	return estimator, nil
}

// search returns the best of many exact fits, after refining the most promising.
func (o Options) search(ctx context.Context, p *problem, task *regress.Task, random *rand.Rand) (candidate, error) {
	samples, kept := o.Samples, finalists
	if task.Rough {
		samples, kept = max(samples/5, 1), 1
	}
	var best []candidate
	err := p.eachExactFit(ctx, samples, random, func(beta []float64, exhaustive bool) {
		// Most candidates are rejected by a count, before any sorting.
		if len(best) == kept && !exhaustive && !p.beats(beta, 1.1*best[kept-1].width) {
			return
		}
		best = append(best, p.adjust(beta))
		slices.SortStableFunc(best, better)
		best = best[:min(len(best), kept)]
	})
	if err != nil {
		return candidate{}, err
	}
	// Least squares, trimmed, is a good start wherever the outliers are mild.
	best = append(best, p.adjust(p.leastSquares(frame.Sequence(p.n), nil, make([]float64, p.size))))
	err = parallel.For(ctx, len(best), func(i int) error {
		own := p.fork()
		best[i] = own.concentrate(best[i], 10)
		if !task.Rough {
			best[i] = own.level(best[i])
		}
		return nil
	})
	return slices.MinFunc(best, better), err
}

// better orders candidates; a difference that rounding could explain is a tie.
func better(a, b candidate) int {
	if math.Abs(a.width-b.width) <= 1e-6*b.width {
		return 0
	}
	return cmp.Compare(a.width, b.width)
}

// space is the chosen terms and the target, standardised.
type space struct {
	design      *regress.Design
	terms       []int
	mean, scale []float64 // the target's last
}

func newSpace(design *regress.Design, m *linear.Moments, terms []int) *space {
	s := &space{design: design, terms: terms}
	for _, j := range append(slices.Clip(terms), len(m.Terms)) {
		s.mean = append(s.mean, m.Mean(j))
		s.scale = append(s.scale, cmp.Or(math.Sqrt(m.Cross(j, j)/float64(m.Rows)), 1))
	}
	return s
}

func (s *space) problem(sample []int) *problem {
	n, size := len(sample), len(s.terms)+1
	p := &problem{n: n, size: size, x: make([]float64, n*size), y: make([]float64, n)}
	rows := make([]int32, n)
	for i, row := range sample {
		rows[i], p.x[i*size] = int32(row), 1
	}
	for k, term := range s.terms {
		s.design.Gather(term, rows, p.y)
		for i, x := range p.y {
			p.x[i*size+k+1] = (x - s.mean[k]) / s.scale[k]
		}
	}
	for i, row := range rows {
		p.y[i] = (s.design.Y[row] - s.mean[size-1]) / s.scale[size-1]
	}
	return p.fork()
}

func (s *space) equation(beta []float64) regress.Equation {
	target := len(s.terms)
	e := regress.Equation{Intercept: s.mean[target] + beta[0]*s.scale[target]}
	for k, term := range s.terms {
		if math.Abs(beta[k+1]) > 1e-9 {
			coefficient := beta[k+1] * s.scale[target] / s.scale[k]
			e.Terms, e.Coefficients = append(e.Terms, term), append(e.Coefficients, coefficient)
			e.Intercept -= coefficient * s.mean[k]
		}
	}
	return e
}
