package rules

import (
	"math"

	"github.com/reckon/reckon/algorithms/discretize"
)

// axis is one numeric input of a lattice, cut at its quantiles or where the user said.
type axis struct {
	input int
	cuts  discretize.Cuts
	// stride steps from one of its intervals to the next in a table.
	stride int
}

func (a *axis) size() int { return len(a.cuts) + 1 }

// lattice counts classes in the cells of a few inputs. A table has, for each
// cell, an entry for each class and last one for all rows. Each axis starts with
// an empty cell, so that a running sum can be read from before its first interval.
type lattice struct {
	axes  []axis
	width int // entries in a cell
	// real and smooth are running sums along every axis: of the rows, and of the
	// rows spread over neighbouring cells.
	real, smooth []float64
}

func (g *grower) newLattice(inputs []int, intervals, classes int) *lattice {
	l := &lattice{width: classes + 1}
	length := l.width
	for _, j := range inputs {
		a := axis{input: j, cuts: g.columns[j].given, stride: length}
		if a.cuts == nil {
			a.cuts = discretize.Frequency(thinned(g.columns[j].Values), intervals)
		}
		l.axes, length = append(l.axes, a), length*(a.size()+1)
	}
	l.real = make([]float64, length)
	for i, class := range g.classes {
		cell := 0
		for _, a := range l.axes {
			cell += (a.cuts.Bin(g.columns[a.input].Values[i]) + 1) * a.stride
		}
		l.real[cell+classes]++
		if int(class) < classes {
			l.real[cell+int(class)]++
		}
	}
	// A cell's mix of classes is judged from about as far as the nearest rows lie,
	// and how many rows to expect there from farther off.
	spacing := math.Pow(float64(len(g.classes)), -1/float64(len(inputs)))
	l.smooth = l.blurred(spacing / 2)
	density := l.blurred(2 * spacing)
	for cell := 0; cell < length; cell += l.width {
		if rows := l.smooth[cell+classes]; rows > 1e-3 {
			for at := range l.width {
				l.smooth[cell+at] *= density[cell+classes] / rows
			}
		}
	}
	for _, a := range l.axes {
		for at := range length {
			if at/a.stride%(a.size()+1) > 0 {
				l.real[at] += l.real[at-a.stride]
				l.smooth[at] += l.smooth[at-a.stride]
			}
		}
	}
	return l
}

// blurred returns the counts under a Gaussian kernel whose deviation is the given
// share of each axis. It reflects at the ends, so no weight is lost there.
func (l *lattice) blurred(deviation float64) []float64 {
	table := l.real
	for _, a := range l.axes {
		size := a.size()
		sigma := deviation * float64(size)
		kernel, total := make([]float64, min(size, int(3*sigma))+1), 0.0
		for gap := range kernel {
			kernel[gap] = math.Exp(-float64(gap*gap) / (2 * sigma * sigma))
			total += kernel[gap] * float64(min(gap+1, 2))
		}
		next := make([]float64, len(table))
		for at, count := range table {
			from := at/a.stride%(size+1) - 1
			for gap := 1 - len(kernel); count > 0 && gap < len(kernel); gap++ {
				to := max(from+gap, -1-from-gap)
				to = min(to, 2*size-1-to)
				next[at+(to-from)*a.stride] += count * kernel[max(gap, -gap)] / total
			}
		}
		table = next
	}
	return table
}

// stretch is a run of an axis's intervals, from low up to but without high.
type stretch struct{ low, high int }

// sum writes a box's entries of a table, from the first on, to sums.
func (l *lattice) sum(table []float64, box []stretch, first int, sums []float64) {
	clear(sums)
	for corner := range 1 << len(box) {
		cell, sign := first, 1.0
		for d, s := range box {
			if corner>>d&1 == 0 {
				cell += s.high * l.axes[d].stride
			} else {
				cell, sign = cell+s.low*l.axes[d].stride, -sign
			}
		}
		for at, x := range table[cell:][:len(sums)] {
			sums[at] += sign * x
		}
	}
}

// conditions returns the ranges that bound a box.
func (l *lattice) conditions(box []stretch) (conditions []Condition) {
	for d, s := range box {
		a := &l.axes[d]
		c := Condition{Attribute: a.input}
		if s.low > 0 {
			c.Low = &a.cuts[s.low-1]
		}
		if s.high < a.size() {
			c.High = &a.cuts[s.high-1]
		}
		if c.Low != nil || c.High != nil {
			conditions = append(conditions, c)
		}
	}
	return conditions
}
