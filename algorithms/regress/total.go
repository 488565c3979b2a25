package regress

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/reckon/reckon/algorithms/frame"
)

const (
	totalDraws = 2000
	// The widest rows are drawn one by one, and the rest as one sum, whose spread
	// is measured on a sample.
	drawnRows   = 300
	sampledRows = 2000
)

// Sum simulates the total of some rows. It is unknown if one of theirs is.
//
// Each row keeps its own distribution, so a total of one row is that row. Their
// normal scores have one factor in common (a Gaussian copula), since the coming
// months differ from the past in ways that do not average out.
func Sum(ctx context.Context, rows []Distribution, seed uint64) (Distribution, error) {
	draws := make([]float64, totalDraws)
	switch {
	case slices.ContainsFunc(rows, func(row Distribution) bool { return !row.Known() }):
		return Distribution{}, nil
	case len(rows) == 0:
		return fromDraws(draws, 0, false), nil
	case len(rows) == 1:
		return rows[0], nil
	}
	means, widths := make([]float64, len(rows)), make([]float64, len(rows))
	for i, row := range rows {
		means[i], widths[i] = row.Mean(), row.Quantile(0.95)-row.Quantile(0.05)
	}
	order := frame.Sequence(len(rows))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(widths[b], widths[a]) })
	drawn, rest := order[:min(len(order), drawnRows)], order[min(len(order), drawnRows):]

	// The widest row gets evenly spaced scores, and the common factor follows from them.
	random := rand.New(rand.NewPCG(seed, 0x707a1))
	common, widest := make([]float64, totalDraws), rows[drawn[0]]
	for d := range common {
		p := (float64(d) + 0.5) / totalDraws
		draws[d] = widest.Quantile(p)
		common[d] = correlated(distuv.UnitNormal.Quantile(p), widest.errors.share(), random)
	}
	for _, i := range drawn[1:] {
		if err := ctx.Err(); err != nil {
			return Distribution{}, err
		}
		share := rows[i].errors.share()
		for d, factor := range common {
			p := distuv.UnitNormal.CDF(correlated(factor, share, random))
			draws[d] += rows[i].Quantile(min(max(p, 1e-9), 1-1e-9))
		}
	}
	if len(rest) > 0 {
		sum := newCrowd(rows, rest, floats.Sum(frame.Take(means, rest)))
		for d, factor := range common {
			draws[d] += sum.draw(factor, random)
		}
	}
	return fromDraws(draws, floats.Sum(means), widest.errors.Ratio), nil
}

// fromDraws makes a distribution of simulated outcomes, whose exact mean is known.
func fromDraws(draws []float64, mean float64, ratio bool) Distribution {
	slices.Sort(draws)
	positive := draws[sort.Search(len(draws), func(i int) bool { return draws[i] > 0 }):]
	d := Distribution{pool: &Pool{}, errors: &Errors{Ratio: ratio && len(positive) > 0}, estimate: mean, scale: unscaled}
	if d.errors.Ratio {
		d.pool.Zeros, draws = 1-float64(len(positive))/float64(len(draws)), positive
	}
	for _, draw := range draws {
		d.pool.Residuals = append(d.pool.Residuals, d.errors.residual(mean, draw))
	}
	d.pool.prepare(0.8, d.errors.Ratio)
	// Nothing lies under the least draw, which respects what the rows have spent.
	d.pool.lowTail, d.pool.mean = 0, -math.Log1p(-d.pool.Zeros)
	return d
}

// correlated draws a normal score that has the given correlation with another.
func correlated(score, correlation float64, random *rand.Rand) float64 {
	return correlation*score + math.Sqrt(1-correlation*correlation)*random.NormFloat64()
}

// crowd is the sum of many rows, none of which stands out.
type crowd struct {
	// least is what the sum cannot fall below, or -Inf.
	mean, least float64
	// slope is how far the sum moves with the common factor, and variance is the rows' own.
	slope, variance float64
}

func newCrowd(rows []Distribution, members []int, mean float64) crowd {
	c := crowd{mean: mean}
	for _, i := range members {
		switch {
		case rows[i].begun:
			c.least += rows[i].spent
		case !rows[i].errors.Ratio:
			c.least = math.Inf(-1)
		}
	}
	sample := spaced(members, sampledRows)
	weight := float64(len(members)) / float64(len(sample))
	for _, i := range sample {
		mean, share := rows[i].Mean(), rows[i].errors.share()
		var slope, variance float64
		for _, slice := range probabilitySlices {
			gap := rows[i].Quantile(slice.middle) - mean
			slope += slice.width * gap * slice.score * share
			variance += slice.width * gap * gap
		}
		c.slope += weight * slope
		c.variance += weight * max(variance-slope*slope, 0)
	}
	return c
}

// draw returns the sum for one value of the common factor: log-normal above its
// least value where it has one, and otherwise normal.
func (c crowd) draw(factor float64, random *rand.Rand) float64 {
	move, room := c.slope*factor+math.Sqrt(c.variance)*random.NormFloat64(), c.mean-c.least
	if math.IsInf(room, 0) || room <= 0 {
		return max(c.mean+move, c.least)
	}
	return c.least + room*math.Exp(move/room-(c.slope*c.slope+c.variance)/(2*room*room))
}
