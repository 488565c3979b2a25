package apriori

import "math/bits"

// countBoth counts the bits that are set in both a and b.
func countBoth(a, b []uint64) int32 {
	var even, odd int
	b = b[:len(a)]
	for ; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
		even += bits.OnesCount64(a[0]&b[0]) + bits.OnesCount64(a[2]&b[2])
		odd += bits.OnesCount64(a[1]&b[1]) + bits.OnesCount64(a[3]&b[3])
	}
	for i, word := range a {
		even += bits.OnesCount64(word & b[i])
	}
	return int32(even + odd)
}

// squeeze writes, for each bitset of from, its bits under mask side by side, into
// that many words of to. It is the parallel-suffix compress of Warren's Hacker's
// Delight, whose costly half depends on the mask alone.
func squeeze(to []uint64, words int, from [][]uint64, mask []uint64) {
	clear(to)
	filled := 0
	for w, m := range mask {
		var moves [6]uint64
		for step, left, zeros := 0, m, ^m<<1; step < 6; step++ {
			parity := zeros ^ zeros<<1
			parity ^= parity << 2
			parity ^= parity << 4
			parity ^= parity << 8
			parity ^= parity << 16
			parity ^= parity << 32
			moves[step] = parity & left
			left, zeros = left^moves[step]|moves[step]>>(1<<step&63), zeros&^parity
		}
		at, shift := filled/64, uint(filled)%64
		for _, bitset := range from {
			x := bitset[w] & m
			x = x&^moves[0] | x&moves[0]>>1
			x = x&^moves[1] | x&moves[1]>>2
			x = x&^moves[2] | x&moves[2]>>4
			x = x&^moves[3] | x&moves[3]>>8
			x = x&^moves[4] | x&moves[4]>>16
			x = x&^moves[5] | x&moves[5]>>32
			to[at] |= x << shift
			to[at+1] = x >> 1 >> (63 - shift)
			at += words
		}
		filled += bits.OnesCount64(m)
	}
}
