package kmeans

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/reckon/reckon/algorithms/parallel"
)

const (
	maxIterations = 300
	// Up to this many rows, one row weighs enough for a transfer to matter.
	transferRows = 200
)

// solution is a set of centres and the inertia of some points about them.
type solution struct {
	centres   [][]float64
	inertia   float64
	converged bool
}

// seed picks k centres by greedy k-means++ (Arthur and Vassilvitskii, 2007):
// each is the best of a few points drawn by their squared distance from the
// centres so far.
func (p *points) seed(ctx context.Context, k int, random *rand.Rand) ([][]float64, error) {
	var chosen [][]float64
	nearest, cumulative := make([]float64, p.n), make([]float64, p.n)
	var distances []float64 // from each point to each of those drawn
	total := 0.0
	for i := range nearest {
		total += p.weight(i)
		nearest[i], cumulative[i] = math.Inf(1), total
	}
	// The first centre is one draw, so that starts differ.
	for trials := 1; len(chosen) < k; trials = lanes * (1 + k/20) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		drawn := make([][]float64, trials)
		for t := range drawn {
			mark := random.Float64() * total
			drawn[t] = p.centreAt(sort.Search(p.n-1, func(i int) bool { return cumulative[i] > mark }))
		}
		c, left := p.pack(drawn), make([]float64, trials)
		room := c.room()
		distances = slices.Grow(distances[:0], p.n*trials)
		for i, current := range nearest {
			values, codes := p.at(i)
			weight := p.weight(i)
			for t, distance := range c.estimate(values, codes, room) {
				left[t] += weight * min(distance, current)
				distances = append(distances, distance)
			}
		}
		best, _, _ := nearestTwo(left)
		chosen, total = append(chosen, drawn[best]), 0
		for i := range nearest {
			nearest[i] = min(nearest[i], distances[i*trials+int(best)])
			total += p.weight(i) * nearest[i]
			cumulative[i] = total
		}
	}
	return chosen, nil
}

// lloyd is Lloyd's algorithm with the bounds of Hamerly (2010), which spare
// measuring points that cannot have changed cluster.
type lloyd struct {
	*points
	*centres
	labels, summed []int32 // each point's cluster, and the one whose sum holds it
	upper, lower   []float64
	sums           [][]float64
	weights        []float64
	sizes          []int
	moved          []float64 // by each centre in the last step
}

// refine moves centres until a step gains no more than tolerance × inertia.
func (p *points) refine(ctx context.Context, start [][]float64, tolerance float64) (solution, error) {
	k := len(start)
	l := &lloyd{
		points: p, centres: p.pack(start), labels: make([]int32, p.n), summed: make([]int32, p.n),
		upper: make([]float64, p.n), lower: make([]float64, p.n), weights: make([]float64, k), sizes: make([]int, k), moved: make([]float64, k),
	}
	for range k {
		l.sums = append(l.sums, make([]float64, p.width))
	}
	var inertia float64 // an upper bound, until the end
	converged := false
	for step := 0; step < maxIterations && !converged; step++ {
		if err := l.assign(ctx, step == 0); err != nil {
			return solution{}, err
		}
		for i, label := range l.labels {
			if step == 0 {
				inertia += p.weight(i) * l.upper[i] * l.upper[i]
				l.enter(i, label, 1)
			} else if label != l.summed[i] {
				l.enter(i, l.summed[i], -1)
				l.enter(i, label, 1)
			}
		}
		refilled := l.refill()
		gain := l.move()
		inertia = max(inertia-gain, 0)
		converged = !refilled && gain <= tolerance*inertia
		mayTransfer := converged && p.n <= transferRows && p.weights == nil
		if mayTransfer && l.transfer() {
			moved := slices.Clone(l.moved)
			l.move()
			floats.Add(l.moved, moved)
			converged = false
		}
	}
	parts := make([]float64, (p.n+block-1)/block)
	err := parallel.Blocks(ctx, p.n, block, func(start, end int) error {
		sum := 0.0
		for i := start; i < end; i++ {
			sum += p.weight(i) * l.own(i)
		}
		parts[start/block] = sum
		return nil
	})
	s := solution{centres: l.centres.at, converged: converged}
	for _, part := range parts {
		s.inertia += part
	}
	return s, err
}

// own returns the squared distance from point i to its centre.
func (l *lloyd) own(i int) float64 {
	values, codes := l.points.at(i)
	return l.distance(values, codes, l.labels[i])
}

// transfer makes the single move that saves most once both centres have shifted
// (Hartigan's criterion), which Lloyd's steps cannot see. It reports whether
// there was one.
func (l *lloyd) transfer() bool {
	row, to, most, room := -1, 0, 0.0, l.room()
	for i, from := range l.labels {
		if l.sizes[from] == 1 {
			continue
		}
		values, codes := l.points.at(i)
		distances := l.measure(values, codes, room)
		saved := distances[from] * l.weights[from] / (l.weights[from] - 1)
		for k, distance := range distances {
			if gain := saved*(1-1e-9) - distance*l.weights[k]/(l.weights[k]+1); k != int(from) && gain > most {
				row, to, most = i, k, gain
			}
		}
	}
	if row >= 0 {
		l.force(row, to)
	}
	return row >= 0
}

// force moves point i to a cluster, and has the next step measure it afresh.
func (l *lloyd) force(i, cluster int) {
	l.enter(i, l.labels[i], -1)
	l.enter(i, int32(cluster), 1)
	l.labels[i], l.upper[i], l.lower[i] = int32(cluster), math.Inf(1), 0
}

// enter adds point i to a cluster's sum, or with sign -1 takes it out.
func (l *lloyd) enter(i int, cluster int32, sign int) {
	weight := float64(sign) * l.weight(i)
	l.add(l.sums[cluster], i, weight)
	l.weights[cluster] += weight
	l.sizes[cluster] += sign
	l.summed[i] = cluster
}

// assign labels each point with its nearest centre.
func (l *lloyd) assign(ctx context.Context, first bool) error {
	// A point within half the gap to the next centre stays with its own.
	at := l.centres.at
	safe, others := make([]float64, len(at)), make([]float64, len(at))
	for a := range at {
		gap := math.Inf(1)
		for b := range at {
			if a != b {
				gap, others[a] = min(gap, squaredDistance(at[a], at[b])), max(others[a], l.moved[b])
			}
		}
		safe[a] = math.Sqrt(gap) / 2
	}
	return parallel.Blocks(ctx, l.n, block, func(start, end int) error {
		room := l.room()
		labels, uppers, lowers := l.labels[start:end], l.upper[start:end], l.lower[start:end]
		for i, label := range labels {
			if !first {
				upper, lower := uppers[i]+l.moved[label], lowers[i]-others[label]
				uppers[i], lowers[i] = upper, lower
				if upper <= lower || upper <= safe[label] {
					continue
				}
			}
			values, codes := l.points.at(start + i)
			nearest, a, b := nearestTwo(l.estimate(values, codes, room))
			labels[i], uppers[i], lowers[i] = nearest, math.Sqrt(a), math.Sqrt(b)
		}
		return nil
	})
}

// refill gives each empty cluster the point farthest from its own centre.
func (l *lloyd) refill() (refilled bool) {
	for empty := slices.Index(l.sizes, 0); empty >= 0; empty = slices.Index(l.sizes, 0) {
		farthest, most := 0, -1.0
		for i, label := range l.labels {
			if distance := l.own(i); distance > most && l.sizes[label] > 1 {
				farthest, most = i, distance
			}
		}
		clear(l.sums[empty])
		l.weights[empty] = 0
		l.force(farthest, empty)
		refilled = true
	}
	return refilled
}

// move puts each centre at the mean of its points and returns the inertia saved.
func (l *lloyd) move() (gain float64) {
	next := make([][]float64, len(l.sums))
	for k, sum := range l.sums {
		next[k] = l.mean(sum, l.weights[k])
		shift := squaredDistance(next[k], l.centres.at[k])
		l.moved[k] = math.Sqrt(shift)
		gain += l.weights[k] * shift
	}
	l.centres = l.pack(next)
	return gain
}
