package lms

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/reckon/reckon/algorithms/frame"
)

// basis builds an exact fit one row at a time, refusing a row that adds no new
// direction. Plain random subsets are nearly all singular once there are rare
// categories.
type basis struct {
	*problem
	// directions are orthonormal, one for each row taken.
	directions []float64
	beta       []float64
	rank       int
}

func (p *problem) newBasis() *basis {
	return &basis{problem: p, directions: make([]float64, p.size*p.size), beta: make([]float64, p.size)}
}

func (b *basis) reset() {
	clear(b.beta)
	b.rank = 0
}

// take makes the fit pass through a row too, if it can.
func (b *basis) take(i int) {
	row, next := b.row(i), b.directions[b.rank*b.size:(b.rank+1)*b.size]
	copy(next, row)
	for k := range b.rank {
		earlier := b.directions[k*b.size : (k+1)*b.size]
		floats.AddScaled(next, -floats.Dot(earlier, next), earlier)
	}
	squared := floats.Dot(next, next)
	if squared < 1e-10*floats.Dot(row, row) {
		return
	}
	// Moving along the new direction leaves the earlier rows fitted.
	floats.AddScaled(b.beta, (b.y[i]-floats.Dot(row, b.beta))/squared, next)
	floats.Scale(1/math.Sqrt(squared), next)
	b.rank++
}

// settle fixes whatever the best half of the rows leaves open, such as the effect
// of a category that none of them has, and which the search may have left at any
// value. The fit then passes through the most ordinary rows that decide it.
func (p *problem) settle(c candidate) []float64 {
	b := p.newBasis()
	takeAll := func(rows []int) {
		for k := 0; k < len(rows) && b.rank < p.size; k++ {
			b.take(rows[k])
		}
	}
	takeAll(p.within(c.beta, c.width))
	copy(b.beta, c.beta)
	if b.rank < p.size {
		rows, middle := frame.Sequence(p.n), frame.Median(p.y)
		slices.SortStableFunc(rows, func(i, j int) int { return cmp.Compare(math.Abs(p.y[i]-middle), math.Abs(p.y[j]-middle)) })
		takeAll(rows)
	}
	return b.beta
}

// eachExactFit visits the fits through as many rows as there are parameters: all
// of them if they are no more than samples, or else that many at random.
func (p *problem) eachExactFit(ctx context.Context, samples int, random *rand.Rand, visit func(beta []float64, exhaustive bool)) error {
	b := p.newBasis()
	if combin.LogGeneralizedBinomial(float64(p.n), float64(p.size)) <= math.Log(float64(samples))+1e-9 {
		subsets, subset := combin.NewCombinationGenerator(p.n, p.size), make([]int, p.size)
		for subsets.Next() && ctx.Err() == nil {
			b.reset()
			for _, i := range subsets.Combination(subset) {
				b.take(i)
			}
			visit(b.beta, true)
		}
		return ctx.Err()
	}
	order := frame.Sequence(p.n)
	for sample := 0; sample < samples && ctx.Err() == nil; sample++ {
		b.reset()
		for i := 0; i < p.n && b.rank < p.size; i++ {
			j := i + random.IntN(p.n-i)
			order[i], order[j] = order[j], order[i]
			b.take(order[i])
		}
		visit(b.beta, false)
	}
	return ctx.Err()
}
