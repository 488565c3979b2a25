package shell

import (
	"context"
	"fmt"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/reckon/reckon/sqlfuncs"
)

const helpWidth = 78

// shellFunctions describes the functions that sqlite3 adds to SQL.
var shellFunctions = [...][2]string{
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
				entry += "  The modes are " + strings.Join(modeNames, ", ") + ".\n"
			}
			if found = append(found, entry); c.name == topic {
				s.out().WriteString(entry)
				return nil
			}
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
		if strings.HasPrefix(f[0], topic) {
			found = append(found, f[0]+"\n  "+f[1]+"\n")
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
		if names = append(names, f.Name); i+1 == len(catalog) || catalog[i+1].Group != f.Group {
			fmt.Fprintf(s.out(), "\n%s:\n", f.Group)
			for line := range strings.Lines(text.WrapSoft(strings.Join(names, " "), helpWidth)) {
				fmt.Fprintln(s.out(), " ", strings.TrimSpace(line))
			}
			names = nil
		}
	}
	s.out().WriteString("\n.help NAME describes one command or function.\n")
}
