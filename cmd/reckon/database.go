package main

import (
	"github.com/urfave/cli/v2"

	"github.com/reckon/reckon/cmd/reckon/internal/console"
	"github.com/reckon/reckon/internal/host/sqlite"
)

// withDatabase opens a database for the length of one command. Ctrl-C
// interrupts its statements, and a new file that stays empty is removed.
func withDatabase(c *cli.Context, path string, mode sqlite.Mode, use func(db *console.DB) error) error {
	db, err := console.New(c.App.ErrWriter).Open(path, mode)
	if err != nil {
		return err
	}
	defer db.Close()
	defer db.InterruptOn(c.Context)()
	return db.Explain(use(db))
}
