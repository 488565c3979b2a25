// Package driver opens SQLite databases for database/sql with every function of
// reckon present on every connection. It needs no cgo. Importing it also
// registers the driver name "reckon".
package driver

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	modernc "modernc.org/sqlite"

	"github.com/reckon/reckon/internal/host/sqlite"
	"github.com/reckon/reckon/sqlfuncs"
)

func init() { sql.Register("reckon", named{}) }

// Open opens or creates a database. dsn is a path or a file: URI, with any of
// modernc.org/sqlite's parameters, or ":memory:" for a private database that
// all connections of the pool share. A locked file is waited for 30 seconds,
// unless dsn sets _busy_timeout. Cancelling a query's context stops its fits.
func Open(dsn string) (*sql.DB, error) { return OpenWithHooks(dsn, sqlfuncs.Hooks{}) }

// OpenWithHooks is Open with receivers for notes and progress. Connections of
// the pool may call them at the same time.
func OpenWithHooks(dsn string, hooks sqlfuncs.Hooks) (*sql.DB, error) {
	c, err := newConnector(dsn, hooks)
	if err != nil {
		return nil, err
	}
	db := sql.OpenDB(c)
	if err := db.Ping(); err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", dsn, err), db.Close())
	}
	return db, nil
}

// named is the driver that sql.Open finds.
type named struct{}

func (named) OpenConnector(dsn string) (driver.Connector, error) {
	return newConnector(dsn, sqlfuncs.Hooks{})
}

func (named) Open(dsn string) (driver.Conn, error) {
	c := connector{dsn: withDefaults(dsn)}
	return c.Connect(context.Background())
}

type connector struct {
	dsn   string
	hooks sqlfuncs.Hooks
	// keeper holds a database in memory open while the pool's connections come and go.
	keeper driver.Conn
}

var memories atomic.Int64

func newConnector(dsn string, hooks sqlfuncs.Hooks) (c *connector, err error) {
	c = &connector{dsn: withDefaults(dsn), hooks: hooks}
	if path, _, _ := strings.Cut(dsn, "?"); path == ":memory:" || path == "" {
		_, parameters, _ := strings.Cut(c.dsn, "?")
		c.dsn = fmt.Sprintf("file:/reckon-%d?vfs=memdb&%s", memories.Add(1), parameters)
		c.keeper, err = c.Connect(context.Background())
	}
	return c, err
}

// withDefaults adds to a DSN that sets neither a wait for a lock, and a spelling
// of times that SQLite's date functions read.
func withDefaults(dsn string) string {
	path, parameters, _ := strings.Cut(dsn, "?")
	if path == "" {
		path = ":memory:"
	}
	if !strings.Contains(parameters, "_timeout") {
		parameters = fmt.Sprintf("_busy_timeout=%d&%s", sqlite.BusyTimeout.Milliseconds(), parameters)
	}
	if !strings.Contains(parameters, "_time_format") {
		parameters = "_time_format=sqlite&" + parameters
	}
	return path + "?" + parameters
}

func (c *connector) Driver() driver.Driver { return named{} }

func (c *connector) Connect(ctx context.Context) (driver.Conn, error) {
	base, err := modernc.NewConnector(c.dsn)
	if err != nil {
		return nil, err
	}
	opened := &conn{current: context.Background()}
	opened.engine, err = sqlite.Attach(func(statement string) error {
		owner, err := base.Connect(ctx)
		if err != nil {
			return err
		}
		opened.baseConn = owner.(baseConn)
		_, err = opened.baseConn.ExecContext(ctx, statement, nil)
		return err
	})
	if err == nil {
		err = sqlfuncs.Register(cancellable{opened.engine, opened}, c.hooks)
	}
	if err != nil {
		if opened.baseConn != nil {
			err = errors.Join(err, opened.Close())
		}
		return nil, err
	}
	return opened, nil
}

// Close is called when the sql.DB closes.
func (c *connector) Close() error {
	if c.keeper == nil {
		return nil
	}
	return c.keeper.Close()
}
