package shell

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/reckon/reckon/cmd/reckon/internal/console"
	"github.com/reckon/reckon/internal/files/replace"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/host/sqlite"
)

// open keeps the current database if the other cannot be opened.
func (s *Shell) open(ctx context.Context, args arguments) error {
	path, mode := args.word(0, ":memory:"), sqlite.Create
	if args.has("readonly") {
		mode = sqlite.ReadOnly
	}
	s.noteRollback()
	host.RollBack(s.db)
	if args.has("new") {
		if args.has("readonly") {
			return errors.New("a new database cannot be read-only; give --new or --readonly")
		}
		// Closing the old file later could remove the new one's journal.
		if err := s.switchTo(ctx, ":memory:", mode); err != nil {
			return err
		}
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if s.db.IsNew() {
		// Closing removes the empty file, which may be the one to open.
		if err := s.switchTo(ctx, ":memory:", sqlite.Create); err != nil {
			return err
		}
	}
	return s.switchTo(ctx, path, mode)
}

func (s *Shell) switchTo(ctx context.Context, path string, mode sqlite.Mode) error {
	db, err := s.db.Open(path, mode)
	if err != nil {
		return err
	}
	s.unwatch()
	s.db.Close()
	s.db, s.unwatch = db, db.InterruptOn(ctx)
	return nil
}

func (s *Shell) backup(ctx context.Context, args arguments) error {
	database, path := "main", args.words[len(args.words)-1]
	if len(args.words) == 2 {
		database = args.words[0]
	}
	if err := replace.RefuseDatabase(s.db, path); err != nil {
		return err
	}
	if s.db.InTransaction() {
		return errors.New("a transaction is open; COMMIT it first")
	}
	target, err := console.New(s.stderr).Open(path, sqlite.Create)
	if err != nil {
		return err
	}
	defer target.Close()
	defer target.InterruptOn(ctx)()
	target.WaitWhenBusy(s.db.BusyWait())
	if err := s.db.Backup(ctx, database, target.Conn, func(fraction float64) { s.db.Progress(path, fraction) }); err != nil {
		return fmt.Errorf("cannot copy %s to %s: %s", s.db.Path, path, err.Error())
	}
	return nil
}
