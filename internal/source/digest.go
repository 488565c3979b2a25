package source

import (
	"fmt"
	"hash/fnv"
	"math"

	"github.com/reckon/reckon/algorithms/frame"
)

// Digest summarises the content of a frame, whatever the order of its rows and
// columns. Models store it to tell later whether their rows have changed, so it
// is part of the model format.
func Digest(f frame.Frame) string {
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
	total := uint64(f.Rows)
	for _, row := range rows {
		total += mix(row)
	}
	return fmt.Sprintf("%016x", total)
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
