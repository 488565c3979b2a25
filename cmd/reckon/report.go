package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/reckon/reckon/cmd/reckon/internal/console"
	"github.com/reckon/reckon/cmd/reckon/internal/report"
	"github.com/reckon/reckon/internal/files/replace"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/host/sqlite"
	"github.com/reckon/reckon/sqlfuncs"
)

func reportCommand() *cli.Command {
	return &cli.Command{
		Name:      "report",
		Usage:     "describe a saved model in one self-contained web page",
		ArgsUsage: "DB MODEL OUT.html",
		Description: "The page says what was fitted on what, and shows the model, its held-out accuracy against baselines, and the SQL to reproduce it.\n" +
			"- is standard output. OUT is replaced only once it is complete.",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "source", Usage: "include estimates for the rows of `SOURCE`, a table or a SELECT"},
			&cli.Int64Flag{Name: "model-version", Usage: "report on version `N`", DefaultText: "the newest"},
			&cli.BoolFlag{Name: "quiet", Usage: "print notes, but no summary"},
		},
		Action: func(c *cli.Context) error {
			if err := runReport(c); err != nil {
				return fmt.Errorf("report: %w", err)
			}
			return nil
		},
	}
}

func runReport(c *cli.Context) error {
	if c.NArg() != 3 {
		return errors.New("name a database, a saved model and a page, as in reckon report work.db effort effort.html")
	}
	path := c.Args().Get(2)
	// The extension keeps a slip of the arguments from replacing a data file.
	if path != "-" && !slices.Contains([]string{".html", ".htm"}, strings.ToLower(filepath.Ext(path))) {
		return fmt.Errorf("%s does not end with .html; name a web page, or - for standard output. For a workbook, use reckon export", path)
	}
	request := report.Request{Model: c.Args().Get(1), Version: c.Int64("model-version"), Source: c.String("source")}
	// ReadWrite lets SQLite roll back what a killed writer left; no source can write.
	return withDatabase(c, c.Args().First(), sqlite.ReadWrite, func(db *console.DB) error {
		r, err := writeReport(c, db, path, request)
		if err != nil {
			return err
		}
		if path != "-" && !c.Bool("quiet") {
			fmt.Fprintf(c.App.ErrWriter, "%s: wrote the report on %s\n", path, r.Name)
		}
		return nil
	})
}

func writeReport(c *cli.Context, db *console.DB, path string, request report.Request) (*report.Report, error) {
	out, commit := c.App.Writer, func() error { return nil }
	if path != "-" {
		file, err := replace.Create(db, path)
		if err != nil {
			return nil, err
		}
		defer file.Discard()
		out, commit = file, file.Commit
	}
	// One transaction shows every figure the same data.
	if err := host.Exec(db, "BEGIN"); err != nil {
		return nil, err
	}
	r, err := buildReport(c.Context, db, request)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(r.WritePage(out), c.Err()); err != nil {
		return nil, err
	}
	return r, commit()
}

// buildReport keeps the notes of a report's trial fits, which speak of parts of
// the rows, off standard error. The model's own notes are in the report.
func buildReport(ctx context.Context, db *console.DB, request report.Request) (*report.Report, error) {
	if err := sqlfuncs.Register(db.Conn, sqlfuncs.Hooks{Progress: db.Progress}); err != nil {
		return nil, err
	}
	r, err := report.Build(ctx, db, request)
	if err != nil {
		return nil, err
	}
	for _, warning := range []string{r.Warning, r.Leak} {
		if warning != "" {
			db.Note(warning)
		}
	}
	return r, sqlfuncs.Register(db.Conn, sqlfuncs.Hooks{Note: db.Note, Progress: db.Progress})
}
