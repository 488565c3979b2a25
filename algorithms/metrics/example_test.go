package metrics_test

import (
	"fmt"

	"github.com/reckon/reckon/algorithms/metrics"
)

func ExampleMeasure_Of() {
	actual, prediction := []float64{100, 200}, []float64{150, 200}
	fmt.Println(metrics.MAE.Of(actual, prediction), metrics.MMRE.Of(actual, prediction))
	// Output: 25 0.25
}
