package m5p

import "math"

// prune makes a node a leaf when its own equation does as well as its subtree,
// allowing for the parameters of each.
func (t *tree) prune(n *node) {
	n.sse, n.size = n.left.sse+n.right.sse, n.left.size+n.right.size+1
	size := 1
	for _, coefficient := range n.model.Coefficients {
		if coefficient != 0 {
			size++
		}
	}
	own, below := adjustedError(n.modelSSE, n.rows, size), adjustedError(n.sse, n.rows, n.size)
	if !t.Weka {
		below *= 1 + 1e-9 // a tie must not turn on rounding
	}
	if t.Prune && (own <= below || own < 1e-5*t.deviation) {
		n.left, n.right, n.sse, n.size = nil, nil, n.modelSSE, size
	}
}

// adjustedError is the training RMSE, raised for v parameters on n rows.
func adjustedError(sse float64, n, v int) float64 {
	rmse := math.Sqrt(sse / float64(n))
	if n <= v {
		return 10 * rmse
	}
	return rmse * float64(n+2*v) / float64(n-v)
}
