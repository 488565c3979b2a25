package boost

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/regress"
)

// Loss is what the trees minimise.
type Loss int

const (
	// Huber squares ordinary misses and counts large ones by their size alone.
	Huber Loss = iota
	// Squared aims at the mean.
	Squared
	// Absolute aims at the median. It is rounded off very near zero, so that it has a curvature.
	Absolute
	// Logistic is for a target of 0 or 1. The trees add up to the log odds of 1.
	Logistic
)

// Where Huber and Absolute turn from squares to sizes, in typical misses.
const (
	huberMisses    = 2
	absoluteMisses = 0.2
)

func (l Loss) String() string { return [...]string{"Huber", "squared", "absolute", "logistic"}[l] }

// of returns the error by which a held-out row is judged.
func (l Loss) of(y, score float64) float64 {
	switch l {
	case Squared:
		return (y - score) * (y - score)
	case Logistic:
		return regress.LogLoss(y, score)
	default:
		return math.Abs(y - score)
	}
}

// start returns the best constant for some targets.
func (l Loss) start(y []float64) float64 {
	switch l {
	case Squared:
		return stat.Mean(y, nil)
	case Logistic:
		return regress.BaseOdds(y)
	default:
		return frame.Median(y)
	}
}

// slopes says how to scale the gradients and curvatures of a window's rows.
type slopes struct {
	loss Loss
	// steepest is the largest gradient. Under Huber and Absolute, larger misses count as this one.
	steepest float64
}

// measure returns the slopes of a loss at a window's present scores.
func (l Loss) measure(w *window) slopes {
	if l == Logistic {
		return slopes{l, 1}
	}
	if l == Squared {
		largest := 0.0
		for i, y := range w.y {
			if miss := math.Abs(y - w.scores[i]); miss > largest {
				largest = miss
			}
		}
		return slopes{l, largest}
	}
	scale := typicalMiss(w, 512)
	if scale == 0 {
		scale = typicalMiss(w, len(w.y))
	}
	if l == Huber {
		return slopes{l, huberMisses * scale}
	}
	return slopes{l, absoluteMisses * scale}
}

// typicalMiss is the mean size of the first n rows' misses, where none counts
// for more than ten times the one that a tenth of the missed rows exceed.
func typicalMiss(w *window, n int) float64 {
	n = min(n, len(w.y))
	misses := make([]float64, 0, n)
	for i, y := range w.y[:n] {
		if y != w.scores[i] {
			misses = append(misses, math.Abs(y-w.scores[i]))
		}
	}
	if len(misses) == 0 {
		return 0
	}
	limit, sum := 10*frame.Nth(misses, (len(misses)-1)*9/10), 0.0
	for _, miss := range misses {
		sum += min(miss, limit)
	}
	return sum / float64(n)
}

// pack writes the gradient and curvature of some rows, and returns their total
// and the sum of the gradients' squares. A gradient here points downhill.
func (s slopes) pack(w *window, positions []uint16, rows []sums) (total sums, squares float64) {
	perMiss := 1 / s.steepest
	for _, i := range positions {
		var gradient, curvature float64 // each at most 1 in size
		if s.loss == Logistic {
			p := regress.Probability(w.scores[i])
			gradient, curvature = w.y[i]-p, 4*p*(1-p)
		} else {
			// Weighing a row by 1 ÷ its miss turns least squares into least absolute error.
			miss := (w.y[i] - w.scores[i]) * perMiss
			curvature = 1 / math.Float64frombits(max(math.Float64bits(miss)&^(1<<63), math.Float64bits(1)))
			gradient = miss * curvature
		}
		if w.weights != nil {
			gradient, curvature = gradient*w.weights[i], curvature*w.weights[i]
		}
		gradient *= unitGradient
		rows[i] = sums(gradient)<<curvatureBits + sums(curvature*(unitCurvature-1)) + 1
		total, squares = total+rows[i], squares+gradient*gradient
	}
	return total, squares
}

// step returns the change of score that is best for rows with the given sums, by Newton's method.
func (s slopes) step(total sums, ridge float64) float64 {
	step := (total.gradient() / unitGradient) / ((total.curvature() + ridge) / unitCurvature)
	if s.loss == Logistic {
		const longest = 5
		return min(max(4*step, -longest), longest)
	}
	return step * s.steepest
}
