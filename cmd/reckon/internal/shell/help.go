package shell

import (
	"context"
	"fmt"
	"strings"

	"github.com/reckon/reckon/sqlfuncs"
)

const helpWidth = 80

// shellFunctions describes the functions that sqlite3 adds to SQL.
var shellFunctions = []struct{ signature, summary string }{
	{"generate_series(start [, stop [, step]])", "A table with the column value, counting from start to stop."},
	{"readfile(path)", "The content of a file as a BLOB, or NULL if there is no such file."},
	{"writefile(path, data [, mode [, mtime]])", "Writes data to a file and returns the number of bytes."},
}

func (s *Shell) help(_ context.Context, args arguments) error {
	topic := strings.ToLower(strings.TrimRight(args.word(0, ""), "();"))
	if topic == "" || topic == "-all" || topic == "--all" {
		s.printOverview()
		return nil
	}
	var found []string
	for _, c := range commands() {
		if strings.HasPrefix(c.name, strings.TrimPrefix(topic, ".")) {
			entry := c.synopsis() + "\n  " + c.summary + ".\n"
			if c.name == "mode" {
				entry += modeHelp()
			}
			if c.name == topic {
				s.out().WriteString(entry)
				return nil
			}
			found = append(found, entry)
		}
	}
	for _, f := range sqlfuncs.Catalog() {
		if f.Name == topic {
			s.out().WriteString(f.Help())
			return nil
		}
		if strings.Contains(f.Name, topic) {
			found = append(found, f.Signature()+"\n")
		}
	}
	for _, f := range shellFunctions {
		if strings.HasPrefix(f.signature, topic) {
			found = append(found, f.signature+"\n  "+f.summary+"\n")
		}
	}
	if found == nil {
		return fmt.Errorf("no command or function of reckon is named %q; .help lists them", topic)
	}
	s.out().WriteString(strings.Join(found, ""))
	return nil
}

func (s *Shell) printOverview() {
	for _, c := range commands() {
		fmt.Fprintf(s.out(), "%-11s %s\n", "."+c.name, c.summary)
	}
	catalog := sqlfuncs.Catalog()
	var names []string
	for i, f := range catalog {
		names = append(names, f.Name)
		if i+1 == len(catalog) || catalog[i+1].Group != f.Group {
			fmt.Fprintf(s.out(), "\n%s:\n%s", f.Group, paragraph(names))
			names = nil
		}
	}
	s.out().WriteString("\n.help NAME describes one command or function.\n")
}

func modeHelp() string {
	var text strings.Builder
	text.WriteString("\nModes:\n" + paragraph(modeNames()) + "\nOptions:\n")
	for _, option := range modeOptions() {
		fmt.Fprintf(&text, "  --%s %s\n      %s.\n", option.name, option.usage, option.summary)
	}
	return text.String() + `  --once      What follows lasts for one statement.
  --reset     Put every option back to its default.
  --tag NAME  Keep the mode so far, for .mode NAME.
  --list      List the modes.
  -v          Show every option's value.
`
}

// paragraph sets words in indented lines.
func paragraph(words []string) string {
	var text strings.Builder
	line := " "
	for _, word := range words {
		if len(line)+1+len(word) > helpWidth {
			text.WriteString(line + "\n")
			line = " "
		}
		line += " " + word
	}
	return text.String() + line + "\n"
}
