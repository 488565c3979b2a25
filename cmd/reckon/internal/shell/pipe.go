package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"syscall"
)

func (s *Shell) systemCommand(ctx context.Context, line string) *exec.Cmd {
	command := exec.CommandContext(ctx, systemShell, systemShellFlag, line)
	command.Stderr = s.stderr
	return command
}

// readCommand hands the output of a system command to read. If the command
// fails, so does the last read, so that cut-off input is not taken for whole.
func (s *Shell) readCommand(ctx context.Context, line string, read func(io.Reader) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	r, w := io.Pipe()
	defer func() { _ = r.Close() }()
	command := s.systemCommand(ctx, line)
	command.Stdout = w
	go func() { _ = w.CloseWithError(commandError(line, command.Run())) }()
	return read(r)
}

func commandError(line string, err error) error {
	if err != nil {
		return fmt.Errorf("the command %q failed: %w", line, err)
	}
	return nil
}

// pipe is the input of a running system command.
type pipe struct {
	input   io.WriteCloser
	command *exec.Cmd
	line    string
}

func (s *Shell) startPipe(line string) (*pipe, error) {
	// The command outlives the input that started it, and so its context.
	command := s.systemCommand(context.Background(), line)
	command.Stdout = s.stdout
	input, err := command.StdinPipe()
	if err == nil {
		err = command.Start()
	}
	return &pipe{input, command, line}, commandError(line, err)
}

// Write drops what a command such as head no longer reads.
func (p *pipe) Write(data []byte) (int, error) {
	if n, err := p.input.Write(data); !errors.Is(err, syscall.EPIPE) {
		return n, err
	}
	return len(data), nil
}

// Commit waits for the command to end.
func (p *pipe) Commit() error {
	_ = p.input.Close()
	return commandError(p.line, p.command.Wait())
}

// Discard waits too: what was written cannot be taken back.
func (p *pipe) Discard() { _ = p.Commit() }
