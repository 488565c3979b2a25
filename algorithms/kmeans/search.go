package kmeans

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/reckon/reckon/algorithms/parallel"
)

const (
	// Each stage has this many times the points of the last, and half its starts.
	growth = 5
	// A run ends when a step saves no more than this share of the inertia.
	roughTolerance, fineTolerance = 1e-4, 5e-6
	// Up to this many rows, the winner runs until no row changes cluster.
	exactRows = 50_000
)

// stages returns ever larger samples of the points, and last the points
// themselves. Every start runs on the first, and only the better ones go on.
func (p *points) stages(ctx context.Context, k int, distinct []int, seed uint64) ([]*points, error) {
	var sizes []int
	for size := 400 * max(k, 10); 2*size <= p.n; size *= growth {
		sizes = append(sizes, size)
	}
	stages := append(make([]*points, len(sizes)), p)
	if sizes == nil {
		return stages, nil
	}
	// The mean is where a row with every value missing lies.
	sum := make([]float64, p.width)
	for _, j := range p.categories {
		sum[p.offsets[j]+len(p.axes[j].Mean)] = 1
	}
	mean, far, total := p.pack([][]float64{p.mean(sum, 1)}), make([]float64, p.n), 0.0
	for i := range far {
		values, codes := p.at(i)
		far[i] = mean.distance(values, codes, 0)
		total += far[i]
	}
	return stages, parallel.For(ctx, len(sizes), func(s int) error {
		stages[s] = p.sample(sizes[s], far, total, distinct, rand.New(rand.NewPCG(seed, uint64(s))))
		return nil
	})
}

// contest is the search for the best k centres.
type contest struct {
	k int
	// field holds the starts still in the running, best first, as they stand
	// after the stages played.
	field  []solution
	played int
}

// play runs the contest through the given stages, skipping those it has played.
func (c *contest) play(ctx context.Context, stages []*points, o Options, meter *parallel.Meter) error {
	for ; c.played < len(stages); c.played++ {
		p, tolerance := stages[c.played], fineTolerance
		if c.played == 0 {
			tolerance = roughTolerance
			if c.field = make([]solution, o.Starts); c.k == 1 {
				c.field = c.field[:1]
			}
		} else {
			// Starts that met are one start.
			c.field = slices.CompactFunc(c.field, func(a, b solution) bool { return max(a.inertia, b.inertia) <= min(a.inertia, b.inertia)*(1+1e-9) })
			c.field = c.field[:min(len(c.field), max(1, o.Starts>>c.played))]
		}
		err := parallel.For(ctx, len(c.field), func(s int) (err error) {
			start := c.field[s].centres
			if start == nil {
				if start, err = p.seed(ctx, c.k, rand.New(rand.NewPCG(o.Seed, uint64(c.k)<<32|uint64(s)))); err != nil {
					return err
				}
			}
			c.field[s], err = p.refine(ctx, start, tolerance)
			return err
		})
		if err != nil {
			return err
		}
		slices.SortStableFunc(c.field, func(a, b solution) int { return cmp.Compare(a.inertia, b.inertia) })
		meter.Advance(1)
	}
	return nil
}

// elbowSpan is the least k that the elbow's chord reaches to. A fixed chord lets
// either end of a narrow range win.
const elbowSpan = 10

// search returns the best centres and the inertia at each k tried. distinct
// lists different rows: max(o.MaxK, elbowSpan) of them, or all there are.
func (p *points) search(ctx context.Context, o Options, distinct []int) (best solution, curve []Point, err error) {
	stages, err := p.stages(ctx, o.MaxK, distinct, o.Seed)
	if err != nil {
		return best, nil, err
	}
	span, last := max(o.MaxK, elbowSpan), min(o.MaxK, len(distinct))
	var contests []*contest
	for k := 1; k <= len(distinct); k++ {
		if k >= o.MinK && k <= last || o.MinK < last && (k == 1 || k == len(distinct)) {
			contests = append(contests, &contest{k: k})
		}
	}
	// Every k is compared on the same points, and only the winner sees them all.
	heats := stages[:min(2, len(stages))]
	meter := parallel.Expect(ctx, len(contests)*len(heats)+len(stages)-len(heats))
	if err := parallel.For(ctx, len(contests), func(i int) error { return contests[i].play(ctx, heats, o, meter) }); err != nil {
		return best, nil, err
	}
	top, bottom := contests[0].field[0].inertia, contests[len(contests)-1].field[0].inertia
	var winner *contest
	var most float64
	for _, c := range contests {
		if c.k < o.MinK || c.k > last {
			continue
		}
		inertia := c.field[0].inertia
		curve = append(curve, Point{K: c.k, Inertia: inertia})
		if bend := (top-inertia)/(top-bottom) - float64(c.k-1)/float64(span-1); winner == nil || bend > most+1e-12 {
			winner, most = c, bend
		}
	}
	if err := winner.play(ctx, stages, o, meter); err != nil {
		return best, nil, err
	}
	if best = winner.field[0]; p.n <= exactRows {
		best, err = p.refine(ctx, best.centres, 0)
	}
	return best, curve, err
}
