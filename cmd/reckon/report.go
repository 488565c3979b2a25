package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/reckon/reckon/cmd/reckon/internal/console"
	"github.com/reckon/reckon/cmd/reckon/internal/document"
	"github.com/reckon/reckon/cmd/reckon/internal/report"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/host/sqlite"
	"github.com/reckon/reckon/sqlfuncs"
)

func reportCommand() *cli.Command {
	return &cli.Command{
		Name:      "report",
		Usage:     "write a saved model's estimates, and how far to trust them, as a web page or a workbook",
		ArgsUsage: "DB MODEL OUT",
		Description: "The report opens with the answer and a verdict. The estimates, the tests on past rows, the model and its SQL follow.\n" +
			"OUT ends with .html or .xlsx, or is - for a page on standard output. It is replaced only once it is complete.",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "source", Usage: "estimate the rows of `SOURCE`, a table or a SELECT"},
			&cli.StringFlag{Name: "unit", Usage: "say that the estimates are in `UNIT`, such as hours"},
			&cli.GenericFlag{Name: "label", Value: labels{}, Usage: "call a column by other words, given as `COLUMN=TEXT`; repeat for more"},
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

// labels gathers --label. A slice flag would split a label at its commas.
type labels map[string]string

func (l labels) String() string { return "" }

func (l labels) Set(given string) error {
	column, text, _ := strings.Cut(given, "=")
	column, text = strings.TrimSpace(column), strings.TrimSpace(text)
	if column == "" || text == "" {
		return errors.New("give a column and its label, as in --label 'size=size in function points'")
	}
	if _, repeated := l[strings.ToLower(column)]; repeated {
		return fmt.Errorf("%s is labelled twice; keep one", column)
	}
	l[strings.ToLower(column)] = text
	return nil
}

func runReport(c *cli.Context) error {
	if c.NArg() != 3 {
		return errors.New("name a database, a saved model and a page, as in reckon report work.db effort effort.html")
	}
	database, model, path := c.Args().Get(0), c.Args().Get(1), c.Args().Get(2)
	if err := checkDocumentPath(path); err != nil {
		return err
	}
	request := report.Request{
		Model: model, Version: c.Int64("model-version"), Source: c.String("source"),
		Unit: strings.TrimSpace(c.String("unit")), Labels: c.Generic("label").(labels),
	}
	if extension(path) == ".xlsx" {
		request.Listed = report.SheetRows
	}
	// ReadWrite lets SQLite roll back what a killed writer left; no source can write.
	return withDatabase(c, database, sqlite.ReadWrite, func(db *console.DB) error {
		r, err := writeReport(c, db, path, request)
		if err != nil || path == "-" || c.Bool("quiet") {
			return err
		}
		fmt.Fprintf(c.App.ErrWriter, "%s: wrote the report on %s\n", path, r.Name)
		if request.Source == "" {
			fmt.Fprintln(c.App.ErrWriter, "To get estimates for new rows, add --source with their table or a SELECT.")
		}
		return nil
	})
}

func writeReport(c *cli.Context, db *console.DB, path string, request report.Request) (r *report.Report, err error) {
	err = writeDocument(c, db, path, func() (*document.Document, error) {
		// One transaction shows every figure the same data.
		if err := host.Exec(db, "BEGIN"); err != nil {
			return nil, err
		}
		if r, err = buildReport(c.Context, db, request); err != nil {
			return nil, err
		}
		return &r.Document, nil
	})
	return r, err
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
	for _, alert := range r.Alerts {
		db.Note(alert)
	}
	return r, sqlfuncs.Register(db.Conn, sqlfuncs.Hooks{Note: db.Note, Progress: db.Progress})
}
