package main

import (
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/reckon/reckon/internal/console"
	"github.com/reckon/reckon/internal/demo"
	"github.com/reckon/reckon/internal/shell"
	"github.com/reckon/reckon/internal/sqlite"
)

func demoCommand() *cli.Command {
	return &cli.Command{
		Name:      "demo",
		Usage:     "load synthetic example data into a new database and walk through each method",
		ArgsUsage: "DB",
		Action: func(c *cli.Context) error {
			if c.NArg() != 1 {
				return errors.New("demo: name one new database file, as in: reckon demo demo.db")
			}
			return withDatabase(c, c.Args().First(), sqlite.Create, func(db *console.DB) error { return runDemo(c, db) })
		},
	}
}

func runDemo(c *cli.Context, db *console.DB) error {
	sh, err := shell.New(db, c.App.Reader, c.App.Writer, c.App.ErrWriter)
	if err != nil {
		return err
	}
	defer sh.Close()
	return demo.Run(c.Context, db, sh)
}
