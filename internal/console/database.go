package console

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/sqlite"
	"github.com/reckon/reckon/sqlfuncs"
)

// DB is a connection with reckon's functions, which report to its Console.
type DB struct {
	*sqlite.Conn
	*Console
	// Path is the name the database was opened by.
	Path    string
	created bool
}

// Open opens a database. A file that it creates is removed again by Close if
// nothing was stored in it.
func (c *Console) Open(path string, mode sqlite.Mode) (*DB, error) {
	_, err := os.Stat(path)
	absent := errors.Is(err, fs.ErrNotExist) && !strings.HasPrefix(path, "file:")
	conn, err := sqlite.Open(path, mode)
	if err != nil {
		return nil, fmt.Errorf("cannot open %s: %w", path, whyNotOpen(path, mode, err))
	}
	conn.WaitWhenBusy(sqlite.BusyTimeout)
	db := &DB{Conn: conn, Console: c, Path: path, created: absent}
	if err := sqlfuncs.Register(conn, sqlfuncs.Hooks{Note: c.Note, Progress: c.Progress}); err != nil {
		db.Close()
		return nil, err
	}
	return db, nil
}

// whyNotOpen finds the cause behind SQLite's "unable to open database file".
func whyNotOpen(path string, mode sqlite.Mode, reported error) error {
	info, err := os.Stat(path)
	switch _, folderErr := os.Stat(filepath.Dir(path)); {
	case strings.HasPrefix(path, "file:"):
		return reported
	case err == nil && info.IsDir():
		return errors.New("it is a folder; name a database file")
	case errors.Is(folderErr, fs.ErrNotExist):
		return fmt.Errorf("there is no folder %s", filepath.Dir(path))
	case errors.Is(err, fs.ErrNotExist) && mode != sqlite.Create:
		return errors.New("there is no such file; check the name, or create it with reckon import")
	default:
		return fmt.Errorf("%w; check the permissions of the file and its folder", reported)
	}
}

// Close rolls back any open transaction and closes the database.
func (db *DB) Close() {
	db.EndProgress()
	if file := db.Filename(); db.created && file != "" {
		db.removeIfEmpty(file)
	}
	db.Conn.Close()
}

func (db *DB) removeIfEmpty(file string) {
	empty := func() bool {
		info, err := os.Stat(file)
		return err == nil && info.Size() == 0
	}
	if db.InTransaction() {
		_ = host.Exec(db, "ROLLBACK")
	}
	// The lock keeps another program from storing its first rows meanwhile.
	db.WaitWhenBusy(0)
	if !empty() || host.Exec(db, "PRAGMA main.journal_mode = MEMORY") != nil || host.Exec(db, "BEGIN EXCLUSIVE") != nil || !empty() {
		return
	}
	if os.Remove(file) != nil {
		// Windows removes only a closed file, so no other writer can lose by it.
		db.Conn.Close()
		_ = os.Remove(file)
	}
}

// InterruptOn cancels the running statement once ctx is done, until stop is
// called. It repeats, as SQLite forgets an interrupt between two statements.
func (db *DB) InterruptOn(ctx context.Context) (stop func()) {
	stopped, finished := make(chan struct{}), make(chan struct{})
	disarm := context.AfterFunc(ctx, func() {
		defer close(finished)
		for {
			db.Interrupt()
			select {
			case <-stopped:
				return
			case <-time.After(20 * time.Millisecond):
			}
		}
	})
	return func() {
		if close(stopped); !disarm() {
			<-finished
		}
	}
}
