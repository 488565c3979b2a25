package shell

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/reckon/reckon/internal/display"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/sqlite"
	"github.com/reckon/reckon/sqlfuncs"
)

// complete offers replacements for the word before the cursor, which stands
// after position characters of line.
func (s *Shell) complete(line string, position int) (head string, choices []string, tail string) {
	runes := []rune(line)
	before, tail := string(runes[:position]), string(runes[position:])
	if strings.HasPrefix(before, ".") {
		head = before[:strings.LastIndexByte(before, ' ')+1]
		return head, s.commandChoices(head, before[len(head):]), tail
	}
	head = strings.TrimRightFunc(before, func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) })
	word := before[len(head):]
	if word == "" && !strings.HasSuffix(head, ".") && !strings.HasSuffix(head, "'") {
		return head, []string{" "}, tail // a tab in pasted SQL
	}
	var scanned batch
	scanned.add(head)
	for _, name := range withPrefix(s.schemaNames(scanned.closer == "'"), word) {
		if scanned.closer == "" {
			name = display.Name(name)
		}
		choices = append(choices, name)
	}
	if scanned.closer == "" && !strings.HasSuffix(head, ".") {
		choices = append(choices, s.languageChoices(word)...)
	}
	slices.Sort(choices)
	return head, slices.Compact(choices), tail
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
		names = modeNames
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
