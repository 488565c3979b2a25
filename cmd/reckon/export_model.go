package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/reckon/reckon/cmd/reckon/internal/console"
	"github.com/reckon/reckon/cmd/reckon/internal/report"
	"github.com/reckon/reckon/internal/files/exporter"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
	"github.com/reckon/reckon/internal/source"
)

// writeSources is exporter.Write, except that a saved model's name becomes the
// sheets of its report.
func writeSources(ctx context.Context, db *console.DB, w io.Writer, options exporter.Options, sources []exporter.Source) (exporter.Summary, error) {
	var models []string
	for _, s := range sources {
		if isModel(db, s.Text) {
			models = append(models, s.Text)
		}
	}
	if models == nil {
		return exporter.Write(db, w, options, sources...)
	}
	if options.Format != "xlsx" || options.Gzip {
		return exporter.Summary{}, fmt.Errorf("%s is a model, which needs the sheets of an .xlsx file; for other formats, "+
			"export a query such as SELECT * FROM model_zones(%s)",
			models[0], host.QuoteText(models[0]))
	}
	book := exporter.NewWorkbook()
	defer book.Close()
	for _, s := range sources {
		var err error
		if slices.Contains(models, s.Text) {
			err = addModel(ctx, db, book, s, len(models) > 1 || s.Sheet != s.Text)
		} else {
			err = book.AddSource(db, s.Sheet, s.Text)
		}
		if err != nil {
			return exporter.Summary{}, err
		}
	}
	err := book.Write(w)
	return book.Summary, err
}

func addModel(ctx context.Context, db *console.DB, book *exporter.Workbook, s exporter.Source, prefixed bool) error {
	r, err := buildReport(ctx, db, report.Request{Model: s.Text})
	if err != nil {
		return err
	}
	if prefixed {
		return r.AddSheets(book, s.Sheet+" ")
	}
	return r.AddSheets(book, "")
}

// listModels adds the saved models to an error about a source that names no table.
func listModels(db *console.DB, err error, sources []exporter.Source) error {
	// A query may lack a table too, but a model's name would not help there.
	missing, ok := errors.AsType[*source.NoTableError](err)
	if !ok || !slices.ContainsFunc(sources, func(s exporter.Source) bool { return strings.TrimSpace(s.Text) == missing.Source }) {
		return err
	}
	rows, _ := host.Query(db, "SELECT DISTINCT name FROM reckon_models ORDER BY name") // absent until a model is saved
	if len(rows) == 0 {
		return err
	}
	names := make([]string, len(rows))
	for i, row := range rows {
		names[i] = row[0].String()
	}
	return fmt.Errorf("%w; the saved models are %s", err, note.List(names))
}

// isModel reports whether name is a saved model's, and no table's or view's.
func isModel(db *console.DB, name string) bool {
	rows, err := host.Query(db, `SELECT EXISTS (SELECT 1 FROM sqlite_master WHERE type IN ('table', 'view') AND name = ?1 COLLATE NOCASE)
		FROM reckon_models WHERE name = ?1 LIMIT 1`, host.Text(name))
	if err != nil || len(rows) == 0 {
		return false
	}
	if rows[0][0].Int() == 1 {
		db.Note(fmt.Sprintf("%s names both a table and a model, and the table was taken; save the model under another name to export it", name))
		return false
	}
	return true
}
