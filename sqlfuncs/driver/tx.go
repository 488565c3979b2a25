package driver

import (
	"context"
	"database/sql/driver"
	"errors"
)

var errRolledBack = errors.New("an earlier statement failed or was cancelled, and SQLite rolled the transaction back; begin another")

// tx remembers that SQLite has rolled it back. Its later statements would
// otherwise each commit on their own.
type tx struct {
	base       driver.Tx
	conn       *conn
	rolledBack bool
}

func (c *conn) BeginTx(ctx context.Context, options driver.TxOptions) (driver.Tx, error) {
	base, err := c.baseConn.BeginTx(ctx, options)
	if err != nil {
		return nil, err
	}
	c.tx = &tx{base: base, conn: c}
	return c.tx, nil
}

func (t *tx) Commit() error {
	t.conn.tx = nil
	if t.rolledBack {
		return errRolledBack
	}
	return t.base.Commit()
}

func (t *tx) Rollback() error {
	t.conn.tx = nil
	if t.rolledBack {
		return nil
	}
	return t.base.Rollback()
}
