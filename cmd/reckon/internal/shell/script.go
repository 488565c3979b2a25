package shell

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"

	"github.com/reckon/reckon/internal/host"
)

const (
	// maxDepth limits how deeply scripts may read scripts.
	maxDepth = 25
	// maxStatement limits the bytes of one line or statement.
	maxStatement = 128 << 20

	byteOrderMark = "\xef\xbb\xbf"
)

var errLongStatement = fmt.Errorf("a statement is longer than %d MB; look for an unclosed quote, or load large values with readfile()",
	maxStatement>>20)

// placedError is an error with the line it is about.
type placedError struct {
	file string
	line int
	err  error
}

func (e *placedError) Error() string {
	return fmt.Sprintf("%s: %v", strings.TrimSpace(fmt.Sprintf("%s line %d", e.file, e.line)), e.err)
}

func (e *placedError) Unwrap() error { return e.err }

func isPlaced(err error) bool { return errors.As(err, new(*placedError)) }

// Script runs the statements and dot commands that r holds. It stops at the
// first error, unless .bail is off, and places it by name and line.
func (s *Shell) Script(ctx context.Context, name string, r io.Reader) error {
	if s.depth >= maxDepth {
		return fmt.Errorf("scripts read scripts more than %d deep; does %s read itself?", maxDepth, name)
	}
	s.depth++
	defer func() { s.depth-- }()
	defer s.watch(ctx)()

	lines := scanLines(cancellable{ctx, r})
	var pending batch
	for number := 1; ; number++ {
		var err error
		more := lines.Scan()
		switch {
		case errors.Is(lines.Err(), bufio.ErrTooLong):
			return &placedError{name, number, errLongStatement}
		case lines.Err() != nil:
			return lines.Err()
		case !more && !pending.blank():
			err = s.runBatch(ctx, &pending)
		case more && bytes.IndexByte(lines.Bytes(), 0) >= 0:
			return &placedError{name, number, errors.New("this is not UTF-8 text: it holds a NUL byte; save the script as UTF-8")}
		case more && number == 1:
			err = s.feed(ctx, &pending, number, strings.TrimPrefix(lines.Text(), byteOrderMark))
		case more:
			err = s.feed(ctx, &pending, number, lines.Text())
		}
		err = s.settle(name, err)
		if err != nil || !more {
			return err
		}
	}
}

// scanLines reads lines of up to maxStatement bytes.
func scanLines(r io.Reader) *bufio.Scanner {
	lines := bufio.NewScanner(r)
	lines.Buffer(make([]byte, bufferSize), maxStatement)
	searched := 0 // or a long line would be searched again after every read
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		if !atEOF && bytes.IndexByte(data[searched:], '\n') < 0 {
			searched = len(data)
			return 0, nil, nil
		}
		searched = 0
		return bufio.ScanLines(data, atEOF)
	})
	return lines
}

// settle names the script in an error, and returns it if the script must stop.
func (s *Shell) settle(name string, err error) error {
	if err == nil {
		return nil
	}
	if place, ok := errors.AsType[*placedError](err); ok && place.file == "" {
		place.file = name
	}
	if s.bail || endsInput(err) || errors.Is(err, host.ErrInterrupted) || errors.Is(err, errLongStatement) {
		return err
	}
	s.report(err)
	s.failed = true
	return nil
}

// endsInput reports whether err ends even an interactive shell.
func endsInput(err error) bool {
	var exit *ExitError
	return errors.Is(err, ErrQuit) || errors.As(err, &exit) || errors.Is(err, syscall.EPIPE)
}

// feed takes one line, and runs the dot command or the statements it completes.
func (s *Shell) feed(ctx context.Context, pending *batch, number int, line string) error {
	if pending.blank() {
		*pending = batch{line: number - 1, complete: s.db.Complete}
		if strings.HasPrefix(line, "#") {
			return nil
		}
		if line := strings.TrimLeft(line, " \t"); strings.HasPrefix(line, ".") {
			err := s.runCommand(ctx, line)
			if err != nil && !isPlaced(err) {
				return &placedError{line: number, err: err}
			}
			return err
		}
	}
	if pending.closer == "" && isTerminator(line) {
		line = ";"
	}
	if pending.text.Len()+len(line) > maxStatement {
		return &placedError{line: pending.line + 1, err: errLongStatement}
	}
	pending.add(line)
	pending.add("\n")
	if !pending.ready() {
		return nil
	}
	defer func() { *pending = batch{} }()
	return s.runBatch(ctx, pending)
}

// isTerminator recognises Oracle's and SQL Server's ends of a statement, which
// sqlite3 accepts.
func isTerminator(line string) bool {
	word := strings.TrimSpace(line)
	return word == "/" || strings.EqualFold(word, "go")
}

// ReadFile runs a script file or, after a "|", the output of a command.
func (s *Shell) ReadFile(ctx context.Context, name string) error {
	return s.withInput(ctx, name, func(r io.Reader) error { return s.Script(ctx, name, r) })
}

func (s *Shell) withInput(ctx context.Context, name string, read func(io.Reader) error) error {
	if line, piped := strings.CutPrefix(name, "|"); piped {
		return s.readCommand(ctx, line, read)
	}
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	return read(file)
}

// cancellable is a reader that stops waiting once its context is done.
type cancellable struct {
	ctx context.Context
	r   io.Reader
}

func (c cancellable) Read(p []byte) (int, error) {
	var n int
	done := make(chan error, 1)
	buffer := make([]byte, min(len(p), bufferSize))
	go func() {
		var err error
		n, err = c.r.Read(buffer)
		done <- err
	}()
	select {
	case err := <-done:
		return copy(p, buffer[:n]), err
	case <-c.ctx.Done():
		return 0, host.ErrInterrupted
	}
}
