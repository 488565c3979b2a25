package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"
	"unsafe"
)

// terminal is the keyboard and screen of an interactive shell.
type terminal struct {
	t      *testing.T
	pty    *os.File
	shell  *exec.Cmd
	unread string
}

func openTerminal(t *testing.T) *terminal {
	pty, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	if err != nil {
		t.Skip(err)
	}
	t.Cleanup(func() { _ = pty.Close() })
	raw, err := pty.SyscallConn() // Fd would turn deadlines off
	if err != nil {
		t.Fatal(err)
	}
	var locked, number uint32
	size := [4]uint16{24, 200}
	for request, argument := range map[uintptr]unsafe.Pointer{
		syscall.TIOCSPTLCK: unsafe.Pointer(&locked), syscall.TIOCGPTN: unsafe.Pointer(&number), syscall.TIOCSWINSZ: unsafe.Pointer(&size),
	} {
		var errno syscall.Errno
		err := raw.Control(func(fd uintptr) { _, _, errno = syscall.Syscall(syscall.SYS_IOCTL, fd, request, uintptr(argument)) })
		if err != nil || errno != 0 {
			t.Fatal(err, errno)
		}
	}
	tty, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = tty.Close() }()
	shell := exec.Command("reckon", "-list")
	shell.Env = append(os.Environ(), "TERM=xterm", "RECKON_HISTORY=")
	shell.Stdin, shell.Stdout, shell.Stderr = tty, tty, tty
	shell.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if err := shell.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = shell.Process.Kill(), shell.Wait() })
	term := &terminal{t: t, pty: pty, shell: shell}
	term.press("", "reckon> ")
	return term
}

// press sends keys, and waits until each of wants has been shown in turn.
func (term *terminal) press(keys string, wants ...string) {
	term.t.Helper()
	_ = term.pty.SetDeadline(time.Now().Add(30 * time.Second))
	_, err := term.pty.WriteString(keys)
	buffer := make([]byte, 4096)
	for _, want := range wants {
		for !strings.Contains(term.unread, want) {
			if err != nil {
				term.t.Fatalf("after %q got %q, want %q: %v", keys, term.unread, want, err)
			}
			var n int
			n, err = term.pty.Read(buffer)
			term.unread += string(buffer[:n])
		}
		_, term.unread, _ = strings.Cut(term.unread, want)
	}
}

func TestTerminalCtrlCTellsOfTheRollbackAndDropsTheRest(t *testing.T) {
	term := openTerminal(t)
	term.press("CREATE TABLE t(x); BEGIN; INSERT INTO t VALUES (1);\r"+
		"INSERT INTO t VALUES (2) RETURNING 6 * 7; INSERT INTO t SELECT max(value) FROM generate_series(1, 1e18); INSERT INTO t VALUES (3);\r"+
		"INSERT INTO t VALUES (4);\r", "42\r\n")
	time.Sleep(500 * time.Millisecond) // for the long write to start
	term.press("\x03", "Interrupted: the open transaction was rolled back", "reckon> ")
	term.press("SELECT 'rows', count(*) FROM t;\r", "rows|0", "reckon> ")
	term.press("CREATE T\x1b[A", "CREATE TABLE t(x); BEGIN;")
}

func TestTerminalUpRecallsAWholeStatement(t *testing.T) {
	term := openTerminal(t)
	term.press("SELECT 1, -- one\rhex('a\r b');\r", "1|610A2062", "reckon> ")
	term.press("\x1b[A\r", "1|610A2062")
}

func TestTerminalTakesHelpAndExitWithoutADot(t *testing.T) {
	for _, word := range []string{"exit", " QUIT;", "quit()"} {
		term := openTerminal(t)
		term.press("help\r", ".backup", "reckon> ")
		term.press("help once\r", ".once [--bom]", "reckon> ")
		term.press("SELECT 6 * 7 AS\rexit\r;\r", "a statement is unfinished", "42", "reckon> ")
		term.press(word+"\r", "\n")
		stuck := time.AfterFunc(30*time.Second, func() { _ = term.shell.Process.Kill() })
		if err := term.shell.Wait(); err != nil {
			t.Errorf("%s: %v", word, err)
		}
		stuck.Stop()
	}
}
