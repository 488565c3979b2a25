package driver

import (
	"context"
	"database/sql/driver"
	"errors"
	"io"
	"sync"

	"github.com/reckon/reckon/internal/host/sqlite"
)

// What modernc.org/sqlite's connections, statements and rows implement.
type (
	baseConn interface {
		driver.Conn
		driver.ConnBeginTx
		driver.ConnPrepareContext
		driver.ExecerContext
		driver.QueryerContext
		driver.Pinger
		driver.SessionResetter
		driver.Validator
	}
	baseStmt interface {
		driver.Stmt
		driver.StmtExecContext
		driver.StmtQueryContext
	}
	baseRows interface {
		driver.RowsColumnTypeDatabaseTypeName
		driver.RowsColumnTypeLength
		driver.RowsColumnTypeNullable
		driver.RowsColumnTypePrecisionScale
		driver.RowsColumnTypeScanType
	}
)

// conn extends cancellation, which the base driver applies only until a
// query's first row, to every row and to the work inside a function.
type conn struct {
	baseConn
	engine *sqlite.Conn

	mu      sync.Mutex
	current context.Context // of the call in progress

	tx *tx // in progress, or nil
}

// cancellable is the connection as reckon's functions see it. SQLite forgets an
// interrupt that arrives just before a statement starts, but a context does not.
type cancellable struct {
	*sqlite.Conn
	owner *conn
}

func (c cancellable) Interrupted() bool { return c.owner.cancelled() || c.Conn.Interrupted() }

func (c *conn) cancelled() bool { return c.current.Err() != nil }

func (c *conn) setCurrent(ctx context.Context) {
	c.mu.Lock()
	c.current = ctx
	c.mu.Unlock()
}

// interruptIfCancelled spares a call that runs under some other context.
func (c *conn) interruptIfCancelled() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.cancelled() {
		c.engine.Interrupt()
	}
}

// under runs one call into SQLite on behalf of ctx.
func under[T any](ctx context.Context, c *conn, call func() (T, error)) (result T, err error) {
	c.setCurrent(ctx)
	defer c.setCurrent(context.Background())
	if c.tx != nil && c.tx.rolledBack {
		return result, errRolledBack
	}
	if err = ctx.Err(); err == nil {
		result, err = call()
	}
	if err != nil && c.tx != nil && !errors.Is(err, io.EOF) {
		c.tx.rolledBack = !c.engine.InTransaction()
	}
	if err != nil && ctx.Err() != nil {
		err = ctx.Err()
	}
	return result, err
}

func (c *conn) query(ctx context.Context, start func() (driver.Rows, error)) (driver.Rows, error) {
	base, err := under(ctx, c, start)
	if err != nil || ctx.Done() == nil {
		return base, err
	}
	return &rows{baseRows: base.(baseRows), conn: c, ctx: ctx, stop: context.AfterFunc(ctx, c.interruptIfCancelled)}, nil
}

func (c *conn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	return c.query(ctx, func() (driver.Rows, error) { return c.baseConn.QueryContext(ctx, query, args) })
}

func (c *conn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	return under(ctx, c, func() (driver.Result, error) { return c.baseConn.ExecContext(ctx, query, args) })
}

func (c *conn) PrepareContext(ctx context.Context, query string) (driver.Stmt, error) {
	base, err := c.baseConn.PrepareContext(ctx, query)
	if err != nil {
		return nil, err
	}
	return &stmt{baseStmt: base.(baseStmt), conn: c}, nil
}

func (c *conn) Close() error {
	if c.engine == nil {
		return c.baseConn.Close()
	}
	return c.engine.Detach(c.baseConn.Close)
}

type stmt struct {
	baseStmt
	conn *conn
}

func (s *stmt) QueryContext(ctx context.Context, args []driver.NamedValue) (driver.Rows, error) {
	return s.conn.query(ctx, func() (driver.Rows, error) { return s.baseStmt.QueryContext(ctx, args) })
}

func (s *stmt) ExecContext(ctx context.Context, args []driver.NamedValue) (driver.Result, error) {
	return under(ctx, s.conn, func() (driver.Result, error) { return s.baseStmt.ExecContext(ctx, args) })
}

type rows struct {
	baseRows
	conn *conn
	ctx  context.Context
	stop func() bool
}

func (r *rows) Next(dest []driver.Value) error {
	_, err := under(r.ctx, r.conn, func() (struct{}, error) { return struct{}{}, r.baseRows.Next(dest) })
	return err
}

func (r *rows) Close() error {
	r.stop()
	return r.baseRows.Close()
}
