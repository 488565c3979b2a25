package sqlite

import (
	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"

	"github.com/reckon/reckon/internal/host"
)

type scalar struct {
	host.Scalar
	conn *Conn
}

var (
	scalars host.Handles[scalar]
	anchors host.Handles[host.Anchor]
)

// CreateScalar implements host.Host.
func (c *Conn) CreateScalar(f host.Scalar) error {
	return c.check(lib.Xsqlite3_create_function_v2(c.tls, c.db, c.scratch.hold(c.tls, f.Name), -1,
		lib.SQLITE_UTF8|int32(f.Flags), scalars.Add(&scalar{f, c}), callback(callScalar), 0, 0, callback(dropScalar)))
}

func dropScalar(_ *libc.TLS, id uintptr) { scalars.Remove(id) }
func dropAnchor(_ *libc.TLS, id uintptr) { anchors.Remove(id) }

func callScalar(tls *libc.TLS, ctx uintptr, argc int32, argv uintptr) {
	f := scalars.Get(lib.Xsqlite3_user_data(tls, ctx))
	v, err := f.call(tls, ctx, argc, argv)
	f.conn.setResult(tls, ctx, v, err)
}

func (f *scalar) call(tls *libc.TLS, ctx uintptr, argc int32, argv uintptr) (v host.Value, err error) {
	defer host.Recover(&err)
	anchored := min(argc, host.AnchoredArgs)
	var anchor *host.Anchor
	for i := int32(0); i < anchored && anchor == nil; i++ {
		if handle := lib.Xsqlite3_get_auxdata(tls, ctx, i); handle != 0 {
			anchor = anchors.Get(handle)
		}
	}
	if anchor == nil {
		made := f.conn.runs.Anchors(&f.Scalar)
		for i := range anchored {
			lib.Xsqlite3_set_auxdata(tls, ctx, i, anchors.Add(&made[i]), callback(dropAnchor))
		}
		anchor = &made[0]
		defer f.conn.runs.Resume(anchor)
	}
	return anchor.Call(readArgs(tls, anchor.Args(int(argc)), argc, argv))
}

// setResult hands a function's value or error to SQLite.
func (c *Conn) setResult(tls *libc.TLS, ctx uintptr, v host.Value, err error) {
	switch {
	case err != nil:
		message := err.Error()
		lib.Xsqlite3_result_error(tls, ctx, c.scratch.hold(tls, message), length(message))
		lib.Xsqlite3_result_error_code(tls, ctx, int32(host.ResultCode(err)))
	case v.Kind == host.KindReal:
		lib.Xsqlite3_result_double(tls, ctx, v.Float())
	case v.Kind == host.KindInteger:
		lib.Xsqlite3_result_int64(tls, ctx, v.Int())
	case v.Kind == host.KindNull:
		lib.Xsqlite3_result_null(tls, ctx)
	case c.scratch.hold(tls, v.Bytes()) == 0:
		lib.Xsqlite3_result_error_nomem(tls, ctx)
	case v.Kind == host.KindText:
		lib.Xsqlite3_result_text(tls, ctx, c.scratch.address, length(v.Bytes()), transient)
	default:
		lib.Xsqlite3_result_blob(tls, ctx, c.scratch.address, length(v.Bytes()), transient)
	}
}
