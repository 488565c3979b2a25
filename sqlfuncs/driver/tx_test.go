package driver_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/reckon/reckon/sqlfuncs"
)

func TestNothingIsWrittenAfterATransactionWasRolledBack(t *testing.T) {
	db := open(t, ":memory:", sqlfuncs.Hooks{})
	tx, err := db.Begin()
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := tx.ExecContext(ctx, "INSERT INTO history (size) SELECT "+slowFit); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("got %v, want a deadline", err)
	}
	if _, err := tx.Exec("DELETE FROM history"); err == nil {
		t.Error("a later statement ran outside the transaction")
	}
	if err := tx.Commit(); err == nil {
		t.Error("the commit succeeded")
	}
	var rows int
	if err := db.QueryRow("SELECT count(*) FROM history").Scan(&rows); err != nil || rows != 200 {
		t.Errorf("got %d rows and %v, want 200", rows, err)
	}
}

func TestATransactionOutlivesAnOrdinaryError(t *testing.T) {
	db := open(t, ":memory:", sqlfuncs.Hooks{})
	tx, err := db.Begin()
	if err != nil {
		t.Fatal(err)
	}
	if _, err := tx.Exec("SELECT m5p_fit('history', 'cost')"); err == nil {
		t.Error("a fit of no column succeeded")
	}
	_, err = tx.Exec("DELETE FROM history WHERE rowid > 1")
	var rows int
	if err := errors.Join(err, tx.Commit(), db.QueryRow("SELECT count(*) FROM history").Scan(&rows)); err != nil || rows != 1 {
		t.Errorf("got %d rows and %v, want 1", rows, err)
	}
}
