package shell

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/reckon/reckon/internal/host"
)

// count writes rows.csv, with the header x and then the numbers 1 to n.
func count(t *testing.T, n int) (values []host.Value) {
	t.Chdir(t.TempDir())
	text := []byte("x\n")
	for i := 1; i <= n; i++ {
		text, values = fmt.Appendln(text, i), append(values, host.Text(fmt.Sprint(i)))
	}
	if err := os.WriteFile("rows.csv", text, 0o600); err != nil {
		t.Fatal(err)
	}
	return values
}

func TestImportKeepsEveryRowInOrder(t *testing.T) {
	for _, n := range []int{0, 1, host.BatchValues - 1, host.BatchValues, chunkValues, 2*chunkValues + 3} {
		want, s := count(t, n), openShell(t)
		s.run(".import --csv rows.csv t")
		s.expect(want)
	}
}

func TestImportNamesTheLineThatBreaksAConstraint(t *testing.T) {
	for name, definition := range map[string]string{
		"check":    "CREATE TABLE t(x INTEGER CHECK (x <> 9000));",
		"index":    "CREATE TABLE t(x INTEGER); CREATE UNIQUE INDEX i ON t(min(x, 8999));",
		"fail":     "CREATE TABLE t(x INTEGER, y AS (min(x, 8999)) UNIQUE ON CONFLICT FAIL);",
		"rollback": "CREATE TABLE t(x INTEGER); CREATE TEMP TRIGGER r BEFORE INSERT ON t WHEN new.x = 9000 BEGIN SELECT RAISE(ROLLBACK, 'no'); END;",
		"parent":   "PRAGMA foreign_keys = ON; CREATE TABLE t(x INTEGER PRIMARY KEY, y AS (x + (x = 9000)) REFERENCES t);",
	} {
		t.Run(name, func(t *testing.T) {
			count(t, 3*chunkValues)
			s := openShell(t)
			s.run(definition)
			var complaint strings.Builder
			shell := New(s.db, strings.NewReader(""), &s.output, &complaint)
			err := shell.Script(context.Background(), "", strings.NewReader(".import --csv --skip 1 rows.csv t"))
			if said := fmt.Sprint(err, complaint.String()); !strings.Contains(said, "rows.csv line 9001:") {
				t.Errorf("got %q, want line 9001", said)
			}
			s.expect(nil)
		})
	}
}
