// Package tabular reads a file in any format that reckon imports as tables of
// typed rows. It needs no database.
package tabular

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/klauspost/compress/gzip"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/files/format/delimited"
	"github.com/reckon/reckon/internal/files/scratch"
)

// maxSpool limits a compressed workbook or Parquet file once unpacked.
const maxSpool = 4 << 30

// Options settle what a file leaves open. The zero Options suit most files.
type Options struct {
	// Format is csv, tsv, xlsx, arff, json, jsonl or parquet; "" recognises it.
	Format string
	// Encoding names the encoding of a text file; "" is UTF-8.
	Encoding string
	// Separator, Decimal and Order are recognised where they are 0.
	Separator, Decimal byte
	Order              cell.Order
	// Language is that of month names, and DayHours the length of a day in a duration. 0 leaves them open.
	Language cell.Languages
	DayHours float64
	// Quotes says what a quote means in a delimited file.
	Quotes delimited.Quotes
	// Nulls are further spellings of NULL.
	Nulls []string
	// Sheets are the sheets to read; none means all.
	Sheets []string
	// Types demands a type of the columns it names, in lower case.
	Types map[string]cell.Type
	// HeaderLine is the line or sheet row of the header; 0 finds it.
	HeaderLine int
	// NoHeader reads the first row as data.
	NoHeader bool
	// DropLines are lines or sheet rows to leave out, and KeepLines those to read as data.
	DropLines, KeepLines []int
	// KeepRows reads rows of units, totals and footnotes as data.
	KeepRows bool
	// Progress, if set, is told the fraction read, from any goroutine.
	Progress func(fraction float64)
}

// File is an open file and its tables.
type File struct {
	// Tables holds one table, or one for each sheet.
	Tables []*Table

	name    string
	options Options
	data    io.ReaderAt
	size    int64
	gzipped bool
	read    atomic.Int64 // bytes of the current pass
	cleanup []func()
}

// Open opens the file at path.
func Open(ctx context.Context, path string, options Options) (*File, error) {
	handle, err := os.Open(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil, fmt.Errorf("%s: there is no such file", path)
	} else if err != nil {
		return nil, err
	}
	f, err := OpenReader(ctx, path, handle, options)
	if err != nil {
		_ = handle.Close()
		return nil, err
	}
	f.cleanup = append(f.cleanup, func() { _ = handle.Close() })
	return f, nil
}

// OpenReader opens a stream, such as standard input. Its name stands in
// messages and hints at its format. A pipe is copied to a temporary file,
// because a table may be read twice.
func OpenReader(ctx context.Context, name string, r io.Reader, options Options) (*File, error) {
	f := &File{name: name, options: options}
	err := f.attach(ctx, r)
	if err == nil {
		err = f.findTables(ctx)
	}
	if err != nil {
		f.Close()
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return f, nil
}

// Close releases the file.
func (f *File) Close() {
	for _, release := range f.cleanup {
		release()
	}
	f.cleanup = nil
}

// Stem is the file's name without its folder and extensions.
func (f *File) Stem() string {
	stem, _ := splitName(f.name)
	return stem
}

func splitName(path string) (stem, extension string) {
	stem = filepath.Base(path)
	if strings.EqualFold(filepath.Ext(stem), ".gz") {
		stem = stem[:len(stem)-len(".gz")]
	}
	extension = filepath.Ext(stem)
	return strings.TrimSuffix(stem, extension), strings.ToLower(strings.TrimPrefix(extension, "."))
}

func (f *File) attach(ctx context.Context, r io.Reader) error {
	if handle, ok := r.(*os.File); ok {
		info, err := handle.Stat()
		if err != nil {
			return err
		}
		if info.IsDir() {
			return errors.New("it is a folder; name the files in it")
		}
		if start, err := handle.Seek(0, io.SeekCurrent); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
			f.size = info.Size() - start
			f.data = io.NewSectionReader(handle, start, f.size)
		}
	}
	if f.data == nil {
		if err := f.spool(ctx, r); err != nil {
			return err
		}
	}
	var magic [2]byte
	_, _ = f.data.ReadAt(magic[:], 0) // a shorter file is no gzip
	f.gzipped = bytes.Equal(magic[:], []byte{0x1f, 0x8b})
	return nil
}

// spool makes a temporary copy of r the file's data.
func (f *File) spool(ctx context.Context, r io.Reader) error {
	temp, err := scratch.Create()
	if err != nil {
		return err
	}
	f.cleanup = append(f.cleanup, temp.Discard)
	var size int64
	copied := make(chan error, 1)
	go func() {
		var err error
		size, err = io.Copy(temp, r)
		copied <- err
	}()
	select {
	case err := <-copied:
		f.data, f.size, f.gzipped = temp, size, false
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// unpack gives random access to a gzipped file.
func (f *File) unpack(ctx context.Context) error {
	if !f.gzipped {
		return nil
	}
	r, err := f.stream(ctx)
	if err == nil {
		err = f.spool(ctx, io.LimitReader(r, maxSpool+1))
	}
	if err == nil && f.size > maxSpool {
		return fmt.Errorf("it unpacks to more than the limit of %d GB", maxSpool>>30)
	}
	return err
}

// stream reads the content from its start.
func (f *File) stream(ctx context.Context) (io.Reader, error) {
	r := bufio.NewReaderSize(io.NewSectionReader(f.metered(ctx, f.size), 0, f.size), 256<<10)
	if !f.gzipped {
		return r, nil
	}
	unpacked, err := gzip.NewReader(r)
	if err != nil {
		return nil, damagedGzip(err)
	}
	return gzipReader{unpacked}, nil
}

type gzipReader struct{ io.Reader }

func (r gzipReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, context.Canceled) {
		err = damagedGzip(err)
	}
	return n, err
}

// damagedGzip hides its cause from errors.Is, lest a cut file pass for one that ended.
func damagedGzip(cause error) error {
	return errors.New("the gzip data is damaged or cut short (" + cause.Error() + "); fetch the file again")
}

// meter reports progress and notices cancellation as a file is read.
type meter struct {
	ctx   context.Context
	file  *File
	total int64
}

func (f *File) metered(ctx context.Context, total int64) io.ReaderAt {
	f.read.Store(0)
	return meter{ctx, f, total}
}

func (m meter) ReadAt(p []byte, offset int64) (int, error) {
	if err := m.ctx.Err(); err != nil {
		return 0, err
	}
	if read := m.file.read.Add(int64(len(p))); m.file.options.Progress != nil {
		m.file.options.Progress(min(0.99, float64(read)/float64(m.total)))
	}
	return m.file.data.ReadAt(p, offset)
}
