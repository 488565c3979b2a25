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
		// A later sample must be much smaller than the whole to pay for its copy.
		if sizes == nil || growth*size <= 2*p.n {
			sizes = append(sizes, size)
		}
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
	// inertia is what the ks are compared by.
	inertia float64
}

// play runs the contest through the given stages, skipping those it has played.
func (c *contest) play(ctx context.Context, stages []*points, o Options, meter *parallel.Meter) error {
	for ; c.played < len(stages); c.played++ {
		p, tolerance := stages[c.played], fineTolerance
		if c.played == 0 {
			tolerance = roughTolerance
			c.field = make([]solution, o.Starts)
			if c.k == 1 {
				c.field = c.field[:1]
			}
		} else {
			// Starts that met are one start.
			met := func(a, b solution) bool { return max(a.inertia, b.inertia) <= min(a.inertia, b.inertia)*(1+1e-9) }
			c.field = slices.CompactFunc(c.field, met)
			c.field = c.field[:min(len(c.field), max(1, o.Starts>>c.played))]
		}
		err := parallel.For(ctx, len(c.field), func(s int) (err error) {
			start := c.field[s].centres
			if start == nil {
				start, err = p.seed(ctx, c.k, rand.New(rand.NewPCG(o.Seed, uint64(c.k)<<32|uint64(s))))
				if err != nil {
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

// rehearse plays the first stage, and sets the inertia from the leader's run on the
// second. Every k is thus compared on the same points, most of which did not pick its start.
func (c *contest) rehearse(ctx context.Context, stages []*points, o Options, meter *parallel.Meter) error {
	err := c.play(ctx, stages[:1], o, meter)
	if err != nil {
		return err
	}
	leader := c.field[0]
	if len(stages) > 1 {
		leader, err = stages[1].refine(ctx, leader.centres, fineTolerance)
	}
	c.inertia = leader.inertia
	return err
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
	span := max(o.MaxK, elbowSpan)
	o.MaxK = min(o.MaxK, len(distinct))
	var contests []*contest
	for k := 1; k <= len(distinct); k++ {
		endsChord := o.MinK < o.MaxK && (k == 1 || k == len(distinct))
		if o.allows(k) || endsChord {
			contests = append(contests, &contest{k: k})
		}
	}
	meter := parallel.Expect(ctx, len(contests)+len(stages)-1)
	if len(contests) > 1 {
		err = parallel.For(ctx, len(contests), func(i int) error { return contests[i].rehearse(ctx, stages, o, meter) })
	}
	if err != nil {
		return best, nil, err
	}
	winner, curve := elbow(contests, o, span)
	if err := winner.play(ctx, stages, o, meter); err != nil {
		return best, nil, err
	}
	if p.n > exactRows {
		return winner.field[0], curve, nil
	}
	best, err = p.refine(ctx, winner.field[0].centres, 0)
	return best, curve, err
}

func (o Options) allows(k int) bool { return k >= o.MinK && k <= o.MaxK }

// elbow returns the curve over the allowed ks, and the contest that lies farthest
// below the chord from the first of all to the last.
func elbow(contests []*contest, o Options, span int) (winner *contest, curve []Point) {
	top, bottom := contests[0].inertia, contests[len(contests)-1].inertia
	var most float64
	for _, c := range contests {
		if !o.allows(c.k) {
			continue
		}
		curve = append(curve, Point{K: c.k, Inertia: c.inertia})
		bend := (top-c.inertia)/(top-bottom) - float64(c.k-1)/float64(span-1)
		if winner == nil || bend > most+1e-12 {
			winner, most = c, bend
		}
	}
	return winner, curve
}
