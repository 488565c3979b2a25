package regress

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/reckon/reckon/algorithms/frame"
)

const (
	totalDraws = 4000
	// The largest rows are drawn one by one, and the rest as one normal sum.
	drawnRows = 300
	// A row's misses are those of this many training rows with the nearest estimates,
	// or of an eighth of them where that is more.
	nearRows = 30
)

// Totals simulates the sum of the actual values behind some estimates, and
// returns the draws in order, or nil when the model has too few residuals.
//
// Estimates on logarithms are medians, so their plain sum falls short. Each draw
// gives every row a held-out miss of a similar estimate. It also shifts all rows
// together, because the model's own level is known only as well as its
// training rows tell, and that part of the error does not average out.
func (m *Model) Totals(ctx context.Context, estimates []Estimate, seed uint64) ([]float64, error) {
	if m.bands[0] == nil {
		return nil, nil
	}
	order := frame.Sequence(len(estimates))
	if len(order) > drawnRows {
		slices.SortFunc(order, func(a, b int) int { return cmp.Compare(math.Abs(estimates[b].Value), math.Abs(estimates[a].Value)) })
	}
	random := rand.New(rand.NewPCG(seed, 0x707a1))
	totals := make([]float64, totalDraws)
	for g, rows := range byEstimator(estimates, order, len(m.Estimators)) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if rows != nil {
			newMisses(m.errors(g)).simulate(rows, totals, random)
		}
	}
	for d := 0; d < len(totals) && m.Estimators[0].Errors.Ratio; d++ {
		totals[d] = max(totals[d], 0)
	}
	slices.Sort(totals)
	return totals, nil
}

// totalRows are the estimates of one estimator.
type totalRows struct{ drawn, rest []float64 }

func byEstimator(estimates []Estimate, order []int, n int) []*totalRows {
	groups := make([]*totalRows, n)
	for rank, i := range order {
		e := estimates[i]
		if groups[e.estimator] == nil {
			groups[e.estimator] = &totalRows{}
		}
		if rows := groups[e.estimator]; rank < drawnRows {
			rows.drawn = append(rows.drawn, e.Value)
		} else {
			rows.rest = append(rows.rest, e.Value)
		}
	}
	return groups
}

// misses are an estimator's errors as factors or offsets, with running sums.
type misses struct {
	*Errors
	values, sums, squares []float64
	width                 int
}

func newMisses(e *Errors) *misses {
	n := len(e.Residuals)
	m := &misses{Errors: e, values: slices.Clone(e.Residuals), sums: make([]float64, n+1), squares: make([]float64, n+1), width: min(n, max(nearRows, n/8))}
	for i := range m.values {
		if e.Ratio {
			m.values[i] = math.Exp(m.values[i])
		}
		m.sums[i+1], m.squares[i+1] = m.sums[i]+m.values[i], m.squares[i]+m.values[i]*m.values[i]
	}
	return m
}

// near returns where the misses of an estimate start, and how its actual value
// follows from one: offset + scale × miss.
func (m *misses) near(estimate float64) (start int, offset, scale float64) {
	start = min(max(sort.SearchFloat64s(m.Predictions, estimate)-m.width/2, 0), len(m.values)-m.width)
	if m.Ratio {
		return start, 0, estimate
	}
	return start, estimate, 1
}

// simulate adds some rows' actual values to each draw.
func (m *misses) simulate(rows *totalRows, totals []float64, random *rand.Rand) {
	// exposure[i] is how far the expected total moves with the i-th miss.
	exposure := make([]float64, len(m.values)+1)
	var restMean, restVariance float64
	width := float64(m.width)
	for k, estimate := range slices.Concat(rows.drawn, rows.rest) {
		start, offset, scale := m.near(estimate)
		exposure[start] += scale / width
		exposure[start+m.width] -= scale / width
		if k < len(rows.drawn) {
			for d := range totals {
				totals[d] += offset + scale*m.values[start+random.IntN(m.width)]
			}
			continue
		}
		mean := (m.sums[start+m.width] - m.sums[start]) / width
		restMean += offset + scale*mean
		restVariance += scale * scale * max((m.squares[start+m.width]-m.squares[start])/width-mean*mean, 0)
	}
	// The shared error is the standard error of the expected total, which is a
	// weighted sum of the misses.
	shared, running := 0.0, 0.0
	for i, miss := range m.values {
		running += exposure[i]
		start, _, _ := m.near(m.Predictions[i])
		step := running * (miss - (m.sums[start+m.width]-m.sums[start])/width)
		shared += step * step
	}
	for d := range totals {
		totals[d] += restMean + math.Sqrt(restVariance+shared)*random.NormFloat64()
	}
}
