package regress

import "math"

// Distribution is the outcomes that a row may have. Its ranges, chances, means
// and totals are all read from here, so that they agree. The zero value is
// unknown, and every figure of it is NaN.
type Distribution struct {
	pool     *Pool
	errors   *Errors
	estimate float64 // the model's
	scale    scales
	// spent, if begun, is the least that the outcome can be; passed is the probability that this rules out.
	begun         bool
	spent, passed float64
}

// Known reports whether the model had enough rows to measure its errors.
func (d Distribution) Known() bool { return d.pool != nil }

// Given returns the distribution of the whole outcome, once it is known to be at
// least spent. NaN changes nothing, nor does 0 for an outcome that is never negative.
func (d Distribution) Given(spent float64) Distribution {
	if math.IsNaN(spent) || spent <= 0 && d.Known() && d.errors.Ratio {
		return d
	}
	d.begun, d.spent = true, spent
	if d.Known() {
		d.passed = d.below(spent)
	}
	return d
}

// outcome turns one of the pool's residuals into the row's outcome.
func (d *Distribution) outcome(residual float64) float64 {
	return d.errors.outcome(d.estimate, d.scale.stretch(residual, d.pool.edge))
}

// residual is the inverse of outcome.
func (d *Distribution) residual(outcome float64) float64 {
	return d.scale.unstretch(d.errors.residual(d.estimate, outcome), d.pool.edge)
}

// below is the probability of an outcome at or under a limit, before anything is spent.
func (d *Distribution) below(limit float64) float64 {
	if d.errors.Ratio && limit < 0 {
		return 0
	}
	return d.pool.Zeros + (1-d.pool.Zeros)*d.pool.below(d.residual(limit))
}

// overrun reports whether more is spent than any residual foresaw. Only the tail
// is then left, and an exponential tail looks the same from every point.
func (d *Distribution) overrun() bool {
	return d.begun && d.residual(d.spent) >= d.pool.points[len(d.pool.points)-1]
}

// overrunTail is the exponent of that tail. Work that has gone far past every
// precedent may go as far again, however closely the precedents agree.
func (d *Distribution) overrunTail() float64 {
	beyond := d.residual(d.spent) - d.pool.points[len(d.pool.points)-1]
	if d.errors.Ratio {
		beyond = min(beyond, heaviestTail/2)
	}
	return max(d.pool.highTail, beyond)
}

// Quantile returns the outcome that is not exceeded with probability p, for 0 < p < 1.
func (d Distribution) Quantile(p float64) float64 {
	if !d.Known() {
		return math.NaN()
	}
	if d.overrun() {
		return max(d.outcome(d.residual(d.spent)-d.overrunTail()*math.Log1p(-p)), d.spent)
	}
	p = d.passed + (1-d.passed)*p
	if p <= d.pool.Zeros {
		return 0
	}
	const nearlyOne = 1 - 1e-15
	outcome := d.outcome(d.pool.quantile(min((p-d.pool.Zeros)/(1-d.pool.Zeros), nearlyOne)))
	if d.begun {
		return max(outcome, d.spent)
	}
	if d.errors.steps != nil {
		return d.errors.steps.nearest(outcome)
	}
	return outcome
}

// Chance returns the probability that the outcome stays at or under a limit.
func (d Distribution) Chance(limit float64) float64 {
	switch {
	case !d.Known() || math.IsNaN(limit):
		return math.NaN()
	case d.begun && limit < d.spent:
		return 0
	case d.overrun() && d.overrunTail() == 0, d.passed == 1 && !d.overrun():
		return 1
	case d.overrun():
		return -math.Expm1((d.residual(d.spent) - d.residual(limit)) / d.overrunTail())
	case d.errors.steps != nil && !d.begun:
		return d.below(d.errors.steps.reach(limit))
	default:
		return (d.below(limit) - d.passed) / (1 - d.passed)
	}
}

// Mean returns the expected outcome.
func (d Distribution) Mean() float64 {
	if !d.Known() {
		return math.NaN()
	}
	mean := 0.0
	if d.begun {
		for _, slice := range probabilitySlices {
			mean += slice.width * d.Quantile(slice.middle)
		}
		return max(mean, d.spent)
	}
	if d.scale == unscaled {
		return (1 - d.pool.Zeros) * d.errors.outcome(d.estimate, d.pool.mean)
	}
	return (1 - d.pool.Zeros) * d.errors.outcome(d.estimate, d.pool.meanAt(d.scale, d.errors.Ratio))
}

// Estimate returns the typical outcome: the model's estimate, which moves to the
// median of what is left as more is spent.
func (d Distribution) Estimate() float64 {
	switch {
	case !d.begun:
		return d.estimate
	case !d.Known():
		return max(d.estimate, d.spent)
	}
	own := min(max(d.below(d.estimate), 1e-6), 1-1e-6)
	return max(d.Quantile(own+(0.5-own)*d.passed), d.estimate)
}

// Range returns the outcomes between which the given share lies. A range always
// holds its estimate.
func (d Distribution) Range(level float64) (low, high float64) {
	estimate := d.Estimate()
	return min(d.Quantile((1-level)/2), estimate), max(d.Quantile((1+level)/2), estimate)
}
