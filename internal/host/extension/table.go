//go:build libreckon

package extension

// #include <stdlib.h>
// #include "shim.h"
import "C"

import (
	"unsafe"

	"github.com/reckon/reckon/internal/host"
)

// A batch ends at this many rows, or once it holds this many bytes.
const (
	batchRows  = 128
	batchBytes = 64 << 10
)

type cursor struct {
	start host.TableFunc
	next  host.Rows
	row   []host.Value
	// values are the batch being fetched.
	values []host.Value
}

var (
	tables  host.Handles[host.Table]
	cursors host.Handles[cursor]
)

// CreateTable implements host.Host.
func (c *Conn) CreateTable(t host.Table) error {
	name, schema := C.CString(t.Name), C.CString(t.Schema())
	defer free(name)
	defer free(schema)
	return c.check(C.reckon_create_table(c.db, name, schema, C.int(t.Flags), C.int(len(t.Columns)), C.uintptr_t(tables.Add(&t))))
}

//export reckonPlan
func reckonPlan(table uintptr, info *C.sqlite3_index_info) C.int {
	var constraints []host.Constraint
	for _, c := range unsafe.Slice(info.aConstraint, info.nConstraint) {
		constraints = append(constraints, host.Constraint{Column: int(c.iColumn), Equal: c.op == C.SQLITE_INDEX_CONSTRAINT_EQ, Usable: c.usable != 0})
	}
	positions, ok := tables.Get(table).Plan(constraints)
	if !ok {
		return C.SQLITE_CONSTRAINT
	}
	usage := unsafe.Slice(info.aConstraintUsage, info.nConstraint)
	for i, position := range positions {
		if position > 0 {
			usage[i].argvIndex, usage[i].omit = C.int(position), 1
		}
	}
	info.estimatedCost, info.estimatedRows = host.ScanCost, host.ScanRows
	return C.SQLITE_OK
}

//export reckonScan
func reckonScan(table uintptr, handle *C.uintptr_t, args *C.cell, argc C.int, fetched *C.batch, out *C.reply) {
	respond(out, func() (_ host.Value, err error) {
		c := state(&cursors, handle, func() *cursor {
			t := tables.Get(table)
			return &cursor{start: t.New(), row: make([]host.Value, len(t.Columns))}
		})
		if c.next, err = c.start(host.CloneAll(unpack(nil, unsafe.Slice(args, argc)))); err == nil {
			*fetched = c.fetch()
		}
		return host.Null, err
	})
}

//export reckonFetch
func reckonFetch(handle uintptr, fetched *C.batch, out *C.reply) {
	respond(out, func() (host.Value, error) {
		*fetched = cursors.Get(handle).fetch()
		return host.Null, nil
	})
}

// fetch copies the next rows into C's memory.
func (c *cursor) fetch() (b C.batch) {
	c.values = c.values[:0]
	bytes := 0
	for ; b.rows < batchRows && bytes < batchBytes; b.rows++ {
		if clear(c.row); !c.next(c.row) {
			b.last = 1
			break
		}
		c.values = append(c.values, c.row...)
		for _, v := range c.row {
			bytes += len(v.Bytes())
		}
	}
	// The spare byte gives empty text an address inside the block.
	head := len(c.values) * C.sizeof_cell
	block := C.malloc(C.size_t(head + bytes + 1))
	b.cells = (*C.cell)(block)
	cells, rest := unsafe.Slice(b.cells, len(c.values)), unsafe.Slice((*byte)(unsafe.Add(block, head)), bytes+1)
	for i, v := range c.values {
		var needsBytes bool
		if cells[i], needsBytes = pack(v); needsBytes {
			cells[i].bits = C.int64_t(uintptr(unsafe.Pointer(&rest[0])))
			rest = rest[copy(rest, v.Bytes()):]
		}
	}
	return b
}
