package console

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/host/sqlite"
)

// claim settles, before the database is opened, who may remove it if it stays
// empty: only the process that created it, and only while no other has it open.
// Those others say so by sharing a lock on the folder, since one on the file
// would collide with SQLite's own.
func (db *DB) claim(mode sqlite.Mode) {
	if db.Path == "" || db.Path == ":memory:" || strings.HasPrefix(db.Path, "file:") {
		return
	}
	path, err := filepath.Abs(db.Path)
	if err != nil {
		return
	}
	unlock, _ := lockFolder(filepath.Dir(path), false)
	if mode == sqlite.Create {
		if file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644); err == nil {
			_ = file.Close()
			db.created = path
		}
	}
	// With a journal, the first write may yet be rolled back.
	_, err = os.Stat(path + "-journal")
	mayStayEmpty := err == nil || isEmpty(path)
	if db.created == "" && mayStayEmpty {
		db.unlock = unlock
	} else {
		unlock()
	}
}

func isEmpty(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Size() == 0
}

// IsNew reports whether Open created the file, and nothing is stored in it yet.
func (db *DB) IsNew() bool { return isEmpty(db.created) }

func (db *DB) removeIfEmpty() {
	if db.InTransaction() {
		_ = host.Exec(db, "ROLLBACK")
	}
	if !db.IsNew() {
		return
	}
	unlock, alone := lockFolder(filepath.Dir(db.created), true)
	defer unlock()
	// SQLite's lock keeps any other program from storing its first rows meanwhile.
	db.WaitWhenBusy(0)
	locked := alone && host.Exec(db, "PRAGMA main.journal_mode = MEMORY") == nil && host.Exec(db, "BEGIN EXCLUSIVE") == nil
	if !locked || !db.IsNew() {
		return
	}
	if os.Remove(db.created) != nil {
		// Windows removes only a closed file, so no other writer can lose by it.
		db.Conn.Close()
		_ = os.Remove(db.created)
	}
}
