package psp

import (
	"math"

	"github.com/reckon/reckon/algorithms/frame"
)

// believable bounds the logarithm of a project's time over the time expected of
// it. Real work overruns much further than it underruns.
var believable = interval{-math.Log(20), math.Log(100)}

// Implausible marks the projects whose time is out of all proportion to each
// amount that they have, as a trial's is. Plans are expected to come true and a
// line to take two minutes, until three projects agree on something else.
func (h History) Implausible() []bool {
	vouched, gaps := make([]bool, len(h)), make([]float64, len(h))
	for amount := range amounts {
		for i := range h {
			gaps[i] = h[i].gap(amount)
		}
		pooled := usualGap(gaps, 0)
		for from, to := range h.authors() {
			own := usualGap(gaps[from:to], pooled)
			for i := from; i < to; i++ {
				vouched[i] = vouched[i] || believable.holds(gaps[i]-own)
			}
		}
	}
	implausible := make([]bool, len(h))
	for i := range h {
		implausible[i] = !vouched[i]
	}
	return implausible
}

// gap is the logarithm of the total over what the neutral starting point
// expects of the amount, or NaN where the project lacks it.
func (p *Project) gap(amount int) float64 {
	known := p.Plan
	if p.ActualLOC > 0 {
		known.LOC = p.ActualLOC
	}
	logarithm := known.logs()[amount]
	if math.IsInf(logarithm, 0) {
		return math.NaN()
	}
	return math.Log(p.Minutes[Total]/units[ownEstimate]) - logarithm
}

// usualGap is the median of the known gaps, in which prior has three votes.
func usualGap(gaps []float64, prior float64) float64 {
	return frame.Median(append([]float64{prior, prior, prior}, gaps...))
}
