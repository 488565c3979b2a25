package probe_test

import (
	"fmt"

	"github.com/reckon/reckon/algorithms/probe"
)

func ExampleHistory_EstimateSize() {
	history := probe.History{Proxy: []float64{100, 200, 300}, Size: []float64{130, 230, 360}}
	e, err := history.EstimateSize(200, "")
	if err != nil {
		panic(err)
	}
	fmt.Printf("method %s: %.0f lines, from %.0f to %.0f\n", e.Method, e.Value, e.Low, e.High)
	// Output: method A: 240 lines, from 212 to 268
}
