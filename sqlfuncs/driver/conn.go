package driver

import (
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"io"
	"sync"

	"github.com/reckon/reckon/internal/host/sqlite"
	"github.com/reckon/reckon/schema"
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

// lock takes the write lock for a statement that would otherwise be unable to wait for it.
func (c *conn) lock(ctx context.Context, statement string) (bool, error) {
	return under(ctx, c, func() (bool, error) { return schema.LockForSaves(cancellable{c.engine, c}, statement) })
}

func (c *conn) query(ctx context.Context, statement string, start func() (driver.Rows, error)) (driver.Rows, error) {
	locked, err := c.lock(ctx, statement)
	if err != nil {
		return nil, err
	}
	base, err := under(ctx, c, start)
	if err != nil && locked {
		return nil, cmp.Or(err, schema.CommitSaves(c.engine))
	}
	if err != nil || ctx.Done() == nil && !locked {
		return base, err
	}
	return &rows{baseRows: base.(baseRows), conn: c, ctx: ctx, locked: locked, stop: context.AfterFunc(ctx, c.interruptIfCancelled)}, nil
}

func (c *conn) exec(ctx context.Context, statement string, run func() (driver.Result, error)) (driver.Result, error) {
	locked, err := c.lock(ctx, statement)
	if err != nil {
		return nil, err
	}
	result, err := under(ctx, c, run)
	if locked {
		err = cmp.Or(err, schema.CommitSaves(c.engine))
	}
	return result, err
}

func (c *conn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	return c.query(ctx, query, func() (driver.Rows, error) { return c.baseConn.QueryContext(ctx, query, args) })
}

func (c *conn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	return c.exec(ctx, query, func() (driver.Result, error) { return c.baseConn.ExecContext(ctx, query, args) })
}

func (c *conn) PrepareContext(ctx context.Context, query string) (driver.Stmt, error) {
	base, err := c.baseConn.PrepareContext(ctx, query)
	if err != nil {
		return nil, err
	}
	return &stmt{baseStmt: base.(baseStmt), conn: c, text: query}, nil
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
	text string
}

func (s *stmt) QueryContext(ctx context.Context, args []driver.NamedValue) (driver.Rows, error) {
	return s.conn.query(ctx, s.text, func() (driver.Rows, error) { return s.baseStmt.QueryContext(ctx, args) })
}

func (s *stmt) ExecContext(ctx context.Context, args []driver.NamedValue) (driver.Result, error) {
	return s.conn.exec(ctx, s.text, func() (driver.Result, error) { return s.baseStmt.ExecContext(ctx, args) })
}

type rows struct {
	baseRows
	conn *conn
	ctx  context.Context
	stop func() bool
	// locked is whether the statement runs in a transaction of LockForSaves.
	locked bool
}

func (r *rows) Next(dest []driver.Value) error {
	_, err := under(r.ctx, r.conn, func() (struct{}, error) { return struct{}{}, r.baseRows.Next(dest) })
	return err
}

func (r *rows) Close() error {
	r.stop()
	err := r.baseRows.Close()
	if r.locked {
		return cmp.Or(err, schema.CommitSaves(r.conn.engine))
	}
	return err
}
