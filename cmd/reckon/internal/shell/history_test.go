package shell

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestHistoryKeepsAStatementWhole(t *testing.T) {
	s := openShell(t)
	defer s.Close()
	for typed, want := range map[string]string{
		"SELECT 1,\n  2;":                "SELECT 1, 2;",
		"SELECT 1 -- it's one\n, 2\n;":   "SELECT 1 -- it's one␤, 2 ;",
		"SELECT 'a\n\n  b -- c'\n, 2;":   "SELECT 'a␤␤  b -- c' , 2;",
		"SELECT 1 AS \"a\nb\" /* c */ ;": "SELECT 1 AS \"a␤b\" /* c */ ;",
		"SELECT 1\ngo":                   "SELECT 1␤go",
	} {
		entry := historyEntry(strings.Split(typed, "\n"))
		if entry != want {
			t.Errorf("got %q, want %q", entry, want)
		}
		if got, want := s.run(".headers on\n"+strings.ReplaceAll(entry, lineMark, "\n")), s.run(typed); got != want {
			t.Errorf("%s printed %q, want %q", entry, got, want)
		}
	}
}

func TestHistoryFileKeepsLongEntries(t *testing.T) {
	h := loadHistory(filepath.Join(t.TempDir(), "history"))
	h.add(strings.Repeat("long ", 2000))
	h.add("SELECT 'a␤b';")
	if got := loadHistory(h.path).entries; len(got) != 2 || !slices.Equal(got, h.entries) {
		t.Errorf("got %.20q, want %.20q", got, h.entries)
	}
}
