package sqlite

import (
	"time"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

// Version is the engine's version, such as "3.54.1".
const Version = lib.SQLITE_VERSION

// Filename returns the absolute path of the main database, or "" for one that
// is temporary or in memory.
func (c *Conn) Filename() string {
	return libc.GoString(lib.Xsqlite3_db_filename(c.tls, c.db, c.scratch.hold(c.tls, "main")))
}

// InTransaction reports whether a transaction is open.
func (c *Conn) InTransaction() bool { return lib.Xsqlite3_get_autocommit(c.tls, c.db) == 0 }

// WaitWhenBusy is SetBusyTimeout with a wait that Interrupt ends.
func (c *Conn) WaitWhenBusy(d time.Duration) {
	c.SetBusyTimeout(0)
	lib.Xsqlite3_busy_handler(c.tls, c.db, callback(waitBusy), c.db)
	// The engine keeps the limit, so that PRAGMA busy_timeout reports it.
	at[lib.Tsqlite3](c.db).FbusyTimeout = int32(d.Milliseconds())
}

// waitBusy doubles its pauses, so that many waiting processes leave the one that has the lock time to work.
func waitBusy(tls *libc.TLS, db uintptr, tries int32) int32 {
	const doublings, longest = 8, 256 // milliseconds
	pause := int64(1) << min(tries, doublings)
	waited := pause - 1 + int64(max(tries-doublings, 0))*longest
	left := int64(at[lib.Tsqlite3](db).FbusyTimeout) - waited
	if left <= 0 || lib.Xsqlite3_is_interrupted(tls, db) != 0 {
		return 0
	}
	time.Sleep(time.Duration(min(pause, left)) * time.Millisecond)
	return 1
}

// BusyWait returns how long the connection waits for a locked database.
func (c *Conn) BusyWait() time.Duration {
	return time.Duration(at[lib.Tsqlite3](c.db).FbusyTimeout) * time.Millisecond
}
