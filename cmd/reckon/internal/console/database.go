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

	"github.com/reckon/reckon/cmd/reckon/internal/shellfuncs"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/host/sqlite"
	"github.com/reckon/reckon/sqlfuncs"
)

// DB is a connection with reckon's functions, which report to its Console.
type DB struct {
	*sqlite.Conn
	*Console
	// Path is the name the database was opened by.
	Path    string
	created string // the file, if Open created it
	unlock  func() // ends what claim began
}

// Open opens a database. A file that it creates is removed again by Close if
// nothing was stored in it.
func (c *Console) Open(path string, mode sqlite.Mode) (*DB, error) {
	db := &DB{Console: c, Path: path, unlock: func() {}}
	db.claim(mode)
	conn, err := sqlite.Open(path, mode)
	if err != nil {
		db.unlock()
		if db.IsNew() {
			_ = os.Remove(db.created)
		}
		return nil, fmt.Errorf("cannot open %s: %w", path, whyNotOpen(path, mode, err))
	}
	db.Conn = conn
	conn.WaitWhenBusy(sqlite.BusyTimeout)
	err = errors.Join(sqlfuncs.Register(conn, sqlfuncs.Hooks{Note: c.Note, Progress: c.Progress}), shellfuncs.Register(conn, c.Note))
	if err != nil {
		db.Close()
		return nil, err
	}
	return db, nil
}

// whyNotOpen finds the cause behind SQLite's "unable to open database file".
func whyNotOpen(path string, mode sqlite.Mode, reported error) error {
	info, err := os.Stat(path)
	_, folderErr := os.Stat(filepath.Dir(path))
	switch {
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
	if db.created != "" {
		db.removeIfEmpty()
	}
	db.created = ""
	db.Conn.Close()
	db.unlock()
}

// Explain adds the way out to an error that comes from the state of the file.
func (db *DB) Explain(err error) error {
	advice := adviceFor(host.CodeOf(err))
	if advice == "" || errors.As(err, new(*explained)) {
		return err
	}
	return &explained{err, db.Path, advice}
}

type explained struct {
	cause        error
	path, advice string
}

func (e *explained) Error() string { return fmt.Sprintf("%v (%s); %s", e.cause, e.path, e.advice) }
func (e *explained) Unwrap() error { return e.cause }

func adviceFor(code host.Code) string {
	switch code {
	case host.Busy:
		return "another program is using it, so try again when that has finished"
	case host.ReadOnly:
		return "it was opened read-only, or the file or its folder may not be written"
	case host.Full, host.IOError:
		return "check that the disk has room, and try again"
	case host.NotADatabase:
		return "name a SQLite file first, and load data files into it with reckon import"
	case host.Corrupt:
		return "PRAGMA integrity_check lists the damage"
	default:
		return ""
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
		close(stopped)
		if !disarm() {
			<-finished
		}
	}
}
