package main

import (
	"errors"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/reckon/reckon/cmd/reckon/internal/console"
	"github.com/reckon/reckon/cmd/reckon/internal/shell"
	"github.com/reckon/reckon/internal/host/sqlite"
)

const outputFlags = "Output:"

func shellFlags() []cli.Flag {
	flags := []cli.Flag{
		&cli.StringFlag{Name: "init", Usage: "run the script `FILE` first"},
		&cli.StringFlag{Name: "cmd", Usage: "run `SQL` or a dot command before the input; may be repeated"},
		&cli.BoolFlag{Name: "readonly", Usage: "open the database for reading only", DisableDefaultText: true},
		&cli.BoolFlag{Name: "bail", Usage: "stop at the first error, as is the default", DisableDefaultText: true},
		&cli.BoolFlag{Name: "batch", Usage: "read a terminal as a script", DisableDefaultText: true},
		&cli.BoolFlag{Name: "noinit", Usage: "read no ~/.sqliterc, as is the default", DisableDefaultText: true},
		&cli.BoolFlag{Name: "version", Usage: "print the versions of SQLite and reckon", DisableDefaultText: true},
		&cli.StringFlag{Name: "separator", Usage: "put `TEXT` between columns", Category: outputFlags},
		&cli.StringFlag{Name: "newline", Usage: "put `TEXT` after each row", Category: outputFlags},
		&cli.StringFlag{Name: "nullvalue", Usage: "print `TEXT` for NULL", Category: outputFlags},
		&cli.StringFlag{Name: "escape", Usage: "show control characters as `HOW` says: ascii, symbol or off", Category: outputFlags},
		&cli.StringFlag{Name: "screenwidth", Usage: "fit tables to `N` characters", Category: outputFlags},
	}
	for _, flag := range []struct{ name, usage string }{
		{"header", "print column names"}, {"noheader", "print no column names"},
		{"list", "values between | signs; the default in a pipe"}, {"csv", "comma-separated values"}, {"tabs", "tab-separated values"},
		{"ascii", "values between ASCII's unit and record separators"}, {"json", "an array of objects"}, {"line", "one value a line"},
		{"column", "aligned columns"}, {"table", "a table drawn in ASCII"}, {"box", "a table drawn with lines"},
		{"markdown", "a Markdown table"}, {"html", "the rows of an HTML table"}, {"quote", "SQL literals"},
	} {
		flags = append(flags, &cli.BoolFlag{Name: flag.name, Usage: flag.usage, Category: outputFlags, DisableDefaultText: true})
	}
	return flags
}

// runShell is the action without a command. It takes the flags in the order
// given, because in sqlite3 a later one overrides an earlier.
func runShell(c *cli.Context, flags []flagUse) error {
	if c.Bool("version") {
		version := "(unknown)"
		if build, ok := debug.ReadBuildInfo(); ok {
			version = build.Main.Version
		}
		// SQLite's comes first, where scripts written for sqlite3 look for it.
		_, err := fmt.Fprintln(c.App.Writer, sqlite.Version, "reckon", version)
		return err
	}
	path, mode := ":memory:", sqlite.Create
	if c.Args().Present() {
		path = c.Args().First()
	}
	if c.Bool("readonly") {
		mode = sqlite.ReadOnly
	}
	db, err := console.New(c.App.ErrWriter).Open(path, mode)
	if err != nil {
		return err
	}
	sh := shell.New(db, c.App.Reader, c.App.Writer, c.App.ErrWriter)
	defer sh.Close()
	err = runInput(c, sh, flags)
	if exit, ok := errors.AsType[*shell.ExitError](err); ok {
		if err := sh.Finish(); err != nil && !errors.As(err, new(*shell.ExitError)) {
			return err
		}
		return exit
	}
	if err == nil || errors.Is(err, shell.ErrQuit) {
		return sh.Finish()
	}
	if db.IsNew() && !strings.ContainsAny(path, `./\`) {
		return withCommandHint(c, path, err)
	}
	return err
}

func runInput(c *cli.Context, sh *shell.Shell, flags []flagUse) error {
	if c.IsSet("init") {
		if err := sh.ReadFile(c.Context, c.String("init")); err != nil {
			return err
		}
	}
	for _, use := range flags {
		switch {
		case use.name == "cmd":
			if err := sh.Run(c.Context, use.value); err != nil {
				return err
			}
		case findFlag(c.Command, use.name).(cli.CategorizableFlag).GetCategory() == outputFlags:
			if err := sh.SetFlag(use.name, use.value); err != nil {
				return err
			}
		}
	}
	for _, text := range c.Args().Tail() {
		if err := sh.Run(c.Context, text); err != nil {
			return err
		}
	}
	switch {
	case c.NArg() > 1:
		return nil
	case console.IsTerminal(c.App.Reader) && console.IsTerminal(c.App.Writer) && !c.Bool("batch"):
		return sh.Interact(c.Context)
	default:
		return sh.Script(c.Context, "", c.App.Reader)
	}
}

// withCommandHint adds to an error that the database's name may have been
// meant as a command.
func withCommandHint(c *cli.Context, path string, err error) error {
	var names []string
	for _, command := range c.App.VisibleCommands() {
		names = append(names, command.Name)
	}
	return fmt.Errorf("%w\n%s was taken for a new database; the commands are %s", err, path, strings.Join(names, ", "))
}
