package main

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/urfave/cli/v2"
)

// flagUse is one flag as it was given.
type flagUse struct {
	name, value string
	hasValue    bool
}

// commandLine is the arguments sorted into the order that urfave/cli needs,
// which stops looking for flags at the first positional argument.
type commandLine struct {
	commands   []string    // such as psp, start
	flags      [][]flagUse // of the program, then of each command
	positional []string
}

func (l *commandLine) args(program string) []string {
	var args []string
	for level, name := range append([]string{program}, l.commands...) {
		args = append(args, name)
		for _, use := range l.flags[level] {
			if use.hasValue {
				use.name += "=" + use.value
			}
			args = append(args, "--"+use.name)
		}
	}
	return append(append(args, "--"), l.positional...)
}

// arrange gives each flag to the innermost command that declares it.
func arrange(app *cli.App, args []string) (*commandLine, error) {
	line := &commandLine{}
	path := []*cli.Command{{Flags: app.Flags, Subcommands: app.Commands}}
	var uses []flagUse
	for i := 0; i < len(args); i++ {
		arg, current := args[i], path[len(path)-1]
		use, isFlag := parseFlag(arg)
		next := slices.IndexFunc(current.Subcommands, func(c *cli.Command) bool { return c.HasName(arg) })
		switch {
		case arg == "--":
			line.positional, i = append(line.positional, args[i+1:]...), len(args)
		case isFlag:
			if !use.hasValue && takesValue(path, use.name) {
				if i++; i == len(args) {
					return nil, fmt.Errorf("the flag %s needs a value", arg)
				}
				use.value, use.hasValue = args[i], true
			}
			uses = append(uses, use)
		case next >= 0 && line.positional == nil:
			path, line.commands = append(path, current.Subcommands[next]), append(line.commands, arg)
		default:
			line.positional = append(line.positional, arg)
		}
	}
	line.flags = make([][]flagUse, len(path))
	for _, use := range uses {
		// The shell's flags mean nothing to a command, which then refuses them.
		level := len(path) - 1
		for outer := level - 1; outer > 0 && findFlag(path[level], use.name) == nil; outer-- {
			if findFlag(path[outer], use.name) != nil {
				level = outer
			}
		}
		if use.name == "help" || use.name == "h" {
			line.positional = nil // or the first would be taken for a help topic
		}
		line.flags[level] = append(line.flags[level], use)
	}
	return line, nil
}

// parseFlag reads -name, --name or either with =value. A negative number, a
// lone dash and SQL that opens with a comment are not flags.
func parseFlag(arg string) (use flagUse, ok bool) {
	rest, dashed := strings.CutPrefix(arg, "-")
	use.name, use.value, use.hasValue = strings.Cut(strings.TrimPrefix(rest, "-"), "=")
	return use, dashed && use.name != "" && unicode.IsLetter(rune(use.name[0])) && !strings.ContainsFunc(use.name, unicode.IsSpace)
}

func findFlag(command *cli.Command, name string) cli.Flag {
	for _, flag := range command.Flags {
		if slices.Contains(flag.Names(), name) {
			return flag
		}
	}
	return nil
}

// takesValue looks for a flag in the commands named so far, innermost first,
// and then in those that may yet follow.
func takesValue(path []*cli.Command, name string) bool {
	candidates := slices.Clone(path)
	slices.Reverse(candidates)
	candidates = append(candidates, candidates[0].Subcommands...)
	for i := 0; i < len(candidates); i++ {
		if flag, ok := findFlag(candidates[i], name).(cli.DocGenerationFlag); ok {
			return flag.TakesValue()
		}
		if i >= len(path) {
			candidates = append(candidates, candidates[i].Subcommands...)
		}
	}
	return false
}
