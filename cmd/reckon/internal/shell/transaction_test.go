package shell

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"
	"time"
)

func TestAnErrorTellsWhetherItRolledBack(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{"one.csv": "1\n", "twice.sql": "INSERT INTO t VALUES (1);"} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for text, want := range map[string]bool{
		"INSERT INTO t SELECT max(value) FROM generate_series(1, 1e18); SELECT 'rest'": true,
		"SELECT max(value) FROM generate_series(1, 1e18); SELECT 'rest'":               false,
		"INSERT INTO t VALUES (1); SELECT 'rest'":                                      true,
		"INSERT OR ABORT INTO t VALUES (1)":                                            false,
		"DELETE FROM t":                                                                true,
		"PRAGMA max_page_count = 1; INSERT INTO u VALUES (zeroblob(1e6))":              true,
		"COMMIT; INSERT INTO t VALUES (1)":                                             false,
		"COMMIT; BEGIN; INSERT INTO t VALUES (1)":                                      true,
		".import one.csv t":                                                            true,
		".import absent.csv t":                                                         false,
		".read twice.sql":                                                              true,
	} {
		s := openShell(t)
		s.run(`CREATE TABLE t(x INT UNIQUE ON CONFLICT ROLLBACK); CREATE TABLE u(x);
			CREATE TRIGGER keep BEFORE DELETE ON t BEGIN SELECT RAISE(ROLLBACK, 'keep'); END;
			BEGIN; INSERT INTO t VALUES (1);`)
		wait := time.Minute
		if strings.Contains(text, "1e18") {
			wait = 200 * time.Millisecond
		}
		ctx, cancel := context.WithTimeout(context.Background(), wait)
		err := s.Run(ctx, text)
		if err == nil || errors.Is(err, errRolledBack) != want || strings.Count(err.Error(), "rolled back") > 1 {
			t.Errorf("%s: got %v, want an error that tells of a rollback: %t", text, err, want)
		}
		if strings.Contains(s.output.String(), "rest") {
			t.Errorf("%s: the rest of the line ran", text)
		}
		cancel()
		s.Close()
	}
}
