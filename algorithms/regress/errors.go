package regress

import (
	"cmp"
	"math"
	"slices"

	"github.com/reckon/reckon/algorithms/frame"
)

// Errors often grow or shrink with the estimate, so they are kept apart for up to
// mostBands bands of estimates, each with at least bandRows residuals.
const (
	mostBands = 8
	bandRows  = 100
	// keptMisses is the most misses that a model lists.
	keptMisses = 2000
	// mostWidening limits how much wider an estimate gets for lying beyond the history.
	mostWidening = 4
)

// Errors are an estimator's misses on rows that it had not seen, and what was
// learnt from them.
type Errors struct {
	// Ratio says that a residual is ln(actual ÷ prediction), as it is for a target
	// that is never negative, and not actual − prediction. The pools measure a
	// ratio from no less than Least, since one from an estimate that landed near
	// zero would be enormous when carried to any other row.
	Ratio bool    `json:"ratio,omitempty"`
	Least float64 `json:"least,omitempty"`
	// Predictions and Residuals list the misses, or a sample, in order of the prediction.
	Predictions []float64 `json:"predictions"`
	Residuals   []float64 `json:"residuals"`
	// Rows are the listed misses' positions in the fit's data. They are not stored.
	Rows []int `json:"-"`
	// Leaves are the positions of their leaves, in a model of one tree.
	Leaves []int `json:"leaves,omitempty"`

	// Bands hold the residuals of rows of scale 1. Format 1 stores none, and
	// leaves them to be cut from the list.
	Bands []Band `json:"bands,omitempty"`
	// Below and Above are sums of trees that give a row's scale on each side; without any it is 1.
	Below []Tree `json:"below,omitempty"`
	Above []Tree `json:"above,omitempty"`
	// Blanks say how much is lost with each input, and Blind how much the mean squared
	// residual grows when all are missing.
	Blanks []Blank `json:"blanks,omitempty"`
	Blind  float64 `json:"blind,omitempty"`
	// Fallback, if set, serves rows that lack too much.
	Fallback *Fallback `json:"fallback,omitempty"`
	// Span is the least and greatest outcome in the history.
	Span []float64 `json:"span,omitempty"`
	// Shared is the share of a row's spread that all coming rows have in common.
	Shared float64 `json:"shared,omitempty"`

	bands  []Band
	scaler *scaler
	steps  *Steps // the estimator's
}

// Band is the residuals of the estimates up to a limit.
type Band struct {
	Limit float64 `json:"limit"`
	Pool
}

// miss is one held-out row.
type miss struct {
	row                  int
	prediction, residual float64
	zero                 bool // the outcome was zero, which no ratio leads to
}

func residualsOf(misses []miss) []float64 {
	residuals := make([]float64, len(misses))
	for i, m := range misses {
		residuals[i] = m.residual
	}
	return residuals
}

// base is the estimate that residuals are measured from.
func (e *Errors) base(estimate float64) float64 {
	if e.Least > 0 {
		return math.Hypot(estimate, e.Least)
	}
	return estimate
}

func (e *Errors) residual(estimate, outcome float64) float64 {
	if e.Ratio {
		return math.Log(outcome) - math.Log(e.base(estimate))
	}
	return outcome - estimate
}

func (e *Errors) outcome(estimate, residual float64) float64 {
	if e.Ratio {
		return e.base(estimate) * math.Exp(residual)
	}
	return estimate + residual
}

// tidy sheds the digits of a ratio that only take up room.
func (e *Errors) tidy(residual float64) float64 {
	if e.Ratio && math.Abs(residual) > 1e-3 {
		return math.Round(residual*1e6) / 1e6
	}
	return residual
}

// positive returns x or, where a ratio needs it, what stands for zero.
func (e *Errors) positive(x, zero float64) float64 {
	if e.Ratio {
		return cmp.Or(x, zero)
	}
	return x
}

// missesOf returns the misses of some predictions, in their order.
func (e *Errors) missesOf(y []float64, held heldOut, zero float64) []miss {
	misses := make([]miss, len(held.rows))
	for k, i := range held.rows {
		prediction := held.predictions[k]
		misses[k] = miss{row: i, prediction: prediction, residual: e.tidy(e.residual(prediction, e.positive(y[i], zero))), zero: e.Ratio && y[i] == 0}
	}
	slices.SortStableFunc(misses, func(a, b miss) int {
		return cmp.Compare(e.positive(a.prediction, zero), e.positive(b.prediction, zero))
	})
	return misses
}

// list keeps a sample of the misses.
func (e *Errors) list(y []float64, misses []miss, zero float64) {
	plain := Errors{Ratio: e.Ratio}
	for _, m := range spaced(misses, keptMisses) {
		prediction := e.positive(m.prediction, zero)
		e.Predictions, e.Rows = append(e.Predictions, prediction), append(e.Rows, m.row)
		e.Residuals = append(e.Residuals, e.tidy(plain.residual(prediction, e.positive(y[m.row], zero))))
	}
}

// spaced returns at most size of the items, evenly spaced.
func spaced[T any](items []T, size int) []T {
	kept := make([]T, min(len(items), size))
	for k := range kept {
		kept[k] = items[k*len(items)/len(kept)]
	}
	return kept
}

// bandEnds cuts n misses into bands of equal size.
func bandEnds(n int, level float64) []int {
	ends := make([]int, min(max(n/max(bandRows, 5*RowsFor(level)), 1), mostBands))
	for b := range ends {
		ends[b] = (b + 1) * n / len(ends)
	}
	return ends
}

// inBands cuts misses, in order of their predictions, into bands. The highest
// estimates make up most of any total, so their band is cut again while it can be.
func inBands(misses []miss, level float64) [][]miss {
	var bands [][]miss
	start := 0
	for _, end := range bandEnds(len(misses), level) {
		bands, start = append(bands, misses[start:end]), end
	}
	least := max(3*bandRows/4, 3*RowsFor(level))
	for top := bands[len(bands)-1]; len(bands) >= mostBands && len(top) >= 3*least; top = bands[len(bands)-1] {
		cut := 2 * len(top) / 3
		bands = append(bands[:len(bands)-1], top[:cut], top[cut:])
	}
	return bands
}

// doubtTheLargest stretches the low side of the bands that were cut from the top one.
// The largest work has the fewest precedents, and the next may be larger still.
// Their high side, and so their mean, stays as it was measured.
func doubtTheLargest(bands [][]miss) {
	const doubt = 8
	for _, band := range bands[min(mostBands, len(bands)):] {
		for k, m := range band {
			band[k].residual += min(m.residual, 0) * doubt / math.Sqrt(float64(len(band)))
		}
	}
}

// limitAt has a margin, which keeps an estimate that equals the limit in its band in any unit.
func limitAt(prediction float64) float64 { return prediction + 1e-9*math.Abs(prediction) }

// bandsFromList makes the bands of a model of format 1.
func (e *Errors) bandsFromList(level float64) (bands []Band) {
	start := 0
	for _, end := range bandEnds(len(e.Residuals), level) {
		residuals := slices.Sorted(slices.Values(e.Residuals[start:end]))
		bands, start = append(bands, Band{Limit: limitAt(e.Predictions[end-1]), Residuals: residuals}), end
	}
	return bands
}

// prepare works out the shape of every pool.
func (e *Errors) prepare(level float64) {
	e.bands, e.scaler = e.Bands, newScaler(e.Below, e.Above)
	if len(e.bands) == 0 && len(e.Residuals) >= leastHeldOut {
		e.bands = e.bandsFromList(level)
	}
	for b := range e.bands {
		e.bands[b].prepare(level, e.Ratio)
	}
	if e.Fallback != nil {
		e.Fallback.prepare(level, e.Ratio)
	}
	for _, blank := range e.Blanks {
		if blank.Pool != nil {
			blank.Pool.prepare(level, e.Ratio)
		}
	}
}

// distribution returns the outcomes of a row with the given estimate.
func (e *Errors) distribution(row []float64, estimate float64) Distribution {
	d := Distribution{errors: e, estimate: estimate, scale: unscaled}
	if len(e.bands) == 0 {
		return d
	}
	if e.lost(row) {
		d.pool = &e.Fallback.Pool
		return d
	}
	pool, added := e.unknowns(row)
	if pool == nil {
		bands := e.bands
		for len(bands) > 1 && estimate > bands[0].Limit {
			bands = bands[1:]
		}
		pool, d.scale = &bands[0].Pool, e.scaler.of(row)
	}
	d.pool = pool
	if added > 0 && pool.square > 0 {
		doubt := math.Sqrt(added / pool.square)
		d.scale = scales{math.Hypot(d.scale.below, doubt), math.Hypot(d.scale.above, doubt)}
	}
	widening := e.widening(estimate)
	d.scale = scales{d.scale.below * widening, d.scale.above * widening}
	return d
}

// widening is how much less is known about an estimate that lies beyond every
// past outcome. As with a line's leverage, it grows with the distance.
func (e *Errors) widening(estimate float64) float64 {
	if e.Span == nil {
		return 1
	}
	low, high := e.base(e.Span[0]), e.Span[1]
	estimate = e.base(estimate)
	if estimate >= low && estimate <= high || low >= high {
		return 1
	}
	beyond := e.residual(min(max(estimate, low), high), estimate) / e.residual(low, high)
	return min(math.Hypot(1, 4*beyond), mostWidening)
}

// medianMiss is the typical miss: a share of the actual value for ratios, and otherwise in its units.
func (e *Errors) medianMiss() float64 {
	misses := make([]float64, len(e.Residuals))
	for i, residual := range e.Residuals {
		if e.Ratio {
			residual = math.Expm1(-residual)
		}
		misses[i] = math.Abs(residual)
	}
	return frame.Median(misses)
}
