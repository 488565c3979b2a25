package frame

import "math/rand/v2"

// Shuffled returns 0 to n-1 in an order that depends on the seed alone.
func Shuffled(n int, seed uint64) []int { return rand.New(rand.NewPCG(seed, 0x5eed)).Perm(n) }

// Sample returns at most size of the positions 0 to n-1, ascending.
func Sample(n, size int, random *rand.Rand) []int {
	rows := make([]int, 0, min(n, size))
	for i := 0; len(rows) < cap(rows); i++ {
		if random.IntN(n-i) < cap(rows)-len(rows) {
			rows = append(rows, i)
		}
	}
	return rows
}
