package metrics

import (
	"math"
	"slices"
	"sort"
)

// ordered holds numbers in sorted runs, so that a window's median or spread
// costs about the square root of its size for each row that enters or leaves.
// Numbers wait unsorted until asked for, so a plain aggregate sorts just once.
type ordered struct {
	waiting []float64
	runs    []run
	n       int
}

const runLength = 512

// run is some sorted numbers with their sum above the first, and the sum of the
// gaps between every two of them.
type run struct {
	values    []float64
	sum, gaps float64
}

func newRun(values []float64) run {
	r := run{values: values}
	for i, x := range values {
		r.gaps += float64(i)*(x-values[0]) - r.sum
		r.sum += x - values[0]
	}
	return r
}

func (o *ordered) add(x float64) { o.waiting, o.n = append(o.waiting, x), o.n+1 }

// find returns the run that x belongs in, and its place there.
func (o *ordered) find(x float64) (at, place int) {
	at = sort.Search(len(o.runs)-1, func(i int) bool { return o.runs[i].values[len(o.runs[i].values)-1] >= x })
	place, _ = slices.BinarySearch(o.runs[at].values, x)
	return at, place
}

// replace puts sorted values in the place of the runs from start to end.
func (o *ordered) replace(start, end int, values []float64) {
	runs := make([]run, 0, 2)
	for len(values) > 2*runLength {
		runs, values = append(runs, newRun(values[:runLength:runLength])), values[runLength:]
	}
	if len(values) > 0 {
		runs = append(runs, newRun(values))
	}
	o.runs = slices.Replace(o.runs, start, end, runs...)
}

func (o *ordered) settle() {
	if len(o.runs) == 0 {
		slices.Sort(o.waiting)
		o.replace(0, 0, o.waiting)
		o.waiting = nil
	}
	for _, x := range o.waiting {
		at, place := o.find(x)
		o.replace(at, at+1, slices.Insert(o.runs[at].values, place, x))
	}
	o.waiting = o.waiting[:0]
}

func (o *ordered) remove(x float64) {
	o.settle()
	at, place := o.find(x)
	o.replace(at, at+1, slices.Delete(o.runs[at].values, place, place+1))
	o.n--
}

func (o *ordered) nth(k int) float64 {
	at := 0
	for ; k >= len(o.runs[at].values); at++ {
		k -= len(o.runs[at].values)
	}
	return o.runs[at].values[k]
}

func (o *ordered) median() float64 {
	o.settle()
	if o.n == 0 {
		return math.NaN()
	}
	return o.nth((o.n-1)/2)/2 + o.nth(o.n/2)/2
}

// gaps is the sum of the distances between every two numbers.
func (o *ordered) gaps() float64 {
	o.settle()
	var total, before, sumBefore float64
	for _, r := range o.runs {
		n := float64(len(r.values))
		sum := r.sum + n*(r.values[0]-o.runs[0].values[0])
		total += r.gaps + before*sum - n*sumBefore
		before, sumBefore = before+n, sumBefore+sum
	}
	return total
}
