// Package replace writes output files so that they appear only once complete.
package replace

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/reckon/reckon/internal/host"
)

// File is output that takes the place of its path on Commit.
type File struct {
	file  *os.File
	path  string
	draft string // where the output gathers; "" for a device or a pipe
}

// drafts holds the names of the drafts that exist.
var drafts sync.Map

// RemoveDrafts removes every unfinished file, for a process that must end at once.
func RemoveDrafts() {
	for name := range drafts.Range {
		_ = os.Remove(name.(string))
	}
}

// RefuseDatabase returns an error if path is, by any name, a database that is
// open on conn or one of its journals.
func RefuseDatabase(conn host.Conn, path string) error {
	target, err := os.Stat(path)
	if err != nil {
		return nil
	}
	const file = 2 // the column with a database's path
	return host.Each(conn, "PRAGMA database_list", nil, func(row []host.Value) error {
		for _, suffix := range []string{"", "-journal", "-wal", "-shm"} {
			if info, err := os.Stat(row[file].Bytes() + suffix); err == nil && os.SameFile(info, target) {
				return fmt.Errorf("%s is the open database; name another file", path)
			}
		}
		return nil
	})
}

// Create starts a file that will replace path, keeping its permissions and any
// link to it. A device or a pipe is written directly.
func Create(conn host.Conn, path string) (*File, error) {
	if err := RefuseDatabase(conn, path); err != nil {
		return nil, err
	}
	f, mode := &File{path: path}, fs.FileMode(0o666)
	old, err := os.Stat(path)
	if err == nil {
		// Opening also checks that the file may be written.
		if f.file, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0); err != nil {
			return nil, f.failure(err)
		}
		if !old.Mode().IsRegular() || strings.HasPrefix(path, "/dev/std") || strings.HasPrefix(path, "/dev/fd/") {
			return f, nil
		}
		mode = old.Mode().Perm()
		_ = f.file.Close()
		if f.path, err = filepath.EvalSymlinks(path); err != nil {
			return nil, err
		}
	}
	f.draft = filepath.Join(filepath.Dir(f.path), ".reckon-"+rand.Text()[:10])
	if f.file, err = os.OpenFile(f.draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode); err != nil {
		return nil, f.failure(err)
	}
	drafts.Store(f.draft, true)
	if old != nil {
		_ = f.file.Chmod(mode) // past the umask
	}
	return f, nil
}

func (f *File) Write(data []byte) (int, error) {
	n, err := f.file.Write(data)
	return n, f.failure(err)
}

// Commit puts the file in place.
func (f *File) Commit() error {
	defer f.Discard()
	if f.draft == "" {
		return f.failure(f.file.Close())
	}
	err := errors.Join(f.file.Sync(), f.file.Close())
	if err == nil {
		err = os.Rename(f.draft, f.path)
	}
	return f.failure(err)
}

// Discard leaves the path as it was. After Commit it does nothing.
func (f *File) Discard() {
	_ = f.file.Close()
	if f.draft != "" {
		_ = os.Remove(f.draft)
		drafts.Delete(f.draft)
	}
}

// failure names the path that the user gave rather than the draft.
func (f *File) failure(err error) error {
	if err == nil {
		return nil
	}
	if inPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = inPath.Err
	}
	return fmt.Errorf("cannot write %s: %w", f.path, err)
}
