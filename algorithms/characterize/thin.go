package characterize

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/parallel"
	"github.com/reckon/reckon/algorithms/regress"
)

const (
	// Up to this many rows, one goes at a time. A larger table loses its surplus
	// in this many batches.
	singleRows = 1000
	batches    = 48
	// The removals that the loss's slope favours most are priced exactly.
	shortlist = 24
	// A sample of this many rows settles a linear fit well enough to price the rest by.
	panelRows = 40_000
	// Rows are priced this many at a time.
	block = 2048
)

// thinning is the removal of rows in progress.
type thinning struct {
	x frame.Frame
	// y is the target on the scale that it is fitted on.
	y              []float64
	zones, surplus []int
	gone           []bool
	// The panel is made of panelRows, which are all the rows or a sample.
	panel     *panel
	panelRows []int
	// candidates are the rows that may still go, and prices what the removal of each would add to the loss.
	candidates []int
	prices     []float64
}

// thin returns the rows that remain once each zone has lost its surplus.
func thin(ctx context.Context, data regress.Data, logs regress.Logs, zones, surplus []int) ([]int, error) {
	n := len(data.Y)
	t := &thinning{
		x: data.X, y: regress.NewTask(frame.Frame{}, data.Y, logs).Y, zones: zones, surplus: surplus, gone: make([]bool, n),
		panelRows: frame.Sample(n, panelRows, rand.New(rand.NewPCG(1, 1))), candidates: frame.Sequence(n), prices: make([]float64, n),
	}
	t.panel = newPanel(data.Take(t.panelRows), logs)
	total := 0
	for _, rows := range surplus {
		total += rows
	}
	batch, meter := 1, parallel.Expect(ctx, total)
	if n > singleRows {
		batch = (total + batches - 1) / batches
	}
	for ; total > 0; total -= batch {
		if err := t.price(ctx); err != nil {
			return nil, err
		}
		if n > singleRows {
			t.removeCheapest(min(batch, total))
		} else {
			t.removeBest()
		}
		meter.Advance(batch)
	}
	return slices.DeleteFunc(frame.Sequence(n), func(i int) bool { return t.gone[i] }), nil
}

// price refits the panel's kept rows, and prices each candidate by the slope of the
// loss. Removing row i moves the coefficients by −A⁻¹xᵢeᵢ/(1 − hᵢ), where A is the
// cross-products, e the residual and h the leverage, which is left out here.
func (t *thinning) price(ctx context.Context) error {
	kept := slices.DeleteFunc(frame.Sequence(len(t.panelRows)), func(k int) bool { return t.gone[t.panelRows[k]] })
	if len(kept) == 0 {
		kept = frame.Sequence(len(t.panelRows))
	}
	if err := t.panel.fit(ctx, kept); err != nil {
		return err
	}
	t.candidates = slices.DeleteFunc(t.candidates, func(i int) bool { return t.gone[i] || t.surplus[t.zones[i]] == 0 })
	t.prices = t.prices[:len(t.candidates)]
	fit, pull := t.panel.equation, t.panel.pull()
	effects := effectsOf(t.panel.terms, fit, pull)
	return parallel.Blocks(ctx, len(t.candidates), block, func(start, end int) error {
		rows := t.candidates[start:end]
		var room [block]effect
		sums := room[:len(rows)]
		for _, e := range effects {
			e.addTo(sums, t.x.Columns[e.term.Input].Values, rows)
		}
		for k, i := range rows {
			residual := t.y[i] - fit.Intercept - sums[k].fit
			t.prices[start+k] = -residual * (pull.Intercept + sums[k].pull)
		}
		return nil
	})
}

func (t *thinning) remove(row int) {
	t.gone[row] = true
	t.surplus[t.zones[row]]--
}

// removeCheapest removes the cheapest candidates whose zones can spare them.
func (t *thinning) removeCheapest(count int) {
	for _, k := range cheapest(t.prices, 2*count) {
		if row := t.candidates[k]; count > 0 && t.surplus[t.zones[row]] > 0 {
			t.remove(row)
			count--
		}
	}
	if count == 0 {
		return
	}
	// Their zones filled up on the way, so look among the others.
	left := 0
	for k, row := range t.candidates {
		if !t.gone[row] && t.surplus[t.zones[row]] > 0 {
			t.candidates[left], t.prices[left] = row, t.prices[k]
			left++
		}
	}
	t.candidates, t.prices = t.candidates[:left], t.prices[:left]
	t.removeCheapest(count)
}

// cheapest returns the positions of about count of the lowest prices, lowest first.
func cheapest(prices []float64, count int) []int {
	const glimpse = 4096
	stride := len(prices)/glimpse + 1
	var seen []float64
	for k := 0; k < len(prices); k += stride {
		seen = append(seen, prices[k])
	}
	limit := frame.Nth(seen, min(count/stride, len(seen)-1))
	var low []int
	for k, price := range prices {
		if !(price > limit) {
			low = append(low, k)
		}
	}
	ordered := make([]int, len(low))
	for rank, at := range frame.Order(frame.Take(prices, low)) {
		ordered[rank] = low[at]
	}
	return ordered
}

// removeBest removes the one row that lowers the loss most. The panel holds every row.
func (t *thinning) removeBest() {
	order := frame.Order(t.prices)
	best, least := t.candidates[order[0]], math.Inf(1)
	for _, k := range order[:min(len(order), shortlist)] {
		row := t.candidates[k]
		if loss := t.panel.lossWithout(row, t.y[row]); loss < least {
			best, least = row, loss
		}
	}
	t.remove(best)
}
