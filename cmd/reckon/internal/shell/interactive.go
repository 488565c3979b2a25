package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/peterh/liner"

	"github.com/reckon/reckon/internal/files/replace"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/host/sqlite"
)

const prompt, morePrompt = "reckon> ", "   ...> "

// Interact reads from the process's terminal until Ctrl-D or .quit. Ctrl-C
// cancels the statement being typed or run, and whatever was entered after it.
func (s *Shell) Interact(ctx context.Context) error {
	ctx = context.WithoutCancel(ctx)
	// Ctrl-C between two statements must not end the process.
	stray := make(chan os.Signal, 1)
	signal.Notify(stray, os.Interrupt)
	defer signal.Stop(stray)

	editor := &editor{complete: s.complete, history: loadHistory(historyPath())}
	if err := editor.start(); err != nil {
		return err
	}
	defer func() { _ = editor.Close() }()
	defer exitWhenKilled(editor.normal)()
	s.greet()
	var pending batch
	var typed []string
	for {
		label := prompt
		if !pending.blank() {
			label = morePrompt
		}
		lines, err := editor.read(label)
		switch {
		case errors.Is(err, liner.ErrPromptAborted):
			pending, typed = batch{}, nil
			continue
		case errors.Is(err, io.EOF):
			fmt.Fprintln(s.stdout)
			return nil
		case err != nil:
			return err
		}
		typed = append(typed, lines...)
		err = s.feedTyped(ctx, &pending, lines)
		if pending.blank() {
			editor.remember(typed)
			typed = nil
		}
		if endsInput(err) {
			return err
		}
		s.reportTyped(err)
		if errors.Is(err, host.ErrInterrupted) {
			if err := editor.dropTypeAhead(); err != nil {
				return err
			}
		}
	}
}

// exitWhenKilled lets SIGTERM or a closed terminal end the process, until stop
// is called. Nothing can cancel a prompt, so it does not wait for the shell.
func exitWhenKilled(terminal liner.ModeApplier) (stop func()) {
	ctx, release := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGHUP)
	disarm := context.AfterFunc(ctx, func() {
		replace.RemoveDrafts()
		_ = terminal.ApplyMode()
		os.Exit(ExitInterrupted)
	})
	return func() {
		disarm()
		release()
	}
}

func (s *Shell) greet() {
	fmt.Fprintf(s.stdout, "reckon on SQLite %s. End SQL with a semicolon; .help lists commands and functions.\n", sqlite.Version)
	if file := s.db.Filename(); file == "" {
		fmt.Fprintln(s.stdout, "This database is in memory and will not be kept; .open FILE opens one that is.")
	} else if s.db.IsNew() {
		fmt.Fprintf(s.stdout, "%s is a new, empty database.\n", s.db.Path)
	} else if _, err := s.objects("0"); err != nil {
		s.report(s.db.Explain(err))
	}
}

func (s *Shell) feedTyped(ctx context.Context, pending *batch, lines []string) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	defer s.watch(ctx)()
	s.db.ForgetNotes()
	for _, line := range lines {
		if command := bareCommand(line); command != "" && pending.blank() {
			line = command
		} else if command != "" && len(strings.Fields(line)) == 1 {
			s.db.Note("a statement is unfinished; to run " + command + ", first drop it with Ctrl-C")
		}
		if err := s.feed(ctx, pending, 1, line); err != nil {
			return err
		}
	}
	return nil
}

// bareCommand returns the dot command meant by a line that starts with exit,
// quit or help, as no SQL statement does, and otherwise "".
func bareCommand(line string) string {
	line = strings.TrimRight(strings.TrimSpace(line), "(); ")
	word, _, _ := strings.Cut(line, " ")
	switch name := strings.ToLower(word); name {
	case "exit", "quit", "help":
		return "." + name + line[len(word):]
	}
	return ""
}

func (s *Shell) reportTyped(err error) {
	var place *placedError
	switch {
	case errors.Is(err, host.ErrInterrupted) && errors.Is(err, errRolledBack):
		fmt.Fprintf(s.stderr, "\rInterrupted: %v.\n", errRolledBack)
	case errors.Is(err, host.ErrInterrupted):
		fmt.Fprintln(s.stderr, "\rInterrupted.")
	case errors.As(err, &place) && place.file == "":
		s.report(place.err)
	case err != nil:
		s.report(err)
	}
}
