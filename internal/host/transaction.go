package host

import "errors"

// Transactor is a connection that its program opened, and so may start transactions on.
type Transactor interface {
	Conn
	InTransaction() bool
}

// Begin is how a transaction starts.
type Begin string

// A writer takes the write lock first. That waits for a busy database, where a
// reader that turns writer could not.
const (
	Reading Begin = "BEGIN"
	Writing Begin = "BEGIN IMMEDIATE"
)

// Atomically keeps all that work writes, or none of it. Inside a transaction it
// uses a savepoint, so that a failure undoes nothing else.
func Atomically(db Transactor, how Begin, work func() error) (err error) {
	nested := db.InTransaction()
	begin, commit := string(how), "COMMIT"
	if nested {
		begin, commit = "SAVEPOINT reckon_work", "RELEASE reckon_work"
	}
	if err := Exec(db, begin); err != nil {
		return err
	}
	defer func() {
		if err == nil {
			return
		}
		undone := nested && undo(db, "ROLLBACK TO reckon_work") == nil && undo(db, commit) == nil
		if !undone {
			RollBack(db)
		}
	}()
	defer Recover(&err)
	if err := work(); err != nil {
		return err
	}
	return Exec(db, commit)
}

// RollBack ends the open transaction, if an error has not done so.
func RollBack(db Transactor) { _ = undo(db, "ROLLBACK") }

// undo insists on a statement, as Ctrl-C may interrupt the undoing too.
func undo(db Transactor, statement string) error {
	for db.InTransaction() {
		if err := Exec(db, statement); !errors.Is(err, ErrInterrupted) {
			return err
		}
	}
	return nil
}
