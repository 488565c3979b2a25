package psp

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/network"
	"github.com/reckon/reckon/algorithms/parallel"
)

const (
	bitCount   = 3 // for each value
	inputCount = bitCount * (1 + len(Ratings))
	rangeCount = 10
)

// Networks is the published predictor: a formula gives the coding time, and
// three networks give the other phases as ratios to it.
type Networks struct {
	Options network.Options `json:"options"`
	// Scale multiplies CodeTime.
	Scale float64 `json:"scale"`
	// Ratios has a network for each of analysis, design and test that the
	// history holds.
	Ratios []Ratio `json:"ratios"`
	// Other is the median ratio of other time to coding time.
	Other  float64 `json:"other"`
	Spread Spread  `json:"spread"`
}

// Ratio predicts one phase's time as a ratio to coding time.
type Ratio struct {
	Phase int `json:"phase"`
	// Cuts are where each range but the first starts.
	Cuts [rangeCount - 1]float64 `json:"cuts"`
	// Published says that the ranges are the paper's, not of equal frequency.
	Published bool `json:"published"`
	// Values holds the ratio that each range stands for.
	Values  [rangeCount]float64 `json:"values"`
	Network network.Network     `json:"network"`
	Rows    int                 `json:"rows"`
	HeldOut int                 `json:"held_out"`
	Epochs  []network.Epoch     `json:"epochs"`
}

// bits spells 0 to 7 so that the count of ones never falls.
var bits = [8][bitCount]float64{{0, 0, 0}, {0, 0, 1}, {0, 1, 0}, {1, 0, 0}, {0, 1, 1}, {1, 0, 1}, {1, 1, 0}, {1, 1, 1}}

// encode gives three bits each to the size's range (below 400, then steps of
// 300) and the ratings.
func (p Plan) encode() (inputs [inputCount]float64) {
	copy(inputs[:], bits[int(min(max((p.LOC-100)/300, 0), 7))][:])
	for j := range p.Ratings {
		copy(inputs[bitCount*(1+j):], bits[int(math.Round(p.rating(j)))][:])
	}
	return inputs
}

// predict is Σ zᵢRᵢ / Σ zᵢ over the outputs z and the ranges' values R.
func (r *Ratio) predict(inputs []float64) float64 {
	var sum, weight float64
	for i, z := range r.Network.Outputs(inputs) {
		z = max(z, 1e-300) // outputs that are all 0 count equally
		sum, weight = sum+z*r.Values[i], weight+z
	}
	return sum / weight
}

func (m *Networks) minutes(p Plan) (minutes [Total + 1]float64) {
	inputs, code := p.encode(), m.Scale*CodeTime(p)
	minutes[Code], minutes[Other] = code, m.Other*code
	for i := range m.Ratios {
		minutes[m.Ratios[i].Phase] = code * m.Ratios[i].predict(inputs[:])
	}
	for _, x := range minutes[:Total] {
		minutes[Total] += x
	}
	return minutes
}

// ForNetworks returns the projects that the networks can learn from.
func (h History) ForNetworks() History {
	return slices.DeleteFunc(slices.Clone(h), func(p Project) bool { return !(p.LOC > 0) })
}

func fitNetworks(ctx context.Context, h History, o Options) (*Networks, error) {
	const fewestToHoldOut = 10
	rows := slices.Clone(h)
	rand.New(rand.NewPCG(o.Network.Seed, 0x707370)).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	held := 0
	if len(rows) >= fewestToHoldOut {
		held = int(o.HeldOut * float64(len(rows)))
	}
	heldOut, train := rows[:held], rows[held:]
	m := &Networks{Options: o.Network, Scale: 1}
	if o.Calibrate {
		scales := make([]float64, len(train))
		for i := range train {
			scales[i] = train[i].Minutes[Code] / CodeTime(train[i].Plan)
		}
		m.Scale = frame.Median(scales)
	}
	if others := train.ratios(Other); others != nil {
		m.Other = frame.Median(others)
	}
	for _, phase := range []int{Analysis, Design, Test} {
		if ratios := train.ratios(phase); ratios != nil {
			m.Ratios = append(m.Ratios, newRatio(phase, ratios))
		}
	}
	meter := parallel.Expect(ctx, len(m.Ratios)*o.Network.Epochs)
	err := parallel.For(ctx, len(m.Ratios), func(i int) error { return m.Ratios[i].train(ctx, train, heldOut, o.Network, meter) })
	if err != nil {
		return nil, err
	}
	if held == 0 {
		heldOut = train
	}
	var missed misses
	for i := range heldOut {
		predicted := m.minutes(heldOut[i].Plan)
		missed.add(&heldOut[i].Minutes, &predicted)
	}
	m.Spread = missed.spread(o.Start.Equations[bySize].Spreads[newcomer])
	return m, nil
}

func (h History) ratios(phase int) (ratios []float64) {
	for i := range h {
		if ratio := h[i].Minutes[phase] / h[i].Minutes[Code]; !math.IsNaN(ratio) {
			ratios = append(ratios, ratio)
		}
	}
	return ratios
}

// newRatio chooses a phase's ranges. The paper's fit a history unless its open
// last range would hold more than a fifth of it, or its first more than half.
func newRatio(phase int, ratios []float64) Ratio {
	slices.Sort(ratios)
	r, perUnit, n := Ratio{Phase: phase}, 10.0, len(ratios)
	if phase == Test {
		perUnit = 20
	}
	r.Published = ratios[(n-1)*4/5] < (rangeCount-1)/perUnit && ratios[n/2] >= 1/perUnit
	for i := range r.Cuts {
		r.Cuts[i] = ratios[(i+1)*n/rangeCount]
		if r.Published {
			r.Cuts[i] = float64(i+1) / perUnit
		}
	}
	low := 0.0
	for i := range r.Values {
		high, count := low+1/perUnit, len(ratios)
		if i < len(r.Cuts) {
			high = r.Cuts[i]
			count, _ = slices.BinarySearch(ratios, high)
		}
		r.Values[i] = (low + high) / 2
		if count > 0 {
			r.Values[i] = frame.Median(ratios[:count])
		}
		low, ratios = high, ratios[count:]
	}
	return r
}

func (r *Ratio) train(ctx context.Context, train, heldOut History, o network.Options, meter *parallel.Meter) (err error) {
	data, patterns := network.Data{Classes: rangeCount}, map[[inputCount]float64]int{}
	examples := func(h History) (rows []network.Row) {
		for i := range h {
			ratio, inputs := h[i].Minutes[r.Phase]/h[i].Minutes[Code], h[i].encode()
			if math.IsNaN(ratio) {
				continue
			}
			pattern, seen := patterns[inputs]
			if !seen {
				pattern, patterns[inputs] = len(data.Patterns), len(data.Patterns)
				data.Patterns = append(data.Patterns, slices.Clone(inputs[:]))
			}
			class := sort.Search(len(r.Cuts), func(c int) bool { return r.Cuts[c] > ratio })
			rows = append(rows, network.Row{Pattern: pattern, Class: class})
		}
		return rows
	}
	data.Train = examples(train)
	data.HeldOut = examples(heldOut)
	r.Rows, r.HeldOut = len(data.Train), len(data.HeldOut)
	o.Seed += uint64(r.Phase) << 32
	r.Network, r.Epochs, err = network.Train(ctx, data, o, meter)
	return err
}

func (m *Networks) validate() error {
	for _, r := range m.Ratios {
		if !slices.Contains([]int{Analysis, Design, Test}, r.Phase) || len(r.Epochs) == 0 {
			return errors.New("a network has no phase or no epochs")
		}
		if err := r.Network.Check(inputCount, rangeCount); err != nil {
			return err
		}
	}
	if m.Scale <= 0 || m.Other < 0 {
		return errors.New("its scale is out of range")
	}
	return nil
}
