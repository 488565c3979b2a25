package source

import (
	"math"
	"slices"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/internal/host"
)

// chunked is a sequence that grows without copying what it holds.
type chunked[T any] struct {
	full [][]T
	last []T
}

func (c *chunked[T]) add(v T) {
	if len(c.last) == cap(c.last) {
		c.full = append(c.full, c.last)
		c.last = make([]T, 0, min(max(2*cap(c.last), 64), 1<<15))
	}
	c.last = append(c.last, v)
}

// drain returns the sequence as one slice and empties it.
func (c *chunked[T]) drain() []T {
	all := c.last
	if c.full != nil {
		all = slices.Concat(append(c.full, c.last)...)
	}
	*c = chunked[T]{}
	return all
}

// builder collects one column, as numbers until a value shows it is not one.
type builder struct {
	name     string
	declared bool // categorical whatever it holds
	values   chunked[float64]
	rows     int
	bytes    int // of text kept

	// While the column is numeric: the text of the numbers that came as text,
	// each ended by a NUL, and their rows. As labels, 1.10 and 1.1 differ.
	spelled     []byte
	spelledRows chunked[int32]

	levels *levels // nil while the column is numeric
	blobs  bool
	reals  bool // some number came as a REAL
}

// newBuilder makes room for the expected number of rows, which may be too few.
func newBuilder(name string, categorical bool, expected int) *builder {
	b := &builder{name: name, declared: categorical}
	b.values.last = make([]float64, 0, expected)
	if categorical {
		b.levels = newLevels(nil)
	}
	return b
}

func (b *builder) add(v host.Value) {
	x := math.NaN()
	switch {
	case v.Kind == host.KindBlob:
		b.blobs = true
	case Absent(v):
	case b.levels != nil:
		x = b.label(v.String())
	case v.Kind == host.KindText:
		if value, kind := spell(v.Bytes()); kind == number {
			x = value
			b.keepSpelling(v.Bytes())
		} else {
			b.becomeCategorical()
			x = b.label(v.Bytes())
		}
	default:
		x = v.Float()
		if math.Abs(x) >= 1<<53 {
			b.addLarge(v)
			return
		}
		b.reals = b.reals || v.Kind != host.KindInteger
	}
	b.values.add(x)
	b.rows++
}

// addLarge adds an infinity, or a number whose digits a float may not keep.
func (b *builder) addLarge(v host.Value) {
	x := v.Float()
	if math.IsInf(x, 0) {
		b.becomeCategorical()
		x = b.label(v.String())
	} else {
		b.keepSpelling(v.String())
	}
	b.values.add(x)
	b.rows++
}

func (b *builder) keepSpelling(text string) {
	b.spelled = append(append(b.spelled, text...), 0)
	b.spelledRows.add(int32(b.rows))
	b.bytes += len(text)
}

func (b *builder) label(text string) float64 {
	code := b.levels.find(text)
	if code < 0 {
		code = b.levels.add(text)
		b.bytes += len(text) + 64 // with its place in the map
	}
	return float64(code)
}

// becomeCategorical turns the numbers so far into labels.
func (b *builder) becomeCategorical() {
	b.levels = newLevels(nil)
	rows := b.spelledRows.drain()
	numbers := b.values.drain()
	b.values.last = numbers[:0] // each label takes its number's place
	for i, x := range numbers {
		switch {
		case len(rows) > 0 && int(rows[0]) == i:
			end := slices.Index(b.spelled, 0)
			x = b.label(string(b.spelled[:end]))
			b.spelled, rows = b.spelled[end+1:], rows[1:]
		case !frame.Missing(x):
			x = b.label(host.Real(x).String())
		}
		b.values.add(x)
	}
	b.spelled = nil
}

func (b *builder) finish() frame.Column {
	column := frame.Numbers(b.name, b.values.drain())
	if b.levels != nil {
		column.Categorical, column.Levels = true, b.levels.labels
	}
	return column
}
