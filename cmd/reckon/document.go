package main

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/reckon/reckon/cmd/reckon/internal/console"
	"github.com/reckon/reckon/cmd/reckon/internal/document"
	"github.com/reckon/reckon/internal/files/replace"
)

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

// checkDocumentPath keeps a slip of the arguments from replacing a data file.
func checkDocumentPath(path string) error {
	if path == "-" || slices.Contains([]string{".html", ".htm", ".xlsx"}, extension(path)) {
		return nil
	}
	return fmt.Errorf("%s does not end with .html or .xlsx; name a web page or a workbook, or - for a page on standard output", path)
}

// writeDocument writes what build returns as a page or a workbook. The file is
// replaced only once it is complete, and a bad path fails before build runs.
func writeDocument(c *cli.Context, db *console.DB, path string, build func() (*document.Document, error)) error {
	out, commit := c.App.Writer, func() error { return nil }
	if path != "-" {
		file, err := replace.Create(db, path)
		if err != nil {
			return err
		}
		defer file.Discard()
		out, commit = file, file.Commit
	}
	d, err := build()
	if err != nil {
		return err
	}
	if err := errors.Join(render(db, d, path, out), c.Err()); err != nil {
		return err
	}
	return commit()
}

func render(db *console.DB, d *document.Document, path string, out io.Writer) error {
	if extension(path) != ".xlsx" {
		return d.WritePage(out)
	}
	notes, err := d.WriteWorkbook(out)
	for _, text := range notes {
		db.Note(text)
	}
	return err
}
