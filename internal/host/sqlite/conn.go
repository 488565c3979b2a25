// Package sqlite binds the host interface to the SQLite engine that
// modernc.org/sqlite translates to Go. It uses the engine's C API, because the
// database/sql driver offers no table-valued functions, function flags or
// statement-by-statement scripts.
package sqlite

import (
	"sync"
	"time"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"

	"github.com/reckon/reckon/internal/host"
)

// Mode says how Open treats the file.
type Mode int32

// The ways to open a database.
const (
	ReadOnly  Mode = lib.SQLITE_OPEN_READONLY
	ReadWrite Mode = lib.SQLITE_OPEN_READWRITE
	Create    Mode = lib.SQLITE_OPEN_READWRITE | lib.SQLITE_OPEN_CREATE
)

// BusyTimeout is how long a new connection waits for a locked database.
const BusyTimeout = 30 * time.Second

// Conn is a connection. Only Interrupt may be called from another goroutine.
type Conn struct {
	tls     *libc.TLS
	db      uintptr
	closing sync.Mutex // keeps Interrupt off a connection that is being closed
	scratch buffer
	runs    host.Runs
}

var patch = sync.OnceFunc(lib.PatchIssue199)

func newConn() *Conn {
	c := &Conn{}
	c.runs.Started = c.started
	return c
}

// started implements host.Runs.Started. It clears the count of runs as it reads it.
func (c *Conn) started() (started bool) {
	for stmt := lib.Xsqlite3_next_stmt(c.tls, c.db, 0); stmt != 0; stmt = lib.Xsqlite3_next_stmt(c.tls, c.db, stmt) {
		if lib.Xsqlite3_stmt_busy(c.tls, stmt) != 0 && lib.Xsqlite3_stmt_status(c.tls, stmt, lib.SQLITE_STMTSTATUS_RUN, 1) != 0 {
			started = true
		}
	}
	return started
}

// Open opens a database file, a file: URI or ":memory:".
func Open(path string, mode Mode) (*Conn, error) {
	patch()
	c := newConn()
	c.tls = libc.NewTLS()
	out := c.tls.Alloc(int(pointerSize))
	flags := int32(mode) | lib.SQLITE_OPEN_URI | lib.SQLITE_OPEN_NOMUTEX
	code := lib.Xsqlite3_open_v2(c.tls, c.scratch.hold(c.tls, path), out, flags, 0)
	c.db = *at[uintptr](out)
	c.tls.Free(int(pointerSize))
	if err := c.check(code); err != nil {
		c.Close()
		return nil, err
	}
	c.SetBusyTimeout(BusyTimeout)
	return c, nil
}

// Close rolls back any open transaction and releases the connection. Its
// statements must be closed first.
func (c *Conn) Close() {
	c.closing.Lock()
	defer c.closing.Unlock()
	if c.tls == nil {
		return
	}
	lib.Xsqlite3_close_v2(c.tls, c.db)
	c.scratch.release(c.tls)
	c.tls.Close()
	c.tls, c.db = nil, 0
}

// SetBusyTimeout sets how long to wait for a locked database.
func (c *Conn) SetBusyTimeout(d time.Duration) {
	lib.Xsqlite3_busy_timeout(c.tls, c.db, int32(d.Milliseconds()))
}

// Interrupt cancels the running statement.
func (c *Conn) Interrupt() {
	c.closing.Lock()
	defer c.closing.Unlock()
	if c.db == 0 {
		return
	}
	tls := libc.NewTLS()
	defer tls.Close()
	lib.Xsqlite3_interrupt(tls, c.db)
}

// Interrupted implements host.Conn.
func (c *Conn) Interrupted() bool { return lib.Xsqlite3_is_interrupted(c.tls, c.db) != 0 }

// LastRowid implements host.Conn.
func (c *Conn) LastRowid() int64 { return lib.Xsqlite3_last_insert_rowid(c.tls, c.db) }

// SetLastRowid implements host.Conn.
func (c *Conn) SetLastRowid(id int64) { lib.Xsqlite3_set_last_insert_rowid(c.tls, c.db, id) }

// check turns a result code into an error.
func (c *Conn) check(code int32) error {
	switch primary := code & 0xff; primary {
	case lib.SQLITE_OK:
		return nil
	case lib.SQLITE_INTERRUPT:
		return host.ErrInterrupted
	default:
		return &host.Error{Code: host.Code(primary), Message: libc.GoString(lib.Xsqlite3_errmsg(c.tls, c.db))}
	}
}
