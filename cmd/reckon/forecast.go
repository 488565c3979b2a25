package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/reckon/reckon/cmd/reckon/internal/console"
	"github.com/reckon/reckon/cmd/reckon/internal/document"
	"github.com/reckon/reckon/cmd/reckon/internal/flags"
	"github.com/reckon/reckon/cmd/reckon/internal/forecast"
	"github.com/reckon/reckon/internal/files/importer"
	"github.com/reckon/reckon/internal/files/tabular"
	"github.com/reckon/reckon/internal/files/tracker"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/host/sqlite"
	"github.com/reckon/reckon/internal/note"
	"github.com/reckon/reckon/internal/source/flow"
	"github.com/reckon/reckon/sqlfuncs"
)

func forecastCommand() *cli.Command {
	return &cli.Command{
		Name:      "forecast",
		Usage:     "say how many hours a tracker's open items will take, and when they will be done",
		ArgsUsage: "FILE... | DB TABLE",
		Description: "FILE is an export of finished and open items, or several parts of one; - is standard input. No database is made or changed.\n" +
			"The flags from --map on say how to read a file, as for reckon import.",
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "where", Usage: "forecast only the open items that meet the condition `SQL`"},
			&cli.StringFlag{Name: "by", Usage: "give the chance of finishing by `DATE`, such as 2027-06-30"},
			&cli.BoolFlag{Name: "fixed-scope", Usage: "assume that the team takes on no new work until these items are done"},
			&cli.StringFlag{Name: "out", Usage: "also write the plan to `FILE`, which ends with .html or .xlsx"},
			&cli.BoolFlag{Name: "json", Usage: "print the answer as JSON"},
			&cli.BoolFlag{Name: "sql", Usage: "print a script that gives the same numbers"},
			&cli.StringFlag{Name: "as-of", Usage: "forecast from `DATE`, reopening the items finished after it", DefaultText: "the items' latest date"},
			&cli.StringFlag{Name: "since", Usage: "learn the pace only from `DATE` on"},
			&cli.Float64Flag{Name: "pace", Value: 1, Usage: "suppose that the team works `N` times as fast"},
			&cli.StringSliceFlag{Name: "days-off", Usage: "do no work on `DATE`, or from FIRST..LAST"},
			mapFlag(),
		}, readingFlags()),
		Action: func(c *cli.Context) error {
			if err := runForecast(c); err != nil {
				return fmt.Errorf("forecast: %w", err)
			}
			return nil
		},
	}
}

func checkDate(flag, text string) error {
	if _, err := time.Parse(time.DateOnly, text); err != nil {
		return fmt.Errorf("--%s takes a date such as 2027-06-30, not %q", flag, text)
	}
	return nil
}

func forecastRequest(c *cli.Context) (forecast.Request, error) {
	r := forecast.Request{
		Where: c.String("where"), By: c.String("by"), FixedScope: c.Bool("fixed-scope"), AsOf: c.String("as-of"), Since: c.String("since"),
		Pace: c.Float64("pace"), Itemise: c.IsSet("out") || c.Bool("sql"), SkipRecord: c.Bool("json") && !c.IsSet("out"),
	}
	for _, flag := range []string{"by", "as-of", "since"} {
		if err := checkDate(flag, c.String(flag)); err != nil && c.IsSet(flag) {
			return r, err
		}
	}
	for _, text := range c.StringSlice("days-off") {
		dates := strings.SplitN(text, "..", 2)
		for _, date := range dates {
			if err := checkDate("days-off", date); err != nil {
				return r, err
			}
		}
		if !slices.IsSorted(dates) {
			return r, fmt.Errorf("--days-off %s ends before it starts", text)
		}
		r.DaysOff = append(r.DaysOff, dates)
	}
	inRange := r.Pace >= flow.MinPace && r.Pace <= flow.MaxPace
	switch {
	case !inRange:
		return r, fmt.Errorf("--pace is from %v to %v", flow.MinPace, flow.MaxPace)
	case c.Bool("json") && c.Bool("sql"), c.String("out") == "-" && (c.Bool("json") || c.Bool("sql")):
		return r, errors.New("only one of --json, --sql and --out - can have standard output")
	case c.IsSet("out"):
		return r, checkDocumentPath(c.String("out"))
	}
	return r, nil
}

func runForecast(c *cli.Context) error {
	request, err := forecastRequest(c)
	if err != nil {
		return err
	}
	args := c.Args().Slice()
	switch {
	case len(args) == 0 || len(args) == 1 && isDatabase(args[0]):
		return errors.New("name an export, as in reckon forecast jira.csv, or a database and its table, as in reckon forecast work.db jira")
	case len(args) != 2 || tabular.NamesData(args[0]):
		return withDatabase(c, ":memory:", sqlite.Create, func(db *console.DB) error { return forecastFiles(c, db, request) })
	}
	for _, flag := range append(readingFlags(), mapFlag()) {
		if name := flag.Names()[0]; c.IsSet(name) {
			return fmt.Errorf("--%s says how to read a file; give it to reckon import, or forecast from the file itself", name)
		}
	}
	request.Name, request.Table = args[1], args[1]
	// ReadWrite lets SQLite roll back what a killed writer left; only temporary tables are written.
	return withDatabase(c, args[0], sqlite.ReadWrite, func(db *console.DB) error {
		return answerForecast(c, db, request, "Run this with: reckon "+args[0]+" < SCRIPT")
	})
}

// isDatabase reports whether a file starts as SQLite's do.
func isDatabase(path string) bool {
	const magic = "SQLite format 3\x00"
	// Reading from a pipe would take its first bytes away.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	start := make([]byte, len(magic))
	_, err = file.Read(start)
	return err == nil && string(start) == magic
}

func forecastFiles(c *cli.Context, db *console.DB, request forecast.Request) error {
	options, err := importOptions(c)
	if err != nil {
		return err
	}
	var inputs []importer.Input
	var names []string
	for _, path := range c.Args().Slice() {
		if sameFile(path, c.String("out")) {
			return fmt.Errorf("--out would replace the export %s; name another file", path)
		}
		input := importer.Input{Path: path}
		if path == "-" {
			input = importer.Input{Path: "stdin", Reader: c.App.Reader}
		}
		inputs, names = append(inputs, input), append(names, filepath.Base(input.Path))
	}
	command := "reckon import work.db " + strings.Join(c.Args().Slice(), " ")
	if len(inputs) > 1 {
		options.Table, options.Append = "export", true
		command += " --table export --append"
	}
	options.Progress = func(fraction float64) { db.Progress("import", fraction) }
	results, err := importer.Import(c.Context, db, options, inputs...)
	db.EndProgress()
	if err != nil {
		return flags.Error(err)
	}
	// Of a workbook's sheets, the first that holds work items is the one.
	chosen := results[max(slices.IndexFunc(results, func(r importer.Result) bool { return r.View != "" }), 0)]
	for _, result := range results {
		if result.Table == chosen.Table {
			request.Doubts = append(request.Doubts, doubts(result, chosen.Items)...)
		}
	}
	request.Name, request.Table = strings.Join(names, ", "), chosen.Table
	return answerForecast(c, db, request, "First run: "+command+" (with any flags that read the file), and then: reckon work.db < SCRIPT")
}

// doubts returns the notes of an import that bear on a forecast: guesses and
// losses in its rows, and in the columns that fill the view.
func doubts(result importer.Result, view *tracker.Summary) []note.Note {
	var used []string
	for _, field := range tracker.Fields {
		used = append(used, string(field))
		if view != nil {
			used = append(used, view.Sources[field])
		}
	}
	return slices.DeleteFunc(flags.Notes(result.Notes), func(n note.Note) bool {
		return n.Kind == note.Remark || n.Column != "" && !strings.Contains(strings.ToLower(strings.Join(used, "\n")), strings.ToLower(n.Column))
	})
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// makeForecast keeps the functions' notes off standard error, since the answer has those that matter.
func makeForecast(db *console.DB, request forecast.Request) (answer *forecast.Answer, err error) {
	if err := sqlfuncs.Register(db.Conn, sqlfuncs.Hooks{Progress: db.Progress}); err != nil {
		return nil, err
	}
	// One transaction shows every figure the same data, and its rollback drops the temporary tables.
	if err := host.Exec(db, "SAVEPOINT forecast"); err != nil {
		return nil, err
	}
	if answer, err = forecast.Make(db, request); err != nil {
		return nil, err
	}
	return answer, errors.Join(host.Exec(db, "ROLLBACK TO forecast"), host.Exec(db, "RELEASE forecast"),
		sqlfuncs.Register(db.Conn, sqlfuncs.Hooks{Note: db.Note, Progress: db.Progress}))
}

// answerForecast prints the answer and writes any document. usage says how to run its script.
func answerForecast(c *cli.Context, db *console.DB, request forecast.Request, usage string) error {
	answer, err := makeForecast(db, request)
	if err != nil {
		return err
	}
	if answer.Effort == nil && answer.Schedule == nil {
		return fmt.Errorf("%s has too little history to forecast from: %s", request.Name, strings.Join(note.Strings(answer.Notes), "; "))
	}
	if path := c.String("out"); path != "" {
		err := writeDocument(c, db, path, func() (*document.Document, error) { return answer.Document(), nil })
		if err != nil || path == "-" {
			return err
		}
		defer fmt.Fprintf(c.App.ErrWriter, "%s: wrote the plan\n", path)
	}
	switch {
	case c.Bool("json"):
		return answer.WriteJSON(c.App.Writer)
	case c.Bool("sql"):
		return answer.WriteSQL(c.App.Writer, usage)
	}
	return answer.WriteText(c.App.Writer)
}
