package sqlite

import (
	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"

	"github.com/reckon/reckon/internal/host"
)

type aggregate struct {
	host.Aggregate
	conn *Conn
}

// group is the state of one group or window.
type group struct {
	host.Accumulator
	args []host.Value
}

var (
	aggregates host.Handles[aggregate]
	groups     host.Handles[group]
)

// CreateAggregate implements host.Host.
func (c *Conn) CreateAggregate(f host.Aggregate) error {
	return c.check(lib.Xsqlite3_create_window_function(c.tls, c.db, c.scratch.hold(c.tls, f.Name), -1,
		lib.SQLITE_UTF8|int32(f.Flags), aggregates.Add(&aggregate{f, c}), callback(stepGroup),
		callback(finishGroup), callback(groupValue), callback(inverseGroup), callback(dropAggregate)))
}

func dropAggregate(_ *libc.TLS, id uintptr) { aggregates.Remove(id) }

// withGroup runs act on the calling group's state, and reports its error and,
// if wanted, its value.
func withGroup(tls *libc.TLS, ctx uintptr, wanted bool, act func(*group) (host.Value, error)) {
	f := aggregates.Get(lib.Xsqlite3_user_data(tls, ctx))
	v, err := func() (v host.Value, err error) {
		defer host.Recover(&err)
		handle := at[uintptr](lib.Xsqlite3_aggregate_context(tls, ctx, int32(pointerSize)))
		if *handle == 0 {
			*handle = groups.Add(&group{Accumulator: f.New()})
		}
		return act(groups.Get(*handle))
	}()
	if wanted || err != nil {
		f.conn.setResult(tls, ctx, v, err)
	}
}

func stepGroup(tls *libc.TLS, ctx uintptr, argc int32, argv uintptr) {
	withGroup(tls, ctx, false, func(g *group) (host.Value, error) {
		g.args = readArgs(tls, g.args, argc, argv)
		return host.Null, g.Step(g.args)
	})
}

func inverseGroup(tls *libc.TLS, ctx uintptr, argc int32, argv uintptr) {
	withGroup(tls, ctx, false, func(g *group) (host.Value, error) {
		g.args = readArgs(tls, g.args, argc, argv)
		return host.Null, g.Inverse(g.args)
	})
}

func groupValue(tls *libc.TLS, ctx uintptr) { withGroup(tls, ctx, true, (*group).Value) }

func finishGroup(tls *libc.TLS, ctx uintptr) {
	groupValue(tls, ctx)
	if handle := at[uintptr](lib.Xsqlite3_aggregate_context(tls, ctx, 0)); handle != nil && *handle != 0 {
		groups.Remove(*handle)
	}
}
