package kmeans

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/moments"
	"github.com/reckon/reckon/algorithms/parallel"
)

// Axis says how a column becomes coordinates: a number x as (x − mean)·Scale,
// and a category as one indicator for each level, times Scale.
type Axis struct {
	Scale float64 `json:"scale"`
	// Mean stands in for a missing value. It holds a number's mean, or the share
	// of each level.
	Mean []float64 `json:"mean"`
}

// space lays out the coordinates: first the numbers, then each category's
// indicators. Only centres are stored that wide; a point holds its levels' codes.
type space struct {
	axes                []Axis
	numbers, categories []int // positions in axes
	offsets             []int // of each axis's first coordinate
	width               int
}

func newSpace(fields []frame.Field, axes []Axis) *space {
	s := &space{axes: axes, offsets: make([]int, len(axes))}
	for j, field := range fields {
		if field.Categorical {
			s.categories = append(s.categories, j)
		} else {
			s.numbers, s.offsets[j] = append(s.numbers, j), s.width
			s.width++
		}
	}
	for _, j := range s.categories {
		s.offsets[j] = s.width
		s.width += len(axes[j].Mean) + 1 // a spare place, always 0, is the code for missing
	}
	return s
}

// chooseAxes returns the columns that can tell rows apart, their axes, and the other columns.
func chooseAxes(ctx context.Context, f frame.Frame, o Options) (kept frame.Frame, axes []Axis, leftOut []frame.Omission, err error) {
	if len(f.Columns) == 0 {
		return kept, nil, nil, errors.New("no column is left to cluster; name some in features")
	}
	all, causes := make([]Axis, len(f.Columns)), make([]frame.Cause, len(f.Columns))
	err = parallel.For(ctx, len(all), func(j int) (err error) {
		weight := 1.0
		if o.Weights != nil {
			weight = o.Weights[j]
		}
		all[j], causes[j], err = newAxis(f.Columns[j], weight, o.Unscaled)
		return err
	})
	if err != nil {
		return kept, nil, nil, err
	}
	var columns []int
	for j, cause := range causes {
		if cause == frame.Varies {
			columns = append(columns, j)
		} else {
			leftOut = append(leftOut, frame.Omission{Column: f.Columns[j], Cause: cause})
		}
	}
	if columns == nil {
		return kept, nil, nil, fmt.Errorf("no column tells the rows apart (%s); give a source with a column that varies", leftOut[0])
	}
	return f.Select(columns), frame.Take(all, columns), leftOut, nil
}

// newAxis returns a column's axis, or the cause of its having none.
func newAxis(c frame.Column, weight float64, unscaled bool) (axis Axis, cause frame.Cause, err error) {
	m, err := moments.OfColumn(c)
	switch {
	case weight == 0:
		return axis, frame.Weightless, nil
	case err != nil:
		return axis, frame.Varies, err
	case m.Squares < 1e-290:
		// What varies by too little to square counts as constant.
		return axis, cmp.Or(frame.Sameness(c), frame.Constant), nil
	case len(c.Levels) > MaxLevels:
		return axis, frame.TooManyLevels, nil
	}
	axis = Axis{Mean: []float64{m.Mean}, Scale: math.Sqrt(weight)}
	variance := m.Squares / float64(m.N)
	if c.Categorical {
		axis.Mean, variance = shares(c, nil, 1)[0], 1
		for _, share := range axis.Mean {
			variance -= share * share
		}
	}
	if !unscaled {
		axis.Scale /= math.Sqrt(variance)
	}
	return axis, frame.Varies, nil
}

// shares returns each level's share of the known values in each group.
func shares(c frame.Column, labels []int32, groups int) [][]float64 {
	all, known := make([][]float64, groups), make([]float64, groups)
	for g := range all {
		all[g] = make([]float64, len(c.Levels))
	}
	var g int32
	for i, x := range c.Values {
		if labels != nil {
			g = labels[i]
		}
		if !frame.Missing(x) {
			all[g][int(x)]++
			known[g]++
		}
	}
	for g, counts := range all {
		for level := range counts {
			counts[level] /= max(known[g], 1)
		}
	}
	return all
}

// points are rows in a space.
type points struct {
	*space
	n       int
	values  []float64 // the numbers, row by row
	codes   []int32   // each category's coordinate, row by row
	weights []float64 // nil when each is 1
}

// block is the number of rows in one piece of parallel work.
const block = 4096

func newPoints(ctx context.Context, f frame.Frame, s *space) (*points, error) {
	d, c := len(s.numbers), len(s.categories)
	p := &points{space: s, n: f.Rows, values: make([]float64, f.Rows*d), codes: make([]int32, f.Rows*c)}
	return p, parallel.Blocks(ctx, f.Rows, block/8, func(start, end int) error {
		for at, j := range s.numbers {
			mean, scale := s.axes[j].Mean[0], s.axes[j].Scale
			for i, x := range f.Columns[j].Values[start:end] {
				if !frame.Missing(x) {
					p.values[(start+i)*d+at] = (x - mean) * scale
				}
			}
		}
		for at, j := range s.categories {
			for i, x := range f.Columns[j].Values[start:end] {
				p.codes[(start+i)*c+at] = int32(s.offsets[j] + s.axes[j].level(x))
			}
		}
		return nil
	})
}

// level returns a category's position, which is past the last when it is missing.
func (a *Axis) level(x float64) int {
	if frame.Missing(x) {
		return len(a.Mean)
	}
	return int(x)
}

func (p *points) at(i int) ([]float64, []int32) {
	d, c := len(p.numbers), len(p.categories)
	return p.values[i*d : i*d+d], p.codes[i*c : i*c+c]
}

func (p *points) weight(i int) float64 {
	if p.weights == nil {
		return 1
	}
	return p.weights[i]
}

// add adds point i to a sum, in which a category's places count its levels.
func (p *points) add(sum []float64, i int, weight float64) {
	values, codes := p.at(i)
	for j, x := range values {
		sum[j] += weight * x
	}
	for _, code := range codes {
		sum[code] += weight
	}
}

// mean turns a sum of points of the given total weight into their centre.
func (s *space) mean(sum []float64, weight float64) []float64 {
	centre := make([]float64, s.width)
	for j := range s.numbers {
		centre[j] = sum[j] / weight
	}
	for _, j := range s.categories {
		axis, first := s.axes[j], s.offsets[j]
		missing := sum[first+len(axis.Mean)]
		for level, share := range axis.Mean {
			centre[first+level] = (sum[first+level] + missing*share) / weight * axis.Scale
		}
	}
	return centre
}

// centreAt returns point i as a centre.
func (p *points) centreAt(i int) []float64 {
	sum := make([]float64, p.width)
	p.add(sum, i, 1)
	return p.mean(sum, 1)
}

// distinct returns rows that differ from each other, but no more than limit.
func (p *points) distinct(limit int) []int {
	var rows []int
	var key []byte
	seen := map[string]bool{}
	for i := 0; i < p.n && len(rows) < limit; i++ {
		values, codes := p.at(i)
		key = key[:0]
		for _, x := range values {
			key = binary.LittleEndian.AppendUint64(key, math.Float64bits(x+0))
		}
		for _, code := range codes {
			key = binary.LittleEndian.AppendUint32(key, uint32(code))
		}
		if !seen[string(key)] {
			seen[string(key)], rows = true, append(rows, i)
		}
	}
	return rows
}

// sample returns about size weighted points whose inertia estimates that of all:
// a lightweight coreset (Bachem, Lucic and Krause, 2018). Half the chance of being
// drawn follows the squared distance from the mean, so that small, far clusters
// are kept. The rows in always, which ascend, are always taken.
func (p *points) sample(size int, far []float64, total float64, always []int, random *rand.Rand) *points {
	room := size + size/16
	s := &points{
		space: p.space, values: make([]float64, 0, room*len(p.numbers)), codes: make([]int32, 0, room*len(p.categories)), weights: make([]float64, 0, room),
	}
	even, byDistance := float64(size)/2/float64(p.n), float64(size)/2/total
	for i, distance := range far {
		chance := min(1, even+byDistance*distance)
		if len(always) > 0 && always[0] == i {
			chance, always = 1, always[1:]
		}
		if random.Float64() < chance {
			values, codes := p.at(i)
			s.values, s.codes, s.weights = append(s.values, values...), append(s.codes, codes...), append(s.weights, 1/chance)
			s.n++
		}
	}
	return s
}
