package linear

import (
	"gonum.org/v1/gonum/floats"

	"github.com/reckon/reckon/algorithms/regress"
)

// Moments are the means and centred cross-products of some terms and, last, the
// target. They are all that a least-squares fit needs from its rows, and those
// of two sets of rows merge.
type Moments struct {
	// Terms are positions in the design, ascending.
	Terms []int
	Rows  int
	mean  []float64
	cross []float64 // the upper triangle of a square matrix
	block []float64
}

// blockRows is how many rows are centred and multiplied at a time.
const blockRows = 256

// Reset empties m and makes it cover the given terms.
func (m *Moments) Reset(terms []int) {
	size := len(terms) + 1
	m.Terms, m.Rows = terms, 0
	m.mean, m.cross = zeros(m.mean, size), zeros(m.cross, size*size)
}

// zeros returns n zeros, in the memory of buffer where that is large enough.
func zeros(buffer []float64, n int) []float64 {
	if cap(buffer) < n {
		return make([]float64, n)
	}
	clear(buffer[:n])
	return buffer[:n]
}

// Add takes in more rows.
func (m *Moments) Add(d *regress.Design, rows []int32) {
	size := len(m.mean)
	if need := size * (min(len(rows), blockRows) + 1); cap(m.block) < need {
		m.block = make([]float64, need)
	}
	for len(rows) > 0 {
		part := rows[:min(len(rows), blockRows)]
		n := len(part)
		rows = rows[n:]
		block, means := m.block[:size*n], m.block[size*n:size*(n+1)]
		for j := range size {
			column := block[j*n : (j+1)*n]
			if j < len(m.Terms) {
				d.Gather(m.Terms[j], part, column)
			} else {
				for i, row := range part {
					column[i] = d.Y[row]
				}
			}
			means[j] = centre(column)
		}
		for j := range size {
			column, out := block[j*n:(j+1)*n], m.cross[j*size:(j+1)*size]
			for k := j; k < size; k++ {
				out[k] += floats.Dot(column, block[k*n:(k+1)*n])
			}
		}
		m.shift(means, n)
	}
}

// centre subtracts the mean and returns it. A constant becomes exactly zero.
func centre(values []float64) float64 {
	origin, sum := values[0], 0.0
	for _, x := range values {
		sum += x - origin
	}
	offset := sum / float64(len(values))
	for i, x := range values {
		values[i] = x - origin - offset
	}
	return origin + offset
}

// Merge takes in the moments of other rows over the same terms.
func (m *Moments) Merge(other *Moments) {
	floats.Add(m.cross, other.cross)
	m.shift(other.mean, other.Rows)
}

// shift accounts for n rows with the given means, whose own cross-products are
// already added (Chan, Golub and LeVeque, 1979).
func (m *Moments) shift(means []float64, n int) {
	before, size := m.Rows, len(m.mean)
	m.Rows += n
	if before == 0 {
		copy(m.mean, means)
		return
	}
	share := float64(n) / float64(m.Rows)
	for j := range size {
		step := means[j] - m.mean[j]
		weighted, out := step*float64(before)*share, m.cross[j*size:(j+1)*size]
		for k := j; k < size; k++ {
			out[k] += weighted * (means[k] - m.mean[k])
		}
		m.mean[j] += step * share
	}
}

// Cross returns the centred cross-product at two positions, the target's being
// len(m.Terms).
func (m *Moments) Cross(j, k int) float64 { return m.cross[min(j, k)*len(m.mean)+max(j, k)] }

// Mean returns the mean at a position.
func (m *Moments) Mean(j int) float64 { return m.mean[j] }
