package shell

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/reckon/reckon/internal/host"
)

// importFile is sqlite3's .import, but all or nothing.
func (s *Shell) importFile(ctx context.Context, args arguments) error {
	file, table := args.words[0], args.words[1]
	skip, err := args.count("skip", 0)
	if err != nil {
		return err
	}
	source, err := s.dialect(args)
	if err != nil {
		return err
	}
	return s.withInput(ctx, file, func(r io.Reader) error {
		ctx, stopReading := context.WithCancel(ctx)
		defer stopReading()
		source.r = bufio.NewReaderSize(cancellable{ctx, s.metered(file, r)}, bufferSize)
		if mark, _ := source.r.Peek(len(byteOrderMark)); string(mark) == byteOrderMark {
			_, _ = source.r.Discard(len(mark))
		}
		var rows int
		err := host.Atomically(s.db, host.Writing, func() (err error) {
			for i := 0; i < skip && err == nil; i++ {
				_, err = source.next()
			}
			if err == nil || errors.Is(err, io.EOF) {
				rows, err = s.load(source, table, args, stopReading)
			}
			return err
		})
		if err != nil {
			return fmt.Errorf("%s line %d: %w; nothing was imported", file, max(source.line, 1), err)
		}
		if args.has("v") {
			fmt.Fprintf(s.out(), "Added %d rows with 0 errors using %d lines of input\n", rows, source.lines)
		}
		return nil
	})
}

// dialect takes the separators from an option, or else from the output mode.
func (s *Shell) dialect(args arguments) (*records, error) {
	separator, rowEnd := s.mode.Separator, strings.Replace(s.mode.RowEnd, "\r\n", "\n", 1)
	if args.has("csv") {
		separator, rowEnd = ",", "\n"
	} else if args.has("ascii") {
		separator, rowEnd = asciiSeparator, asciiRowEnd
	}
	quotes := rowEnd != asciiRowEnd
	separator, rowEnd = cmp.Or(args.options["colsep"], separator), cmp.Or(args.options["rowsep"], rowEnd)
	if len(separator) != 1 || len(rowEnd) != 1 {
		return nil, fmt.Errorf("the separators are %q and %q, but each must be one byte; use --csv or .separator", separator, rowEnd)
	}
	return &records{separator: separator[0], rowEnd: rowEnd[0], quotes: quotes}, nil
}

func (s *Shell) createFromHeader(source *records, target string, verbose bool) ([]string, error) {
	header, err := source.next()
	if errors.Is(err, io.EOF) {
		return nil, errors.New("the file is empty")
	} else if err != nil {
		return nil, err
	}
	if len(header) == 1 && strings.ContainsAny(header[0], ",;\t") {
		s.db.Note(fmt.Sprintf("the header has no %q, so each line became one column; use .import --csv or .separator", source.separator))
	}
	names, uses := slices.Clone(header), map[string]int{}
	for i, name := range names {
		if name == "" {
			names[i] = "?"
		}
		uses[strings.ToLower(names[i])]++
	}
	var definition strings.Builder
	for i, name := range names {
		if uses[strings.ToLower(name)] > 1 {
			names[i] = fmt.Sprintf("%s_%d", name, i+1)
			s.db.Note(fmt.Sprintf("the header repeats %q, so column %d is named %q", name, i+1, names[i]))
		}
		// Four columns to a line, as .schema shows them in sqlite3.
		switch {
		case i%4 > 0:
			definition.WriteString(", ")
		case i > 0:
			definition.WriteString(",\n ")
		}
		definition.WriteString(host.QuoteName(names[i]) + " TEXT")
	}
	create := "CREATE TABLE " + target + "(\n" + definition.String() + ")"
	if verbose {
		s.out().WriteString(create + "\n\n")
	}
	return names, host.Exec(s.db, create)
}

// metered shows a progress bar as a file is read.
func (s *Shell) metered(label string, r io.Reader) io.Reader {
	if file, ok := r.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Size() > 0 {
			return &meter{r: r, report: func(read int) { s.db.Progress(label, float64(read)/float64(info.Size())) }}
		}
	}
	return r
}

type meter struct {
	r      io.Reader
	read   int
	report func(read int)
}

func (m *meter) Read(p []byte) (int, error) {
	n, err := m.r.Read(p)
	m.read += n
	m.report(m.read)
	return n, err
}
