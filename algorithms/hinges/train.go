package hinges

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/blas/gonum"

	"github.com/reckon/reckon/algorithms/regress"
)

const (
	batchRows = 64
	// Adam's memory of the gradient, and of its square.
	momentumDecay = 0.9
	energyDecay   = 0.99
)

var blas gonum.Implementation

// weights are a network's numbers, or one number about each of them.
type weights struct {
	all []float32
	// hidden holds each unit's weights in turn, output each unit's weight in the
	// sum, and line the weights of a straight line beside the units.
	hidden, output, line []float32
}

func newWeights(width int) weights {
	all := make([]float32, (width+1)*units+width)
	return weights{all: all, hidden: all[:width*units], output: all[width*units:][:units], line: all[(width+1)*units:]}
}

// trainer fits a network by Adam (Kingma and Ba, 2015), a batch of rows at a time.
type trainer struct {
	*problem
	weights
	random *rand.Rand

	gradient         weights
	momentum, energy []float32
	steps            int
	// typicalMiss is where Huber's loss turns from squares to sizes.
	typicalMiss float32
	// values holds the units' values for the last row, and active lists those above zero.
	values []float32
	active []int
}

func newTrainer(p *problem, random *rand.Rand) *trainer {
	t := &trainer{problem: p, weights: newWeights(p.width), gradient: newWeights(p.width), random: random, typicalMiss: 0.5}
	t.momentum, t.energy = make([]float32, len(t.all)), make([]float32, len(t.all))
	t.values, t.active = make([]float32, units), make([]int, units+1)
	for k := range t.hidden {
		t.hidden[k] = float32(0.5 * random.NormFloat64() / math.Sqrt(float64(p.width)))
	}
	for u := range t.output {
		t.hidden[u*p.width], t.output[u] = float32(0.3*random.NormFloat64()), float32(0.1*random.NormFloat64())
	}
	return t
}

// forward returns the network's sum for a row. Four units at a time share each load of an input.
func (t *trainer) forward(x []float32) float32 {
	p := len(x)
	for u := 0; u < len(t.values); u += 4 {
		a, b, c, d := t.hidden[u*p:][:p], t.hidden[(u+1)*p:][:p], t.hidden[(u+2)*p:][:p], t.hidden[(u+3)*p:][:p]
		var sumA, sumB, sumC, sumD float32
		for j, v := range x {
			sumA += a[j] * v
			sumB += b[j] * v
			sumC += c[j] * v
			sumD += d[j] * v
		}
		*(*[4]float32)(t.values[u:]) = [4]float32{positive(sumA), positive(sumB), positive(sumC), positive(sumD)}
	}
	return blas.Sdot(len(t.values), t.values, 1, t.output, 1) + blas.Sdot(p, x, 1, t.line, 1)
}

// positive is max(x, 0) without a branch.
func positive(x float32) float32 {
	bits := math.Float32bits(x)
	return math.Float32frombits(bits &^ uint32(int32(bits)>>31))
}

// backward adds the last row's gradient, given the slope of its loss in the network's sum.
func (t *trainer) backward(x []float32, slope float32) {
	p := len(x)
	blas.Saxpy(len(t.values), slope, t.values, 1, t.gradient.output, 1)
	blas.Saxpy(p, slope, x, 1, t.gradient.line, 1)
	n := 0
	for u, v := range t.values {
		t.active[n] = u
		n += int(-math.Float32bits(v) >> 31) // 1 if v is above zero
	}
	active := t.active[:n]
	for ; len(active) >= 2; active = active[2:] {
		u, w := active[0], active[1]
		a, b := t.gradient.hidden[u*p:][:p], t.gradient.hidden[w*p:][:p]
		slopeA, slopeB := slope*t.output[u], slope*t.output[w]
		for j, v := range x {
			a[j] += slopeA * v
			b[j] += slopeB * v
		}
	}
	for _, u := range active {
		blas.Saxpy(p, slope*t.output[u], x, 1, t.gradient.hidden[u*p:], 1)
	}
}

// learn sets the gradient to that of a batch of rows.
func (t *trainer) learn(batch []int) {
	clear(t.gradient.all)
	var misses float32
	for _, i := range batch {
		x := t.row(i)
		sum := t.forward(x)
		var slope float32
		if t.task.Classes {
			slope = float32(regress.Probability(float64(sum))) - t.y[i]
		} else {
			miss := sum - t.y[i]
			misses += max(miss, -miss)
			slope = min(max(miss/t.typicalMiss, -1), 1)
		}
		if t.task.Weights != nil {
			slope *= float32(t.task.Weights[i])
		}
		t.backward(x, slope)
	}
	t.typicalMiss += 0.05*(misses/float32(len(batch))-t.typicalMiss) + 1e-9
}

// train visits about the given number of rows. The rate soon climbs to its peak, and then falls to zero.
func (t *trainer) train(ctx context.Context, rows []int, visits int, peak float64) error {
	rows = slices.Clone(rows)
	size := min(batchRows, len(rows))
	var waiting []int
	steps := visits / size
	for step := range steps {
		if len(waiting) < size {
			if err := ctx.Err(); err != nil {
				return err
			}
			t.random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
			waiting = rows
		}
		t.learn(waiting[:size])
		waiting = waiting[size:]
		progress := (float64(step) + 0.5) / float64(steps)
		t.update(peak * min(20*progress, 1-progress))
	}
	return nil
}

func (t *trainer) update(rate float64) {
	t.steps++
	warmed := func(decay float64) float64 { return 1 - math.Pow(decay, float64(t.steps)) }
	step, kept := float32(rate*math.Sqrt(warmed(energyDecay))/warmed(momentumDecay)), float32(1-rate*t.shrinkage)
	for k, g := range t.gradient.all {
		g += 1e-10 // keeps an idle weight's averages from becoming subnormal, and slow
		m, e := momentumDecay*t.momentum[k]+(1-momentumDecay)*g, energyDecay*t.energy[k]+(1-energyDecay)*g*g
		t.momentum[k], t.energy[k] = m, e
		t.all[k] = kept*t.all[k] - step*m/(float32(math.Sqrt(float64(e)))+1e-6)
	}
}
