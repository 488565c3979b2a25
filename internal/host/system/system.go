//go:build libreckon

// Package system stands in for a host program in tests. It opens connections
// of the system's SQLite library, served by the extension's own binding.
package system

/*
#cgo LDFLAGS: -lsqlite3
#include <sqlite3.h>
#include <stdlib.h>

int reckon_start(char **error, const sqlite3_api_routines *api);

// SQLite hands its table of routines only to an extension's entry point.
static int entry(sqlite3 *db, char **error, const sqlite3_api_routines *api) { return reckon_start(error, api); }

static int open_database(const char *path, sqlite3 **db) {
	sqlite3_auto_extension((void (*)(void))entry);
	return sqlite3_open_v2(path, db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_URI, 0);
}
*/
import "C"

import (
	"errors"
	"sync"
	"unsafe"

	"github.com/reckon/reckon/internal/host/extension"
)

const busyMilliseconds = 30_000

// Conn is a connection. Only Interrupt may be called from another goroutine.
type Conn struct {
	*extension.Conn
	closing sync.Mutex
	db      *C.sqlite3
}

// Open opens or creates a database file, a file: URI or ":memory:".
func Open(path string) (*Conn, error) {
	name := C.CString(path)
	defer C.free(unsafe.Pointer(name))
	var db *C.sqlite3
	if C.open_database(name, &db) != C.SQLITE_OK {
		defer C.sqlite3_close(db)
		return nil, errors.New(C.GoString(C.sqlite3_errmsg(db)))
	}
	C.sqlite3_busy_timeout(db, busyMilliseconds)
	return &Conn{Conn: extension.Attach(unsafe.Pointer(db)), db: db}, nil
}

// Interrupt cancels the running statement.
func (c *Conn) Interrupt() {
	c.closing.Lock()
	defer c.closing.Unlock()
	if c.db != nil {
		C.sqlite3_interrupt(c.db)
	}
}

// Close releases the connection.
func (c *Conn) Close() {
	c.closing.Lock()
	defer c.closing.Unlock()
	C.sqlite3_close_v2(c.db)
	c.db = nil
}
