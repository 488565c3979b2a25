// Package shellfuncs holds the functions that the sqlite3 shell adds to SQL:
// readfile, writefile and generate_series. They are no part of the catalog,
// because a program that loads the extension brings its own or wants none.
package shellfuncs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/reckon/reckon/cmd/reckon/internal/display"
	"github.com/reckon/reckon/internal/files/replace"
	"github.com/reckon/reckon/internal/host"
)

// maxFile limits what readfile reads, which is held several times over.
const maxFile = 256 << 20

// Register adds the functions to a connection. Those that touch files are
// DIRECTONLY, which keeps them out of views, triggers and sources.
func Register(h host.Host, note func(text string)) error {
	f := files{h, note}
	return errors.Join(
		h.CreateScalar(fileFunction("readfile", "path", 1, 1, f.read)),
		h.CreateScalar(fileFunction("writefile", "path, data [, mode [, mtime]]", 2, 4, f.write)),
		h.CreateTable(host.Table{
			Name: "generate_series", Flags: host.Innocuous, Columns: []string{"value"}, Args: []string{"start", "stop", "step"},
			Within: series,
		}))
}

func fileFunction(name, usage string, least, most int, body func(path string, args []host.Value) (host.Value, error)) host.Scalar {
	call := func(args []host.Value, _ uint64) (host.Value, error) {
		if len(args) < least || len(args) > most {
			return host.Null, fmt.Errorf("wrong number of arguments; call it as %s(%s)", name, usage)
		}
		if args[0].IsNull() {
			return host.Null, nil
		}
		v, err := body(args[0].String(), args[1:])
		if err != nil {
			err = fmt.Errorf("%s: %w", name, err)
		}
		return v, err
	}
	return host.Scalar{Name: name, Flags: host.DirectOnly, New: func() host.ScalarFunc { return call }}
}

type files struct {
	conn host.Conn
	note func(text string)
}

func (f files) read(path string, _ []host.Value) (host.Value, error) {
	// Closing a second handle on the database would drop this process's locks.
	if err := replace.RefuseDatabase(f.conn, path); err != nil {
		return host.Null, err
	}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		f.note("readfile: there is no file " + path + ", so the result is NULL")
		return host.Null, nil
	} else if err != nil {
		return host.Null, err
	}
	defer func() { _ = file.Close() }()
	var content strings.Builder
	info, err := file.Stat()
	if err == nil && info.Size() <= maxFile {
		content.Grow(int(info.Size()))
		_, err = io.Copy(&content, io.LimitReader(file, maxFile+1))
	}
	if err == nil && max(info.Size(), int64(content.Len())) > maxFile {
		err = fmt.Errorf("%s is larger than %d MB; load tables with reckon import", path, maxFile>>20)
	}
	return host.Blob(content.String()), err
}

func (f files) write(path string, args []host.Value) (host.Value, error) {
	const typeBits, regular = 0o170000, 0o100000
	args = append(args[:len(args):len(args)], host.Null, host.Null)
	data, mode, modified := display.Text(args[0]), args[1].Int(), args[2]
	if kind := mode & typeBits; kind != 0 && kind != regular {
		return host.Null, fmt.Errorf("the mode %#o is not that of a regular file", mode)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return host.Null, err
	}
	file, err := replace.Create(f.conn, path)
	if err != nil {
		return host.Null, err
	}
	defer file.Discard()
	if _, err = io.WriteString(file, data); err == nil {
		err = file.Commit()
	}
	if err == nil && mode != 0 {
		err = os.Chmod(path, fs.FileMode(mode).Perm())
	}
	if err == nil && modified.IsNumber() {
		err = os.Chtimes(path, time.Time{}, time.Unix(modified.Int(), 0))
	}
	return host.Integer(len(data)), err
}
