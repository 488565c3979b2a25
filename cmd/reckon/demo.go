package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/reckon/reckon/cmd/reckon/internal/console"
	"github.com/reckon/reckon/cmd/reckon/internal/demo"
	"github.com/reckon/reckon/cmd/reckon/internal/report"
	"github.com/reckon/reckon/cmd/reckon/internal/shell"
	"github.com/reckon/reckon/internal/host/sqlite"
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
	if err := demo.Run(c.Context, db, sh); err != nil || db.Filename() == "" {
		return err
	}
	path := demoReportPath(db)
	if _, err := writeReport(c, db, path, report.Request{Model: "effort", Source: "backlog"}); err != nil {
		return fmt.Errorf("demo: the database is complete, but its report failed: %w", err)
	}
	fmt.Fprintf(c.App.Writer, "\n== A page to hand to a manager ==\n  reckon report %s effort %s --source backlog\nWrote %[2]s; open it in a browser.\n", db.Path, path)
	return nil
}

// demoReportPath names a page beside the database that is new, or an earlier report.
func demoReportPath(db *console.DB) string {
	base := db.Path
	if strings.HasPrefix(base, "file:") {
		base = db.Filename()
	}
	base = strings.TrimSuffix(base, filepath.Ext(base))
	for n, path := 2, base+".html"; ; n, path = n+1, fmt.Sprintf("%s-%d.html", base, n) {
		if info, err := os.Lstat(path); err != nil || info.Mode().IsRegular() && report.IsPage(path) {
			return path
		}
	}
}
