package psp

import (
	_ "embed" // for start.json
	"encoding/json"
	"math"
	"sync"
)

// startJSON holds the pooled coefficients of a fit from Neutral to 23,000
// programs of the PSP course, collected by William Nichols and published with
// Derek Jones's Evidence-based Software Engineering. TestStartingPoint
// reproduces it.
//
//go:embed start.json
var startJSON []byte

// Start returns the built-in starting point, which callers must not change.
var Start = sync.OnceValue(func() *Personal {
	var m Personal
	if err := json.Unmarshal(startJSON, &m); err != nil {
		panic("psp: start.json: " + err.Error())
	}
	return &m
})

// Neutral returns a starting point that owes nothing to any data: plans come
// true, a line takes two minutes, and the phases are equal.
func Neutral() *Personal {
	const deviation = 0.6
	var spread Spread
	for phase := range spread {
		for l, level := range levels {
			half := round(deviation * deviations(level))
			spread[phase][l] = interval{-half, half}
		}
	}
	m := &Personal{}
	for q, amount := range [equations]int{bySize: size, byPlan: ownEstimate, byBoth: ownEstimate} {
		coefficients := terms{constant: math.Log(units[ownEstimate])}
		coefficients[firstAmount+amount] = 1
		m.Equations[q] = Equation{Coefficients: coefficients, Shrink: 2, Decay: 0.9, Scale: 0.5, Spreads: [...]Spread{spread, spread}}
	}
	for phase := range m.Shares {
		m.Shares[phase] = math.Sqrt(1.0 / Total)
	}
	return m
}
