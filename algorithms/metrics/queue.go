package metrics

import (
	"slices"

	"github.com/reckon/reckon/algorithms/moments"
)

// summary describes some numbers. Their plain sum is exact for whole ones.
type summary struct {
	moments.Moments
	sum float64
}

func (s summary) merge(other summary) summary {
	return summary{s.Pool(other.Moments), s.sum + other.sum}
}

func single(x float64) summary { return summary{moments.Moments{N: 1, Mean: x}, x} }

// queue summarises numbers that leave in the order they came. It keeps two
// stacks and never subtracts, so a huge error leaves no trace once it has gone.
type queue struct {
	newer    []float64
	ofNewer  summary
	suffixes []summary // of the older numbers; the last covers them all
}

func (q *queue) push(x float64) {
	q.newer, q.ofNewer = append(q.newer, x), q.ofNewer.merge(single(x))
}

func (q *queue) pop() {
	if len(q.suffixes) == 0 {
		var s summary
		for _, v := range slices.Backward(q.newer) {
			s = s.merge(single(v))
			q.suffixes = append(q.suffixes, s)
		}
		q.newer, q.ofNewer = q.newer[:0], summary{}
	}
	q.suffixes = q.suffixes[:len(q.suffixes)-1]
}

func (q *queue) summary() summary {
	if len(q.suffixes) == 0 {
		return q.ofNewer
	}
	return q.ofNewer.merge(q.suffixes[len(q.suffixes)-1])
}
