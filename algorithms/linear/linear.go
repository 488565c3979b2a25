// Package linear is least-squares regression with backward selection, as
// described in Witten and Frank, Data Mining, for Weka's LinearRegression.
package linear

import (
	"context"
	"fmt"
	"math"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/parallel"
	"github.com/reckon/reckon/algorithms/regress"
)

// Options is the method. The zero value is ordinary least squares.
type Options struct {
	// Select drops collinear columns, then those that add nothing.
	Select bool
	// Ridge is added to the diagonal of the standardised cross-products.
	Ridge float64
	// Weka makes Weka's choices, even the harmful ones. It needs a ridge, which
	// for Weka's own results is WekaRidge.
	Weka bool
}

// Among more than manyTerms, Akaike's criterion keeps too many by chance, and
// nearly collinear ones that a new row sends far astray.
const manyTerms = 100

// Habits implements regress.Method.
func (o Options) Habits() regress.Habits { return regress.Habits{NoFloor: o.Weka} }

// Fit implements regress.Method.
func (o Options) Fit(ctx context.Context, task *regress.Task) (*regress.Estimator, error) {
	design, err := regress.NewDesign(task, regress.Coding{Weka: o.Weka})
	if err != nil {
		return nil, err
	}
	rows := task.AllRows()
	moments, err := Gather(ctx, design, rows)
	if err != nil {
		return nil, err
	}
	// With as many columns as rows every fit is exact, and none can be judged.
	offered, n := moments.Terms, len(rows)
	notes := design.Notes
	selecting := o.Select && !o.Weka && o.Ridge == 0
	if selecting && len(offered) > manyTerms {
		// The best of p useless terms explains about 2 ln p error variances (Foster and George, 1994).
		offered = forward(moments, (n-1)/2, 2*math.Log(float64(len(offered))))
	} else if selecting && len(offered) >= n-1 && len(Forward(moments, n-1)) == n-1 && n > 1 {
		offered = Forward(moments, (n-1)/2)
		notes = append(notes, fmt.Sprintf("%d rows are too few for %d columns, so only the %d most telling were tried", n, len(moments.Terms), len(offered)))
	}
	solver := Solver{Options: o, Design: design, Rows: rows}
	equation, sse := solver.Solve(moments, offered)
	estimator := task.Single(design.Terms, equation, sse)
	estimator.Notes = notes
	return estimator, nil
}

// Gather returns the moments of every term over some rows, at least one.
func Gather(ctx context.Context, design *regress.Design, rows []int32) (*Moments, error) {
	const mostParts, step = 4, 16 * blockRows
	size := max(step, (len(rows)+mostParts-1)/mostParts)
	parts := make([]Moments, (len(rows)+size-1)/size)
	err := parallel.Blocks(ctx, len(rows), size, func(start, end int) error {
		part := &parts[start/size]
		part.Reset(frame.Sequence(len(design.Terms)))
		for ; start < end && ctx.Err() == nil; start += blockRows {
			part.Add(design, rows[start:min(start+blockRows, end)])
		}
		return ctx.Err()
	})
	for i := 1; i < len(parts) && err == nil; i++ {
		parts[0].Merge(&parts[i])
	}
	return &parts[0], err
}
