package shell

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/reckon/reckon/cmd/reckon/internal/display"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/host/sqlite"
	"github.com/reckon/reckon/sqlfuncs"
)

// complete offers replacements for the word before the cursor, which stands
// after position characters of line.
func (s *Shell) complete(line string, position int) (head string, choices []string, tail string) {
	runes := []rune(line)
	before, tail := string(runes[:position]), string(runes[position:])
	var matches []match
	if strings.HasPrefix(before, ".") {
		head = before[:strings.LastIndexByte(before, ' ')+1]
		matches = asTheyAre(s.commandChoices(head, before[len(head):]))
	} else {
		head, matches = s.sqlMatches(before, tail)
	}
	return head, offer(before[len(head):], matches), tail
}

// match is a name that starts with the typed word, and how it is written there.
type match struct{ name, written string }

func asTheyAre(names []string) []match {
	var matches []match
	for _, name := range names {
		matches = append(matches, match{name, name})
	}
	return matches
}

// offer spells the matches. The editor replaces word with the start they share,
// so where quotes or letter case would make that shorter, all start with word.
func offer(word string, matches []match) []string {
	var choices, bare []string
	agree := true
	for _, m := range matches {
		choices, bare = append(choices, m.written), append(bare, word+m.name[len(word):])
		typed := len(word)
		if strings.HasPrefix(m.written, `"`) {
			typed = min(typed+1, len(m.written))
		}
		agree = agree && strings.HasPrefix(choices[0], m.written[:typed])
	}
	if !agree && word != "" {
		choices = bare
	}
	slices.Sort(choices)
	return slices.Compact(choices)
}

// sqlMatches returns what may replace the end of before, and the text ahead of it.
func (s *Shell) sqlMatches(before, tail string) (head string, matches []match) {
	head = strings.TrimRightFunc(before, inWord)
	closer := closerAfter(head)
	inName := closer == `"` || closer == "`" || closer == "]"
	if head == before && !inName && !strings.HasSuffix(head, ".") && !strings.HasSuffix(head, "'") {
		return head, asTheyAre([]string{" "}) // a tab in pasted SQL
	}
	names := s.schemaNames(closer == "'")
	// A name such as Actual.effort or "team size" may begin before the last word.
	previous := ' '
	for start, r := range head {
		if !inWord(previous) && len(withPrefix(names, before[start:])) > 0 && closerAfter(head[:start]) == closer {
			head = head[:start]
			break
		}
		previous = r
	}
	word := before[len(head):]
	for _, name := range withPrefix(names, word) {
		written := name
		if closer == "" {
			written = display.Name(name)
		} else if inName && !strings.HasPrefix(tail, closer) {
			written = strings.ReplaceAll(name, closer, closer+closer) + closer
		}
		matches = append(matches, match{name, written})
	}
	if closer == "" && !strings.HasSuffix(head, ".") {
		matches = append(matches, asTheyAre(s.languageChoices(word))...)
	}
	return head, matches
}

func inWord(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// closerAfter returns what ends the string, name or comment that sql leaves open.
func closerAfter(sql string) string {
	var scanned batch
	scanned.add(sql)
	return scanned.closer
}

// languageChoices returns the functions and keywords that start with word.
func (s *Shell) languageChoices(word string) []string {
	functions, _ := s.column("SELECT name || '(' FROM pragma_function_list UNION SELECT 'generate_series('")
	for _, f := range sqlfuncs.Catalog() {
		functions = append(functions, f.Name+"(")
	}
	choices := withPrefix(functions, word)
	for _, keyword := range withPrefix(sqlite.Keywords(), word) {
		if word == strings.ToLower(word) {
			keyword = strings.ToLower(keyword)
		}
		choices = append(choices, keyword)
	}
	return choices
}

// schemaNames returns the tables, views and columns, and perhaps the saved
// models. Whatever cannot be read at once is left out.
func (s *Shell) schemaNames(withModels bool) []string {
	defer s.db.WaitWhenBusy(s.db.BusyWait())
	s.db.WaitWhenBusy(0)
	var names []string
	for _, o := range s.tables() {
		columns, _ := s.column("SELECT name FROM pragma_table_info(?, ?)", host.Text(o.name), host.Text(o.database))
		names = append(append(names, o.name), columns...)
	}
	if withModels {
		models, _ := s.column("SELECT DISTINCT name FROM reckon_models")
		names = append(names, models...)
	}
	return slices.DeleteFunc(names, func(name string) bool { return strings.ContainsFunc(name, unicode.IsControl) })
}

func (s *Shell) tables() []object {
	tables, _ := s.objects("type IN ('table', 'view')")
	return tables
}

// commandChoices completes a word of a dot command.
func (s *Shell) commandChoices(head, word string) []string {
	var names []string
	name, _, _ := strings.Cut(strings.TrimPrefix(head, "."), " ")
	switch c, _ := findCommand(name); {
	case head == "":
		for _, name := range commandNames() {
			names = append(names, "."+name)
		}
	case c.name == "help":
		names = commandNames()
		for _, f := range sqlfuncs.Catalog() {
			names = append(names, f.Name)
		}
	case c.name == "mode":
		names = modeNames()
	case c.usage == "on|off":
		names = []string{"off", "on"}
	case strings.Contains(c.usage, "FILE"):
		names, _ = filepath.Glob(word + "*")
	default:
		for _, o := range s.tables() {
			names = append(names, o.name)
		}
	}
	return withPrefix(names, word)
}
