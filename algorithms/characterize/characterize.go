// Package characterize shrinks a mixed project database to fewer rows and
// columns that predict better (Dolado, Rodríguez, Riquelme, Ferrer-Troyano and
// Cuadrado, A Two Stage Zone Regression Method for Global Characterization of a
// Project Database).
//
// M5P's leaves are the zones, and the columns that it uses are kept. Rows are
// then removed, each time the one whose removal most improves a linear fit's
// predictions of all the rows, until each zone has only its share left.
package characterize

import (
	"context"
	"math"
	"slices"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/m5p"
	"github.com/reckon/reckon/algorithms/parallel"
	"github.com/reckon/reckon/algorithms/regress"
)

// Options say how to characterize.
type Options struct {
	// Keep is the share of the rows that remain.
	Keep float64
	Tree m5p.Options
	Logs regress.Logs
}

// Result is the smaller database.
type Result struct {
	// Zones holds each row's zone, from 1.
	Zones []int
	// Rows and Columns are the positions of those that are kept, ascending.
	Rows, Columns []int
}

// Run characterizes a history.
func Run(ctx context.Context, data regress.Data, o Options) (Result, error) {
	tree, err := regress.Fit(ctx, o.Tree, data, regress.Settings{Logs: o.Logs})
	if err != nil {
		return Result{}, err
	}
	r := Result{Zones: make([]int, len(data.Y))}
	err = parallel.Blocks(ctx, len(data.Y), block, func(start, end int) error {
		row := make([]float64, len(data.X.Columns))
		for i := start; i < end; i++ {
			r.Zones[i] = int(tree.Estimate(data.X.Row(i, row)).Zone)
		}
		return nil
	})
	if err != nil {
		return Result{}, err
	}
	tree.Trim(data.X)
	for _, field := range tree.Fields {
		r.Columns = append(r.Columns, data.X.Index(field.Name))
	}
	r.Rows, err = thin(ctx, r.Narrow(data), r.NarrowLogs(o.Logs), r.Zones, surplus(r.Zones, o.Keep))
	return r, err
}

// Narrow returns data with only the kept columns.
func (r Result) Narrow(data regress.Data) regress.Data {
	data.X = data.X.Select(r.Columns)
	return data
}

// NarrowLogs returns logs with its positions among the kept columns.
func (r Result) NarrowLogs(logs regress.Logs) regress.Logs {
	named := logs.Inputs
	logs.Inputs = slices.DeleteFunc(frame.Sequence(len(r.Columns)), func(k int) bool { return !slices.Contains(named, r.Columns[k]) })
	return logs
}

// surplus returns how many rows each zone must lose. Carrying the rounding from
// zone to zone keeps the total right, and no zone is emptied.
func surplus(zones []int, keep float64) []int {
	sizes := make([]int, slices.Max(zones)+1)
	for _, zone := range zones {
		sizes[zone]++
	}
	seen, kept := 0, 0
	for zone, size := range sizes {
		seen += size
		share := min(max(int(math.Round(keep*float64(seen)))-kept, 1), size)
		sizes[zone], kept = size-share, kept+share
	}
	return sizes
}
