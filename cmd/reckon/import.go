package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/reckon/reckon/cmd/reckon/internal/console"
	"github.com/reckon/reckon/cmd/reckon/internal/flags"
	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/files/format/delimited"
	"github.com/reckon/reckon/internal/files/importer"
	"github.com/reckon/reckon/internal/files/tabular"
	"github.com/reckon/reckon/internal/host/sqlite"
)

func importCommand() *cli.Command {
	return &cli.Command{
		Name:      "import",
		Usage:     "load CSV, TSV, XLSX, ARFF, JSON or Parquet files as typed tables",
		ArgsUsage: "DB FILE...",
		Description: "Each file becomes a table named after it, and each sheet of a workbook with several a table named after the sheet.\n" +
			"A file may be gzipped, and - is standard input. If anything fails, the database stays as it was.",
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "table", Usage: "call the table `NAME`"},
			&cli.BoolFlag{Name: "replace", Usage: "replace a table that exists"},
			&cli.BoolFlag{Name: "append", Usage: "add to a table that exists, matching columns by name"},
			&cli.BoolFlag{Name: "quiet", Usage: "print notes, but no summary"},
		}, readingFlags()...),
		Action: func(c *cli.Context) error {
			if err := runImport(c); err != nil {
				return fmt.Errorf("import: %w", flags.Error(err))
			}
			return nil
		},
	}
}

// readingFlags are the flags that readingOptions reads.
func readingFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "sheet", Usage: "read only the sheet `NAME`"},
		&cli.StringFlag{Name: "format", Usage: "read the file as `FORMAT`: " + tabular.Formats},
		&cli.StringFlag{Name: "encoding", Usage: "read text in the encoding `NAME`, such as windows-1252"},
		&cli.StringFlag{Name: "separator", Usage: "split fields at `CHARACTER`, or at tab"},
		&cli.StringFlag{Name: "quotes", Usage: "read quotes in the `STYLE` standard, where they enclose values, or none, where they are text"},
		&cli.StringFlag{Name: "decimal", Usage: "read numbers with the decimal `MARK` point or comma"},
		&cli.StringFlag{Name: "dates", Usage: "read dates in the `ORDER` dmy, mdy or ymd"},
		&cli.StringSliceFlag{Name: "null", Usage: "read `TEXT`, such as -1, as NULL in every column"},
		&cli.StringSliceFlag{Name: "type", Usage: "set a column's type, as `COLUMN=TYPE`: text, nominal, number, integer, real or date"},
		&cli.IntFlag{Name: "header-line", Usage: "take line or sheet row `N` as the header", DefaultText: "found"},
		&cli.BoolFlag{Name: "no-header", Usage: "read the first row as data"},
		&cli.IntSliceFlag{Name: "drop-line", Usage: "leave out line or sheet row `N`"},
		&cli.IntSliceFlag{Name: "keep-line", Usage: "read line or sheet row `N` as data, whatever it looks like"},
		&cli.BoolFlag{Name: "keep-rows", Usage: "read rows that look like units, totals or footnotes as data"},
	}
}

func runImport(c *cli.Context) error {
	if c.NArg() < 2 {
		return errors.New("name a database and a file, as in reckon import work.db projects.csv")
	}
	database := c.Args().First()
	if _, err := os.Stat(database); err != nil && tabular.NamesData(database) {
		return fmt.Errorf("%s is named like a file to import; the database comes first, as in reckon import work.db %s", database, strings.Join(c.Args().Slice(), " "))
	}
	reading, err := readingOptions(c)
	if err != nil {
		return err
	}
	options := importer.Options{Options: reading, Table: c.String("table"), Replace: c.Bool("replace"), Append: c.Bool("append")}
	var inputs []importer.Input
	for _, path := range c.Args().Tail() {
		input := importer.Input{Path: path}
		if path == "-" {
			input = importer.Input{Path: "stdin", Reader: c.App.Reader}
		}
		inputs = append(inputs, input)
	}
	return withDatabase(c, database, sqlite.Create, func(db *console.DB) error {
		options.Progress = func(fraction float64) { db.Progress("import", fraction) }
		results, err := importer.Import(c.Context, db, options, inputs...)
		db.EndProgress()
		for _, result := range results {
			if !c.Bool("quiet") {
				fmt.Fprintln(c.App.ErrWriter, result)
			}
			for _, n := range flags.Notes(result.Notes) {
				db.Note(result.Table + ": " + n.String())
			}
		}
		return err
	})
}

// readingOptions checks the flags that settle what a file leaves open.
func readingOptions(c *cli.Context) (tabular.Options, error) {
	o := tabular.Options{
		Format: c.String("format"), Encoding: c.String("encoding"), Nulls: c.StringSlice("null"), Sheets: c.StringSlice("sheet"),
		HeaderLine: c.Int("header-line"), NoHeader: c.Bool("no-header"), DropLines: c.IntSlice("drop-line"), KeepRows: c.Bool("keep-rows"),
		KeepLines: c.IntSlice("keep-line"), Types: map[string]cell.Type{},
	}
	var ok bool
	if o.Decimal, ok = map[string]byte{"": 0, "point": '.', ".": '.', "comma": ',', ",": ','}[c.String("decimal")]; !ok {
		return o, fmt.Errorf("--decimal is point or comma, not %q", c.String("decimal"))
	}
	if o.Order, ok = map[string]cell.Order{"": 0, "dmy": cell.DMY, "mdy": cell.MDY, "ymd": cell.YMD}[strings.ToLower(c.String("dates"))]; !ok {
		return o, fmt.Errorf("--dates is dmy, mdy or ymd, not %q", c.String("dates"))
	}
	if o.Quotes, ok = map[string]delimited.Quotes{"": delimited.Careful, "standard": delimited.Standard, "none": delimited.None}[c.String("quotes")]; !ok {
		return o, fmt.Errorf("--quotes is standard or none, not %q", c.String("quotes"))
	}
	switch separator := c.String("separator"); {
	case separator == "tab" || separator == `\t`:
		o.Separator = '\t'
	case len(separator) == 1 && !strings.ContainsAny(separator, "\"\r\n"):
		o.Separator = separator[0]
	case separator != "":
		return o, fmt.Errorf("--separator is one ASCII character other than a quote, or tab, not %q", separator)
	}
	if o.HeaderLine < 0 {
		return o, errors.New("--header-line counts from 1")
	}
	types := map[string]cell.Type{"text": cell.Text, "nominal": cell.Nominal, "number": cell.Padded, "integer": cell.Integer, "real": cell.Real, "date": cell.Dates}
	for _, setting := range c.StringSlice("type") {
		lower := strings.ToLower(setting)
		at := strings.LastIndexByte(lower, '=')
		kind, known := types[lower[at+1:]]
		if at < 1 || !known {
			return o, fmt.Errorf("--type is COLUMN=TYPE, with text, nominal, number, integer, real or date, not %q", setting)
		}
		o.Types[cell.CleanName(lower[:at])] = kind
	}
	return o, nil
}
