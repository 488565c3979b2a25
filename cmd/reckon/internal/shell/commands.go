package shell

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

const many = math.MaxInt

// command declares a dot command. Running it, .help and completion all derive
// from this.
type command struct {
	name, usage string
	options     []string // as parseArguments takes them
	least, most int      // words besides options
	summary     string
	run         func(s *Shell, ctx context.Context, args arguments) error
}

func commands() []command {
	redirection := []string{"bom", "raw"}
	dumping := []string{"data-only", "newlines", "nosys", "preserve-rowids"}
	importing := []string{"ascii", "colsep CHAR", "csv", "rowsep CHAR", "schema NAME", "skip N", "v"}
	return []command{
		{"backup", "[DATABASE] FILE", []string{}, 1, 2, "Copy the database to FILE", (*Shell).backup},
		{"bail", "on|off", nil, 1, 1, "Stop a script at its first error (on)", setSwitch(func(s *Shell, on bool) { s.bail = on })},
		{"dump", "[PATTERN…]", dumping, 0, many, "Print the database, or the tables LIKE a pattern, as SQL", (*Shell).dump},
		{"exit", "[STATUS]", nil, 0, 1, "Leave, with an exit status", (*Shell).quit},
		{"headers", "on|off", nil, 1, 1, "Print column names, or not, in every mode", setSwitch((*Shell).setHeaders)},
		{"help", "[COMMAND|FUNCTION]", nil, 0, 1, "Describe the commands and functions, or one of them", (*Shell).help},
		{"import", "FILE TABLE", importing, 2, 2, "Add the rows of a delimited file to TABLE, as text", (*Shell).importFile},
		{"indexes", "[PATTERN]", []string{"all", "sys"}, 0, 1, "List the indexes, or those whose name or table matches", (*Shell).listIndexes},
		{"mode", "[MODE [TABLE]] [OPTION…]", nil, 0, many, "Set or show the output mode", (*Shell).setMode},
		{"nullvalue", "TEXT", nil, 1, 1, "Print TEXT for NULL in this mode", (*Shell).setNull},
		{"once", "FILE", redirection, 1, many, "Send the next result to FILE, to a workbook FILE.xlsx or to |COMMAND", (*Shell).once},
		{"open", "[FILE]", []string{"new", "readonly"}, 0, 1, "Close the database and open FILE", (*Shell).open},
		{"output", "[FILE]", redirection, 0, many, "Send all results where .once would, or back to standard output", (*Shell).output},
		{"parameter", "set NAME VALUE|unset NAME|list|clear|init", nil, 1, 3, "Keep values for parameters such as :size", (*Shell).parameter},
		{"print", "[TEXT…]", nil, 0, many, "Print TEXT", (*Shell).print},
		{"quit", "", nil, 0, 0, "Leave", (*Shell).quit},
		{"read", "FILE", nil, 1, 1, "Run the script in FILE, or the output of |COMMAND", (*Shell).read},
		{"schema", "[PATTERN]", []string{"indent", "nosys"}, 0, 1,
			"Print the CREATE statements, or those of tables LIKE a pattern", (*Shell).printSchema},
		{"separator", "COLUMN [ROW]", nil, 1, 2, "Set the separators of this mode and of .import", (*Shell).setSeparators},
		{"tables", "[PATTERN]", nil, 0, 1, "List the tables and views, or those LIKE a pattern", (*Shell).listTables},
		{"timeout", "MILLISECONDS", nil, 1, 1, "Wait this long for a locked database (30000)", (*Shell).setTimeout},
		{"timer", "on|off", nil, 1, 1, "Print the time each statement takes (off)", setSwitch(func(s *Shell, on bool) { s.timer = on })},
		{"width", "[N…]", nil, 0, many, "Fix the widths of a table's columns; a negative one aligns right", (*Shell).setWidths},
	}
}

func commandNames() []string {
	var names []string
	for _, c := range commands() {
		names = append(names, c.name)
	}
	return names
}

// findCommand accepts any start of a name that fits only one, and the other
// spellings that sqlite3 has.
func findCommand(word string) (command, bool) {
	if name, ok := map[string]string{"h": "headers", "he": "headers", "indices": "indexes", "o": "output", "t": "tables"}[word]; ok {
		word = name
	}
	names := commandNames()
	if i := slices.Index(names, abbreviated(word, names)); i >= 0 {
		return commands()[i], true
	}
	return command{}, false
}

func (c *command) synopsis() string {
	words := []string{"." + c.name}
	for _, option := range c.options {
		words = append(words, "[--"+option+"]")
	}
	return strings.TrimSpace(strings.Join(append(words, c.usage), " "))
}

// runCommand runs a line that starts with a dot.
func (s *Shell) runCommand(ctx context.Context, line string) error {
	words := splitWords(line[1:])
	if len(words) == 0 {
		return nil
	}
	c, ok := findCommand(words[0])
	if !ok {
		return fmt.Errorf("unknown command .%.40s; .help lists the commands", words[0])
	}
	args, err := parseArguments(words[1:], c.options)
	if err != nil {
		return fmt.Errorf("%w; usage: %s", err, c.synopsis())
	}
	if len(args.words) < c.least || len(args.words) > c.most {
		return errors.New("usage: " + c.synopsis())
	}
	// Each of these tells of a rollback itself.
	wasOpen := s.db.InTransaction() && c.name != "open" && c.name != "read"
	err = s.step(func() error { return c.run(s, ctx, args) })
	if err == nil || isPlaced(err) {
		return err
	}
	return fmt.Errorf(".%s: %w", c.name, s.tellRollback(wasOpen, err))
}

func setSwitch(set func(s *Shell, on bool)) func(*Shell, context.Context, arguments) error {
	return func(s *Shell, _ context.Context, args arguments) error {
		on, err := parseSwitch(args.words[0])
		if err == nil {
			set(s, on)
		}
		return err
	}
}

func (s *Shell) quit(_ context.Context, args arguments) error {
	status, err := parseCount(args.word(0, "0"))
	switch {
	case err != nil:
		return err
	case status != 0:
		return &ExitError{Status: status}
	default:
		return ErrQuit
	}
}

func (s *Shell) print(_ context.Context, args arguments) error {
	s.out().WriteString(strings.Join(args.words, " ") + "\n")
	return nil
}

func (s *Shell) read(ctx context.Context, args arguments) error {
	// As in sqlite3, .quit ends only the script that it stands in.
	if err := s.ReadFile(ctx, args.words[0]); !errors.Is(err, ErrQuit) {
		return err
	}
	return nil
}

func (s *Shell) setTimeout(_ context.Context, args arguments) error {
	milliseconds, err := parseCount(args.words[0])
	if err == nil {
		s.db.WaitWhenBusy(time.Duration(milliseconds) * time.Millisecond)
	}
	return err
}
