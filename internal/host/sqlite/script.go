package sqlite

import (
	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

// Complete reports whether sql ends with a semicolon that ends a statement,
// rather than one inside a trigger's body, a string or a comment.
func (c *Conn) Complete(sql string) bool {
	text := c.scratch.hold(c.tls, sql)
	return text != 0 && lib.Xsqlite3_complete(c.tls, text) != 0
}

// ErrorOffset returns the position in the SQL text of the token that the last
// error is about, or -1.
func (c *Conn) ErrorOffset() int { return int(lib.Xsqlite3_error_offset(c.tls, c.db)) }

// Keywords lists the words that SQL reserves, in capitals.
func Keywords() []string {
	tls := libc.NewTLS()
	defer tls.Close()
	out := tls.Alloc(2 * int(pointerSize))
	defer tls.Free(2 * int(pointerSize))
	words := make([]string, lib.Xsqlite3_keyword_count(tls))
	for i := range words {
		lib.Xsqlite3_keyword_name(tls, int32(i), out, out+pointerSize)
		words[i] = string(array[byte](*at[uintptr](out), *at[int32](out + pointerSize)))
	}
	return words
}

// Parameters names the statement's parameters in order, as in ":size" or "?2".
// A bare question mark has the name "".
func (s *Stmt) Parameters() []string {
	names := make([]string, len(s.bound))
	for i := range names {
		names[i] = libc.GoString(lib.Xsqlite3_bind_parameter_name(s.conn.tls, s.handle, int32(i+1)))
	}
	return names
}

// IsQueryPlan reports whether the statement is an EXPLAIN QUERY PLAN.
func (s *Stmt) IsQueryPlan() bool { return lib.Xsqlite3_stmt_isexplain(s.conn.tls, s.handle) == 2 }
