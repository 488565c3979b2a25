package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/user"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/reckon/reckon/cmd/reckon/internal/console"
	"github.com/reckon/reckon/cmd/reckon/internal/flags"
	"github.com/reckon/reckon/cmd/reckon/internal/psplog"
	"github.com/reckon/reckon/cmd/reckon/internal/pspweb"
	"github.com/reckon/reckon/internal/host/sqlite"
	"github.com/reckon/reckon/schema"
)

func pspCommand() *cli.Command {
	var commands []*cli.Command
	for _, action := range psplog.Actions() {
		commands = append(commands, pspAction(action))
	}
	commands = append(commands, &cli.Command{
		Name: "report", Usage: "show plan against actual, for one project or all, and the timer", ArgsUsage: "DB [PROJECT]",
		Flags: []cli.Flag{personFlag()},
		Action: func(c *cli.Context) error {
			// Read and write, so that SQLite can undo a write that was cut short.
			return withLog(c, sqlite.ReadWrite, func(log *psplog.Log) error { return printLog(c, log, c.Args().Get(1)) })
		},
	}, &cli.Command{
		Name: "import", Usage: "add a Process Dashboard time log saved as CSV", ArgsUsage: "DB FILE", Action: runLogImport,
		Flags: append([]cli.Flag{
			personFlag(),
			&cli.StringSliceFlag{Name: "phase", Usage: "count a phase of the file as one of the log's, as `NAME=PHASE`"},
			&cli.BoolFlag{Name: "update", Usage: "overwrite entries that differ from their rows, even corrected ones"},
		}, readingFlags()...),
	}, &cli.Command{
		Name: "serve", Usage: "serve the log to browsers", ArgsUsage: "DB", Action: runServe,
		Description: "Prints a link that holds a new random token. Set RECKON_TOKEN to keep one token across restarts.",
		Flags:       []cli.Flag{&cli.StringFlag{Name: "listen", Value: "127.0.0.1:8377", Usage: "listen at `HOST:PORT`; port 0 takes a free one"}},
	})
	const usage = "plan projects and log their time (the Personal Software Process)"
	return &cli.Command{Name: "psp", Usage: usage, Subcommands: commands, Action: func(c *cli.Context) error {
		if c.Args().Present() {
			return fmt.Errorf("psp has no command %q; the command comes before the database, and reckon psp --help lists them", c.Args().First())
		}
		return cli.ShowSubcommandHelp(c)
	}}
}

func personFlag() cli.Flag {
	return &cli.StringFlag{Name: "person", EnvVars: []string{"RECKON_PERSON"}, Usage: "use the log of `NAME`", DefaultText: "your login name"}
}

// pspAction is the command for one of the log's actions.
func pspAction(action psplog.Action) *cli.Command {
	command := &cli.Command{
		Name: action.Name, Usage: action.Summary, ArgsUsage: strings.TrimSpace("DB " + strings.ToUpper(strings.Join(action.Args, " "))),
		Flags: []cli.Flag{personFlag()},
	}
	for _, field := range action.Fields {
		command.Flags = append(command.Flags, &cli.StringFlag{Name: field.Name, Usage: field.Usage})
	}
	command.Action = func(c *cli.Context) error {
		form, labels := pspForm(c, action)
		mode := sqlite.ReadWrite
		if action.Name == "plan" {
			mode = sqlite.Create
		}
		return withLog(c, mode, func(log *psplog.Log) error {
			log.Labels = labels
			message, err := log.Do(action.Name, form)
			if err != nil {
				return err
			}
			if _, err := fmt.Fprintln(c.App.Writer, message); err != nil {
				return err
			}
			if action.Name != "plan" && action.Name != "finish" {
				return nil
			}
			fmt.Fprintln(c.App.Writer)
			return printLog(c, log, form["project"])
		})
	}
	return command
}

// pspForm returns an action's fields as they were typed, and the flags by which messages should name them.
func pspForm(c *cli.Context, action psplog.Action) (form psplog.Form, labels map[string]string) {
	form, labels = psplog.Form{}, map[string]string{}
	for i, name := range action.Args {
		form[name] = c.Args().Get(1 + i)
	}
	for _, field := range action.Fields {
		labels[field.Name] = "--" + field.Name
		// An empty flag, as from a script's unset variable, is absent unless it can mean "none".
		clears := field.Name == "comment" || field.Name == "interrupt"
		if value := c.String(field.Name); strings.TrimSpace(value) != "" || clears && c.IsSet(field.Name) {
			form[field.Name] = value
		}
	}
	return form, labels
}

// checkArguments counts the arguments against the command's usage.
func checkArguments(c *cli.Context) error {
	usage := c.Command.ArgsUsage
	most := len(strings.Fields(usage))
	least := most - strings.Count(usage, "[")
	if c.NArg() < least || c.NArg() > most {
		return fmt.Errorf("call it as reckon psp %s %s, with quotes around a name that has spaces", c.Command.Name, usage)
	}
	return nil
}

// noSuchLog reports whether path names a plain file that does not exist.
func noSuchLog(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, os.ErrNotExist) && path != "" && path != ":memory:" && !strings.HasPrefix(path, "file:")
}

func withLog(c *cli.Context, mode sqlite.Mode, use func(*psplog.Log) error) error {
	if err := checkArguments(c); err != nil {
		return err
	}
	person := c.String("person")
	if person == "" {
		account, err := user.Current()
		if err != nil {
			return errors.New("your login name is unknown; give --person, or set RECKON_PERSON")
		}
		person = account.Username
	}
	path := c.Args().First()
	isNew := noSuchLog(path)
	if isNew && mode != sqlite.Create {
		return fmt.Errorf("psp %s: there is no file %s; check the name, or start a log with reckon psp plan", c.Command.Name, path)
	}
	err := withDatabase(c, path, mode, func(db *console.DB) error {
		err := use(&psplog.Log{Conn: db, Person: person, Now: time.Now()})
		if err == nil && isNew {
			db.Note("created the database " + path)
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("psp %s: %w", c.Command.Name, err)
	}
	return nil
}

func printLog(c *cli.Context, log *psplog.Log, project string) error {
	report, err := log.Report(project)
	if err != nil {
		return err
	}
	if c.Command.Name == "plan" {
		for _, text := range report.Detail.Notes {
			fmt.Fprintln(c.App.ErrWriter, "note:", text)
		}
	}
	if err := report.WriteText(c.App.Writer); err != nil || report.Others == nil {
		return err
	}
	_, err = fmt.Fprintf(c.App.Writer, "With --person, the log has: %s.\n", strings.Join(report.Others, ", "))
	return err
}

func runLogImport(c *cli.Context) error {
	reading, err := readingOptions(c)
	if err != nil {
		return err
	}
	phases := map[string]string{}
	for _, pair := range c.StringSlice("phase") {
		name, phase, _ := strings.CutLast(pair, "=")
		phases[name] = phase
	}
	return withLog(c, sqlite.Create, func(log *psplog.Log) error {
		options := psplog.ImportOptions{Reading: reading, Phases: phases, Update: c.Bool("update")}
		message, hints, err := log.Import(c.Context, c.Args().Get(1), options)
		if err != nil {
			return flags.Error(err)
		}
		for _, n := range flags.Notes(hints) {
			fmt.Fprintln(c.App.ErrWriter, "note:", n)
		}
		_, err = fmt.Fprintln(c.App.Writer, message)
		return err
	})
}

func runServe(c *cli.Context) error {
	const shortestToken = 16
	if err := checkArguments(c); err != nil {
		return err
	}
	token := os.Getenv("RECKON_TOKEN")
	if token == "" {
		token = rand.Text()
	} else if len(token) < shortestToken || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return fmt.Errorf("RECKON_TOKEN must be at least %d ASCII characters without spaces; unset it for a random token", shortestToken)
	}
	listener, err := net.Listen("tcp", c.String("listen"))
	if err != nil {
		return fmt.Errorf("%w; choose another address, as in --listen 127.0.0.1:0", err)
	}
	defer func() { _ = listener.Close() }()
	isNew := noSuchLog(c.Args().First())
	db, err := console.New(c.App.ErrWriter).Open(c.Args().First(), sqlite.Create)
	if err != nil {
		return err
	}
	defer db.Close()
	if _, err := schema.HasLog(db); err != nil {
		return db.Explain(err)
	}
	if isNew {
		db.Note("created the database " + c.Args().First())
	}
	address := listener.Addr().(*net.TCPAddr)
	name := address.IP.String()
	if !address.IP.IsLoopback() {
		db.Note("other machines can connect, and HTTP is not encrypted; beyond a network that you trust, put an HTTPS proxy in front")
	}
	if machine, err := os.Hostname(); err == nil && address.IP.IsUnspecified() {
		name = machine
	}
	fmt.Fprintln(c.App.Writer, pspweb.Link(net.JoinHostPort(name, strconv.Itoa(address.Port)), token))
	fmt.Fprintln(c.App.ErrWriter, "Anyone with this link can read and change the log. Ctrl-C stops the server.")
	return pspweb.Serve(c.Context, listener, pspweb.Handler(db, token))
}
