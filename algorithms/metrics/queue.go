package metrics

// summary describes some numbers.
type summary struct {
	n, sum, mean float64
	squares      float64 // around the mean
}

func (a summary) merge(b summary) summary {
	if a.n == 0 {
		return b
	}
	n, step := a.n+b.n, b.mean-a.mean
	return summary{n, a.sum + b.sum, a.mean + step*b.n/n, a.squares + b.squares + step*step*a.n*b.n/n}
}

// queue summarises numbers that leave in the order they came. It keeps two
// stacks and never subtracts, so a huge error leaves no trace once it has gone.
type queue struct {
	newer    []float64
	ofNewer  summary
	suffixes []summary // of the older numbers; the last covers them all
}

func (q *queue) push(x float64) {
	q.newer, q.ofNewer = append(q.newer, x), q.ofNewer.merge(summary{1, x, x, 0})
}

func (q *queue) pop() {
	if len(q.suffixes) == 0 {
		var s summary
		for i := len(q.newer) - 1; i >= 0; i-- {
			s = s.merge(summary{1, q.newer[i], q.newer[i], 0})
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
