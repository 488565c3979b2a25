package psp

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/reckon/reckon/algorithms/frame"
)

// There is one equation for each thing that a plan may give.
const (
	bySize = iota
	byPlan
	byBoth
	equations
)

func (p Plan) equation() int {
	switch {
	case !(p.Planned > 0):
		return bySize
	case !(p.LOC > 0):
		return byPlan
	}
	return byBoth
}

func (p Plan) serves(equation int) bool {
	own := p.equation()
	return own == equation || own == byBoth
}

// The terms of an equation are a constant, log(loc ÷ 100), log(planned ÷ 200),
// the three ratings less 4, 1/(1 + the number of earlier projects), and the
// person's usual values of the two logarithms: more lines than usual cost more
// than a habit of writing many.
const (
	experience = 6
	usual      = 7
	termCount  = 9
)

type terms [termCount]float64

func (p Plan) terms(equation int, r *Record) terms {
	x := terms{0: 1, experience: 1 / float64(1+r.Projects)}
	logs := p.logs()
	if equation != byPlan {
		x[1], x[usual] = logs[0], r.Usual[0].toward(0, 1)
	}
	if equation != bySize {
		x[2], x[usual+1] = logs[1], r.Usual[1].toward(0, 1)
	}
	for j := range p.Ratings {
		x[3+j] = p.rating(j) - usualRating
	}
	return x
}

// units holds the loc and the planned whose terms are 0.
var units = [2]float64{100, 200}

func (p Plan) logs() [2]float64 {
	return [2]float64{math.Log(p.LOC / units[0]), math.Log(p.Planned / units[1])}
}

// inputs is a plan as one equation sees it.
type inputs struct {
	equation int
	x        terms
	// beyond holds how far the logarithms of loc and planned lie outside the span.
	beyond [2]float64
}

func (m *Personal) inputs(q int, r *Record, p Plan) inputs {
	in, span := inputs{equation: q, x: p.terms(q, r)}, m.Equations[q].Span
	if r.anyone && span != nil {
		copy(in.x[experience:], span.Typical[:])
	}
	span.confine(&in)
	return in
}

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
	Spreads [2]Spread `json:"spreads"`
	// Span is nil where the equation was learnt from nothing.
	Span *Span `json:"span,omitempty"`
}

// tally is a weighted sum, then the sum of its weights.
type tally [2]float64

func (t *tally) add(x, decay float64) { t[0], t[1] = decay*t[0]+x, decay*t[1]+1 }

// toward is the mean, shrunk as if prior had been seen weight times.
func (t tally) toward(prior, weight float64) float64 { return (t[0] + weight*prior) / (t[1] + weight) }

func (e *Equation) pooled(in *inputs) (sum float64) {
	for j, c := range &e.Coefficients {
		sum += c * in.x[j]
	}
	if in.equation != byBoth {
		return sum + in.beyond[0] + in.beyond[1]
	}
	// The two share a slope of 1 as they share the slope within the span.
	size, plan := max(e.Coefficients[1], 0.01), max(e.Coefficients[2], 0.01)
	return sum + (size*in.beyond[0]+plan*in.beyond[1])/(size+plan)
}

// observe adds a project to a person's past errors, and returns how far its
// prediction missed. One wild project moves the record only so far.
func (e *Equation) observe(past *tally, in *inputs, y float64) (miss float64) {
	offset := past.toward(0, e.Shrink)
	miss = y - e.pooled(in) - offset
	past.add(offset+min(max(miss, -3*e.Scale), 3*e.Scale), e.Decay)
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
		share := 1 / (past[1] + e.Shrink)
		for j, x := range &ex.x {
			slope[j] = x - share*sums[j]
			sums[j] = e.Decay*sums[j] + x
		}
		visit(i, e.observe(&past, &ex.inputs, ex.y), &slope)
	}
}

// doubts holds how far each coefficient may be expected to lie from that of the
// starting point.
var doubts = terms{0.2, 0.25, 0.15, 0.06, 0.06, 0.06, 0.1, 0.1, 0.1}

// precision is the weight of a miss under Huber's loss, whose corner is small
// enough that the fit follows the median.
func (e *Equation) precision(miss float64) float64 {
	return 1 / (e.Scale * max(math.Abs(miss), e.Scale/2))
}

// fit moves e from the starting point toward the examples, by reweighted least
// squares with the starting point as a normal prior. It returns each example's
// miss as it would be had the fit not seen that example.
func (e *Equation) fit(ctx context.Context, examples []example) ([]float64, error) {
	const rounds, priorRows = 12, 8
	e.Span = newSpan(examples, e.Span)
	for i := range examples {
		e.Span.confine(&examples[i].inputs)
	}
	e.recentre(examples)
	prior := *e
	var inverse mat.SymDense
	for pass := range rounds {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if pass == 3 || pass == 6 {
			e.tune(examples)
		}
		var normal [termCount * termCount]float64
		var pull terms
		for j, doubt := range doubts {
			normal[j*termCount+j] = 1 / (doubt * doubt)
			pull[j] = (prior.Coefficients[j] - e.Coefficients[j]) / (doubt * doubt)
		}
		absolute := 0.0
		e.walk(examples, func(_ int, miss float64, slope *terms) {
			weight := e.precision(miss)
			absolute += min(math.Abs(miss), 5*e.Scale)
			for j, s := range slope {
				if s *= weight; s != 0 {
					pull[j] += s * miss
					for k := j; k < termCount; k++ {
						normal[j*termCount+k] += s * slope[k]
					}
				}
			}
		})
		var factor mat.Cholesky
		if !factor.Factorize(mat.NewSymDense(termCount, normal[:])) || factor.InverseTo(&inverse) != nil {
			return nil, errExtreme
		}
		for j := range pull {
			for k, p := range pull {
				e.Coefficients[j] += inverse.At(j, k) * p
			}
			e.Coefficients[j] = round(e.Coefficients[j])
		}
		e.Scale = max(0.01, round(tally{absolute, float64(len(examples))}.toward(prior.Scale, priorRows)))
	}
	e.Rows = len(examples)
	missed, upper := make([]float64, len(examples)), inverse.RawSymmetric()
	e.walk(examples, func(i int, miss float64, slope *terms) {
		leverage := 0.0
		for j, s := range slope {
			row := upper.Data[j*upper.Stride:]
			leverage += s * s * row[j]
			for k := j + 1; k < termCount; k++ {
				leverage += 2 * s * slope[k] * row[k]
			}
		}
		missed[i] = miss / (1 - min(0.8, leverage*e.precision(miss)))
	})
	return missed, nil
}

// recentre lets go of the starting point's constant where the history lies too
// far from it to be the same kind of work. The further, the more is let go.
func (e *Equation) recentre(examples []example) {
	residuals := make([]float64, len(examples))
	for i := range examples {
		residuals[i] = examples[i].y - e.pooled(&examples[i].inputs)
	}
	believable := 0.5 + 0.5/math.Sqrt(float64(len(examples)))
	if gap := frame.Median(residuals); math.Abs(gap) > believable {
		e.Coefficients[0] += gap - believable*believable/gap
	}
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
