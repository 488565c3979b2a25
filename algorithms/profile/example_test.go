package profile_test

import (
	"context"
	"fmt"
	"log"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/profile"
)

func ExampleLeaks() {
	var hours, cost, team []float64
	for i := range 30 {
		effort := float64(100 + i*37%101)
		hours, cost, team = append(hours, effort), append(cost, 90*effort), append(team, float64(i%4))
	}
	inputs := frame.New(frame.Numbers("team", team), frame.Numbers("cost", cost))
	leaks, err := profile.Leaks(context.Background(), inputs, frame.Numbers("hours", hours))
	if err != nil {
		log.Fatal(err)
	}
	for _, leak := range leaks {
		fmt.Println(inputs.Columns[leak.Column].Name)
	}
	// Output: cost
}
