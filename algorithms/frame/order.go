package frame

import (
	"cmp"
	"math"
	"slices"
)

// Order returns the positions of values in ascending order, ties in their own
// order. The values must not be missing.
func Order(values []float64) []int32 {
	n := len(values)
	order := make([]int32, n)
	for i := range order {
		order[i] = int32(i)
	}
	if n < 200 {
		slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(values[a], values[b]) })
		return order
	}
	// A radix sort on the bits, mapped so that they order as the numbers do.
	keys := make([]uint64, n)
	var varying uint64
	for i, v := range values {
		bits := math.Float64bits(v + 0) // adding zero turns -0 into 0
		keys[i] = bits ^ (uint64(int64(bits)>>63) | 1<<63)
		varying |= keys[i] ^ keys[0]
	}
	width := uint(8)
	if n > 5000 {
		width = 11
	}
	mask := uint64(1)<<width - 1
	starts := make([]int32, mask+1)
	spareKeys, spareOrder := make([]uint64, n), make([]int32, n)
	for shift := uint(0); shift < 64; shift += width {
		if varying>>shift&mask == 0 {
			continue
		}
		clear(starts)
		for _, key := range keys {
			starts[key>>shift&mask]++
		}
		var total int32
		for digit, count := range starts {
			starts[digit] = total
			total += count
		}
		for i, key := range keys {
			to := &starts[key>>shift&mask]
			spareKeys[*to], spareOrder[*to] = key, order[i]
			*to++
		}
		keys, spareKeys, order, spareOrder = spareKeys, keys, spareOrder, order
	}
	return order
}

// Nth rearranges values so that position k holds what sorting would put there,
// with nothing larger before it and nothing smaller after, and returns it. The
// values must not be missing.
func Nth(values []float64, k int) float64 {
	low, high := 0, len(values)-1
	for rounds := 0; high-low > 12 && rounds < 64; rounds++ {
		a, b, c := values[low], values[(low+high)/2], values[high]
		pivot := max(min(a, b), min(max(a, b), c))
		i, j := low, high
		for i <= j {
			for values[i] < pivot {
				i++
			}
			for values[j] > pivot {
				j--
			}
			if i <= j {
				values[i], values[j] = values[j], values[i]
				i, j = i+1, j-1
			}
		}
		switch {
		case k <= j:
			high = j
		case k >= i:
			low = i
		default:
			return values[k]
		}
	}
	slices.Sort(values[low : high+1])
	return values[k]
}

// Median returns the median of the known values, the mean of the middle two
// for an even count, or NaN when there are none.
func Median(values []float64) float64 {
	known := Known(values)
	n := len(known)
	if n == 0 {
		return math.NaN()
	}
	upper := Nth(known, n/2)
	if n%2 == 1 {
		return upper
	}
	return slices.Max(known[:n/2])/2 + upper/2
}
