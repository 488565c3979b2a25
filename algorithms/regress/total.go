package regress

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/reckon/reckon/algorithms/frame"
)

const (
	totalDraws = 2000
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
// gives every row a held-out miss of a similar estimate. The misses are first
// resampled, which moves all rows together: the model's own level is known only
// as well as its training rows tell, and that error does not average out.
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
			newMisses(m.errors(g), m.Estimators[g].Log).simulate(rows, totals, random)
		}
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

// misses are an estimator's errors in a form that carries over to other rows:
// an actual value is the estimate plus a miss times the estimate's scale.
type misses struct {
	*Errors
	values        []float64
	sums, squares []float64 // running
	width         int
	cushion       float64
}

func newMisses(e *Errors, logs bool) *misses {
	n := len(e.Residuals)
	m := &misses{Errors: e, values: slices.Clone(e.Residuals), sums: make([]float64, n+1), squares: make([]float64, n+1), width: min(n, max(nearRows, n/8))}
	sizes := make([]float64, n)
	for i := 0; i < n && e.Ratio; i++ {
		m.values[i] = e.Predictions[i] * math.Expm1(e.Residuals[i])
		sizes[i] = math.Abs(m.values[i])
	}
	// Without logarithms an estimate can land near zero by accident. Its miss, as
	// a bare ratio, would be enormous when carried to any other row.
	if !logs {
		m.cushion = frame.Median(sizes)
	}
	for i, prediction := range e.Predictions {
		m.values[i] /= m.scale(prediction)
		m.sums[i+1], m.squares[i+1] = m.sums[i]+m.values[i], m.squares[i]+m.values[i]*m.values[i]
	}
	return m
}

func (m *misses) scale(estimate float64) float64 {
	if m.Ratio {
		return estimate + m.cushion
	}
	return 1
}

// near returns where the misses of the estimates nearest to one start.
func (m *misses) near(estimate float64) int {
	return min(max(sort.SearchFloat64s(m.Predictions, estimate)-m.width/2, 0), len(m.values)-m.width)
}

// simulate adds some rows' actual values to each draw.
func (m *misses) simulate(rows *totalRows, totals []float64, random *rand.Rand) {
	n, width := len(m.values), float64(m.width)
	// exposure[i] is how far the expected sum of the rest moves with the i-th miss.
	exposure := make([]float64, n+1)
	var restSum, restVariance float64
	for _, estimate := range rows.rest {
		start, scale := m.near(estimate), m.scale(estimate)
		exposure[start] += scale / width
		exposure[start+m.width] -= scale / width
		mean := (m.sums[start+m.width] - m.sums[start]) / width
		restSum += estimate
		restVariance += scale * scale * max((m.squares[start+m.width]-m.squares[start])/width-mean*mean, 0)
	}
	floats.CumSum(exposure, exposure)
	starts := make([]int, len(rows.drawn))
	for k, estimate := range rows.drawn {
		starts[k] = m.near(estimate)
	}
	resampled, leastRatio := make([]float64, n), math.Exp(slices.Min(m.Residuals))
	for d := range totals {
		// Every row of a draw takes its miss from the same bootstrap sample. Each
		// miss is replaced by one from its own stretch of the estimates.
		stretches := n / m.width
		for stretch := range stretches {
			own := m.values[stretch*n/stretches : (stretch+1)*n/stretches]
			for i := range own {
				resampled[stretch*n/stretches+i] = own[random.IntN(len(own))]
			}
		}
		totals[d] += restSum + floats.Dot(exposure[:n], resampled) + math.Sqrt(restVariance)*random.NormFloat64()
		for k, estimate := range rows.drawn {
			actual := estimate + m.scale(estimate)*resampled[starts[k]+random.IntN(m.width)]
			if m.Ratio {
				actual = max(actual, estimate*leastRatio)
			}
			totals[d] += actual
		}
	}
}
