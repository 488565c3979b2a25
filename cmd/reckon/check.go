package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/reckon/reckon/cmd/reckon/internal/console"
	"github.com/reckon/reckon/cmd/reckon/internal/shell"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/host/sqlite"
	"github.com/reckon/reckon/internal/note"
)

// exitCheckFailed tells a script that the command ran, and the model does not suit the rows.
const exitCheckFailed = 3

func checkCommand() *cli.Command {
	return &cli.Command{
		Name:        "check",
		Usage:       "say whether a saved model still suits a table's rows",
		ArgsUsage:   "DB MODEL SOURCE",
		Description: "Prints model_check for SOURCE, a table or a SELECT. The exit status is 3 when a check fails, and 1 on an error.",
		Action: func(c *cli.Context) error {
			if c.NArg() != 3 {
				return errors.New("check: name a database, a saved model and its new rows, as in reckon check work.db effort backlog")
			}
			return withDatabase(c, c.Args().First(), sqlite.ReadWrite, func(db *console.DB) error { return runCheck(c, db) })
		},
	}
}

func runCheck(c *cli.Context, db *console.DB) error {
	model, source := host.Text(c.Args().Get(1)), host.Text(c.Args().Get(2))
	if err := host.Exec(db, "CREATE TEMP TABLE reckon_check AS SELECT * FROM model_check(?, ?)", model, source); err != nil {
		return err
	}
	failures, err := host.Query(db, "SELECT note FROM reckon_check WHERE NOT ok")
	if err != nil {
		return err
	}
	sh := shell.New(db, c.App.Reader, c.App.Writer, c.App.ErrWriter)
	defer sh.Close()
	const script = `.mode column
.headers on
SELECT subject, measure, round(value, 2) AS value, round(expected, 2) AS expected,
  CASE ok WHEN 1 THEN 'ok' WHEN 0 THEN 'FAILED' ELSE 'not judged' END AS result, note FROM reckon_check;`
	if err := sh.Script(c.Context, "check", strings.NewReader(script)); err != nil || len(failures) == 0 {
		return err
	}
	fmt.Fprintf(c.App.ErrWriter, "reckon: check: %s failed\n", note.Count(len(failures), "check"))
	return &shell.ExitError{Status: exitCheckFailed}
}
