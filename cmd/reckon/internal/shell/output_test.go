package shell

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/reckon/reckon/cmd/reckon/internal/console"
	"github.com/reckon/reckon/internal/host"
)

// spreadsheetCells splits a file as a spreadsheet does, at one separator.
func spreadsheetCells(file string, separator rune) (cells []string) {
	var cell []rune
	quoted, atStart, justClosed := false, true, false
	for _, r := range file {
		opens, closes := r == '"' && !quoted && (atStart || justClosed), r == '"' && quoted
		if opens && justClosed {
			cell = append(cell, r)
		}
		atStart, justClosed = false, closes
		switch {
		case opens, closes:
			quoted = opens
		case !quoted && (r == separator || r == '\n' || r == '\r'):
			cells, cell, atStart = append(cells, string(cell)), nil, true
		default:
			cell = append(cell, r)
		}
	}
	return append(cells, string(cell))
}

func TestNoModeWritesAFormula(t *testing.T) {
	t.Chdir(t.TempDir())
	parts := rapid.SampledFrom([]string{"a", "=1+1", "@x", ",", ";", "\t", "\n", "\r", `"`, " ", "|"})
	text := rapid.Map(rapid.SliceOfN(parts, 1, 5), func(parts []string) host.Value { return host.Text(strings.Join(parts, "")) })
	rapid.Check(t, func(t *rapid.T) {
		mode := rapid.SampledFrom([]string{"list", "tabs", "csv", "quote", "line", "column"}).Draw(t, "mode")
		s := openShell(t)
		defer s.Close()
		s.fill(rapid.SliceOfN(text, 5, 20).Draw(t, "values"))
		for name, separator := range map[string]rune{"a.csv": ',', "a.tsv": '\t'} {
			s.run(".mode " + mode + "\n.once " + name + "\nSELECT x, x FROM t;")
			file, _ := os.ReadFile(name)
			for _, cell := range spreadsheetCells(string(file), separator) {
				if cell = strings.TrimSpace(cell); strings.HasPrefix(cell, "=") || strings.HasPrefix(cell, "@") {
					t.Fatalf("%s has the formula %q in\n%s", name, cell, file)
				}
			}
		}
	})
}

func TestGuardLeavesNumbersInAQuerysOwnLines(t *testing.T) {
	t.Chdir(t.TempDir())
	s := openShell(t)
	defer s.Close()
	got := s.run(".once a.csv\nSELECT 'a,-2.5,\"-3\",=1+1';\nSELECT CAST(readfile('a.csv') AS TEXT);")
	if want := "a,-2.5,\"-3\",'=1+1\n\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// sqlite3 3.53 prints Inf, which neither JSON nor SQL reads, and alters control characters even in a pipe.
func TestValuesThatSQLite3WouldLose(t *testing.T) {
	s := openShell(t)
	defer s.Close()
	for mode, want := range map[string]string{
		"list":   "-Inf|\x1b\x00a\n",
		"csv":    "-Inf,\"\x1b\x00a\"\r\n",
		"json":   `[{"x":-9.0e+999,"y":"\u001b\u0000a"}]` + "\n",
		"insert": `INSERT INTO tab VALUES(-9.0e+999,unistr('\u001b\u0000a'));` + "\n",
	} {
		if got := s.run(".mode " + mode + "\nSELECT -9e999 AS x, char(27, 0) || 'a' AS y;"); got != want {
			t.Errorf("%s: got %q, want %q", mode, got, want)
		}
	}
}

func TestNotesPassNoControlCharacters(t *testing.T) {
	var stderr bytes.Buffer
	console.New(&stderr).Note("the label \x1b[2J\u009b\r is new")
	if want := `note: the label ^[[2J\u009b^M is new` + "\n"; stderr.String() != want {
		t.Errorf("got %q, want %q", &stderr, want)
	}
}
