package regress

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/reckon/reckon/algorithms/frame"
)

const (
	// conformalRows is the fewest residuals that can stand for themselves.
	conformalRows = 9
	// studentPoints is how many quantiles of Student's t stand in for fewer.
	studentPoints = 39
	// heaviestTail keeps the mean of a power law finite; it ends at 1.
	heaviestTail = 0.7
)

// RowsFor returns how many held-out rows a range at the given level needs to be
// read from their misses alone.
func RowsFor(level float64) int { return max(3, int(math.Ceil(2/(1-level)-1-1e-9))) }

// Pool is the residuals of rows that are alike.
type Pool struct {
	// Residuals ascend. They leave out the outcomes of zero, whose share is Zeros.
	Residuals []float64 `json:"residuals"`
	Zeros     float64   `json:"zeros,omitempty"`

	shape
}

// shape makes a distribution of sorted residuals. It joins them with straight
// lines, and goes on past the ends with exponential tails, which for ratios are
// power laws.
type shape struct {
	points []float64
	// middle is the median's position among the points, and pace how many positions one unit of probability spans.
	middle, pace      float64
	lowTail, highTail float64
	// edge is the size from which a residual is in the tail, which no row's scale changes.
	edge float64
	// square is the mean squared residual.
	square float64
	// slices are the residuals at the middle of each of the probabilitySlices, and
	// mean is the one that gives the mean outcome.
	slices []float64
	mean   float64
}

// prepare works out the pool's shape. The range at the given level is conformal:
// of n residuals it runs from the k-th smallest to the k-th largest, where
// k = ⌊(n + 1)(1 − level)/2⌋ (Vovk, Gammerman and Shafer, 2005).
func (p *Pool) prepare(level float64, ratio bool) {
	s := shape{points: p.Residuals, edge: tailEdge(p.Residuals), square: meanSquare(p.Residuals)}
	n := len(s.points)
	k := int(float64(n+1)*(1-level)/2 + 1e-9)
	switch {
	case n < min(conformalRows, RowsFor(level)):
		s.points, s.pace = student(n-1, math.Sqrt(s.square)), studentPoints+1
	case k == 0 || 2*k > n:
		s.pace = float64(n + 1)
	default:
		s.pace = float64(n+1-2*k) / level
	}
	s.middle = float64(len(s.points)-1) / 2
	s.lowTail, s.highTail = tails(s.points)
	if ratio {
		s.fitPowerLaw(min(max(k-1, 0), max(n/25, 2)))
	}
	for _, slice := range probabilitySlices {
		s.slices = append(s.slices, s.quantile(slice.middle))
	}
	s.mean = s.meanAt(unscaled, ratio)
	p.shape = s
}

// fitPowerLaw puts a power law in place of some of the largest ratios, with the
// exponent that keeps the mean of them all. A tail that merely went on from the
// largest would count the rare overrun twice, and swell every total.
func (s *shape) fitPowerLaw(replaced int) {
	mean := 0.0
	for _, r := range s.points {
		mean += math.Exp(r) / float64(len(s.points))
	}
	s.points = s.points[:len(s.points)-replaced]
	body := s.lowShare() * math.Exp(s.points[0])
	for i := range len(s.points) - 1 {
		body += math.Exp((s.points[i]+s.points[i+1])/2) / s.pace
	}
	// A power law from u with this exponent has the mean u ÷ (1 − exponent).
	exponent := 0.0
	if mean > body {
		exponent = 1 - s.highShare()*math.Exp(s.points[len(s.points)-1])/(mean-body)
	}
	s.highTail = min(max(exponent, s.highTail/2), heaviestTail)
}

// meanAt returns the residual of the mean outcome, for a row of the given scale.
func (s *shape) meanAt(scale scales, ratio bool) float64 {
	mean := 0.0
	for k, residual := range s.slices {
		residual = scale.stretch(residual, s.edge)
		if ratio {
			residual = math.Exp(residual)
		}
		mean += probabilitySlices[k].width * residual
	}
	if ratio {
		return math.Log(mean)
	}
	return mean
}

// student returns evenly spaced quantiles of Student's t.
func student(freedom int, scale float64) []float64 {
	t := distuv.StudentsT{Sigma: 1, Nu: float64(max(freedom, 1))}
	points := make([]float64, studentPoints)
	for i := range points {
		points[i] = scale * t.Quantile(float64(i+1)/(studentPoints+1))
	}
	return points
}

// tails returns how far the outermost tenth of the points lies, on average,
// beyond the rest at each end: Hill's estimate of an exponential tail.
func tails(points []float64) (low, high float64) {
	n := len(points)
	outer := min(max(n/10, 3), n-1)
	for i := range outer {
		low += (points[outer] - points[i]) / float64(outer)
		high += (points[n-1-i] - points[n-1-outer]) / float64(outer)
	}
	return low, high
}

func tailEdge(residuals []float64) float64 { return 2 * meanSize(residuals) }

func meanSize(values []float64) (mean float64) {
	for _, x := range values {
		mean += math.Abs(x) / float64(len(values))
	}
	return mean
}

func meanSquare(values []float64) (mean float64) {
	for _, x := range values {
		mean += x * x / float64(len(values))
	}
	return mean
}

// lowShare and highShare are the probabilities beyond each end of the points.
func (s *shape) lowShare() float64 { return max(0.5-s.middle/s.pace, 0) }

func (s *shape) highShare() float64 { return max(0.5-(float64(len(s.points)-1)-s.middle)/s.pace, 0) }

// quantile returns the residual with probability p below it, for 0 < p < 1.
func (s *shape) quantile(p float64) float64 {
	last := len(s.points) - 1
	position := s.middle + (p-0.5)*s.pace
	switch {
	case position <= 0:
		return s.points[0] - s.lowTail*math.Log(max(s.lowShare()/p, 1))
	case position >= float64(last):
		return s.points[last] + s.highTail*math.Log(max(s.highShare()/(1-p), 1))
	}
	i := int(position)
	return s.points[i] + (position-float64(i))*(s.points[i+1]-s.points[i])
}

// below is the inverse of quantile: the probability of a residual at or under r.
func (s *shape) below(r float64) float64 {
	last := len(s.points) - 1
	i := sort.Search(len(s.points), func(i int) bool { return s.points[i] > r }) - 1
	switch {
	case i < 0:
		return s.lowShare() * math.Exp((r-s.points[0])/s.lowTail)
	case i == last && s.highTail == 0:
		return 1
	case i == last:
		return 1 - s.highShare()*math.Exp((s.points[last]-r)/s.highTail)
	}
	position := float64(i) + (r-s.points[i])/(s.points[i+1]-s.points[i])
	return min(max(0.5+(position-s.middle)/s.pace, 0), 1)
}

// probabilitySlice is a stretch of probability, with the normal score of its middle.
type probabilitySlice struct{ middle, width, score float64 }

// probabilitySlices cut 0 to 1 for averaging, most finely at the top, where a
// skewed outcome's mean lies.
var probabilitySlices = func() (all []probabilitySlice) {
	start := 0.0
	for _, end := range []float64{0.02, 0.06, 0.12, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.78, 0.84, 0.89, 0.93, 0.96, 0.98, 0.99, 0.996, 0.999, 1} {
		middle := (start + end) / 2
		all = append(all, probabilitySlice{middle, end - start, distuv.UnitNormal.Quantile(middle)})
		start = end
	}
	return all
}()

// poolPoints is the most residuals that a pool keeps.
const poolPoints = 199

// newPool keeps evenly spaced quantiles of some misses.
func newPool(misses []miss) Pool {
	var residuals []float64
	for _, m := range misses {
		if !m.zero {
			residuals = append(residuals, m.residual)
		}
	}
	n := len(residuals)
	p := Pool{Zeros: 1 - float64(n)/float64(len(misses))}
	if n == 0 {
		// No row rules out work that does take time.
		return Pool{Residuals: []float64{misses[0].residual}, Zeros: float64(len(misses)) / float64(len(misses)+1)}
	}
	slices.Sort(residuals)
	if n >= 20 {
		// One mistyped value must not set the whole tail.
		residuals[n-1] = min(residuals[n-1], 3*residuals[n-2]-2*frame.Median(residuals))
	}
	kept := min(n, poolPoints)
	for k := 1; k <= kept; k++ {
		p.Residuals = append(p.Residuals, residuals[(k*(n+1)+kept/2)/(kept+1)-1])
	}
	return p
}
