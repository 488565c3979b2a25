package main

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/reckon/reckon/cmd/reckon/internal/console"
	"github.com/reckon/reckon/cmd/reckon/internal/flags"
	"github.com/reckon/reckon/internal/files/exporter"
	"github.com/reckon/reckon/internal/files/replace"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/host/sqlite"
	"github.com/reckon/reckon/internal/note"
)

func exportCommand() *cli.Command {
	return &cli.Command{
		Name:      "export",
		Usage:     "write tables and queries as XLSX, CSV, TSV, JSON, Markdown, ARFF or Parquet",
		ArgsUsage: "DB OUT [SHEET=]SOURCE...",
		Description: "A source is a table, a view or a SELECT. The format follows the extension of OUT, which may end with .gz; - is standard output.\n" +
			"A workbook gets a sheet for each source, and for a saved model's name its summary, contents and validation. " +
			"OUT is replaced only once it is complete.",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "format", Usage: "write `FORMAT`: " + exporter.Formats},
			&cli.BoolFlag{Name: "raw", Usage: "in CSV and TSV, put no apostrophe before text that looks like a formula"},
			&cli.BoolFlag{Name: "bom", Usage: "start CSV and TSV with the mark by which Excel recognises UTF-8"},
			&cli.BoolFlag{Name: "quiet", Usage: "print notes, but no summary"},
		},
		Action: func(c *cli.Context) error {
			if err := runExport(c); err != nil {
				return fmt.Errorf("export: %w", flags.Error(err))
			}
			return nil
		},
	}
}

func runExport(c *cli.Context) error {
	if c.NArg() < 3 {
		return errors.New("name a database, a file and a source, as in reckon export work.db plan.xlsx projects")
	}
	path, format := c.Args().Get(1), c.String("format")
	if path == "-" && format == "" {
		format = "csv"
	}
	var sources []exporter.Source
	for _, argument := range c.Args().Slice()[2:] {
		sources = append(sources, exporter.ParseSource(argument))
	}
	// ReadWrite lets SQLite roll back what a killed writer left; no source can write.
	return withDatabase(c, c.Args().First(), sqlite.ReadWrite, func(db *console.DB) error {
		if err := replace.RefuseDatabase(db, path); err != nil {
			return err
		}
		options, err := exporter.OptionsFor(path, format)
		if err != nil {
			return err
		}
		options.Raw, options.BOM = c.Bool("raw"), c.Bool("bom")
		// One transaction shows every sheet the same data.
		if err := host.Exec(db, "BEGIN"); err != nil {
			return err
		}
		summary, err := exportTo(c, db, path, options, sources)
		if err != nil {
			return listModels(db, err, sources)
		}
		if path != "-" && !c.Bool("quiet") {
			fmt.Fprintf(c.App.ErrWriter, "%s: wrote %s\n", path, note.Count(summary.Rows, "row"))
		}
		if summary.Guarded {
			db.Note("text that a spreadsheet would run as a formula starts with an apostrophe; --raw writes it as it is")
		}
		for _, text := range summary.Notes {
			db.Note(text)
		}
		return nil
	})
}

func exportTo(c *cli.Context, db *console.DB, path string, options exporter.Options, sources []exporter.Source) (exporter.Summary, error) {
	if path == "-" {
		return writeSources(c.Context, db, c.App.Writer, options, sources)
	}
	file, err := replace.Create(db, path)
	if err != nil {
		return exporter.Summary{}, err
	}
	defer file.Discard()
	summary, err := writeSources(c.Context, db, file, options, sources)
	if err = errors.Join(err, c.Err()); err != nil {
		return summary, err
	}
	return summary, file.Commit()
}
