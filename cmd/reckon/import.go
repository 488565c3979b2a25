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
			"An export of Jira, Linear, Azure DevOps, Redmine or GitHub also gets the view TABLE_items.\n" +
			"A file may be gzipped, and - is standard input. If anything fails, the database stays as it was.",
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "table", Usage: "call the table `NAME`"},
			&cli.BoolFlag{Name: "replace", Usage: "replace a table that exists"},
			&cli.BoolFlag{Name: "append", Usage: "add to a table that exists, matching columns by name"},
			&cli.StringSliceFlag{Name: "key", Usage: "with --append, update the rows that have the same `COLUMN`", DefaultText: "a tracker's id"},
			&cli.BoolFlag{Name: "no-key", Usage: "with --append, add every row of a tracker's export"},
			mapFlag(),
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

// mapFlag is the flag that importOptions reads besides readingFlags.
func mapFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "map", Usage: "fill a field of the items view, as `FIELD=COLUMN`, or place a status, as done=Shipped"}
}

// importOptions checks the flags that say how to read a file of work items.
func importOptions(c *cli.Context) (o importer.Options, err error) {
	if o.Options, err = readingOptions(c); err != nil {
		return o, err
	}
	for _, setting := range c.StringSlice("map") {
		name, value, ok := strings.Cut(setting, "=")
		if !ok {
			return o, fmt.Errorf("--map is FIELD=COLUMN, as in --map actual=Hours, not %q", setting)
		}
		if err := o.Map.Set(strings.TrimSpace(name), value); err != nil {
			return o, flags.Error(err)
		}
	}
	return o, nil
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
		&cli.StringFlag{Name: "language", Usage: "read month names in the language `CODE`, such as pl or hr"},
		&cli.Float64Flag{Name: "day-hours", Usage: "read a day in a duration such as 1d 4h as `N` hours", DefaultText: "asked for"},
		&cli.StringSliceFlag{Name: "null", Usage: "read `TEXT`, such as -1, as NULL in every column"},
		&cli.StringSliceFlag{Name: "type", Usage: "set a column's type, as `COLUMN=TYPE`: text, nominal, number, integer, real, hours or date"},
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
		return fmt.Errorf("%s is named like a file to import; the database comes first, as in reckon import work.db %s",
			database, strings.Join(c.Args().Slice(), " "))
	}
	options, err := importOptions(c)
	if err != nil {
		return err
	}
	options.Table, options.Replace, options.Append = c.String("table"), c.Bool("replace"), c.Bool("append")
	options.Key, options.NoKey = c.StringSlice("key"), c.Bool("no-key")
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

// choice returns the value that a flag's word stands for, or the zero value if the flag is not given.
func choice[T any](c *cli.Context, flag, words string, values map[string]T) (T, error) {
	value, known := values[strings.ToLower(c.String(flag))]
	if !known && c.String(flag) != "" {
		return value, fmt.Errorf("--%s is %s, not %q", flag, words, c.String(flag))
	}
	return value, nil
}

// readingOptions checks the flags that settle what a file leaves open.
func readingOptions(c *cli.Context) (o tabular.Options, err error) {
	o = tabular.Options{
		Format: c.String("format"), Encoding: c.String("encoding"), Nulls: c.StringSlice("null"), Sheets: c.StringSlice("sheet"),
		HeaderLine: c.Int("header-line"), NoHeader: c.Bool("no-header"), DayHours: c.Float64("day-hours"),
		DropLines: c.IntSlice("drop-line"), KeepLines: c.IntSlice("keep-line"), KeepRows: c.Bool("keep-rows"),
	}
	if o.HeaderLine < 0 {
		return o, errors.New("--header-line counts from 1")
	}
	if isDay := o.DayHours > 0 && o.DayHours <= 24; c.IsSet("day-hours") && !isDay {
		return o, errors.New("--day-hours is above 0 and at most 24")
	}
	if o.Decimal, err = choice(c, "decimal", "point or comma", map[string]byte{"point": '.', ".": '.', "comma": ',', ",": ','}); err != nil {
		return o, err
	}
	orders := map[string]cell.Order{"dmy": cell.DMY, "mdy": cell.MDY, "ymd": cell.YMD}
	if o.Order, err = choice(c, "dates", "dmy, mdy or ymd", orders); err != nil {
		return o, err
	}
	styles := map[string]delimited.Quotes{"standard": delimited.Standard, "none": delimited.None}
	if o.Quotes, err = choice(c, "quotes", "standard or none", styles); err != nil {
		return o, err
	}
	if code := c.String("language"); code != "" {
		if o.Language, err = cell.Language(code); err != nil {
			return o, fmt.Errorf("--language: %w", err)
		}
	}
	if o.Separator, err = parseSeparator(c.String("separator")); err != nil {
		return o, err
	}
	o.Types, err = parseTypes(c.StringSlice("type"))
	return o, err
}

func parseSeparator(text string) (byte, error) {
	switch {
	case text == "":
		return 0, nil
	case text == "tab" || text == `\t`:
		return '\t', nil
	case len(text) == 1 && !strings.ContainsAny(text, "\"\r\n"):
		return text[0], nil
	}
	return 0, fmt.Errorf("--separator is one ASCII character other than a quote, or tab, not %q", text)
}

func parseTypes(settings []string) (map[string]cell.Type, error) {
	named := map[string]cell.Type{
		"text": cell.Text, "nominal": cell.Nominal, "number": cell.Padded, "integer": cell.Integer, "real": cell.Real,
		"hours": cell.Hours, "date": cell.Dates,
	}
	types := map[string]cell.Type{}
	for _, setting := range settings {
		column, name, _ := strings.CutLast(strings.ToLower(setting), "=")
		kind, known := named[name]
		if column == "" || !known {
			return nil, fmt.Errorf("--type is COLUMN=TYPE, with text, nominal, number, integer, real, hours or date, not %q", setting)
		}
		types[cell.CleanName(column)] = kind
	}
	return types, nil
}
