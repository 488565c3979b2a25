// Package shell runs SQL and dot commands from arguments, scripts or a
// terminal, as the sqlite3 shell does.
package shell

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/reckon/reckon/cmd/reckon/internal/console"
	"github.com/reckon/reckon/internal/note"
)

const bufferSize = 64 << 10

// ExitInterrupted is the exit status after a signal, the one that a Unix shell gives for SIGINT.
const ExitInterrupted = 130

// ErrQuit reports that .quit or .exit ended the input.
var ErrQuit = errors.New("quit")

// ExitError asks for an exit status. Its cause has been printed already.
type ExitError struct{ Status int }

func (e *ExitError) Error() string { return fmt.Sprintf("exit status %d", e.Status) }

// Shell is the state that statements and dot commands share.
type Shell struct {
	db     *console.DB
	stdin  io.Reader
	stdout io.Writer
	stderr io.Writer

	mode        mode
	headers     *bool // what .headers chose, which a later mode keeps
	afterOnce   *mode // what .mode --once returns to
	taggedModes map[string]mode

	timer  bool
	bail   bool
	failed bool // whether .bail off let an error pass

	screen   *bufio.Writer // stdout
	terminal bool          // whether stdout is one
	redirect *redirect     // nil while results go to stdout
	depth    int           // scripts now being read
	unwatch  func()        // ends the watch for Ctrl-C; nil between inputs
}

// New returns a shell on db, which Close and .open will close.
func New(db *console.DB, stdin io.Reader, stdout, stderr io.Writer) *Shell {
	s := &Shell{
		db: db, stdin: stdin, stdout: stdout, stderr: stderr, bail: true,
		screen: bufio.NewWriterSize(stdout, bufferSize), terminal: console.IsTerminal(stdout),
		mode: newMode("list"), taggedModes: map[string]mode{},
	}
	if s.terminal {
		s.useMode("auto")
	}
	return s
}

// Finish completes any file that .output is writing. It returns an ExitError
// if .bail off let an error pass.
func (s *Shell) Finish() error {
	s.noteRollback()
	if err := s.endRedirect(nil); err != nil || !s.failed {
		return err
	}
	return &ExitError{Status: 1}
}

// Close drops any file that .output has not finished, and closes the database.
func (s *Shell) Close() {
	_ = s.endRedirect(ErrQuit)
	s.db.Close()
}

// Run runs one dot command, or any number of SQL statements.
func (s *Shell) Run(ctx context.Context, text string) error {
	defer s.watch(ctx)()
	if strings.HasPrefix(text, ".") {
		return s.runCommand(ctx, text)
	}
	b := batch{complete: s.db.Complete}
	b.add(text)
	err := s.runBatch(ctx, &b)
	if place, ok := errors.AsType[*placedError](err); ok && !strings.Contains(text, "\n") {
		return place.err
	}
	return err
}

// watch lets ctx interrupt statements until the returned function is called.
func (s *Shell) watch(ctx context.Context) (stop func()) {
	if s.unwatch != nil {
		return func() {}
	}
	s.unwatch = s.db.InterruptOn(ctx)
	return func() {
		s.unwatch()
		s.unwatch = nil
	}
}

// out returns where results go.
func (s *Shell) out() *bufio.Writer {
	if s.redirect != nil {
		return s.redirect.w
	}
	return s.screen
}

// step runs one dot command or batch, and then ends a .once that waited for it.
func (s *Shell) step(run func() error) error {
	waiting := s.redirect
	err := s.db.Explain(run())
	s.db.EndProgress()
	err = cmp.Or(err, s.out().Flush())
	if waiting != nil && waiting == s.redirect && waiting.once {
		err = cmp.Or(err, s.endRedirect(err))
	}
	return err
}

func (s *Shell) report(err error) { fmt.Fprintln(s.stderr, "Error:", note.Printable(err.Error())) }
