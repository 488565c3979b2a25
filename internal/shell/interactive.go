package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/peterh/liner"

	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/sqlite"
)

const prompt, morePrompt = "reckon> ", "   ...> "

// Interact reads from the process's terminal until Ctrl-D or .quit. Ctrl-C
// cancels only the statement being typed or run.
func (s *Shell) Interact(ctx context.Context) error {
	ctx = context.WithoutCancel(ctx)
	signal.Reset(syscall.SIGTERM)
	// Ctrl-C between two statements must not end the process.
	stray := make(chan os.Signal, 1)
	signal.Notify(stray, os.Interrupt)
	defer signal.Stop(stray)

	editor, err := s.newEditor()
	if err != nil {
		return err
	}
	defer func() { _ = editor.Close() }()
	s.greet()
	var pending batch
	var typed []string
	for {
		label := prompt
		if !pending.blank() {
			label = morePrompt
		}
		line, err := editor.read(label)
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
		typed = append(typed, line)
		err = s.feedTyped(ctx, &pending, line)
		if pending.blank() {
			editor.remember(typed)
			typed = nil
		}
		if endsInput(err) {
			return err
		}
		s.reportTyped(err)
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

func (s *Shell) feedTyped(ctx context.Context, pending *batch, line string) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	defer s.watch(ctx)()
	s.db.ForgetNotes()
	return s.feed(ctx, pending, 1, line)
}

func (s *Shell) reportTyped(err error) {
	var place *placedError
	switch {
	case errors.Is(err, host.ErrInterrupted):
		fmt.Fprintln(s.stderr, "\rInterrupted.")
	case errors.As(err, &place) && place.file == "":
		s.report(place.err)
	case err != nil:
		s.report(err)
	}
}

// editor is a line editor with a history file.
type editor struct {
	*liner.State
	normal, editing liner.ModeApplier
	history         string
}

func (s *Shell) newEditor() (*editor, error) {
	normal, err := liner.TerminalMode()
	if err != nil {
		return nil, err
	}
	e := &editor{State: liner.NewLiner(), normal: normal, history: historyPath()}
	e.SetCtrlCAborts(true)
	e.SetMultiLineMode(true)
	e.SetTabCompletionStyle(liner.TabPrints)
	e.SetWordCompleter(s.complete)
	if file, err := os.Open(e.history); err == nil {
		_, _ = e.ReadHistory(file)
		_ = file.Close()
	}
	e.editing, err = liner.TerminalMode()
	return e, err
}

// read edits one line. Between lines the terminal is as it was found, for the
// sake of piped commands and of a shell that is killed.
func (e *editor) read(label string) (string, error) {
	_ = e.editing.ApplyMode()
	defer func() { _ = e.normal.ApplyMode() }()
	return e.Prompt(label)
}

func historyPath() string {
	if path, set := os.LookupEnv("RECKON_HISTORY"); set {
		return path
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, ".reckon_history")
}

// remember adds a statement to the history, which is a convenience: a file
// that cannot be written is passed over.
func (e *editor) remember(lines []string) {
	const longest = 4000 // liner stops reading a history at a line past 4,096 bytes
	for _, entry := range historyEntries(lines) {
		if e.AppendHistory(entry); len(entry) > longest {
			continue
		}
		// Appending keeps what other shells add meanwhile.
		if file, err := os.OpenFile(e.history, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
			fmt.Fprintln(file, entry)
			_ = file.Close()
		}
	}
}

// historyEntries joins lines wherever that keeps their meaning: not after a
// comment, nor inside a string.
func historyEntries(lines []string) []string {
	var entries []string
	var scanned batch
	join := false
	for _, line := range lines {
		if join {
			entries[len(entries)-1] += " " + strings.TrimLeft(line, " \t")
		} else if strings.TrimSpace(line) != "" {
			entries = append(entries, line)
		}
		scanned.add(line)
		join = scanned.closer == "" && entries != nil
		scanned.add("\n")
	}
	return entries
}
