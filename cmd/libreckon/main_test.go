//go:build libreckon

package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/reckon/reckon/sqlfuncs/driver"
)

// library is the extension, built by the documented command.
var library string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "libreckon")
	if err != nil {
		panic(err)
	}
	library = filepath.Join(dir, "reckon")
	code := 1
	build := exec.Command("go", "build", "-tags", "libreckon", "-buildmode=c-shared", "-o", library+".so", ".")
	if out, err := build.CombinedOutput(); err != nil {
		fmt.Printf("%v\n%s", err, out)
	} else {
		code = m.Run()
	}
	_ = os.RemoveAll(dir)
	os.Exit(code)
}

// history is a synthetic table in which effort is exactly 10 + 2 × size.
const history = `CREATE TABLE history AS
	WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 200)
	SELECT i * 37 % 101 AS size, i * 11 % 7 AS team, 10 + 2 * (i * 37 % 101) AS effort FROM n;`

// program returns a command that may take a minute, or skips the test.
func program(t *testing.T, name string, args ...string) *exec.Cmd {
	if _, err := exec.LookPath(name); err != nil {
		t.Skip(name, "is not installed")
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	return exec.CommandContext(ctx, name, args...)
}

// shell runs a script in the stock shell, which carries on after an error.
func shell(t *testing.T, path, script string) (stdout, stderr string) {
	command := program(t, "sqlite3", "-init", os.DevNull, path)
	var out, errs strings.Builder
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(script), &out, &errs
	if err := command.Run(); err != nil && command.ProcessState.ExitCode() != 1 {
		t.Fatalf("sqlite3: %v\n%s", err, errs.String())
	}
	return strings.TrimSpace(out.String()), errs.String()
}

func load() string { return ".load " + library + "\n" }

func TestModelsMoveBetweenHostsAndTheFileStaysPlain(t *testing.T) {
	path := filepath.Join(t.TempDir(), "work.db")
	if out, errs := shell(t, path, load()+history+"SELECT model_save('theirs', m5p_fit('history', 'effort'));"); out != "theirs" {
		t.Fatalf("got %q, %s", out, errs)
	}
	db, err := driver.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	var estimate float64
	var same bool
	err = db.QueryRow(`SELECT round(predict('theirs', '{size: 50, team: 1}'), 3),
		model_load(model_save('ours', m5p_fit('history', 'effort'))) = model_load('theirs')`).Scan(&estimate, &same)
	if err != nil || estimate != 110 || !same {
		t.Fatalf("got %v, same model %v, error %v; want 110 and the same model", estimate, same, err)
	}
	if out, errs := shell(t, path, load()+"SELECT round(predict('ours', 'size', 45, 'team', 1), 3);"); out != "100.0" {
		t.Errorf("got %q, %s; want 100.0", out, errs)
	}

	dump, errs := shell(t, path, ".dump")
	copied := filepath.Join(t.TempDir(), "copy.db")
	shell(t, copied, dump)
	for _, file := range []string{path, copied} {
		if out, more := shell(t, file, "PRAGMA integrity_check; SELECT count(*) FROM reckon_models;"); out != "ok\n2" || errs+more != "" {
			t.Errorf("without the extension: got %q, %s", out, errs+more)
		}
	}
	if out, errs := shell(t, copied, load()+"SELECT round(predict('theirs', 'size', 45, 'team', 1), 3);"); out != "100.0" {
		t.Errorf("after a dump: got %q, %s; want 100.0", out, errs)
	}
}

func TestShellCarriesOnAfterErrors(t *testing.T) {
	victim := filepath.Join(t.TempDir(), "written")
	failures := []struct{ sql, message string }{
		{"SELECT m5p_fit('absent', 'effort');", "no such table: absent"},
		{"SELECT * FROM predict_rows('absent', 'history');", "no model is saved"},
		{"SELECT predict();", "wrong number of arguments"},
		{"SELECT predict(x'00ff', zeroblob(0));", "predict:"},
		{"SELECT mae(effort, 'word') FROM history;", "not a number"},
		{"CREATE VIEW loop AS SELECT 1 AS x, m5p_fit('loop', 'x') AS y; SELECT * FROM loop;", "nest more than"},
		{"SELECT m5p_fit('SELECT writefile(''" + victim + "'', 1) AS x', 'x');", "may not run inside a source"},
		{"SELECT m5p_fit('SELECT mode AS x FROM fsdir(''" + filepath.Dir(victim) + "'')', 'x');", "may not run inside a source"},
	}
	for _, failure := range failures {
		out, errs := shell(t, ":memory:", load()+load()+history+"\n"+failure.sql+
			"\nSELECT count(*) FROM model_zones(linear_fit('history', 'effort'));")
		if out != "1" || !strings.Contains(errs, failure.message) {
			t.Errorf("%s\ngot %q and error %q, want 1 and %q", failure.sql, out, errs, failure.message)
		}
	}
	if _, err := os.Stat(victim); err == nil {
		t.Error("a source wrote a file")
	}
}

func TestAColumnMayBeNamedAsAModuleIs(t *testing.T) {
	const source = "SELECT value AS completion, 2 * value AS y FROM generate_series(1, 9)"
	out, errs := shell(t, ":memory:", load()+"SELECT round(predict(linear_fit('"+source+"', 'y', '{features: [completion]}'), 'completion', 4));")
	if out != "8.0" {
		t.Errorf("got %q, %s; want 8.0", out, errs)
	}
	_, errs = shell(t, ":memory:", load()+"SELECT linear_fit('SELECT phase AS completion FROM completion(''a'')', 'completion');")
	if !strings.Contains(errs, "completion may not run inside a source") {
		t.Errorf("got %q, want a refusal", errs)
	}
}

func TestNotesReachTheLog(t *testing.T) {
	_, errs := shell(t, ":memory:", load()+history+"\n.log stderr\nSELECT predict(linear_fit('history', 'effort'), 'size', NULL, 'team', 1);")
	if !strings.Contains(errs, "reckon: size is missing") {
		t.Errorf("got %q, want a note", errs)
	}
}

// Ctrl-C reaches the shell's own handler, though Go's threads are in its process.
func TestControlCStopsAFitInTheShell(t *testing.T) {
	command := program(t, "sqlite3", "-init", os.DevNull, ":memory:", strings.TrimSpace(load()), history, ".shell echo started",
		"SELECT count(*) FROM history AS h WHERE lms_fit('history', 'team', json_object('samples', 100000, 'seed', h.rowid)) IS NULL")
	var errs strings.Builder
	command.Stderr = &errs
	out, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err == nil {
		_, err = fmt.Fscan(out, new(string))
	}
	if err != nil {
		t.Fatal(err, errs.String())
	}
	time.Sleep(200 * time.Millisecond)
	if err := command.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	_ = command.Wait()
	if !command.ProcessState.Exited() || !strings.Contains(errs.String(), "interrupted") {
		t.Errorf("got %v and %q, want the shell to report an interrupt itself", command.ProcessState, errs.String())
	}
}

func TestPython(t *testing.T) {
	// Not whichever is first on the path: many builds cannot load extensions.
	if out, err := program(t, "/usr/bin/python3", "testdata/host.py", library, history).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestNoSecondSQLiteIsLinked(t *testing.T) {
	out, err := exec.Command("go", "list", "-tags", "libreckon", "-deps", ".").Output()
	if err != nil || strings.Contains(string(out), "modernc.org") {
		t.Errorf("error %v, dependencies:\n%s", err, out)
	}
}
