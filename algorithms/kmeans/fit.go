// Package kmeans clusters rows by k-means, and chooses k at the elbow of the
// inertia curve. Categories enter as indicators, and a missing value as its
// column's mean.
package kmeans

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/parallel"
)

// The most clusters, and the most categories in a column that is clustered.
const (
	MaxK      = 200
	MaxLevels = 2000
)

// Options say how to cluster.
type Options struct {
	// MinK and MaxK bound the number of clusters; 1 ≤ MinK ≤ MaxK.
	MinK, MaxK int
	// Starts is the number of seedings tried for each k, at least 1.
	Starts int
	// Weights multiply each column's squared differences. nil means 1 for each.
	Weights []float64
	// Unscaled keeps the columns' own units. Otherwise each gets variance 1.
	Unscaled bool
	Seed     uint64
}

// Result is a fitted model with what it says of the rows.
type Result struct {
	Model *Model
	// Labels holds each row's cluster, counted from 0.
	Labels []int32
	// LeftOut are the columns that took no part.
	LeftOut []frame.Omission
	Notes   []string
}

// Fit clusters the rows of f. Clusters are numbered from the largest.
func Fit(ctx context.Context, f frame.Frame, o Options) (Result, error) {
	f, axes, leftOut, err := chooseAxes(ctx, f, o)
	if err != nil {
		return Result{}, err
	}
	p, err := newPoints(ctx, f, newSpace(f.Fields(), axes))
	if err != nil {
		return Result{}, err
	}
	distinct := p.distinct(max(o.MaxK, elbowSpan))
	if len(distinct) < o.MinK {
		return Result{}, fmt.Errorf("k is %d, but only %d rows are distinct; lower k", o.MinK, len(distinct))
	}
	var notes []string
	if len(distinct) < o.MaxK {
		notes = append(notes, fmt.Sprintf("only %d rows are distinct, so no larger k was tried", len(distinct)))
	}
	best, curve, err := p.search(ctx, o, distinct)
	if err != nil {
		return Result{}, err
	}
	if !best.converged {
		notes = append(notes, fmt.Sprintf("the centres were still moving after %d steps: the rows form no clear clusters", maxIterations))
	}
	m := &Model{Curve: curve, Axes: axes, Converged: best.converged}
	labels, err := m.settle(ctx, p, best.centres)
	if err == nil {
		err = m.Describe(ctx, f, labels)
	}
	if err != nil {
		return Result{}, err
	}
	m.prepare()
	return Result{Model: m, Labels: labels, LeftOut: leftOut, Notes: notes}, nil
}

// settle labels the points, and records the centres in order of size.
func (m *Model) settle(ctx context.Context, p *points, at [][]float64) ([]int32, error) {
	c, labels, distances := p.pack(at), make([]int32, p.n), make([]float64, p.n)
	err := parallel.Blocks(ctx, p.n, block, func(start, end int) error {
		room := c.room()
		for i := start; i < end; i++ {
			values, codes := p.at(i)
			labels[i], distances[i], _ = nearestTwo(c.measure(values, codes, room))
		}
		return nil
	})
	clusters := make([]Cluster, len(at))
	for i, label := range labels {
		clusters[label].N++
		clusters[label].Inertia += distances[i]
	}
	order, rank := frame.Sequence(len(at)), make([]int32, len(at))
	slices.SortFunc(order, func(a, b int) int {
		return cmp.Or(clusters[b].N-clusters[a].N, slices.Compare(at[a], at[b]))
	})
	for to, from := range order {
		rank[from] = int32(to)
	}
	for i, label := range labels {
		labels[i] = rank[label]
	}
	m.Clusters, m.Centres = frame.Take(clusters, order), frame.Take(at, order)
	m.Curve[len(at)-m.Curve[0].K].Inertia = m.Inertia()
	return labels, err
}
