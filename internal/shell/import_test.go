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
	text := "x\n"
	for i := 1; i <= n; i++ {
		text, values = text+fmt.Sprintln(i), append(values, host.Text(fmt.Sprint(i)))
	}
	if err := os.WriteFile("rows.csv", []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return values
}

func TestImportKeepsEveryRowInOrder(t *testing.T) {
	for _, n := range []int{0, 1, host.BatchValues - 1, host.BatchValues, 2*host.BatchValues + 3} {
		want, s := count(t, n), openShell(t)
		s.run(".import --csv rows.csv t")
		s.expect(want)
	}
}

func TestImportNamesTheLineThatBreaksAConstraint(t *testing.T) {
	count(t, 2*host.BatchValues)
	s := openShell(t)
	s.run("CREATE TABLE t(x INTEGER CHECK (x <> 700));")
	var complaint strings.Builder
	shell, err := New(s.db, strings.NewReader(""), &s.output, &complaint)
	if err != nil {
		t.Fatal(err)
	}
	err = shell.Script(context.Background(), "", strings.NewReader(".import --csv --skip 1 rows.csv t"))
	if said := fmt.Sprint(err, complaint.String()); !strings.Contains(said, "rows.csv line 701") {
		t.Errorf("got %q, want line 701", said)
	}
	s.expect(nil)
}
