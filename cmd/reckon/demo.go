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
	"github.com/reckon/reckon/cmd/reckon/internal/document"
	"github.com/reckon/reckon/cmd/reckon/internal/forecast"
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
	sh := shell.New(db, c.App.Reader, c.App.Writer, c.App.ErrWriter)
	defer sh.Close()
	var plan *forecast.Answer
	lead := func() (err error) {
		fmt.Fprintf(c.App.Writer, "== When will it be done? ==\n"+
			"The table items holds a synthetic team's work items, as a tracker's export would. One command forecasts the open ones:\n"+
			"  reckon forecast %s items --as-of %s --by %s\n\n", db.Path, demoPlan.AsOf, demoPlan.By)
		if plan, err = makeForecast(db, demoPlan); err != nil {
			return err
		}
		return plan.WriteText(c.App.Writer)
	}
	if err := demo.Run(c.Context, db, sh, lead); err != nil || db.Filename() == "" {
		return err
	}
	if err := writeDemoPages(c, db, plan); err != nil {
		return fmt.Errorf("demo: the database is complete, but its pages failed: %w", err)
	}
	return nil
}

var demoPlan = forecast.Request{Name: "A synthetic team", Table: "items", AsOf: "2026-12-15", By: "2027-04-30", Pace: 1, Itemise: true}

func writeDemoPages(c *cli.Context, db *console.DB, plan *forecast.Answer) error {
	planPath, reportPath := newPagePath(db, "-plan"), newPagePath(db, "")
	if err := writeDocument(c, db, planPath, func() (*document.Document, error) { return plan.Document(), nil }); err != nil {
		return err
	}
	labels := map[string]string{"lang": "language", "team": "team size", "reuse": "share reused"}
	if _, err := writeReport(c, db, reportPath, report.Request{Model: "best", Source: "backlog", Unit: "hours", Labels: labels}); err != nil {
		return err
	}
	fmt.Fprintf(c.App.Writer, "\n== Pages to hand to a manager ==\n"+
		"  reckon forecast %[1]s items --as-of %[4]s --by %[5]s --out %[2]s\n"+
		"  reckon report %[1]s best %[3]s --source backlog --unit hours \\\n"+
		"    --label lang=language --label 'team=team size' --label 'reuse=share reused'\n"+
		"Wrote %[3]s and %[2]s; open them in a browser.\n", db.Path, planPath, reportPath, demoPlan.AsOf, demoPlan.By)
	return nil
}

// newPagePath names a page beside the database. It is never an existing file, since even a report may be the user's own.
func newPagePath(db *console.DB, suffix string) string {
	base := db.Path
	if strings.HasPrefix(base, "file:") {
		base = db.Filename()
	}
	base = strings.TrimSuffix(base, filepath.Ext(base)) + suffix
	path := base + ".html"
	for n := 2; ; n++ {
		if _, err := os.Lstat(path); err != nil {
			return path
		}
		path = fmt.Sprintf("%s-%d.html", base, n)
	}
}
