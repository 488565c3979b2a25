package shell

import (
	"errors"
	"fmt"
)

var errRolledBack = errors.New("the open transaction was rolled back, so none of its changes are kept")

// tellRollback adds errRolledBack to a failure that ended the transaction which
// was open before it. SQLite does that unasked after an interrupted write, a
// full disk, an I/O error, a lack of memory, OR ROLLBACK and RAISE(ROLLBACK).
func (s *Shell) tellRollback(wasOpen bool, err error) error {
	if err == nil || !wasOpen || s.db.InTransaction() {
		return err
	}
	return fmt.Errorf("%w; %w", s.db.Explain(err), errRolledBack)
}

// noteRollback warns that an open transaction is about to be dropped.
func (s *Shell) noteRollback() {
	if s.db.InTransaction() {
		s.db.Note("the open transaction was rolled back; end it with COMMIT to keep its changes")
	}
}
