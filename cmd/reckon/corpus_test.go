package main

import (
	"bytes"
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/host/sqlite"
)

// corpusOutput runs a script once for each of its "-- flags:" lines.
func corpusOutput(t *testing.T, program, script string) string {
	t.Helper()
	var output, stderr bytes.Buffer
	for line := range strings.Lines(script) {
		flags, ok := strings.CutPrefix(line, "-- flags:")
		if !ok {
			break
		}
		output.WriteString(line)
		command := exec.Command(program, append(strings.Fields(flags), "-bail", "test.db")...)
		command.Dir, command.Stdin, command.Stdout, command.Stderr = t.TempDir(), strings.NewReader(script), &output, &stderr
		if err := command.Run(); err != nil {
			t.Fatalf("%s%s: %v\n%s", program, flags, err, &stderr)
		}
	}
	return output.String()
}

func sameLines(t *testing.T, got, want string) {
	t.Helper()
	gotLines, wantLines := strings.SplitAfter(got, "\n"), strings.SplitAfter(want, "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			t.Fatalf("line %d:\n got %q\nwant %q", i+1, gotLines[i], wantLines[i])
		}
	}
}

// stockShell returns the sqlite3 that reckon follows, or skips the test. RECKON_SQLITE3 may name it.
func stockShell(t *testing.T) string {
	t.Helper()
	program := cmp.Or(os.Getenv("RECKON_SQLITE3"), "sqlite3")
	version, _ := exec.Command(program, "-version").Output()
	if !bytes.HasPrefix(version, []byte("3.53.")) {
		t.Skip("sqlite3 3.53 is not installed")
	}
	return program
}

// The .out files are what sqlite3 3.53.4 prints; -update writes them anew.
func TestCorpusPrintsWhatSQLite3Prints(t *testing.T) {
	scripts, _ := filepath.Glob("testdata/corpus/*.sql")
	if len(scripts) == 0 {
		t.Fatal("the corpus is missing")
	}
	for _, path := range scripts {
		script, recorded := readText(t, path), strings.TrimSuffix(path, ".sql")+".out"
		t.Run(filepath.Base(path)+"/sqlite3", func(t *testing.T) {
			live := corpusOutput(t, stockShell(t), script)
			if *update {
				writeText(t, recorded, live)
			}
			sameLines(t, live, readText(t, recorded))
		})
		t.Run(filepath.Base(path)+"/reckon", func(t *testing.T) {
			sameLines(t, corpusOutput(t, "reckon", script), readText(t, recorded))
		})
	}
}

func TestRealsPrintAsInSQLite3(t *testing.T) {
	stock := stockShell(t)
	random := rand.New(rand.NewPCG(1, 2))
	path := filepath.Join(t.TempDir(), "reals.db")
	db, err := sqlite.Open(path, sqlite.Create)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	err = errors.Join(host.Exec(db, "BEGIN"), host.Exec(db, "CREATE TABLE t(x)"))
	for i := 0; i < 10_000 && err == nil; i++ {
		err = host.Exec(db, "INSERT INTO t VALUES (?), (?), (?), (?), (?)",
			host.Real(random.Float64()*math.Pow10(random.IntN(400)-300)),
			host.Real(random.NormFloat64()*100),
			host.Real(float64(random.Int64N(1e13)>>random.IntN(40))/math.Pow10(random.IntN(12))),
			host.Real(float64(random.Int64N(1e15))/8), // ties
			host.Real(math.Nextafter(math.Pow10(random.IntN(60)-30), random.Float64())))
	}
	if err := errors.Join(err, host.Exec(db, "COMMIT")); err != nil {
		t.Fatal(err)
	}
	for _, mode := range []string{".mode csv", ".mode json", ".mode insert"} {
		want, err := exec.Command(stock, path, mode, "SELECT x FROM t").Output()
		if err != nil {
			t.Fatal(err)
		}
		sameLines(t, mustRun(t, path, mode, "SELECT x FROM t"), string(want))
	}
}

func readText(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func writeText(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

// mustRun runs reckon and returns its standard output.
func mustRun(t *testing.T, args ...string) string {
	t.Helper()
	var stderr bytes.Buffer
	command := exec.Command("reckon", args...)
	command.Stderr = &stderr
	output, err := command.Output()
	if err != nil {
		t.Fatalf("reckon %q: %v\n%s", args, err, &stderr)
	}
	return string(output)
}
