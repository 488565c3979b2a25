package psp

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// Ranges can be had at levels from LeastLevel to MostLevel.
const (
	LeastLevel = 0.5
	MostLevel  = 0.95
)

// levels are those at which errors are stored.
var levels = [...]float64{LeastLevel, usualLevel: 0.8, 0.9, MostLevel}

// usualLevel is the place of the 80% range in levels.
const usualLevel = 1

// Spread holds, for each phase and level, the low and the high quantile of
// log(actual ÷ prediction).
type Spread [Total + 1][len(levels)]interval

// misses collects log(actual ÷ prediction) for each phase.
type misses [Total + 1][]float64

func (m *misses) add(actual, predicted *[Total + 1]float64) {
	for phase, minutes := range actual {
		if !math.IsNaN(minutes) && predicted[phase] > 0 {
			// A skipped phase counts as a hundredth of the prediction.
			m[phase] = append(m[phase], math.Log(max(minutes/predicted[phase], 0.01)))
		}
	}
}

// spread returns the quantiles of the misses, shrunk toward prior while they
// are few.
func (m *misses) spread(prior Spread) Spread {
	const priorRows = 12
	for phase, values := range m {
		slices.Sort(values)
		n := float64(len(values))
		if n < 3 {
			continue
		}
		for l, level := range levels {
			own := interval{quantile(values, (1-level)/2), quantile(values, (1+level)/2)}
			prior[phase][l] = own.toward(prior[phase][l], n, priorRows).rounded()
		}
	}
	return prior
}

// reach widens the 80% ranges to hold a miss, and the others in proportion.
func (s *Spread) reach(miss float64) {
	for l, level := range levels {
		end := miss * deviations(level) / deviations(levels[usualLevel])
		for phase := range s {
			s[phase][l] = s[phase][l].hull(interval{end, end}).rounded()
		}
	}
}

// quantile takes the k-th of n sorted errors to have k/(n+1) of future ones below it.
func quantile(sorted []float64, p float64) float64 {
	n := float64(len(sorted))
	at := min(max(p*(n+1)-1, 0), n-1)
	below, above := sorted[int(at)], sorted[int(math.Ceil(at))]
	return below + (above-below)*(at-math.Floor(at))
}

func deviations(level float64) float64 { return distuv.UnitNormal.Quantile((1 + level) / 2) }

// around puts ranges around predicted minutes. Between stored levels it
// interpolates on the normal scale.
func (s *Spread) around(minutes [Total + 1]float64, level float64) (p Prediction) {
	l := 1
	for l < len(levels)-1 && levels[l] < level {
		l++
	}
	part := 1.0
	if level != levels[l] {
		part = (deviations(level) - deviations(levels[l-1])) / (deviations(levels[l]) - deviations(levels[l-1]))
	}
	for phase, x := range minutes {
		inner, outer := s[phase][l-1], s[phase][l]
		low, high := (1-part)*inner.low+part*outer.low, (1-part)*inner.high+part*outer.high
		// Errors that all fell to one side do not rule out the other.
		const leastSide = 0.2
		least := leastSide * max(high-low, 0)
		p[phase] = Estimate{Minutes: x, Low: x * math.Exp(min(low, -least)), High: x * math.Exp(max(high, least))}
	}
	// A phase is no longer than the total, and an only phase is the total.
	for phase, x := range minutes[:Total] {
		p[phase].High = min(p[phase].High, p[Total].High)
		if x >= minutes[Total]*(1-rounding) {
			p[phase] = p[Total]
		}
	}
	return p
}

// round keeps six decimals, which halves a stored model.
func round(x float64) float64 { return math.Round(x*1e6) / 1e6 }
