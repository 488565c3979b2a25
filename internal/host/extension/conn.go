//go:build libreckon

// Package extension binds the host interface to the SQLite of whatever program
// loaded the extension. It links no SQLite of its own.
package extension

// #include <stdlib.h>
// #include "shim.h"
import "C"

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/reckon/reckon/internal/host"
)

// Conn is a connection that the host program owns.
type Conn struct {
	db   *C.sqlite3
	runs host.Runs
}

// Attach returns the connection for a sqlite3 pointer. The C function
// reckon_start must have accepted the SQLite that it belongs to.
func Attach(db unsafe.Pointer) *Conn {
	c := &Conn{db: (*C.sqlite3)(db)}
	c.runs.Started = func() bool { return C.reckon_started(c.db) != 0 }
	return c
}

// Log passes a note to SQLite's error log.
func Log(note string) {
	text := C.CString(note)
	defer free(text)
	C.reckon_log(text)
}

func free(text *C.char) { C.free(unsafe.Pointer(text)) }

// Interrupted implements host.Conn.
func (c *Conn) Interrupted() bool { return C.reckon_interrupted(c.db) != 0 }

// LastRowid implements host.Conn.
func (c *Conn) LastRowid() int64 { return int64(C.reckon_last_rowid(c.db)) }

// SetLastRowid implements host.Conn.
func (c *Conn) SetLastRowid(id int64) { C.reckon_set_last_rowid(c.db, C.int64_t(id)) }

// check turns a result code into an error.
func (c *Conn) check(code C.int) error {
	switch primary := code & 0xff; primary {
	case C.SQLITE_OK:
		return nil
	case C.SQLITE_INTERRUPT:
		return host.ErrInterrupted
	case C.SQLITE_NOMEM:
		return errors.New("out of memory")
	default:
		return &host.Error{Code: host.Code(primary), Message: C.GoString(C.reckon_message(c.db))}
	}
}

type statement struct {
	conn   *Conn
	handle *C.sqlite3_stmt
	sql    string
	cells  []C.cell
	row    []host.Value
}

// Prepare implements host.Conn.
func (c *Conn) Prepare(sql string) (host.Stmt, string, error) {
	text := C.CString(sql)
	defer free(text)
	var handle *C.sqlite3_stmt
	var used C.int
	if err := c.check(C.reckon_prepare(c.db, text, &handle, &used)); err != nil {
		return nil, "", err
	}
	if handle == nil {
		return nil, sql[used:], nil
	}
	return &statement{conn: c, handle: handle, sql: sql[:used], row: []host.Value{}}, sql[used:], nil
}

func (s *statement) Columns() []host.Column {
	columns := make([]host.Column, C.reckon_column_count(s.handle))
	for i := range columns {
		c := C.reckon_column(s.handle, C.int(i))
		columns[i] = host.Column{
			Name: C.GoString(c.name), Type: C.GoString(c._type),
			Database: C.GoString(c.database), Table: C.GoString(c.table), Origin: C.GoString(c.origin),
		}
	}
	if C.reckon_knows_origins() == 0 {
		traceOrigins(s.conn, s.sql, columns)
	}
	return columns
}

func (s *statement) ReadOnly() bool { return C.reckon_read_only(s.handle) != 0 }

func (s *statement) Bind(args ...host.Value) error {
	if parameters := int(C.reckon_rewind(s.handle)); len(args) > parameters {
		return fmt.Errorf("%d values for a statement with %d parameters", len(args), parameters)
	}
	for i, v := range args {
		if err := s.conn.check(C.reckon_bind(s.handle, C.int(i+1), handOver(v))); err != nil {
			return err
		}
	}
	return nil
}

func (s *statement) Step() ([]host.Value, error) {
	code := C.reckon_step(s.handle, unsafe.SliceData(s.cells), C.int(len(s.cells)))
	if code == C.SQLITE_RANGE { // the width is certain only once the statement runs
		s.cells = make([]C.cell, C.reckon_column_count(s.handle))
		code = C.reckon_row(s.handle, unsafe.SliceData(s.cells), C.int(len(s.cells)))
	}
	switch code {
	case C.SQLITE_ROW:
		s.row = unpack(s.row, s.cells)
		return s.row, nil
	case C.SQLITE_DONE:
		return nil, nil
	default:
		return nil, s.conn.check(code)
	}
}

func (s *statement) Close() {
	C.reckon_finalize(s.handle)
	s.handle = nil
}
