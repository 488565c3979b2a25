package simulator

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/reckon/reckon/algorithms/parallel"
)

// The limits of one sample: its runs, and their planned steps in all.
const (
	MaxRuns  = 1_000_000
	MaxSteps = 2_000_000_000
)

// Range is the interval that a policy is drawn from, uniformly.
type Range struct{ Low, High float64 }

// Trial is one sampled policy and what came of it.
type Trial struct {
	// Policy holds a value for each of the first Inputs.
	Policy [Policies]float64
	Outcome
	Finished bool
}

// Sample runs the base project under n random policies. A longer sample starts
// with the shorter one of the same seed. It is an error if no run finishes.
func Sample(ctx context.Context, base Project, ranges [Policies]Range, n int, seed uint64) ([]Trial, error) {
	for j, r := range ranges {
		for _, end := range []float64{r.Low, r.High} {
			if err := Inputs[j].check(end); err != nil {
				return nil, err
			}
		}
	}
	if err := base.check(); err != nil {
		return nil, err
	}
	if n > MaxRuns || float64(n)*base.DaysEstimate/base.Step > MaxSteps {
		return nil, fmt.Errorf("%d runs of %g days in steps of %g exceed the limit of %d runs or %d steps; lower n or raise dt",
			n, base.DaysEstimate, base.Step, MaxRuns, MaxSteps)
	}
	trials, random := make([]Trial, n), rand.New(rand.NewPCG(seed, 0))
	for i := range trials {
		for j, r := range ranges {
			trials[i].Policy[j] = r.Low + float64((r.High-r.Low)*random.Float64())
		}
	}
	var first error // why the first run did not finish
	meter := parallel.Expect(ctx, n)
	err := parallel.For(ctx, n, func(i int) (err error) {
		defer meter.Advance(1)
		t, project := &trials[i], base
		for j, x := range t.Policy {
			*Inputs[j].In(&project) = x
		}
		t.Outcome, err = project.Run(nil)
		t.Finished = err == nil
		if !errors.Is(err, ErrUnfinished) {
			return err
		}
		if i == 0 {
			first = err
		}
		return nil
	})
	for _, t := range trials {
		if t.Finished || err != nil {
			return trials, err
		}
	}
	return nil, first
}
