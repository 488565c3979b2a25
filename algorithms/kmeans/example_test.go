package kmeans_test

import (
	"context"
	"fmt"
	"log"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/kmeans"
)

func ExampleFit() {
	sizes := frame.New(frame.Numbers("size", []float64{10, 11, 12, 13, 90, 92}))
	result, err := kmeans.Fit(context.Background(), sizes, kmeans.Options{MinK: 2, MaxK: 2, Starts: 10, Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	nearest := result.Model.Clusters[int(result.Model.Predict([]float64{80}))-1]
	fmt.Println(nearest.N, "projects of mean size", nearest.Profile[0].Mean)
	// Output: 2 projects of mean size 91
}
