package driver_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/reckon/reckon/sqlfuncs"
	"github.com/reckon/reckon/sqlfuncs/driver"
)

// history is a synthetic table in which effort is exactly 10 + 2 × size.
const history = `CREATE TABLE history AS
	WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 200)
	SELECT i * 37 % 101 AS size, i * 11 % 7 AS team, 10 + 2 * (i * 37 % 101) AS effort FROM n`

const slowFit = `lms_fit('SELECT a.* FROM history a, history b', 'team', '{samples: 1000000}')`

func open(t *testing.T, dsn string, hooks sqlfuncs.Hooks) *sql.DB {
	t.Helper()
	db, err := driver.OpenWithHooks(dsn, hooks)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := db.Close(); err != nil {
			t.Error(err)
		}
	})
	if _, err := db.Exec(history); err != nil {
		t.Fatal(err)
	}
	return db
}

func TestEveryPooledConnectionFitsSavesAndPredicts(t *testing.T) {
	const connections = 12
	for _, dsn := range []string{":memory:", filepath.Join(t.TempDir(), "work.db"), filepath.Join(t.TempDir(), "wal.db") + "?_pragma=journal_mode(wal)"} {
		db := open(t, dsn, sqlfuncs.Hooks{})
		var running sync.WaitGroup
		for i := range connections {
			conn, err := db.Conn(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = conn.Close() }()
			running.Go(func() {
				var got float64
				_, err := conn.ExecContext(t.Context(), "SELECT model_save('m', m5p_fit('history', 'effort'))")
				if err == nil {
					err = conn.QueryRowContext(t.Context(), "SELECT predict('m', 'size', ?, 'team', 1)", i).Scan(&got)
				}
				if want := float64(10 + 2*i); err != nil || math.Abs(got-want) > 1e-3 {
					t.Errorf("%s: got %v and error %v, want %v", dsn, got, err, want)
				}
			})
		}
		running.Wait()
		var versions int
		if err := db.QueryRow("SELECT count(DISTINCT version) FROM reckon_models").Scan(&versions); err != nil || versions != connections {
			t.Errorf("%s: got %d versions and error %v, want %d", dsn, versions, err, connections)
		}
	}
}

func TestCancellingStopsAFit(t *testing.T) {
	const laterRow = "SELECT CASE WHEN rowid = 3 THEN " + slowFit + " END FROM history"
	drain := func(rows *sql.Rows, err error) error {
		if err != nil {
			return err
		}
		for rows.Next() {
			continue
		}
		return errors.Join(rows.Err(), rows.Close())
	}
	for name, run := range map[string]func(context.Context, *sql.DB) error{
		"exec": func(ctx context.Context, db *sql.DB) error {
			_, err := db.ExecContext(ctx, "SELECT model_save('m', "+slowFit+")")
			return err
		},
		"first row": func(ctx context.Context, db *sql.DB) error { return drain(db.QueryContext(ctx, "SELECT "+slowFit)) },
		"later row": func(ctx context.Context, db *sql.DB) error { return drain(db.QueryContext(ctx, laterRow)) },
		"prepared": func(ctx context.Context, db *sql.DB) error {
			stmt, err := db.Prepare(laterRow)
			if err != nil {
				return err
			}
			return errors.Join(drain(stmt.QueryContext(ctx)), stmt.Close())
		},
	} {
		t.Run(name, func(t *testing.T) {
			// Progress is reported only while the fit computes.
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			var cancelled time.Time
			db := open(t, ":memory:", sqlfuncs.Hooks{Progress: func(string, float64) {
				if ctx.Err() == nil {
					cancelled = time.Now()
					cancel()
				}
			}})
			db.SetMaxOpenConns(1)
			if err := run(ctx, db); !errors.Is(err, context.Canceled) || time.Since(cancelled) > 3*time.Second {
				t.Errorf("got %v after %v, want a prompt cancellation", err, time.Since(cancelled))
			}
			var tables int
			if err := db.QueryRow("SELECT count(*) FROM sqlite_master").Scan(&tables); err != nil || tables != 1 {
				t.Errorf("afterwards: got %d tables and error %v, want only history", tables, err)
			}
		})
	}
}

func TestDeadlineStopsPlainSQLAfterItsFirstRow(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	rows, err := open(t, ":memory:", sqlfuncs.Hooks{}).QueryContext(ctx, "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n WHERE i = 1")
	if err == nil {
		rows.Next()
		rows.Next()
		err = errors.Join(rows.Err(), rows.Close())
	}
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want the deadline", err)
	}
}

func TestExecRunsEveryRowOfASelect(t *testing.T) {
	db := open(t, ":memory:", sqlfuncs.Hooks{})
	_, err := db.Exec("SELECT model_save(column1, linear_fit('history', 'effort')) FROM (VALUES ('a'), ('b'), ('c'))")
	var saved int
	if err = errors.Join(err, db.QueryRow("SELECT count(*) FROM reckon_models").Scan(&saved)); err != nil || saved != 3 {
		t.Errorf("got %d models and error %v, want 3", saved, err)
	}
}

func TestMemoryIsPrivateAndOutlivesIdleConnections(t *testing.T) {
	db := open(t, ":memory:", sqlfuncs.Hooks{})
	open(t, "", sqlfuncs.Hooks{}) // would fail to create history again
	db.SetMaxIdleConns(0)
	var rows int
	if err := db.QueryRow("SELECT count(*) FROM history").Scan(&rows); err != nil || rows != 200 {
		t.Errorf("got %d rows and error %v, want 200", rows, err)
	}
}

func TestOtherDriversGetNoFunctions(t *testing.T) {
	open(t, ":memory:", sqlfuncs.Hooks{})
	for name, want := range map[string]string{"reckon": "<nil>", "sqlite": "no such function"} {
		db, err := sql.Open(name, ":memory:")
		if err != nil {
			t.Fatal(err)
		}
		_, err = db.Exec("SELECT mae(1, 2)")
		if err = errors.Join(err, db.Close()); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", name, err, want)
		}
	}
}

func TestOpenReportsABadPath(t *testing.T) {
	path := filepath.Join(t.TempDir(), "absent", "work.db")
	if _, err := driver.Open(path); err == nil || !strings.Contains(err.Error(), path) {
		t.Errorf("got %v, want an error that names the file", err)
	}
}

func TestTimesAreStoredAsSQLiteReadsThem(t *testing.T) {
	var day float64
	noon := time.Date(2000, 1, 1, 13, 0, 0, 0, time.FixedZone("CET", 3600))
	if err := open(t, ":memory:", sqlfuncs.Hooks{}).QueryRow("SELECT julianday(?)", noon).Scan(&day); err != nil || day != 2451545 {
		t.Errorf("got %v and %v, want 2451545", day, err)
	}
}
