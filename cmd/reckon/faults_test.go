//go:build unix

package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/host/sqlite"
)

// mustFail runs a command that has to exit 1 and give the cause.
func mustFail(t *testing.T, command *exec.Cmd, cause string) {
	t.Helper()
	var stderr bytes.Buffer
	command.Stderr = &stderr
	if err := command.Run(); command.ProcessState.ExitCode() != 1 || !strings.Contains(stderr.String(), cause) {
		t.Errorf("%q: got %v and %q, want status 1 and %q", command.Args, err, &stderr, cause)
	}
}

// withRoom returns a reckon whose writes fail past so many bytes of any file,
// as on a disk that fills up.
func withRoom(bytes int, args ...string) *exec.Cmd {
	return exec.Command("sh", append([]string{"-c", fmt.Sprintf(`ulimit -f %d && exec reckon "$@"`, bytes/512), "sh"}, args...)...)
}

func TestFullDiskLeavesTheDatabaseAsItWas(t *testing.T) {
	database := prepareFaults(t)
	before := contents(t)
	for _, op := range operations {
		for _, room := range []int{1024, 6000} {
			restore(t, database)
			mustFail(t, withRoom(room, op.args...), "the disk has room")
			if got := contents(t); got != before {
				t.Errorf("%s with room for %d bytes left\n%s\nwant\n%s", op.name, room, got, before)
			}
		}
		// With room for a journal but not for growth, the commit itself may fail.
		restore(t, database)
		if err := withRoom(len(database), op.args...).Run(); (err != nil) != (contents(t) == before) {
			t.Errorf("%s with no room to grow gave %v, and left\n%s", op.name, err, contents(t))
		}
	}
}

func TestFullDiskLeavesOutputFilesAsTheyWere(t *testing.T) {
	prepareFaults(t)
	writeText(t, "out.csv", "old")
	files, _ := filepath.Glob("*")
	for _, args := range [][]string{
		{faultDB, ".once out.csv", "SELECT * FROM t"},
		{faultDB, "SELECT writefile('out.csv', zeroblob(100000))"},
		{"export", faultDB, "out.csv", "t"},
	} {
		mustFail(t, withRoom(4096, args...), "out.csv")
	}
	mustFail(t, withRoom(4096, faultDB, ".backup copy.db"), "copy.db")
	if now, _ := filepath.Glob("*"); len(now) != len(files) || readText(t, "out.csv") != "old" {
		t.Errorf("the folder holds %q, want %q with out.csv unchanged", now, files)
	}
	if full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0); err == nil {
		command := exec.Command("reckon", faultDB, "SELECT 1")
		command.Stdout = full
		mustFail(t, command, "no space left")
		_ = full.Close()
	}
}

func TestReadOnlyFileIsRefusedForWritingOnly(t *testing.T) {
	database := prepareFaults(t)
	command := func(args ...string) *exec.Cmd { return exec.Command("reckon", args...) }
	err := os.Chmod(faultDB, 0o444)
	if os.Geteuid() == 0 {
		// Permissions do not bind root, so the command runs as nobody.
		program, _ := exec.LookPath("reckon")
		folder, _ := os.Getwd()
		err = errors.Join(err, os.WriteFile("reckon", []byte(readText(t, program)), 0o755), os.Chmod(folder, 0o755), os.Chmod(filepath.Dir(folder), 0o755))
		command = func(args ...string) *exec.Cmd {
			c := exec.Command("./reckon", args...)
			c.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
			return c
		}
		if err := command(faultDB, "SELECT 1").Run(); err != nil {
			t.Skip("cannot run as another user:", err)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, op := range operations {
		mustFail(t, command(op.args...), "may not be written")
	}
	if got, err := command(faultDB, "SELECT json_valid(m5p_fit('t', 'y'))").Output(); string(got) != "1\n" || readText(t, faultDB) != database {
		t.Errorf("a fit gave %q, %v; want 1 and the file unchanged", got, err)
	}
}

func TestOtherFileIsNotTakenForADatabase(t *testing.T) {
	prepareFaults(t)
	text := readText(t, "few.csv")
	writeText(t, faultDB, text)
	for _, op := range operations {
		mustFail(t, exec.Command("reckon", op.args...), "file is not a database")
	}
	if readText(t, faultDB) != text {
		t.Error("the file was changed")
	}
}

// lock holds a lock on the database until the returned function is called.
func lock(t *testing.T, begin string) (release func()) {
	t.Helper()
	db, err := sqlite.Open(faultDB, sqlite.ReadWrite)
	if err == nil {
		t.Cleanup(db.Close)
		err = host.Exec(db, begin)
	}
	if err != nil {
		t.Fatal(err)
	}
	return db.Close
}

func TestLockedFileIsWaitedFor(t *testing.T) {
	database := prepareFaults(t)
	before := contents(t)
	for _, op := range operations {
		restore(t, database)
		// This lock lets a command read first, after which SQLite would not wait.
		release := lock(t, "BEGIN IMMEDIATE")
		command := exec.Command("reckon", op.args...)
		command.Stderr = new(bytes.Buffer)
		p := start(t, command)
		time.Sleep(100 * time.Millisecond)
		release()
		<-p.done
		if !p.ProcessState.Success() || contents(t) == before {
			t.Errorf("%s did not wait: %s", op.name, p.Stderr)
		}
	}
	lock(t, "BEGIN EXCLUSIVE")
	mustFail(t, exec.Command("reckon", faultDB, ".timeout 20", "SELECT * FROM t"), "another program is using it")
}

// startAndRead returns once reckon has printed a line.
func startAndRead(t *testing.T, stdin *os.File, args ...string) (p process, stdout *os.File, stderr *bytes.Buffer) {
	t.Helper()
	stdout, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	command, stderr := exec.Command("reckon", args...), new(bytes.Buffer)
	command.Stdin, command.Stdout, command.Stderr = stdin, w, stderr
	p = start(t, command)
	if _, err := bufio.NewReader(stdout).ReadString('\n'); errors.Join(err, w.Close()) != nil {
		t.Fatal(err)
	}
	return p, stdout, stderr
}

func (p process) expectExit(t *testing.T, status int) {
	t.Helper()
	select {
	case <-p.done:
		if got := p.ProcessState.ExitCode(); got != status {
			t.Errorf("%q: exit status %d, want %d", p.Args, got, status)
		}
	case <-time.After(10 * time.Second):
		t.Errorf("%q is still running", p.Args)
	}
}

func TestCtrlCEndsWorkAndWaiting(t *testing.T) {
	prepareFaults(t)
	before := contents(t)
	idle, keep, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = keep.Close() }()
	interrupt := func(args ...string) {
		p, _, _ := startAndRead(t, idle, append([]string{faultDB, "-cmd", ".print ready"}, args...)...)
		time.Sleep(50 * time.Millisecond)
		_ = p.Process.Signal(os.Interrupt)
		p.expectExit(t, 130)
	}
	interrupt("BEGIN", "DELETE FROM t", "SELECT max(value) FROM generate_series(1, 1e18)")
	interrupt() // waiting for input
	release := lock(t, "BEGIN EXCLUSIVE")
	interrupt("DELETE FROM t")
	release()
	if writing() || contents(t) != before {
		t.Error("the database was changed")
	}
}

func TestClosedPipeEndsQuietly(t *testing.T) {
	prepareFaults(t)
	before := contents(t)
	p, stdout, stderr := startAndRead(t, os.Stdin, faultDB, "BEGIN", "DELETE FROM t", "SELECT * FROM generate_series(1, 1e18)", "COMMIT")
	_ = stdout.Close()
	p.expectExit(t, exitClosedPipe)
	p.kill()
	if stderr.Len() > 0 || writing() || contents(t) != before {
		t.Errorf("it printed %q, or left the database changed", stderr)
	}
}

func TestWritersAtOnceLoseNothing(t *testing.T) {
	prepareFaults(t)
	const each = 4
	var writers []process
	for i := range each {
		for _, args := range [][]string{
			{faultDB, "SELECT model_save('m', linear_fit('t', 'y'))"},
			{"import", faultDB, "few.csv", "--table", "t", "--append"},
			{"import", "new.db", "few.csv", "--table", fmt.Sprint("t", i)},
			{"new.db", "SELECT 1"},
			{"psp", "add", faultDB, "parser", "design", fmt.Sprint(10 + i)},
		} {
			command := exec.Command("reckon", args...)
			command.Stderr = new(bytes.Buffer)
			writers = append(writers, start(t, command))
		}
	}
	for _, p := range writers {
		<-p.done
		if !p.ProcessState.Success() {
			t.Errorf("%q: %s", p.Args, p.Stderr)
		}
	}
	contents(t)
	got := mustRun(t, faultDB, "SELECT count(*), max(version) FROM reckon_models", "SELECT count(*) FROM t",
		"SELECT count(*) FROM reckon_psp_entries", ".open new.db", "SELECT count(*) FROM t0", ".tables")
	if want := fmt.Sprintf("%d|%[1]d\n%d\n%[1]d\n300\nt0     t1     t2     t3\n", each, 300*(each+1)); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNewFileIsNotRemovedUnderAnotherCommand(t *testing.T) {
	t.Chdir(t.TempDir())
	var inputs []*os.File
	var shells []process
	for range 2 {
		r, w, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		p, _, _ := startAndRead(t, r, "new.db", "-cmd", ".print ready")
		inputs, shells = append(inputs, w), append(shells, p)
	}
	for i, script := range []string{"SELECT 1 WHERE 0;", "CREATE TABLE kept(a);"} {
		fmt.Fprintln(inputs[i], script)
		_ = inputs[i].Close()
		shells[i].expectExit(t, 0)
	}
	if got := mustRun(t, "new.db", ".tables"); got != "kept\n" {
		t.Errorf("the tables are %q, want kept", got)
	}
}
