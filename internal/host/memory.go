package host

import (
	"hash/maphash"
	"math"
	"slices"
	"strconv"
	"strings"
	"unsafe"
)

const (
	// A statement remembers at most this many bytes, and results, of one table function.
	mostBytes   = 256 << 20
	mostResults = 4096
	// smallBytes is how much of a result is kept on the mere chance that it is wanted again.
	smallBytes = 2 << 20

	valueBytes = int(unsafe.Sizeof(Value{}))
	blockRows  = 1024
)

// memory holds the results that a table function has given in one statement.
type memory struct {
	epoch   int
	results map[uint64]*result // by the hash of their arguments
	bytes   int
	reused  bool // whether any of the results has been asked for again
	// idle is set when arguments change with every row, until the same come twice running.
	idle bool
	last []Value // the arguments of the latest scan
	// latest is their result, if it is kept.
	latest *result
}

// result is the rows for one list of arguments.
type result struct {
	args   []Value
	width  int
	blocks [][]Value // of blockRows rows each
	rows   int
	bytes  int
	// limit is the size that the rows turned out to pass, or 0 if all are held.
	limit   int
	indexes map[int32]*index // by Plan.Number
}

// index finds rows by the hash of some of their columns. It counts rows from 1, and 0 ends a chain.
type index struct {
	first map[uint64]int32
	next  []int32
}

// find returns a copy of the borrowed arguments, and what is known of their result.
func (m *memory) find(args []Value, epoch int) ([]Value, *result) {
	if epoch != m.epoch {
		*m = memory{epoch: epoch}
	}
	if m.last != nil && slices.Equal(args, m.last) {
		m.idle, m.reused = false, true
		return m.last, m.latest
	}
	m.last, m.latest = cloneChanged(args, m.last), nil
	if m.idle {
		return m.last, nil
	}
	if known := m.results[hashArgs(m.last)]; known != nil && slices.Equal(known.args, m.last) {
		m.latest, m.reused = known, true
	}
	return m.last, m.latest
}

// cloneChanged is CloneAll, but shares what has not changed, such as a long model.
func cloneChanged(args, before []Value) []Value {
	kept := make([]Value, len(args))
	for i, v := range args {
		if i < len(before) && v == before[i] {
			kept[i] = before[i]
		} else {
			kept[i] = v.Clone()
		}
	}
	return kept
}

// keep adds the result for the arguments that find was last given. A full memory starts afresh.
func (m *memory) keep(r *result) {
	if len(m.results) == mostResults || m.bytes+r.bytes > mostBytes {
		m.idle = !m.reused
		m.results, m.bytes, m.reused = nil, 0, false
	}
	if m.results == nil {
		m.results = map[uint64]*result{}
	}
	m.results[hashArgs(r.args)], m.latest = r, r
	m.bytes += r.bytes
}

// record reads rows until they end or take more than limit bytes.
func record(args []Value, rows Rows, width, limit int) *result {
	r := &result{args: args, width: width, bytes: sizeOf(args)}
	row := make([]Value, width)
	for rows(row) {
		switch {
		case r.rows == 0:
			r.blocks = [][]Value{nil}
		case r.rows%blockRows == 0:
			r.blocks = append(r.blocks, make([]Value, 0, blockRows*width))
		}
		last := &r.blocks[len(r.blocks)-1]
		*last = append(*last, row...)
		r.rows++
		r.bytes += sizeOf(row)
		if r.bytes > limit {
			r.limit = limit
			break
		}
		clear(row)
	}
	return r
}

func sizeOf(values []Value) int {
	size := len(values) * valueBytes
	for _, v := range values {
		size += len(v.bytes)
	}
	return size
}

func (r *result) row(i int) []Value { return r.blocks[i/blockRows][i%blockRows*r.width:][:r.width] }

// indexOn returns the index on the columns that have a bit in columns.
func (r *result) indexOn(columns int32) *index {
	if known := r.indexes[columns]; known != nil {
		return known
	}
	x := &index{first: make(map[uint64]int32, r.rows), next: make([]int32, r.rows+1)}
	var key []Value
	for n := int32(r.rows); n > 0; n-- {
		key = key[:0]
		for column, v := range r.row(int(n - 1)) {
			if columns>>column&1 != 0 {
				key = append(key, v)
			}
		}
		hash := hashKey(key)
		x.first[hash], x.next[n] = n, x.first[hash]
	}
	if r.indexes == nil {
		r.indexes = map[int32]*index{}
	}
	r.indexes[columns] = x
	return x
}

var seed = maphash.MakeSeed()

func hashArgs(args []Value) (hash uint64) {
	for _, v := range args {
		hash = mix(hash, maphash.Comparable(seed, v))
	}
	return hash
}

// hashKey gives one hash to all values that SQLite might find equal, under any
// affinity or built-in collation: 7, 7.0 and '7', or 'a' and 'A '.
func hashKey(key []Value) (hash uint64) {
	for _, v := range key {
		if v.IsNumber() {
			hash = mix(hash, hashNumber(v.Float()))
			continue
		}
		text := strings.TrimSpace(v.bytes)
		if x, err := strconv.ParseFloat(text, 64); err == nil || math.IsInf(x, 0) {
			hash = mix(hash, hashNumber(x))
		} else {
			hash = mix(hash, maphash.String(seed, strings.ToLower(text)))
		}
	}
	return hash
}

func hashNumber(x float64) uint64 {
	if x == 0 || math.IsNaN(x) { // each has several bit patterns
		return 0
	}
	return maphash.Comparable(seed, x)
}

func mix(hash, next uint64) uint64 { return hash*31 + next }
