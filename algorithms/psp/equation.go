package psp

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"
)

// Equation predicts the logarithm of the total: its terms, plus the person's
// past errors Σ wᵢeᵢ / (Σ wᵢ + Shrink), where wᵢ is Decay to the power of a
// project's age in projects.
type Equation struct {
	Coefficients terms   `json:"coefficients"`
	Shrink       float64 `json:"shrink"`
	Decay        float64 `json:"decay"`
	// Scale is the mean absolute error.
	Scale float64 `json:"scale"`
	// Rows counts the projects it learnt from.
	Rows int `json:"rows"`
	// Spreads holds the errors for a person without a record, then with one.
	Spreads [standings]Spread `json:"spreads"`
	// Span is nil where the equation was learnt from nothing.
	Span *Span `json:"span,omitempty"`
}

// Authors are told apart by whether they have a record.
const (
	newcomer = iota
	veteran
	standings
)

func standing(hasRecord bool) int {
	if hasRecord {
		return veteran
	}
	return newcomer
}

func (e *Equation) pooled(in *inputs) (sum float64) {
	for j, c := range &e.Coefficients {
		sum += c * in.x[j]
	}
	if in.equation != byBoth {
		return sum + in.beyond[size] + in.beyond[ownEstimate]
	}
	// The two share a slope of 1 as they share the slope within the span.
	const leastSlope = 0.01
	sizeSlope := max(e.Coefficients[firstAmount+size], leastSlope)
	planSlope := max(e.Coefficients[firstAmount+ownEstimate], leastSlope)
	return sum + (sizeSlope*in.beyond[size]+planSlope*in.beyond[ownEstimate])/(sizeSlope+planSlope)
}

// observe adds a project to a person's past errors, and returns how far its
// prediction missed. One wild project moves the record only so far.
func (e *Equation) observe(past *tally, in *inputs, y float64) (miss float64) {
	offset, credible := past.toward(0, e.Shrink), interval{-3 * e.Scale, 3 * e.Scale}
	miss = y - e.pooled(in) - offset
	past.add(offset+credible.clamp(miss), e.Decay)
	return miss
}

// example is a project as one equation sees it.
type example struct {
	inputs
	y     float64
	first bool // of its author's that serve the equation
}

// walk predicts each example from its author's earlier ones. visit gets the
// miss, and the prediction's slope in each coefficient.
func (e *Equation) walk(examples []example, visit func(i int, miss float64, slope *terms)) {
	var past tally
	var sums, slope terms
	for i := range examples {
		ex := &examples[i]
		if ex.first {
			past, sums = tally{}, terms{}
		}
		share := 1 / (past.weight + e.Shrink)
		for j, x := range &ex.x {
			slope[j] = x - share*sums[j]
			sums[j] = e.Decay*sums[j] + x
		}
		visit(i, e.observe(&past, &ex.inputs, ex.y), &slope)
	}
}

// doubts holds how far each coefficient may be expected to lie from that of the
// starting point.
var doubts = terms{
	constant: 0.2, firstAmount + size: 0.25, firstAmount + ownEstimate: 0.15,
	firstRating + Familiarity: 0.06, firstRating + Complexity: 0.06, firstRating + Level: 0.06,
	experience: 0.1, firstUsual + size: 0.1, firstUsual + ownEstimate: 0.1,
}

// precision is the weight of a miss under Huber's loss, whose corner is small
// enough that the fit follows the median.
func (e *Equation) precision(miss float64) float64 {
	return 1 / (e.Scale * max(math.Abs(miss), e.Scale/2))
}

// fit moves e from the starting point toward the examples, by reweighted least
// squares with the starting point as a normal prior. It returns each example's
// miss as it would be had the fit not seen that example.
func (e *Equation) fit(ctx context.Context, examples []example) ([]float64, error) {
	const rounds, firstTuning, secondTuning = 12, 3, 6
	e.Span = newSpan(examples, e.Span)
	for i := range examples {
		e.Span.confine(&examples[i].inputs)
	}
	e.reslope(examples)
	e.recentre(examples)
	prior := *e
	var covariance mat.SymDense
	for pass := range rounds {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if pass == firstTuning || pass == secondTuning {
			e.tune(examples)
		}
		if err := e.step(examples, &prior, &covariance); err != nil {
			return nil, err
		}
	}
	if len(examples) == 1 {
		e.temper(&examples[0], &prior)
	}
	e.Rows = len(examples)
	return e.unseenMisses(examples, &covariance), nil
}

// step solves the normal equations once, and leaves their inverse in covariance.
func (e *Equation) step(examples []example, prior *Equation, covariance *mat.SymDense) error {
	const priorRows, wildest, leastScale = 8, 5, 0.01
	var normal [termCount * termCount]float64 // the upper triangle
	var score terms
	for j, doubt := range doubts {
		normal[j*termCount+j] = 1 / (doubt * doubt)
		score[j] = (prior.Coefficients[j] - e.Coefficients[j]) / (doubt * doubt)
	}
	var absolute tally
	e.walk(examples, func(_ int, miss float64, slope *terms) {
		precision := e.precision(miss)
		absolute.add(min(math.Abs(miss), wildest*e.Scale), 1)
		for j, s := range slope {
			if s == 0 {
				continue
			}
			weighted := s * precision
			score[j] += weighted * miss
			for k := j; k < termCount; k++ {
				normal[j*termCount+k] += weighted * slope[k]
			}
		}
	})
	var factor mat.Cholesky
	if !factor.Factorize(mat.NewSymDense(termCount, normal[:])) || factor.InverseTo(covariance) != nil {
		return errExtreme
	}
	for j := range score {
		for k, s := range score {
			e.Coefficients[j] += covariance.At(j, k) * s
		}
		e.Coefficients[j] = round(e.Coefficients[j])
	}
	e.Scale = max(leastScale, round(absolute.toward(prior.Scale, priorRows)))
	return nil
}

// unseenMisses divides each miss by 1 − its leverage, which undoes the example's own pull on the fit.
func (e *Equation) unseenMisses(examples []example, covariance *mat.SymDense) []float64 {
	const mostLeverage = 0.8
	missed, upper := make([]float64, len(examples)), covariance.RawSymmetric()
	e.walk(examples, func(i int, miss float64, slope *terms) {
		variance := 0.0
		for j, s := range slope {
			row := upper.Data[j*upper.Stride:]
			variance += s * s * row[j]
			for k := j + 1; k < termCount; k++ {
				variance += 2 * s * slope[k] * row[k]
			}
		}
		missed[i] = miss / (1 - min(mostLeverage, variance*e.precision(miss)))
	})
	return missed
}

// loss sums the misses from each of a person's last few records, since a saved
// model goes on to predict several projects before it is fitted again.
func (e *Equation) loss(examples []example) (sum float64) {
	var past tally
	var offsets [5]float64
	n := 0
	for i := range examples {
		if examples[i].first {
			past, n = tally{}, 0
		}
		residual := past.toward(0, e.Shrink)
		residual += e.observe(&past, &examples[i].inputs, examples[i].y)
		for _, offset := range offsets[:min(n, len(offsets))] {
			sum += math.Abs(residual - offset)
		}
		offsets[n%len(offsets)] = past.toward(0, e.Shrink)
		n++
	}
	return sum
}

// tune chooses how far to trust a person's record and whether to forget it,
// where the history is long enough to tell.
func (e *Equation) tune(examples []example) {
	const fewest, most = 200, 30_000
	if len(examples) < fewest {
		return
	}
	examples = examples[:min(len(examples), most)]
	trial, least := *e, math.Inf(1)
	for _, trial.Shrink = range [...]float64{0.25, 0.5, 1, 2, 4, 8, 32} {
		for _, trial.Decay = range [...]float64{1, 0.9} {
			if loss := trial.loss(examples); loss < least {
				least, e.Shrink, e.Decay = loss, trial.Shrink, trial.Decay
			}
		}
	}
}
