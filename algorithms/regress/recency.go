package regress

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/parallel"
)

const (
	// Recency is tried on a history of at least leastRecencyRows, or on a sample of mostRecencyRows.
	leastRecencyRows = 60
	mostRecencyRows  = 8000
	// Weights must beat equal ones by this many standard errors, and by this share of the error.
	recencyProof = 2
	recencyGain  = 0.02
)

// halfLives are the shares of a history over which a row's weight may halve. 0 is for equal weights.
var halfLives = []float64{0, 1.0 / 4, 1.0 / 12}

// recencyWeights returns each row's weight: 1 for the latest, and half as much
// for each halfLife share of the rows that came later.
func recencyWeights(times []float64, halfLife float64) []float64 {
	weights, order := make([]float64, len(times)), frame.Order(times)
	later := 0
	for k, i := range slices.Backward(order) {
		if k+1 < len(order) && times[i] != times[order[k+1]] {
			later = len(order) - 1 - k
		}
		weights[i] = math.Exp2(-float64(later) / float64(len(order)) / halfLife)
	}
	return weights
}

// chooseHalfLife predicts the latest fifth of a history from the rest, with each
// of the halfLives. It returns the best of those that prove better than equal weights, or 0.
func (f *fitter) chooseHalfLife(ctx context.Context, data Data) (float64, error) {
	if !f.Recency || data.Times == nil || len(data.Y) < leastRecencyRows || !f.method.Habits().Weighs {
		return 0, nil
	}
	data = data.Take(frame.Sample(len(data.Y), mostRecencyRows, rand.New(rand.NewPCG(f.Seed, 1))))
	border := frame.Nth(slices.Clone(data.Times), 4*len(data.Y)/5)
	var forward Fold
	for i, time := range data.Times {
		if time < border {
			forward.Learn = append(forward.Learn, i)
		} else {
			forward.Held = append(forward.Held, i)
		}
	}
	if len(forward.Learn) < leastRecencyRows/2 {
		return 0, nil
	}
	past, future := data.Take(forward.Learn), data.Take(forward.Held)
	losses := make([][]float64, len(halfLives))
	err := parallel.For(ctx, len(halfLives), func(k int) error {
		trial := *f
		trial.halfLife = halfLives[k]
		e, err := trial.fit(ctx, past, true)
		if err == nil {
			losses[k] = f.losses(e, future)
		}
		return err
	})
	if err != nil {
		return 0, err
	}
	best, most := 0.0, recencyGain*stat.Mean(losses[0], nil)
	for k := 1; k < len(halfLives); k++ {
		gains := floats.SubTo(make([]float64, len(future.Y)), losses[0], losses[k])
		gain, deviation := stat.MeanStdDev(gains, nil)
		if gain > most && gain > recencyProof*stat.StdErr(deviation, float64(len(gains))) {
			best, most = halfLives[k], gain
		}
	}
	return best, nil
}

// losses returns how far an estimator misses each row, on the scale that it was fitted on.
func (f *fitter) losses(e *Estimator, data Data) []float64 {
	targets := newTask(frame.Frame{}, data.Y, f.Logs, f.zero).Y
	losses, row := make([]float64, len(targets)), make([]float64, len(data.X.Columns))
	for i, y := range targets {
		sum, _ := e.Sum(data.X.Row(i, row))
		if e.Odds {
			losses[i] = LogLoss(y, sum)
		} else {
			losses[i] = math.Abs(y - sum)
		}
	}
	return losses
}
