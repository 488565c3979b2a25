//go:build libreckon

package extension

// #include "shim.h"
import "C"

import (
	"unsafe"

	"github.com/reckon/reckon/internal/host"
)

// scalarRun is a function's state during one run of a statement.
type scalarRun struct {
	call host.ScalarFunc
	args []host.Value
}

// group is the state of one group or window.
type group struct {
	host.Accumulator
	args []host.Value
}

var (
	scalars    host.Handles[host.Scalar]
	scalarRuns host.Handles[scalarRun]
	aggregates host.Handles[host.Aggregate]
	groups     host.Handles[group]
)

// CreateScalar implements host.Host.
func (c *Conn) CreateScalar(f host.Scalar) error {
	name := C.CString(f.Name)
	defer free(name)
	return c.check(C.reckon_create_scalar(c.db, name, C.int(f.Flags), C.uintptr_t(scalars.Add(&f))))
}

// CreateAggregate implements host.Host.
func (c *Conn) CreateAggregate(f host.Aggregate) error {
	name := C.CString(f.Name)
	defer free(name)
	return c.check(C.reckon_create_aggregate(c.db, name, C.int(f.Flags), C.uintptr_t(aggregates.Add(&f))))
}

// state returns the value behind a handle that C keeps, making it on first use.
func state[T any](handles *host.Handles[T], handle *C.uintptr_t, create func() *T) *T {
	if *handle == 0 {
		*handle = C.uintptr_t(handles.Add(create()))
	}
	return handles.Get(uintptr(*handle))
}

//export reckonScalar
func reckonScalar(function uintptr, handle *C.uintptr_t, args *C.cell, argc C.int, stamp uintptr, out *C.reply) {
	respond(out, func() (host.Value, error) {
		run := state(&scalarRuns, handle, func() *scalarRun { return &scalarRun{call: scalars.Get(function).New()} })
		run.args = unpack(run.args, unsafe.Slice(args, argc))
		return run.call(run.args, uint64(stamp))
	})
}

//export reckonAggregate
func reckonAggregate(function uintptr, handle *C.uintptr_t, action C.int, args *C.cell, argc C.int, out *C.reply) {
	respond(out, func() (host.Value, error) {
		g := state(&groups, handle, func() *group { return &group{Accumulator: aggregates.Get(function).New()} })
		g.args = unpack(g.args, unsafe.Slice(args, argc))
		switch action {
		case C.RECKON_STEP:
			return host.Null, g.Step(g.args)
		case C.RECKON_INVERSE:
			return host.Null, g.Inverse(g.args)
		default:
			return g.Value()
		}
	})
}

//export reckonDrop
func reckonDrop(what C.int, handle uintptr) {
	switch what {
	case C.RECKON_SCALAR:
		scalars.Remove(handle)
	case C.RECKON_RUN:
		scalarRuns.Remove(handle)
	case C.RECKON_AGGREGATE:
		aggregates.Remove(handle)
	case C.RECKON_GROUP:
		groups.Remove(handle)
	case C.RECKON_TABLE:
		tables.Remove(handle)
	case C.RECKON_CURSOR:
		cursors.Remove(handle)
	}
}
