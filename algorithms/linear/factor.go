package linear

import (
	"math"
	"slices"
)

// factor is the Cholesky factor R of the standardised cross-products of some
// columns and the target. Dropping a column takes a few rotations, which keeps
// backward selection at the cost of a single fit. gonum's factor cannot drop one.
type factor struct {
	columns []int     // positions in the moments
	r       []float64 // upper triangular, by rows, stride apart
	stride  int
}

// dependent is the share of a column's variance below which the columns before
// it are taken to explain it.
const dependent = 1e-11

// build factors the given columns, which must vary, with ridge added to their
// unit diagonal. With skip, it leaves out each one that depends on earlier ones.
func (f *factor) build(m *Moments, columns []int, scale []float64, ridge float64, skip bool) {
	f.stride = len(columns) + 1
	f.r = zeros(f.r, f.stride*f.stride+f.stride)
	f.columns = f.columns[:0]
	solved := f.r[f.stride*f.stride:]
	for i := range f.stride {
		column, diagonal := len(m.Terms), 1.0
		if i < len(columns) {
			column, diagonal = columns[i], 1+ridge
		}
		p := len(f.columns)
		for k, earlier := range f.columns {
			solved[k] = m.Cross(earlier, column) / scale[earlier] / scale[column]
		}
		for k := range p {
			row := f.r[k*f.stride : k*f.stride+p]
			x := solved[k] / row[k]
			solved[k], diagonal = x, diagonal-x*x
			for l := k + 1; l < p; l++ {
				solved[l] -= x * row[l]
			}
		}
		if i < len(columns) {
			if skip && diagonal < dependent {
				continue
			}
			f.columns, diagonal = append(f.columns, column), max(diagonal, ridge, 1e-16)
		}
		for k := range p {
			f.r[k*f.stride+p] = solved[k]
		}
		f.r[p*f.stride+p] = math.Sqrt(max(diagonal, 0))
	}
}

// without makes f the factor of from with the column at position drop removed.
func (f *factor) without(from *factor, drop int) {
	p := len(from.columns)
	f.columns = slices.Delete(append(f.columns[:0], from.columns...), drop, drop+1)
	f.stride = p
	f.r = zeros(f.r, (p+1)*p)
	for k := range p + 1 {
		row := from.r[k*from.stride : k*from.stride+p+1]
		copy(f.r[k*p:], row[:drop])
		copy(f.r[k*p+drop:], row[drop+1:])
	}
	for k := drop; k < p; k++ {
		upper, lower := f.r[k*p+k:(k+1)*p], f.r[(k+1)*p+k:(k+2)*p]
		length := math.Sqrt(upper[0]*upper[0] + lower[0]*lower[0])
		if length == 0 {
			continue
		}
		cos, sin := upper[0]/length, lower[0]/length
		for l := range upper {
			upper[l], lower[l] = cos*upper[l]+sin*lower[l], cos*lower[l]-sin*upper[l]
		}
	}
}

// solve returns the standardised coefficients, and the share of the target's
// variance that is left, the ridge's penalty included.
func (f *factor) solve(beta []float64) ([]float64, float64) {
	p := len(f.columns)
	beta = zeros(beta, p)
	for k := p - 1; k >= 0; k-- {
		row := f.r[k*f.stride : k*f.stride+p+1]
		sum := row[p]
		for l := k + 1; l < p; l++ {
			sum -= row[l] * beta[l]
		}
		beta[k] = sum / row[k]
	}
	left := f.r[p*f.stride+p]
	return beta, left * left
}
