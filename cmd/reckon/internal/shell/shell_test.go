package shell

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/reckon/reckon/cmd/reckon/internal/console"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/host/sqlite"
)

type testShell struct {
	*Shell
	t      rapid.TB
	output bytes.Buffer
}

func openShell(t rapid.TB) *testShell {
	db, err := console.New(io.Discard).Open(":memory:", sqlite.Create)
	if err != nil {
		t.Fatal(err)
	}
	s := &testShell{t: t}
	s.Shell = New(db, strings.NewReader(""), &s.output, io.Discard)
	return s
}

func (s *testShell) run(script string) string {
	s.t.Helper()
	s.output.Reset()
	if err := s.Script(context.Background(), "", strings.NewReader(script)); err != nil {
		s.t.Fatalf("%.300q: %v", script, err)
	}
	return s.output.String()
}

func (s *testShell) fill(values []host.Value) {
	s.run("CREATE TABLE t(x);")
	for _, v := range values {
		if err := host.Exec(s.db, "INSERT INTO t VALUES (?)", v); err != nil {
			s.t.Fatal(err)
		}
	}
}

func (s *testShell) expect(want []host.Value) {
	rows, err := host.Query(s.db, "SELECT x FROM t")
	if got := slices.Concat(rows...); err != nil || !slices.Equal(got, want) {
		s.t.Fatalf("got %q, %v; want %q", got, err, want)
	}
}

func awkwardText(extra ...string) *rapid.Generator[host.Value] {
	parts := rapid.SampledFrom(append(extra, "a", "é", " ", ",", "'", `"`, "\n", "\r", `\`, "n", `\n`, `\012`, `\r`,
		"(", ";", "--", "/*", "\n.quit\n", "\ngo\n"))
	return rapid.Map(rapid.SliceOfN(parts, 0, 6), func(parts []string) host.Value { return host.Text(strings.Join(parts, "")) })
}

func TestDumpRestoresEveryValue(t *testing.T) {
	value := rapid.OneOf(awkwardText("\x00", `\z`), rapid.Just(host.Null), rapid.Map(rapid.Int64(), host.Integer[int64]),
		rapid.Map(rapid.Float64Range(math.Inf(-1), math.Inf(1)).Filter(func(x float64) bool { return x != 0 }), host.Real),
		rapid.Map(rapid.SliceOf(rapid.Byte()), func(b []byte) host.Value { return host.Blob(string(b)) }))
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(value, 10, 40).Draw(t, "values")
		from, to := openShell(t), openShell(t)
		defer from.Close()
		defer to.Close()
		from.fill(values)
		to.run(from.run(".dump"))
		to.expect(values)
	})
}

func TestDumpRestoresVirtualTablesAndComments(t *testing.T) {
	from, to := openShell(t), openShell(t)
	defer from.Close()
	defer to.Close()
	from.run("CREATE VIRTUAL TABLE notes USING fts5(body); INSERT INTO notes VALUES ('late again');\nCREATE VIEW v AS SELECT 1 -- why\n;")
	to.run(from.run(".dump notes v") + "PRAGMA writable_schema = RESET;")
	if got := to.run("SELECT * FROM notes('late'), v;"); got != "late again|1\n" {
		t.Errorf("got %q", got)
	}
}

func TestTextSurvivesCSVAndJSON(t *testing.T) {
	t.Chdir(t.TempDir())
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(awkwardText("\x01"), 1, 20).Draw(t, "values")
		s := openShell(t)
		defer s.Close()
		s.fill(values)
		s.run(".mode csv\n.once --raw t.csv\nSELECT x FROM t;\nDELETE FROM t;\n.import t.csv t")
		s.expect(values)
		var rows []struct{ X string }
		if err := json.Unmarshal([]byte(s.run(".mode json\nSELECT x FROM t;")), &rows); err != nil {
			t.Fatal(err)
		}
		for i, v := range values {
			if rows[i].X != v.Bytes() {
				t.Fatalf("got %q, want %q", rows[i].X, v)
			}
		}
	})
}

func TestSeriesAtItsEnds(t *testing.T) {
	s := openShell(t)
	defer s.Close()
	for args, want := range map[string]string{
		"3, 1, -1": "3,2,1",
		"9223372036854775806, 9223372036854775807":                       "9223372036854775806,9223372036854775807",
		"-9223372036854775808, 9223372036854775807, 9223372036854775807": "-9223372036854775808,-1,9223372036854775806",
		"0, -9223372036854775808, -9223372036854775808":                  "0,-9223372036854775808",
	} {
		if got := s.run("SELECT group_concat(value) FROM generate_series(" + args + ");"); got != want+"\n" {
			t.Errorf("%s: got %q, want %s", args, got, want)
		}
	}
}

func TestCancellingEndsOnlyTheStatement(t *testing.T) {
	s := openShell(t)
	defer s.Close()
	s.run("CREATE TABLE t(x);")
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Millisecond)
	defer cancel()
	if err := s.Run(ctx, "INSERT INTO t SELECT max(value) FROM generate_series(1, 1e18)"); !errors.Is(err, host.ErrInterrupted) {
		t.Fatalf("got %v, want an interrupt", err)
	}
	if got := s.run("SELECT count(*) FROM t;"); got != "0\n" {
		t.Errorf("got %q rows, want 0", got)
	}
}

func TestAutoModeFitsTheScreen(t *testing.T) {
	s := openShell(t)
	defer s.Close()
	s.mode.Screen = 30
	got := s.run(".mode auto\nSELECT 5 AS n, '日本語 and words that need room' AS note UNION ALL SELECT 1234, char(27) || '[2J';\n" +
		"SELECT 'one' || char(10) || 'two';")
	want := `╭──────┬─────────────────────╮
│  n   │        note         │
╞══════╪═════════════════════╡
│    5 │ 日本語 and words    │
│      │ that need room      │
├──────┼─────────────────────┤
│ 1234 │ ^[[2J               │
╰──────┴─────────────────────╯
one
two
`
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestAutoModeShowsRecordsWhenColumnsCannotFit(t *testing.T) {
	s := openShell(t)
	defer s.Close()
	s.mode.Screen = 30
	got := s.run(`.mode auto
		SELECT value AS id, NULL AS "a name that needs two lines", 1.5 AS effort, iif(value = 1, '日本語 and more words', 'short') AS note
		FROM generate_series(1, 2);`)
	want := `── row 1 ─────────────────────
id              │ 1
a name that     │
needs two lines │
effort          │ 1.5
note            │ 日本語 and
                │ more words
── row 2 ─────────────────────
id              │ 2
a name that     │
needs two lines │
effort          │ 1.5
note            │ short
`
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestManualNamesEveryCommand(t *testing.T) {
	manual, err := os.ReadFile("../../../../docs/shell.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range commandNames() {
		if !bytes.Contains(manual, []byte("`."+name)) {
			t.Errorf("docs/shell.md does not mention .%s", name)
		}
	}
}

func TestLongResultKeepsItsOrderAndItsError(t *testing.T) {
	s := openShell(t)
	defer s.Close()
	const rows = 30_000
	var want strings.Builder
	for i := 1; i <= rows; i++ {
		fmt.Fprintf(&want, "%d,'row %[1]d',x'41'\n", i)
	}
	s.run(".mode quote")
	err := s.Run(context.Background(), fmt.Sprintf("SELECT value, iif(value > %d, json('{'), 'row ' || value), x'41' FROM generate_series(1)", rows))
	if err == nil || !strings.Contains(err.Error(), "malformed JSON") || s.output.String() != want.String() {
		t.Errorf("got %d bytes and %v, want %d and malformed JSON", s.output.Len(), err, want.Len())
	}
}
