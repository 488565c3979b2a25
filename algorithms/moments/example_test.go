package moments_test

import (
	"fmt"

	"github.com/reckon/reckon/algorithms/moments"
)

func ExampleMoments_Pool() {
	all := moments.Of([]float64{1, 3}).Pool(moments.Of([]float64{5}))
	fmt.Println(all.N, all.Mean, all.StdDev())
	// Output: 3 3 2
}
