package boost

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/parallel"
	"github.com/reckon/reckon/algorithms/regress"
)

const (
	// A byte holds a bin. Bin 0 is for missing values, and the rest are numbered from 1.
	missingBin = 0
	mostBins   = 255
	// The cuts between a column's bins are chosen on a sample of this many rows.
	cutRows = 20000
	// A category's commonest levels fill at most this many columns of bins.
	mostPages = 4
)

// table is a frame with each value replaced by the number of its bin.
type table []column

// column is a numeric input, or up to mostBins levels of a categorical one.
type column struct {
	input int
	bins  []uint8 // for each row
	last  int     // the highest bin
	// For numbers: bin b holds those up to cuts[b-1], and the median is in bin typical.
	cuts    []float64
	typical int
	// For a category: each level's bin. Levels that have none count as missing.
	levels []uint8
}

// newTable bins the columns of x, and leaves out those that cannot be split.
func newTable(ctx context.Context, x frame.Frame) (table, error) {
	sample := spreadRows(x.Rows, cutRows)
	columns := make([][]column, len(x.Columns))
	err := parallel.For(ctx, len(columns), func(j int) error {
		if x.Columns[j].Categorical {
			columns[j] = binLevels(j, x.Columns[j])
		} else {
			columns[j] = binNumbers(j, x.Columns[j].Values, sample)
		}
		return nil
	})
	return slices.Concat(columns...), err
}

// spreadRows returns all of n rows, or one from each of size equal stretches of them.
func spreadRows(n, size int) []int {
	if n <= size {
		return frame.Sequence(n)
	}
	random := rand.New(rand.NewPCG(1, 1))
	rows := make([]int, size)
	for k := range rows {
		start, end := k*n/size, (k+1)*n/size
		rows[k] = start + random.IntN(end-start)
	}
	return rows
}

func binNumbers(input int, values []float64, sample []int) []column {
	known := frame.Known(frame.Take(values, sample))
	if len(known) == 0 {
		return nil
	}
	sorted := make([]float64, len(known))
	for k, at := range frame.Order(known) {
		sorted[k] = known[at]
	}
	c := column{input: input, cuts: chooseCuts(sorted)}
	if len(c.cuts) == 0 && len(known) == len(sample) {
		return nil
	}
	below, _ := slices.BinarySearch(c.cuts, sorted[len(sorted)/2])
	c.typical, c.last, c.bins = below+1, len(c.cuts)+1, findBins(values, c.cuts)
	return []column{c}
}

// chooseCuts gives each value a bin of its own if there are enough, and
// otherwise gives the bins about equal numbers of rows.
func chooseCuts(sorted []float64) []float64 {
	var starts []int // of each value but the least
	for i := 1; i < len(sorted); i++ {
		if sorted[i] != sorted[i-1] {
			starts = append(starts, i)
		}
	}
	var cuts []float64
	var plain regress.Term
	begun := 0
	for k, start := range starts {
		free, end := mostBins-1-len(cuts), len(sorted)
		if k+1 < len(starts) {
			end = starts[k+1]
		}
		share := (len(sorted) - begun) / (free + 1)
		full, nextIsCommon, roomForAll := start-begun >= share, end-start >= share, len(starts)-k <= free
		if free > 0 && (full || nextIsCommon || roomForAll) {
			cuts, begun = append(cuts, plain.SplitAt(sorted[start-1], sorted[start]).Cut+0), start // adding zero turns -0 into 0
		}
	}
	return cuts
}

// findBins searches the cuts for each value, without a branch to mispredict.
func findBins(values, cuts []float64) []uint8 {
	var padded [mostBins + 1]float64
	for b := copy(padded[:], cuts); b < len(padded); b++ {
		padded[b] = math.MaxFloat64
	}
	// A batch takes each step together, so that no search waits for its own last step.
	const batch = 1024
	first := uint8(int(1) << bits.Len(uint(len(cuts))) / 2)
	bins := make([]uint8, len(values))
	for start := 0; start < len(values); start += batch {
		part := values[start:min(start+batch, len(values))]
		below := bins[start:][:len(part)]
		for size := first; size > 0; size /= 2 {
			for i, x := range part {
				above := int64(math.Float64bits(padded[below[i]+size-1]-x)) >> 63 // all ones, or zero
				below[i] += size & uint8(above)
			}
		}
		for i, x := range part {
			below[i]++
			if frame.Missing(x) {
				below[i] = missingBin
			}
		}
	}
	return bins
}

func binLevels(input int, source frame.Column) []column {
	counts := make([]int, len(source.Levels))
	for _, level := range source.Values {
		if !frame.Missing(level) {
			counts[int(level)]++
		}
	}
	common := slices.DeleteFunc(frame.Sequence(len(counts)), func(level int) bool {
		return counts[level] < 2 || counts[level] == len(source.Values)
	})
	slices.SortFunc(common, func(a, b int) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(source.Levels[a], source.Levels[b]))
	})
	var columns []column
	for page := range slices.Chunk(common[:min(len(common), mostPages*mostBins)], mostBins) {
		c := column{input: input, last: len(page), levels: make([]uint8, len(counts)), bins: make([]uint8, len(source.Values))}
		for k, level := range page {
			c.levels[level] = uint8(k + 1)
		}
		for i, level := range source.Values {
			if !frame.Missing(level) {
				c.bins[i] = c.levels[int(level)]
			}
		}
		columns = append(columns, c)
	}
	return columns
}

// inputSplit states a split of the column's bins in the input's own values.
func (c *column) inputSplit(left *sides) regress.Split {
	s := regress.Split{Input: c.input, MissingLeft: left[missingBin] == 1}
	if c.levels != nil {
		letters := make([]byte, len(c.levels))
		for level, bin := range c.levels {
			letters[level] = "RL"[left[bin]]
		}
		s.Sides = string(letters)
		return s
	}
	s.Cut = regress.AboveAll
	if binsLeft := slices.Index(left[1:c.last+1], 0); binsLeft >= 0 {
		s.Cut = c.cuts[binsLeft-1]
	}
	return s
}
