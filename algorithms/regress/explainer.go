package regress

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/reckon/reckon/algorithms/frame"
)

// Explainer finds the Shapley values of many rows. A coalition is a set of inputs
// that are revealed while the rest count as missing. Every row meets the same
// coalitions, so each tree is walked once for all of them together, and parts them
// only where revealing an input changes the way.
type Explainer struct {
	model      *Model
	coalitions int
	// reveals holds, for each input, the coalitions that reveal it.
	reveals []bitset
	steps   []reveal
	orders  int
	// origins holds what each tree of an estimator gives a blank row. Most coalitions
	// end in that leaf, so a leaf counts only as its gap from it.
	origins map[*Estimator][]float64
}

// reveal is a step from one coalition to the one with an input more.
type reveal struct{ input, before, after int32 }

type bitset []uint64

// Explainer returns one that goroutines may share.
func (m *Model) Explainer() *Explainer {
	// Wide models get fewer orders, which keeps the work for a row in proportion.
	const mostSteps, leastOrders = 5000, 4
	inputs := len(m.Fields)
	x := &Explainer{model: m, coalitions: 1, reveals: make([]bitset, inputs), origins: map[*Estimator][]float64{}}
	// A coalition is known by the exclusive or of its inputs' random keys.
	keys, random := make([]uint64, inputs), rand.New(rand.NewPCG(1, 1))
	for j := range keys {
		keys[j] = random.Uint64()
	}
	known := map[uint64]int32{0: 0}
	for round := range min(reasonOrders, max(mostSteps/max(inputs, 1), leastOrders)) {
		order := frame.Shuffled(inputs, uint64(round))
		for range 2 {
			key := uint64(0)
			for k, j := range order {
				before := known[key]
				key ^= keys[j]
				if _, seen := known[key]; !seen {
					known[key] = x.add(order[:k+1])
				}
				x.steps = append(x.steps, reveal{int32(j), before, known[key]})
			}
			slices.Reverse(order)
			x.orders++
		}
	}
	for j := range x.reveals {
		x.reveals[j] = append(x.reveals[j], make(bitset, x.words()-len(x.reveals[j]))...)
	}
	blank := slices.Repeat([]float64{math.NaN()}, inputs)
	for _, e := range m.Estimators {
		for _, tree := range e.Trees {
			x.origins[e] = append(x.origins[e], blankValue(&tree.Leaf(blank).Equation, e.Terms))
		}
	}
	return x
}

func (x *Explainer) words() int { return (x.coalitions + 63) / 64 }

// add returns the number of a new coalition.
func (x *Explainer) add(inputs []int) int32 {
	at := x.coalitions
	x.coalitions++
	for _, j := range inputs {
		for len(x.reveals[j]) <= at/64 {
			x.reveals[j] = append(x.reveals[j], 0)
		}
		x.reveals[j][at/64] |= 1 << (at % 64)
	}
	return int32(at)
}

// Explain returns each input's Shapley value: how much revealing it moves the
// estimate, averaged over the orders in which the inputs could be revealed.
// The orders are sampled. That is exact for a linear model and for two inputs,
// and in every case the parts add up.
func (x *Explainer) Explain(row []float64) Reasons {
	m := x.model
	estimates := x.estimates(m.Estimators[0], row)
	own := m.Estimators[m.pick(row)]
	if own != m.Estimators[0] {
		for at, estimate := range x.estimates(own, row) {
			if x.reveals[m.By][at/64]&(1<<(at%64)) != 0 {
				estimates[at] = estimate
			}
		}
	}
	raw := own.unbounded(row)
	bounded, _ := own.bound(raw)
	r := Reasons{Baseline: estimates[0], Contributions: make([]float64, len(row)), Floor: bounded - raw, Lost: own.Errors.lost(row)}
	if r.Lost {
		r.Floor = own.Errors.Fallback.Estimate - raw
	}
	for _, step := range x.steps {
		if !frame.Missing(row[step.input]) {
			r.Contributions[step.input] += (estimates[step.after] - estimates[step.before]) / float64(x.orders)
		}
	}
	return r
}

// estimates returns what an estimator gives for each coalition, before any floor.
func (x *Explainer) estimates(e *Estimator, row []float64) []float64 {
	w := coalitionWalk{Explainer: x, terms: e.Terms, row: row, sums: make([]float64, 64*x.words()), gains: make([]float64, len(e.Terms))}
	for k := range e.Terms {
		w.gains[k] = e.Terms[k].Value(row[e.Terms[k].Input]) - e.Terms[k].Fill
	}
	all := slices.Repeat(bitset{math.MaxUint64}, x.words())
	origins, blank := x.origins[e], 0.0
	for k, tree := range e.Trees {
		w.origin = origins[k]
		blank += w.origin
		w.descend(tree, 0, all, 0)
	}
	w.addUnits(e.Units, all)
	for at, sum := range w.sums {
		w.sums[at] = e.raw(blank + sum)
	}
	return w.sums[:x.coalitions]
}

// coalitionWalk adds up trees for one row.
type coalitionWalk struct {
	*Explainer
	terms []Term
	row   []float64
	// gains hold how far each term moves when its input is revealed.
	gains, sums []float64
	// origin is what the current tree gives a blank row.
	origin float64
	// spare holds a set for each depth of parting.
	spare []bitset
}

// descend takes some coalitions from a node down to their leaves.
func (w *coalitionWalk) descend(tree Tree, at int, here bitset, depth int) {
	child := func(left bool) int {
		if left {
			return at + 1
		}
		return tree[at].Right
	}
	for tree[at].Right != 0 && tree[at].Left(w.row[tree[at].Input]) == tree[at].MissingLeft {
		at = child(tree[at].MissingLeft)
	}
	node := &tree[at]
	if node.Right == 0 {
		w.addEquation(w.sums, &node.Equation, w.origin, here)
		return
	}
	if depth == len(w.spare) {
		w.spare = append(w.spare, make(bitset, len(here)))
	}
	part := w.spare[depth]
	if part.intersect(here, w.reveals[node.Input], 0) {
		w.descend(tree, child(!node.MissingLeft), part, depth+1)
	}
	if part.intersect(here, w.reveals[node.Input], math.MaxUint64) {
		w.descend(tree, child(node.MissingLeft), part, depth+1)
	}
}

// intersect sets s to what a shares with b, whose bits flip turns over, and reports whether that is anything.
func (s bitset) intersect(a, b bitset, flip uint64) bool {
	var union uint64
	for i := range s {
		s[i] = a[i] & (b[i] ^ flip)
		union |= s[i]
	}
	return union != 0
}

func (w *coalitionWalk) addUnits(units []Unit, all bitset) {
	if units == nil {
		return
	}
	levels := make([]float64, len(w.sums))
	for k := range units {
		clear(levels)
		w.addEquation(levels, &units[k].Equation, 0, all)
		for at, level := range levels {
			w.sums[at] += units[k].Weight * max(level, 0)
		}
	}
}

func blankValue(e *Equation, terms []Term) float64 {
	value := e.Intercept
	for k, term := range e.Terms {
		value += e.Coefficients[k] * terms[term].Fill
	}
	return value
}

// addEquation adds an equation's value, less an origin, to the sums of some coalitions.
func (w *coalitionWalk) addEquation(sums []float64, e *Equation, origin float64, here bitset) {
	for k, term := range e.Terms {
		if w.gains[term] != 0 {
			addTo(sums, here, w.reveals[w.terms[term].Input], e.Coefficients[k]*w.gains[term])
		}
	}
	if gap := blankValue(e, w.terms) - origin; gap != 0 {
		addTo(sums, here, here, gap)
	}
}

// addTo adds a value to the sums of the coalitions that are in both sets.
func addTo(sums []float64, a, b bitset, value float64) {
	for i := range a {
		block := (*[64]float64)(sums[64*i:])
		for word := a[i] & b[i]; word != 0; word &= word - 1 {
			block[bits.TrailingZeros64(word)&63] += value
		}
	}
}
