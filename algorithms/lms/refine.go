package lms

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"

	"github.com/reckon/reckon/algorithms/frame"
)

// problem is rows in standard units, each starting with a 1 for the intercept.
type problem struct {
	n, size   int
	x, y      []float64
	residuals []float64
	columns   []float64
}

// candidate is a fit, with the size of the residual that just over half the
// rows stay within.
type candidate struct {
	beta  []float64
	width float64
}

// fork returns the problem with working memory of its own.
func (p problem) fork() *problem {
	p.residuals, p.columns = make([]float64, p.n), make([]float64, (p.size+1)*blockRows)
	return &p
}

func (p *problem) row(i int) []float64 { return p.x[i*p.size : (i+1)*p.size] }

func (p *problem) residual(i int, beta []float64) float64 { return p.y[i] - floats.Dot(p.row(i), beta) }

func (p *problem) half() int { return p.n/2 + 1 }

// beats reports whether a fit might have half the rows within width. It gives up
// early on one that is far behind.
func (p *problem) beats(beta []float64, width float64) bool {
	within := 0
	for i := range p.n {
		if math.Abs(p.residual(i, beta)) <= width {
			within++
		}
		if seen := float64(i + 1); i%32 == 31 && float64(within) < seen/2-1.5*math.Sqrt(seen) {
			return false
		}
	}
	return within >= p.half()
}

// adjust returns a copy of a fit with the best intercept: the middle of the
// shortest span that holds half the residuals.
func (p *problem) adjust(beta []float64) candidate {
	for i := range p.residuals {
		p.residuals[i] = p.residual(i, beta)
	}
	order, h := frame.Order(p.residuals), p.half()
	c, middle := candidate{beta: slices.Clone(beta), width: math.Inf(1)}, 0.0
	for i := 0; i+h <= p.n; i++ {
		low, high := p.residuals[order[i]], p.residuals[order[i+h-1]]
		if (high-low)/2 < c.width*(1-1e-6) {
			c.width, middle = (high-low)/2, (low+high)/2
		}
	}
	c.beta[0] += middle
	return c
}

// within returns the rows whose residual is no larger than width.
func (p *problem) within(beta []float64, width float64) []int {
	var rows []int
	for i := range p.n {
		if math.Abs(p.residual(i, beta)) <= width*(1+1e-6)+1e-12 {
			rows = append(rows, i)
		}
	}
	return rows
}

// concentrate refits by least squares on the best half, again and again
// (Rousseeuw and Van Driessen, 2006), and returns the best fit it passed.
func (p *problem) concentrate(best candidate, steps int) candidate {
	for c, worse := best, 0; steps > 0 && worse < 2; steps-- {
		if c = p.adjust(p.leastSquares(p.within(c.beta, c.width), nil, c.beta)); better(c, best) < 0 {
			best = c
		} else {
			worse++
		}
	}
	return best
}

// level lowers the largest residual of the best half, which is the median's own
// criterion, by Lawson's reweighting toward the minimax fit.
func (p *problem) level(best candidate) candidate {
	const rounds, reweightings = 4, 8
	for range rounds {
		rows, beta := p.within(best.beta, best.width), best.beta
		weights := slices.Repeat([]float64{1}, len(rows))
		for range reweightings {
			for k, i := range rows {
				weights[k] *= math.Abs(p.residual(i, beta)) + 0.01*best.width + 1e-300
			}
			floats.Scale(float64(len(rows))/floats.Sum(weights), weights)
			beta = p.leastSquares(rows, weights, beta)
		}
		c := p.adjust(beta)
		if better(c, best) >= 0 {
			break
		}
		best = c
	}
	return best
}

// refit is least squares on the rows within 2.5 robust deviations (Rousseeuw and
// Leroy, 1987).
func (p *problem) refit(c candidate) []float64 {
	deviation := 1.4826 * (1 + 5/float64(max(p.n-p.size, 1))) * c.width
	return p.leastSquares(p.within(c.beta, 2.5*deviation), nil, c.beta)
}

const blockRows = 128

// leastSquares fits some rows, with weights unless those are nil. Whatever the
// rows leave open, such as an absent category's effect, stays as in from.
func (p *problem) leastSquares(rows []int, weights, from []float64) []float64 {
	size := p.size
	normal, step := make([]float64, size*size), make([]float64, size)
	for start := 0; start < len(rows); start += blockRows {
		n := min(blockRows, len(rows)-start)
		for k, i := range rows[start : start+n] {
			root := 1.0
			if weights != nil {
				root = math.Sqrt(weights[start+k])
			}
			for j, x := range p.row(i) {
				p.columns[j*n+k] = root * x
			}
			p.columns[size*n+k] = root * p.residual(i, from)
		}
		for j := range size {
			column := p.columns[j*n : (j+1)*n]
			for l := j; l < size; l++ {
				normal[j*size+l] += floats.Dot(column, p.columns[l*n:(l+1)*n])
			}
			step[j] += floats.Dot(column, p.columns[size*n:(size+1)*n])
		}
	}
	for j := range size {
		normal[j*size+j] += 1e-9 * float64(len(rows))
	}
	factor, ok := lapack64.Potrf(blas64.Symmetric{N: size, Stride: size, Data: normal, Uplo: blas.Upper})
	if !ok {
		return from
	}
	lapack64.Potrs(factor, blas64.General{Rows: size, Cols: 1, Stride: 1, Data: step})
	floats.Add(step, from)
	return step
}
