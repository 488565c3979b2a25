// Command reckon estimates software projects from their history, in SQL, on an
// ordinary SQLite file.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/reckon/reckon/cmd/reckon/internal/shell"
	"github.com/reckon/reckon/internal/note"
)

// exitClosedPipe is the exit status that a Unix shell gives for SIGPIPE.
const exitClosedPipe = 141

func main() { os.Exit(run(os.Args)) }

func run(args []string) int {
	endings := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		endings = append(endings, syscall.SIGHUP)
		// A closed terminal may send it twice, and the second must not cut the tidying short.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), endings...)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	// A closed pipe becomes a failed write, so that the database is closed in order.
	signal.Ignore(syscall.SIGPIPE)

	app := newApp()
	line, err := arrange(app, args[1:])
	if err == nil {
		app.Action = func(c *cli.Context) error { return runShell(c, line.flags[0]) }
		err = app.RunContext(ctx, line.args(args[0]))
	}
	var exit *shell.ExitError
	switch {
	case err == nil:
		return 0
	case errors.As(err, &exit):
		return exit.Status
	case errors.Is(err, syscall.EPIPE):
		return exitClosedPipe
	case ctx.Err() != nil:
		fmt.Fprintln(os.Stderr, "reckon: interrupted")
		return shell.ExitInterrupted
	default:
		fmt.Fprintln(os.Stderr, "reckon:", note.Printable(err.Error()))
		return 1
	}
}

func newApp() *cli.App {
	app := &cli.App{
		Name:                      "reckon",
		HelpName:                  "reckon",
		Usage:                     "estimate software projects from their history, in SQL",
		UsageText:                 "reckon [flags] DB [SQL…]\nreckon COMMAND [flags] ARGUMENT…",
		Description:               "Runs the SQL arguments, else standard input, else an interactive shell, as sqlite3 does.",
		Flags:                     shellFlags(),
		Commands:                  commands(),
		DisableSliceFlagSeparator: true,
		Reader:                    os.Stdin,
		Writer:                    os.Stdout,
		ErrWriter:                 os.Stderr,
		OnUsageError:              usageError,
		ExitErrHandler:            func(*cli.Context, error) {},
	}
	prepare(app.Commands)
	return app
}

// prepare gives every command the same handling of mistakes.
func prepare(commands []*cli.Command) {
	for _, command := range commands {
		command.OnUsageError = usageError
		command.HideHelpCommand = len(command.Subcommands) == 0
		prepare(command.Subcommands)
	}
}

func usageError(c *cli.Context, err error, _ bool) error {
	return fmt.Errorf("%w; see %s --help", err, c.Command.HelpName)
}
