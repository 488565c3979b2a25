// Package demo loads synthetic example data and walks through each method.
package demo

import (
	"bytes"
	"context"
	"embed"
	"fmt"
	"io"
	"io/fs"

	"github.com/reckon/reckon/cmd/reckon/internal/console"
	"github.com/reckon/reckon/cmd/reckon/internal/shell"
	"github.com/reckon/reckon/internal/files/importer"
	"github.com/reckon/reckon/internal/host"
)

// Each file in data becomes a table, and the scripts in steps run in order.
//
//go:embed data steps
var files embed.FS

// Run fills an empty database, calls lead, and prints each step through sh. It is one transaction.
func Run(ctx context.Context, db *console.DB, sh *shell.Shell, lead func() error) error {
	tables, err := host.Query(db, "SELECT name FROM sqlite_master LIMIT 1")
	if err != nil {
		return err
	}
	if len(tables) > 0 {
		return fmt.Errorf("%s already holds tables, and the demo needs an empty file; name a new one, or delete this one", db.Path)
	}
	load := func(name string, content io.Reader) error {
		_, err := importer.Import(ctx, db, importer.Options{}, importer.Input{Path: name, Reader: content})
		return err
	}
	return host.Atomically(db, host.Writing, func() error {
		if err := eachFile("data", load); err != nil {
			return err
		}
		if err := lead(); err != nil {
			return err
		}
		return eachFile("steps", func(name string, content io.Reader) error { return sh.Script(ctx, name, content) })
	})
}

// eachFile visits a folder's files in the order of their names.
func eachFile(folder string, visit func(name string, content io.Reader) error) error {
	return fs.WalkDir(files, folder, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := files.ReadFile(name)
		if err != nil {
			return err
		}
		return visit(name, bytes.NewReader(content))
	})
}
