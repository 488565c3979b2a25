package shell

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// lineMark stands for a line end in an entry, since liner edits a single line.
const lineMark = "␤"

// history is what was entered, one statement an entry and a line of its file.
// The file is a convenience: one that cannot be read or written is passed over.
type history struct {
	path    string
	entries []string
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

// loadHistory does without liner's reader, which stops at a line past 4,096 bytes.
func loadHistory(path string) history {
	text, _ := os.ReadFile(path)
	return history{path, strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })}
}

func (h *history) add(entry string) {
	h.entries = append(h.entries, entry)
	// Appending keeps what other shells add meanwhile.
	if file, err := os.OpenFile(h.path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		fmt.Fprintln(file, entry)
		_ = file.Close()
	}
}

// historyEntry joins lines with a space or, where the line end has a meaning,
// with lineMark: after a -- comment, inside quotes and before a terminator.
func historyEntry(lines []string) string {
	var entry strings.Builder
	var scanned batch
	for i, line := range lines {
		switch {
		case i == 0:
			entry.WriteString(line)
		case scanned.closer != "" || isTerminator(line):
			entry.WriteString(lineMark + line)
		default:
			entry.WriteString(" " + strings.TrimLeft(line, " \t"))
		}
		scanned.add("\n")
		scanned.add(line)
	}
	return entry.String()
}
