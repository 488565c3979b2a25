package audit_test

import (
	"fmt"

	"github.com/reckon/reckon/algorithms/audit"
)

func ExampleOverall() {
	r := audit.Overall(audit.Items{Actual: []float64{4, 16, 8}, Estimate: []float64{4, 4, 4}})
	fmt.Printf("typically %.1f times the estimate; %d equal to it\n", r.Ratio, r.Equal)
	// Output: typically 2.0 times the estimate; 1 equal to it
}
