package source

import (
	"github.com/reckon/reckon/internal/host"
)

// IDs are the ids of a source's rows, held compactly while they are integers.
type IDs struct {
	count    int
	bytes    int
	integers []int64      // nil while each id is its row's position
	others   []host.Value // used in place of integers once one is not
}

// Add appends a copy of an id.
func (ids *IDs) Add(id host.Value) {
	switch {
	case ids.others != nil || id.Kind != host.KindInteger:
		for i := len(ids.others); i < ids.count; i++ {
			ids.others = append(ids.others, ids.integer(i))
		}
		ids.others, ids.integers = append(ids.others, id.Clone()), nil
	case ids.integers != nil || id.Int() != int64(ids.count+1):
		for i := len(ids.integers); i < ids.count; i++ {
			ids.integers = append(ids.integers, int64(i+1))
		}
		ids.integers = append(ids.integers, id.Int())
	}
	ids.count++
	ids.bytes += len(id.Bytes())
}

// Check refuses a source that has outgrown the limits, given how many columns
// and bytes of text are kept beside its ids.
func (ids *IDs) Check(columns, bytes int) error {
	if ids.bytes+bytes > MaxTextBytes {
		return failure("leave out free-text columns with ignore", "the source has more than %d bytes of text", MaxTextBytes)
	}
	return CheckSize(ids.count, columns)
}

// At returns the id of row i, counted from 0.
func (ids *IDs) At(i int) host.Value {
	if ids.others != nil {
		return ids.others[i]
	}
	return ids.integer(i)
}

func (ids *IDs) integer(i int) host.Value {
	if ids.integers != nil {
		return host.Integer(ids.integers[i])
	}
	return host.Integer(i + 1)
}

// Place names row i, counted from 0, for a message.
func (ids *IDs) Place(i int) string { return place(i+1, ids.At(i)) }
