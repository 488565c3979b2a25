package sqlite

import (
	"errors"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"

	"github.com/reckon/reckon/internal/host"
)

type scalar struct {
	host.Scalar
	conn *Conn
}

// scalarRun is a function's state during one run of a statement.
type scalarRun struct {
	call host.ScalarFunc
	args []host.Value
}

var (
	scalars    host.Handles[scalar]
	scalarRuns host.Handles[scalarRun]
)

// CreateScalar implements host.Host.
func (c *Conn) CreateScalar(f host.Scalar) error {
	return c.check(lib.Xsqlite3_create_function_v2(c.tls, c.db, c.scratch.hold(c.tls, f.Name), -1,
		lib.SQLITE_UTF8|int32(f.Flags), scalars.Add(&scalar{f, c}), callback(callScalar), 0, 0, callback(dropScalar)))
}

func dropScalar(_ *libc.TLS, id uintptr)    { scalars.Remove(id) }
func dropScalarRun(_ *libc.TLS, id uintptr) { scalarRuns.Remove(id) }

func callScalar(tls *libc.TLS, ctx uintptr, argc int32, argv uintptr) {
	id := lib.Xsqlite3_user_data(tls, ctx)
	f := scalars.Get(id)
	v, err := f.call(tls, ctx, id, argc, argv)
	f.conn.setResult(tls, ctx, v, err)
}

func (f *scalar) call(tls *libc.TLS, ctx, id uintptr, argc int32, argv uintptr) (v host.Value, err error) {
	defer host.Recover(&err)
	// Auxiliary data under a negative index lasts until the statement ends.
	var run *scalarRun
	slot := -int32(id)
	if handle := lib.Xsqlite3_get_auxdata(tls, ctx, slot); handle != 0 {
		run = scalarRuns.Get(handle)
	} else {
		run = &scalarRun{call: f.New()}
		lib.Xsqlite3_set_auxdata(tls, ctx, slot, scalarRuns.Add(run), callback(dropScalarRun))
	}
	run.args = readArgs(tls, run.args, argc, argv)
	var stamp uintptr
	if argc > 0 && len(run.args[0].Bytes()) >= host.StampedLength {
		// Under an argument's index it lasts while that argument is constant.
		if stamp = lib.Xsqlite3_get_auxdata(tls, ctx, 0); stamp == 0 {
			f.conn.stamps++
			stamp = f.conn.stamps
			lib.Xsqlite3_set_auxdata(tls, ctx, 0, stamp, 0)
		}
	}
	return run.call(run.args, uint64(stamp))
}

// setResult hands a function's value or error to SQLite.
func (c *Conn) setResult(tls *libc.TLS, ctx uintptr, v host.Value, err error) {
	switch {
	case err != nil:
		message := err.Error()
		lib.Xsqlite3_result_error(tls, ctx, c.scratch.hold(tls, message), length(message))
		lib.Xsqlite3_result_error_code(tls, ctx, resultCode(err))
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

func resultCode(err error) int32 {
	if errors.Is(err, host.ErrInterrupted) {
		return lib.SQLITE_INTERRUPT
	}
	return lib.SQLITE_ERROR
}
