package sqlite

import (
	"context"

	lib "modernc.org/sqlite/lib"

	"github.com/reckon/reckon/internal/host"
)

// Backup replaces the main database of target with one of c's databases, such
// as "main", in one transaction. It calls progress with the fraction copied.
func (c *Conn) Backup(ctx context.Context, database string, target *Conn, progress func(fraction float64)) error {
	const pagesPerStep = 1024
	backup := lib.Xsqlite3_backup_init(c.tls, target.db, target.scratch.hold(c.tls, "main"), c.db, c.scratch.hold(c.tls, database))
	if backup == 0 {
		return target.check(lib.SQLITE_ERROR)
	}
	code := int32(lib.SQLITE_OK)
	for code == lib.SQLITE_OK && ctx.Err() == nil {
		code = lib.Xsqlite3_backup_step(c.tls, backup, pagesPerStep)
		progress(1 - float64(lib.Xsqlite3_backup_remaining(c.tls, backup))/float64(max(lib.Xsqlite3_backup_pagecount(c.tls, backup), 1)))
	}
	if err := target.check(lib.Xsqlite3_backup_finish(c.tls, backup)); err != nil || code == lib.SQLITE_DONE {
		return err
	}
	return host.ErrInterrupted
}
