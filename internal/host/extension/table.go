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

// table is a table-valued function on one connection.
type table struct {
	host.Table
	runs *host.Runs
}

type cursor struct {
	*host.Cursor
	// values are the scan's as it starts, and then the batch being fetched.
	values []host.Value
}

var (
	tables  host.Handles[table]
	cursors host.Handles[cursor]
)

// CreateTable implements host.Host.
func (c *Conn) CreateTable(t host.Table) error {
	name, schema := C.CString(t.Name), C.CString(t.Schema())
	defer free(name)
	defer free(schema)
	handle := C.uintptr_t(tables.Add(&table{t, &c.runs}))
	return c.check(C.reckon_create_table(c.db, name, schema, C.int(t.Flags), C.int(len(t.Columns)), handle))
}

//export reckonPlan
func reckonPlan(handle uintptr, info *C.sqlite3_index_info) C.int {
	var constraints []host.Constraint
	for i, c := range unsafe.Slice(info.aConstraint, info.nConstraint) {
		constraints = append(constraints, host.Constraint{
			Column: int(c.iColumn), Operator: host.Operator(c.op), Usable: c.usable != 0,
			Varies: C.reckon_varies(info, C.int(i)) != 0, Collation: C.GoString(C.reckon_collation(info, C.int(i))),
		})
	}
	plan, ok := tables.Get(handle).Plan(constraints)
	if !ok {
		return C.SQLITE_CONSTRAINT
	}
	usage := unsafe.Slice(info.aConstraintUsage, info.nConstraint)
	for i, position := range plan.Positions {
		usage[i].argvIndex = C.int(position)
		if position > 0 && position <= plan.Args {
			usage[i].omit = 1
		}
	}
	info.idxNum, info.estimatedCost, info.estimatedRows = C.int(plan.Number), C.double(plan.Cost), C.sqlite3_int64(plan.Rows)
	return C.SQLITE_OK
}

//export reckonOpen
func reckonOpen(handle uintptr) uintptr {
	t := tables.Get(handle)
	return cursors.Add(&cursor{Cursor: t.runs.Open(&t.Table)})
}

//export reckonScan
func reckonScan(handle uintptr, plan C.int, values *C.cell, count C.int, fetched *C.batch, out *C.reply) {
	respond(out, func() (host.Value, error) {
		c := cursors.Get(handle)
		c.values = unpack(c.values, unsafe.Slice(values, count))
		err := c.Start(int32(plan), c.values)
		clear(c.values)
		if err == nil {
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
		if !c.Next() {
			b.last = 1
			break
		}
		c.values = append(append(c.values, c.Row...), host.Integer(c.Rowid))
		for _, v := range c.Row {
			bytes += len(v.Bytes())
		}
	}
	// The spare byte gives empty text an address inside the block.
	head := len(c.values) * C.sizeof_cell
	block := C.malloc(C.size_t(head + bytes + 1))
	b.cells = (*C.cell)(block)
	cells, rest := unsafe.Slice(b.cells, len(c.values)), unsafe.Slice((*byte)(unsafe.Add(block, head)), bytes+1)
	for i, v := range c.values {
		cell, needsBytes := pack(v)
		if needsBytes {
			cell.bits = C.int64_t(uintptr(unsafe.Pointer(&rest[0])))
			rest = rest[copy(rest, v.Bytes()):]
		}
		cells[i] = cell
	}
	return b
}
