// Package demo loads synthetic example data and walks through each method.
package demo

import (
	"bytes"
	"context"
	"embed"
	"fmt"
	"io/fs"
	"path"

	"github.com/reckon/reckon/cmd/reckon/internal/console"
	"github.com/reckon/reckon/cmd/reckon/internal/shell"
	"github.com/reckon/reckon/internal/files/importer"
	"github.com/reckon/reckon/internal/host"
)

// Each file in data becomes a table, and the scripts in steps run in order.
//
//go:embed data steps
var files embed.FS

// Run fills an empty database, printing each step through sh. It is one transaction.
func Run(ctx context.Context, db *console.DB, sh *shell.Shell) error {
	tables, err := host.Query(db, "SELECT name FROM sqlite_master LIMIT 1")
	if err != nil {
		return err
	}
	if len(tables) > 0 {
		return fmt.Errorf("%s already holds tables, and the demo needs an empty file; name a new one, or delete this one", db.Path)
	}
	return host.Atomically(db, host.Writing, func() error { return tour(ctx, db, sh) })
}

// tour imports the data files and runs the steps, in the order of their names.
func tour(ctx context.Context, db *console.DB, sh *shell.Shell) error {
	return fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := files.ReadFile(name)
		if err != nil {
			return err
		}
		if path.Dir(name) == "steps" {
			return sh.Script(ctx, name, bytes.NewReader(content))
		}
		_, err = importer.Import(ctx, db, importer.Options{}, importer.Input{Path: name, Reader: bytes.NewReader(content)})
		return err
	})
}
