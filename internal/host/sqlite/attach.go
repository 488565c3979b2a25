package sqlite

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

// The database/sql driver does not reveal its connections' handles. So every
// connection of the process gets one function, which hands its connection to
// the Attach that is waiting under the token it is given, and does nothing else.
const bootstrap = "reckon_attach"

// waiting maps tokens to connections that have no handle yet.
var waiting sync.Map

var installBootstrap = sync.OnceValue(func() int32 {
	tls := libc.NewTLS()
	defer tls.Close()
	return lib.Xsqlite3_auto_extension(tls, callback(addBootstrap))
})

func addBootstrap(tls *libc.TLS, db, _, _ uintptr) int32 {
	return setBootstrap(tls, db, callback(revealConnection))
}

// setBootstrap defines the function, or with 0 removes it.
func setBootstrap(tls *libc.TLS, db, function uintptr) int32 {
	var name buffer
	defer name.release(tls)
	return lib.Xsqlite3_create_function_v2(tls, db, name.hold(tls, bootstrap), 1, lib.SQLITE_UTF8|lib.SQLITE_DIRECTONLY, 0, function, 0, 0, 0)
}

func revealConnection(tls *libc.TLS, ctx uintptr, _ int32, argv uintptr) {
	if found, ok := waiting.LoadAndDelete(readValue(tls, *at[uintptr](argv)).Int()); ok {
		c := found.(*Conn)
		c.tls, c.db = tls, lib.Xsqlite3_context_db_handle(tls, ctx)
	}
}

// Attach returns the Conn of a connection that modernc.org/sqlite's driver
// owns. open must open that connection and run the given statement on it. End
// the result with Detach, not Close.
func Attach(open func(statement string) error) (*Conn, error) {
	if code := installBootstrap(); code != lib.SQLITE_OK {
		return nil, fmt.Errorf("SQLite failed to start, with code %d", code)
	}
	c, token := newConn(), rand.Int64()
	waiting.Store(token, c)
	defer waiting.Delete(token)
	if err := open(fmt.Sprintf("SELECT %s(%d)", bootstrap, token)); err != nil {
		return nil, err
	}
	if c.db == 0 {
		return nil, errors.New("the connection did not run the statement that attaches to it")
	}
	return c, c.check(setBootstrap(c.tls, c.db, 0))
}

// Detach has the owner of an attached connection close it, and then releases c.
func (c *Conn) Detach(closeOwner func() error) error {
	c.closing.Lock()
	defer c.closing.Unlock()
	err := closeOwner()
	tls := libc.NewTLS()
	defer tls.Close()
	c.scratch.release(tls)
	c.tls, c.db = nil, 0
	return err
}
