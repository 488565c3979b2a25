package boost

import (
	"cmp"
	"slices"
)

// sums packs a gradient above a curvature, both scaled to whole numbers, so
// that one addition serves both and no order of adding changes the result.
type sums int64

const (
	// The largest curvature and gradient of one row. A window's rows cannot overflow either part.
	unitCurvature = 1 << 11
	unitGradient  = 1 << 18
	curvatureBits = 28
	curvatureMask = 1<<curvatureBits - 1
)

func (s sums) gradient() float64  { return float64(s >> curvatureBits) }
func (s sums) curvature() float64 { return float64(s & curvatureMask) }

// histogram holds the sums of one column's bins, over the rows of a leaf.
type histogram [mostBins + 1]sums

// columnsAtOnce is how many histograms one pass over the rows fills.
const columnsAtOnce = 4

// fill adds some rows to the histograms of up to columnsAtOnce columns.
func fill(histograms []histogram, columns []*binColumn, positions []uint16, rows []sums) {
	if len(columns) == columnsAtOnce {
		h, a, b, c, d := (*[columnsAtOnce]histogram)(histograms), columns[0], columns[1], columns[2], columns[3]
		_, _, _, _ = a[0], b[0], c[0], d[0]
		for _, i := range positions {
			s := rows[i]
			h[0][a[i]] += s
			h[1][b[i]] += s
			h[2][c[i]] += s
			h[3][d[i]] += s
		}
		return
	}
	if len(columns) >= 2 {
		h, a, b := (*[2]histogram)(histograms), columns[0], columns[1]
		_, _ = a[0], b[0]
		for _, i := range positions {
			s := rows[i]
			h[0][a[i]] += s
			h[1][b[i]] += s
		}
		histograms, columns = histograms[2:], columns[2:]
	}
	if len(columns) == 1 {
		h, a := &histograms[0], columns[0]
		for _, i := range positions {
			h[a[i]] += rows[i]
		}
	}
}

// sides has a 1 for each bin that goes left.
type sides [mostBins + 1]uint8

// split is a way to part a leaf by one column.
type split struct {
	// score is the sum over both sides of gradient² ÷ curvature, or 0 for no split.
	score  float64
	column int
	// upTo is the last bin that goes left or, for a category, how many of its ranked bins do.
	upTo int
	left sums
	// missingLeft says that left includes the missing numbers.
	missingLeft bool
}

// judge scores the splits of one leaf. Its fields are in the units of sums.
type judge struct {
	total sums
	// least is the curvature that a side needs, and ridge is added to each side's.
	least, ridge float64
	// row is an average row's curvature, and noise is the gain of a split by chance.
	row, noise float64
}

func (j *judge) unsplit() float64 {
	return j.total.gradient() * j.total.gradient() / (j.total.curvature() + j.ridge)
}

func (j *judge) score(left sums) float64 {
	right := j.total - left
	a, b := left.curvature(), right.curvature()
	if a < j.least || b < j.least {
		return 0
	}
	a, b = a+j.ridge, b+j.ridge
	return (left.gradient()*left.gradient()*b + right.gradient()*right.gradient()*a) / (a * b)
}

// accumulate turns a numeric column's histogram into running totals from bin 1.
func (h *histogram) accumulate(last int) {
	var total sums
	known := h[1 : last+1]
	for b, s := range known {
		total += s
		known[b] = total
	}
}

// cutNumbers returns the best cut of a histogram of running totals. Missing
// values are tried on each side.
func (j *judge) cutNumbers(h *histogram, last int, chance uint32) split {
	best := j.bestCut(h, last, 0, chance)
	if missing := h[missingBin]; missing != 0 {
		other := j.bestCut(h, last, missing, chance)
		if other.score > best.score {
			best, best.missingLeft = other, true
		}
	}
	return best
}

// bestCut tries evenly spaced cuts from a random start, with extra on the left.
// Trying few in a small leaf is quicker, and fits less of its noise.
func (j *judge) bestCut(h *histogram, last int, extra sums, chance uint32) split {
	const leastCuts, rowsPerCut = 8, 64
	first := 1 + h.binsBelow(last, j.least-extra.curvature())
	end := h.binsBelow(last, j.total.curvature()-j.least-extra.curvature()+1)
	if first > end {
		return split{}
	}
	step := 1 + (end-first)/(leastCuts+int(j.total.curvature()/j.row/rowsPerCut))
	score, upTo := 0.0, 0
	for b := first + int(chance%uint32(step)); b <= end; b += step {
		if s := j.score(h[uint8(b)] + extra); s > score {
			score, upTo = s, b
		}
	}
	return split{score: score, upTo: upTo, left: h[upTo] + extra}
}

// binsBelow counts the bins, from 1 to last, whose running curvature is below a limit.
func (h *histogram) binsBelow(last int, limit float64) int {
	count, whole := 0, sums(limit)
	for size := last + 1; size > 1; size -= size / 2 {
		below := int(h[uint8(count+size/2)]&curvatureMask-whole) >> 63 // all ones, or zero
		count += size / 2 & below
	}
	return count
}

// rankedBin is a bin of a category, with its rows' mean gradient.
type rankedBin struct {
	bin  int
	mean float64
}

// rank orders the bins of a category that have enough rows by their mean
// gradient, which is drawn toward the leaf's. The bins with too few rows stand
// together, as the missing bin, whose sums it returns.
func (j *judge) rank(h *histogram, last int, ranked []rankedBin) ([]rankedBin, sums) {
	const priorRows = 10
	prior, overall := priorRows*j.row, j.total.gradient()/(j.total.curvature()+j.ridge)
	mean := func(s sums) float64 { return (s.gradient() + prior*overall) / (s.curvature() + prior) }
	rest := h[missingBin]
	for b := 1; b <= last; b++ {
		if h[b].curvature() < j.least/2 {
			rest += h[b]
		} else {
			ranked = append(ranked, rankedBin{b, mean(h[b])})
		}
	}
	ranked = append(ranked, rankedBin{missingBin, mean(rest)})
	slices.SortFunc(ranked, func(a, b rankedBin) int { return cmp.Or(cmp.Compare(a.mean, b.mean), a.bin-b.bin) })
	return ranked, rest
}

// cutLevels returns the best cut of a category's ranked bins (Fisher, 1958).
func (j *judge) cutLevels(h *histogram, last int, scratch []rankedBin) split {
	ranked, rest := j.rank(h, last, scratch)
	var best split
	var left sums
	for k, r := range ranked {
		if r.bin == missingBin {
			left += rest
		} else {
			left += h[r.bin]
		}
		if score := j.score(left); score > best.score {
			best = split{score: score, upTo: k + 1, left: left}
		}
	}
	// Many levels can be ranked to gain by chance alone, which a number cannot.
	const chancePerLevel = 0.3
	best.score -= chancePerLevel * j.noise * float64(max(len(ranked)-3, 0))
	return best
}

// sides returns the side that each of a column's bins takes under a split.
func (j *judge) sides(s split, h *histogram, c *column) *sides {
	left := new(sides)
	if c.levels == nil {
		for b := 1; b <= s.upTo; b++ {
			left[b] = 1
		}
		// With no missing value to learn from, one follows the median.
		if s.missingLeft || h[missingBin] == 0 && c.typical <= s.upTo {
			left[missingBin] = 1
		}
		return left
	}
	ranked, _ := j.rank(h, c.last, nil)
	if slices.ContainsFunc(ranked[:s.upTo], func(r rankedBin) bool { return r.bin == missingBin }) {
		for b := range left {
			left[b] = 1
		}
	}
	for k, r := range ranked {
		left[r.bin] = 0
		if k < s.upTo {
			left[r.bin] = 1
		}
	}
	return left
}
