package simulator_test

import (
	"fmt"
	"log"

	"github.com/reckon/reckon/algorithms/simulator"
)

func ExampleProject_Run() {
	// A project whose size was estimated correctly costs less than the base case.
	base, known := simulator.Base(), simulator.Base()
	known.TrueSize = known.SizeEstimate
	overrun, err := base.Run(nil)
	if err != nil {
		log.Fatal(err)
	}
	planned, err := known.Run(nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(planned.Effort < overrun.Effort)
	// Output: true
}
