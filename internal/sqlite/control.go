package sqlite

import (
	"time"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

// Version is the engine's version, such as "3.54.1".
const Version = lib.SQLITE_VERSION

// Advice says what to do about a failure that comes from the state of the
// database file, and is "" for any other.
func (e *Error) Advice() string {
	switch e.Code {
	case lib.SQLITE_BUSY:
		return "another program is using it, so try again when that has finished"
	case lib.SQLITE_READONLY:
		return "it was opened read-only, or the file or its folder may not be written"
	case lib.SQLITE_FULL, lib.SQLITE_IOERR:
		return "check that the disk has room, and try again"
	case lib.SQLITE_NOTADB:
		return "name a SQLite file first, and load data files into it with reckon import"
	case lib.SQLITE_CORRUPT:
		return "PRAGMA integrity_check lists the damage"
	default:
		return ""
	}
}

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

func waitBusy(tls *libc.TLS, db uintptr, tries int32) int32 {
	const pauseMillis = 4
	if tries >= at[lib.Tsqlite3](db).FbusyTimeout/pauseMillis || lib.Xsqlite3_is_interrupted(tls, db) != 0 {
		return 0
	}
	time.Sleep(pauseMillis * time.Millisecond)
	return 1
}

// BusyWait returns how long the connection waits for a locked database.
func (c *Conn) BusyWait() time.Duration {
	return time.Duration(at[lib.Tsqlite3](c.db).FbusyTimeout) * time.Millisecond
}
