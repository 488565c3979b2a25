package shell

import (
	"strings"

	"github.com/peterh/liner"
)

// editor is a line editor with a history.
type editor struct {
	*liner.State
	normal, editing liner.ModeApplier
	complete        liner.WordCompleter
	history         history
}

// start takes over the terminal, until Close.
func (e *editor) start() (err error) {
	if e.normal, err = liner.TerminalMode(); err != nil {
		return err
	}
	e.State = liner.NewLiner()
	e.SetCtrlCAborts(true)
	e.SetMultiLineMode(true)
	e.SetTabCompletionStyle(liner.TabPrints)
	e.SetWordCompleter(e.complete)
	for _, entry := range e.history.entries {
		e.AppendHistory(entry)
	}
	e.editing, err = liner.TerminalMode()
	return err
}

// dropTypeAhead forgets pasted lines that have not been run. At Ctrl-C the
// terminal drops those it holds, but liner has a buffer that it cannot empty.
func (e *editor) dropTypeAhead() error {
	_ = e.Close()
	return e.start()
}

// read edits one line, which stands for several if it holds a lineMark. Between
// lines the terminal is as it was found, for the sake of piped commands and of
// a shell that is killed.
func (e *editor) read(label string) ([]string, error) {
	_ = e.editing.ApplyMode()
	defer func() { _ = e.normal.ApplyMode() }()
	line, err := e.Prompt(label)
	return strings.Split(line, lineMark), err
}

// remember adds the lines of a statement to the history.
func (e *editor) remember(lines []string) {
	if entry := historyEntry(lines); strings.TrimSpace(entry) != "" {
		e.AppendHistory(entry)
		e.history.add(entry)
	}
}
