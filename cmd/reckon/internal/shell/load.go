package shell

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/reckon/reckon/internal/host"
)

// A chunk ends once it holds this many values or bytes of text.
const (
	chunkValues = 16 * host.BatchValues
	chunkBytes  = 1 << 20
)

// chunk is some records of a file, end to end, and what stopped the reading after them.
type chunk struct {
	values []host.Value
	lines  []int // where each record began
	err    error
}

// load inserts the remaining records, parsing on one goroutine while it inserts
// on the caller's. The first record names the columns of a table that does not
// exist yet. After a failure, source.line is its place.
func (s *Shell) load(source *records, table string, args arguments, stopReading func()) (rows int, err error) {
	schema, target := args.options["schema"], host.QuoteName(table)
	if schema != "" {
		target = host.QuoteName(schema) + "." + target
	}
	columns, err := s.column("SELECT name FROM pragma_table_info(?, ?)", host.Text(table), host.TextOrNull(schema))
	if err == nil && columns == nil {
		columns, err = s.createFromHeader(source, target, args.has("v"))
	}
	if err != nil {
		return 0, err
	}
	batch, err := s.batchFor(schema, table)
	if err != nil {
		return 0, err
	}
	insert, err := host.NewInserter(s.db, target, len(columns), batch)
	if err != nil {
		return 0, err
	}
	defer insert.Close()

	var current, next chunk
	current.read(source, table, len(columns))
	for ; ; current, next = next, current {
		if rows == 0 && len(current.lines) > 0 && slices.EqualFunc(current.values[:len(columns)], columns, sameName) {
			s.db.Note("the table " + table + " exists, so the header was imported as a row; .import --skip 1 leaves it out")
		}
		read := make(chan struct{})
		go func() {
			defer close(read)
			if current.err == nil {
				next.read(source, table, len(columns))
			}
		}()
		line, err := s.store(insert, current, len(columns))
		if err != nil {
			stopReading()
		}
		<-read
		rows += len(current.lines)
		switch {
		case err != nil:
			source.line = line
			return 0, err
		case errors.Is(current.err, io.EOF):
			return rows, nil
		case current.err != nil:
			return 0, current.err
		}
	}
}

func sameName(field host.Value, column string) bool { return strings.EqualFold(field.Bytes(), column) }

// read refills the chunk with records of the given width.
func (c *chunk) read(source *records, table string, width int) {
	c.values, c.lines = c.values[:0], c.lines[:0]
	for bytes := 0; len(c.values) < chunkValues && bytes < chunkBytes; bytes += len(source.text) {
		var fields []string
		fields, c.err = source.next()
		switch {
		case c.err != nil:
			return
		case width > 1 && len(fields) == 1 && fields[0] == "":
			continue
		case len(fields) != width:
			c.err = fmt.Errorf("%d fields, but %s has %d columns; check the separator (%q), and quote values that contain it",
				len(fields), table, width, source.separator)
			return
		}
		for _, field := range fields {
			c.values = append(c.values, host.Text(field))
		}
		c.lines = append(c.lines, source.line)
	}
}

// store inserts a chunk, and returns the line of a record that fails.
func (s *Shell) store(insert *host.Inserter, c chunk, width int) (line int, err error) {
	for at, step := 0, insert.Batch()/width; at < len(c.lines); {
		n := step
		if at+n > len(c.lines) {
			n = 1
		}
		switch err := insert.Insert(c.values[at*width : (at+n)*width]); {
		case err == nil:
			at += n
		case n == 1 || errors.Is(err, host.ErrInterrupted) || !s.db.InTransaction():
			return c.lines[at], err
		default:
			step = 1 // SQLite undid the statement; alone, the row at fault fails again
		}
	}
	return 0, nil
}

// batchFor returns how many values an INSERT into the table may carry. Rows go
// singly unless it is a plain table: triggers, foreign keys and conflict clauses
// act otherwise on several rows, or keep part of a statement that fails.
func (s *Shell) batchFor(schema, table string) (int, error) {
	home := "main"
	if schema != "" {
		home = host.QuoteName(schema)
	}
	plain, err := s.column(`SELECT min(type = 'table' AND rootpage > 0 AND sql NOT LIKE '%conflict%' AND sql NOT LIKE '%references%')
		FROM (SELECT * FROM `+home+`.sqlite_master UNION ALL SELECT * FROM sqlite_temp_master)
		WHERE tbl_name = ? COLLATE NOCASE AND type <> 'index'`, host.Text(table))
	if err != nil || plain[0] != "1" {
		return 1, err
	}
	return host.BatchValues, nil
}
