package driver_test

import (
	"path/filepath"
	"sync"
	"testing"

	"github.com/reckon/reckon/sqlfuncs/driver"
)

func TestSavesThatReadATableWaitForEachOther(t *testing.T) {
	const statement = `SELECT model_save('team ' || team, (SELECT model FROM fitted)) FROM t GROUP BY team`
	for _, journal := range []string{"delete", "wal"} {
		db, err := driver.Open(filepath.Join(t.TempDir(), "work.db") + "?_pragma=synchronous(0)&_pragma=journal_mode(" + journal + ")")
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = db.Close() }()
		_, err = db.Exec(`CREATE TABLE t AS SELECT column1 % 2 AS team, column1 AS x, 2 * column1 AS y FROM (VALUES (1), (2), (3), (4), (5));
			CREATE TABLE fitted AS SELECT linear_fit('t', 'y') AS model`)
		if err != nil {
			t.Fatal(err)
		}
		var savers sync.WaitGroup
		for range 10 {
			savers.Go(func() {
				if _, err := db.Exec(statement); err != nil {
					t.Error(err)
				}
			})
			savers.Go(func() {
				if err := db.QueryRow(statement + " HAVING team = 1").Scan(new(string)); err != nil {
					t.Error(err)
				}
			})
		}
		savers.Wait()
		var saved int
		if err := db.QueryRow("SELECT count(*) FROM reckon_models").Scan(&saved); err != nil || saved != 30 {
			t.Errorf("%s: got %d models and error %v, want 30", journal, saved, err)
		}
	}
}
