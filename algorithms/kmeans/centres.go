package kmeans

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// lanes is how many centres are measured at once. Their sums are independent,
// so the processor overlaps them.
const lanes = 4

// centres are points of full width, laid out for measuring distances.
type centres struct {
	at [][]float64
	// packed holds, for each group of lanes centres, a number's coordinate or the
	// squared distance that a category's code contributes.
	packed [][][lanes]float64
	// norms holds each centre's squared length over the numbers, where there are many.
	norms []float64
}

// From this many numbers up, gonum's dot product beats subtracting one by one.
const manyNumbers = 32

func (s *space) pack(at [][]float64) *centres {
	c := &centres{at: at, packed: make([][][lanes]float64, (len(at)+lanes-1)/lanes)}
	for g := range c.packed {
		c.packed[g] = make([][lanes]float64, s.width)
	}
	for k, centre := range at {
		group, lane := c.packed[k/lanes], k%lanes
		for j := range s.numbers {
			group[j][lane] = centre[j]
		}
		if numbers := centre[:len(s.numbers)]; len(numbers) >= manyNumbers {
			c.norms = append(c.norms, floats.Dot(numbers, numbers))
		}
		for _, j := range s.categories {
			axis, first := s.axes[j], s.offsets[j]
			own := centre[first : first+len(axis.Mean)]
			var norm, fromMean float64
			for level, x := range own {
				gap := x - axis.Mean[level]*axis.Scale
				norm, fromMean = norm+x*x, fromMean+gap*gap
			}
			for level, x := range own {
				group[first+level][lane] = max(0, norm-x*x) + (axis.Scale-x)*(axis.Scale-x)
			}
			group[first+len(own)][lane] = fromMean
		}
	}
	return c
}

// room returns space for what measure writes.
func (c *centres) room() []float64 { return make([]float64, lanes*len(c.packed)) }

// measure returns the squared distance from a point to each centre, in room.
func (c *centres) measure(values []float64, codes []int32, room []float64) []float64 {
	for g, group := range c.packed {
		var s0, s1, s2, s3 float64
		numbers := group[:len(values)]
		for j, x := range values {
			at := &numbers[j]
			d0, d1, d2, d3 := x-at[0], x-at[1], x-at[2], x-at[3]
			s0, s1, s2, s3 = s0+d0*d0, s1+d1*d1, s2+d2*d2, s3+d3*d3
		}
		for _, code := range codes {
			at := &group[code]
			s0, s1, s2, s3 = s0+at[0], s1+at[1], s2+at[2], s3+at[3]
		}
		out := room[g*lanes : g*lanes+lanes]
		out[0], out[1], out[2], out[3] = s0, s1, s2, s3
	}
	return room[:len(c.at)]
}

// estimate is measure for the search, which can bear a little more rounding. It
// takes |x − c|² as |x|² + |c|² − 2x·c where that is quicker and does not cancel.
func (c *centres) estimate(values []float64, codes []int32, room []float64) []float64 {
	if c.norms == nil {
		return c.measure(values, codes, room)
	}
	const cancels = 1e-4
	norm := floats.Dot(values, values)
	for k, centre := range c.at {
		sum := norm + c.norms[k] - 2*floats.Dot(values, centre[:len(values)])
		if sum < cancels*norm {
			sum = squaredDistance(values, centre)
		}
		for _, code := range codes {
			sum += c.packed[k/lanes][code][k%lanes]
		}
		room[k] = sum
	}
	return room[:len(c.at)]
}

// distance returns the squared distance from a point to centre k.
func (c *centres) distance(values []float64, codes []int32, k int32) float64 {
	sum := squaredDistance(values, c.at[k])
	for _, code := range codes {
		sum += c.packed[k/lanes][code][k%lanes]
	}
	return sum
}

// squaredDistance compares a with as much of b.
func squaredDistance(a, b []float64) (sum float64) {
	b = b[:len(a)]
	for j, x := range a {
		sum += (x - b[j]) * (x - b[j])
	}
	return sum
}

// nearestTwo returns the position of the first smallest distance, that distance
// and the next. Distances are not negative, so their bits order as they do, and
// integers are compared without branches.
func nearestTwo(distances []float64) (nearest int32, first, second float64) {
	a := math.Float64bits(math.Inf(1))
	b := a
	for k, distance := range distances {
		x := math.Float64bits(distance)
		b = min(b, max(a, x))
		if x < a {
			nearest = int32(k)
		}
		a = min(a, x)
	}
	return nearest, math.Float64frombits(a), math.Float64frombits(b)
}
