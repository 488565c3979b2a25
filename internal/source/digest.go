package source

import (
	"fmt"
	"hash/fnv"
	"math"
	"slices"

	"github.com/reckon/reckon/algorithms/frame"
)

// Digest summarises the content of a frame, whatever the order of its rows and
// columns. Models store it to tell later whether their rows have changed, so it
// is part of the model format.
func Digest(f frame.Frame) string {
	total := uint64(f.Rows)
	for _, row := range hashRows(f) {
		total += mix(row)
	}
	return fmt.Sprintf("%016x", total)
}

// Repeats counts the rows that equal an earlier one.
func Repeats(f frame.Frame) int {
	rows := hashRows(f)
	slices.Sort(rows)
	return f.Rows - len(slices.Compact(rows))
}

func hashRows(f frame.Frame) []uint64 {
	rows := make([]uint64, f.Rows)
	for _, column := range f.Columns {
		name := hashText(column.Name)
		labels := make([]uint64, len(column.Levels))
		for i, label := range column.Levels {
			labels[i] = hashText(label)
		}
		for i, x := range column.Values {
			switch {
			case frame.Missing(x):
			case column.Categorical:
				rows[i] += mix(name ^ labels[int(x)])
			default:
				rows[i] += mix(name ^ math.Float64bits(x))
			}
		}
	}
	return rows
}

func hashText(text string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(text))
	return h.Sum64()
}

// mix is the finaliser of SplitMix64.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
