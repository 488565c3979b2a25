//go:build libreckon

package extension

// #include "shim.h"
import "C"

import (
	"unsafe"

	"github.com/reckon/reckon/internal/host"
)

// scalar is a function on one connection.
type scalar struct {
	host.Scalar
	runs *host.Runs
}

// group is the state of one group or window.
type group struct {
	host.Accumulator
	args []host.Value
}

var (
	scalars    host.Handles[scalar]
	anchors    host.Handles[host.Anchor]
	aggregates host.Handles[host.Aggregate]
	groups     host.Handles[group]
)

// CreateScalar implements host.Host.
func (c *Conn) CreateScalar(f host.Scalar) error {
	name := C.CString(f.Name)
	defer free(name)
	return c.check(C.reckon_create_scalar(c.db, name, C.int(f.Flags), C.uintptr_t(scalars.Add(&scalar{f, &c.runs}))))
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

// reckonScalar calls a function through its anchor. For a call that has none,
// it leaves in made the anchors for C to hang on the leading arguments.
//
//export reckonScalar
func reckonScalar(function, handle uintptr, made *C.uintptr_t, args *C.cell, argc C.int, out *C.reply) {
	respond(out, func() (host.Value, error) {
		var anchor *host.Anchor
		if handle != 0 {
			anchor = anchors.Get(handle)
		} else {
			f := scalars.Get(function)
			fresh := f.runs.Anchors(&f.Scalar)
			handles := unsafe.Slice(made, min(argc, C.RECKON_ANCHORED_ARGS))
			for i := range handles {
				handles[i] = C.uintptr_t(anchors.Add(&fresh[i]))
			}
			anchor = &fresh[0]
			defer f.runs.Resume(anchor)
		}
		return anchor.Call(unpack(anchor.Args(int(argc)), unsafe.Slice(args, argc)))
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
	case C.RECKON_ANCHOR:
		anchors.Remove(handle)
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
