package sqlite

import (
	"fmt"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"

	"github.com/reckon/reckon/internal/host"
)

// Stmt is a compiled statement.
type Stmt struct {
	conn   *Conn
	handle uintptr
	row    []host.Value
	bound  []buffer // the text of each parameter
	filled []bool   // whether each parameter is other than NULL
}

// Prepare implements host.Conn.
func (c *Conn) Prepare(sql string) (host.Stmt, string, error) {
	stmt, tail, err := c.Compile(sql)
	if stmt == nil {
		return nil, tail, err
	}
	return stmt, tail, nil
}

// Compile is Prepare with the concrete statement type.
func (c *Conn) Compile(sql string) (*Stmt, string, error) {
	var text buffer
	start := text.hold(c.tls, sql)
	defer text.release(c.tls)
	out := c.tls.Alloc(2 * int(pointerSize))
	defer c.tls.Free(2 * int(pointerSize))
	if err := c.check(lib.Xsqlite3_prepare_v2(c.tls, c.db, start, -1, out, out+pointerSize)); err != nil {
		return nil, "", err
	}
	handle, tail := *at[uintptr](out), sql[*at[uintptr](out + pointerSize)-start:]
	if handle == 0 {
		return nil, tail, nil
	}
	parameters := lib.Xsqlite3_bind_parameter_count(c.tls, handle)
	return &Stmt{conn: c, handle: handle, row: []host.Value{}, bound: make([]buffer, parameters), filled: make([]bool, parameters)}, tail, nil
}

// Columns implements host.Stmt.
func (s *Stmt) Columns() []host.Column {
	tls := s.conn.tls
	columns := make([]host.Column, lib.Xsqlite3_column_count(tls, s.handle))
	for i := range int32(len(columns)) {
		columns[i] = host.Column{
			Name:     libc.GoString(lib.Xsqlite3_column_name(tls, s.handle, i)),
			Type:     libc.GoString(lib.Xsqlite3_column_decltype(tls, s.handle, i)),
			Database: libc.GoString(lib.Xsqlite3_column_database_name(tls, s.handle, i)),
			Table:    libc.GoString(lib.Xsqlite3_column_table_name(tls, s.handle, i)),
			Origin:   libc.GoString(lib.Xsqlite3_column_origin_name(tls, s.handle, i)),
		}
	}
	return columns
}

// ReadOnly implements host.Stmt.
func (s *Stmt) ReadOnly() bool { return lib.Xsqlite3_stmt_readonly(s.conn.tls, s.handle) != 0 }

// Bind implements host.Stmt.
func (s *Stmt) Bind(args ...host.Value) error {
	if len(args) > len(s.bound) {
		return fmt.Errorf("%d values for a statement with %d parameters", len(args), len(s.bound))
	}
	tls := s.conn.tls
	lib.Xsqlite3_reset(tls, s.handle)
	for i, v := range args {
		if v.IsNull() && !s.filled[i] {
			continue // it is NULL already, as most values of a wide table are
		}
		s.filled[i] = !v.IsNull()
		var code int32
		switch position := int32(i + 1); v.Kind {
		case host.KindNull:
			code = lib.Xsqlite3_bind_null(tls, s.handle, position)
		case host.KindInteger:
			code = lib.Xsqlite3_bind_int64(tls, s.handle, position, v.Int())
		case host.KindReal:
			code = lib.Xsqlite3_bind_double(tls, s.handle, position, v.Float())
		default:
			address := s.bound[i].hold(tls, v.Bytes())
			switch {
			case address == 0:
				return &host.Error{Code: lib.SQLITE_NOMEM, Message: "out of memory"}
			case v.Kind == host.KindText:
				code = lib.Xsqlite3_bind_text(tls, s.handle, position, address, length(v.Bytes()), 0)
			default:
				code = lib.Xsqlite3_bind_blob(tls, s.handle, position, address, length(v.Bytes()), 0)
			}
		}
		if code != lib.SQLITE_OK {
			return s.conn.check(code)
		}
	}
	return nil
}

// Step implements host.Stmt.
func (s *Stmt) Step() ([]host.Value, error) {
	tls := s.conn.tls
	switch code := lib.Xsqlite3_step(tls, s.handle); code {
	case lib.SQLITE_ROW:
		machine := at[lib.TVdbe](s.handle)
		if n := int(machine.FnResColumn); n != len(s.row) {
			s.row = make([]host.Value, n)
		}
		for i := range s.row {
			s.row[i] = readValue(tls, machine.FpResultRow+uintptr(i)*valueSize)
		}
		return s.row, nil
	case lib.SQLITE_DONE:
		return nil, nil
	default:
		return nil, s.conn.check(code)
	}
}

// Close implements host.Stmt.
func (s *Stmt) Close() {
	lib.Xsqlite3_finalize(s.conn.tls, s.handle)
	for i := range s.bound {
		s.bound[i].release(s.conn.tls)
	}
	s.handle, s.bound = 0, nil
}
