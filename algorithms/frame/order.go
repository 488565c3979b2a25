package frame

import (
	"math"
	"slices"
)

// Order returns the positions of values in ascending order, ties in their own
// order. The values must not be missing.
func Order(values []float64) []int32 {
	// Each item is half of a value's key above its position. The upper halves
	// settle nearly every comparison, so the lower ones are sorted only in ties.
	n := len(values)
	memory := make([]uint64, 2*n)
	items, spare := memory[:n], memory[n:]
	for i, v := range values {
		items[i] = sortKey(v)&^math.MaxUint32 | uint64(i)
	}
	sortUpperHalves(items, spare)
	order := make([]int32, n)
	for start, end := 0, 1; start < n; start, end = end, end+1 {
		for end < n && items[end]>>32 == items[start]>>32 {
			end++
		}
		if tied := items[start:end]; len(tied) > 1 {
			for k, item := range tied {
				tied[k] = sortKey(values[uint32(item)])<<32 | item&math.MaxUint32
			}
			sortUpperHalves(tied, spare)
		}
	}
	for i, item := range items {
		order[i] = int32(item)
	}
	return order
}

// sortKey maps a number to bits that order as the numbers do.
func sortKey(v float64) uint64 {
	bits := math.Float64bits(v + 0) // adding zero turns -0 into 0
	return bits ^ (uint64(int64(bits)>>63) | 1<<63)
}

// sortUpperHalves sorts items whose lower halves already ascend, by radix.
func sortUpperHalves(items, spare []uint64) {
	var varying uint64
	for _, item := range items {
		varying |= item ^ items[0]
	}
	if varying>>32 == 0 {
		return
	}
	if len(items) < 60 {
		slices.Sort(items)
		return
	}
	width := uint(8)
	if len(items) > 3000 {
		width = 11
	}
	mask := uint64(1)<<width - 1
	from, to, starts := items, spare[:len(items)], make([]int32, mask+1)
	for shift := uint(32); shift < 64; shift += width {
		if varying>>shift&mask == 0 {
			continue
		}
		clear(starts)
		for _, item := range from {
			starts[item>>shift&mask]++
		}
		var total int32
		for digit, count := range starts {
			starts[digit] = total
			total += count
		}
		for _, item := range from {
			next := &starts[item>>shift&mask]
			to[*next] = item
			*next++
		}
		from, to = to, from
	}
	copy(items, from)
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
