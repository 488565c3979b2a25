// Package parquetfile reads and writes flat Parquet tables.
package parquetfile

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/note"
)

// readAhead is how many values of a column are taken from its page at a time.
const readAhead = 128

// Reader reads the rows of a file. The fields of a struct become columns with dotted names.
type Reader struct {
	fields  []cell.Field
	columns []column
	groups  []parquet.RowGroup // those not yet begun
	left    int64              // rows of the current group
	cells   []cell.Cell
	count   int
}

// damaged hides its cause from errors.Is, lest a cut file pass for one that ended.
func damaged(cause error) error {
	return fmt.Errorf("it is not a Parquet file, or is damaged (%s)", cause.Error())
}

// NewReader reads the file's schema.
func NewReader(data io.ReaderAt, size int64) (*Reader, error) {
	file, err := parquet.OpenFile(data, size,
		parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.ReadBufferSize(64<<10), tolerateEmptyPages())
	if err != nil {
		return nil, damaged(err)
	}
	if err := checkPages(data, file.Metadata().RowGroups, maxPageBytes); err != nil {
		return nil, err
	}
	r := &Reader{groups: file.RowGroups()}
	for _, path := range file.Schema().Columns() {
		leaf, _ := file.Schema().Lookup(path...)
		if leaf.MaxRepetitionLevel > 0 {
			return nil, fmt.Errorf("column %s holds lists or maps, which do not fit a table; unnest it, or save it as JSON", path[0])
		}
		kind, convert := converterFor(leaf.Node.Type())
		r.fields = append(r.fields, cell.Field{Name: strings.Join(path, "."), Type: kind})
		r.columns = append(r.columns, column{convert: convert, buffer: make([]parquet.Value, readAhead)})
	}
	r.cells = make([]cell.Cell, len(r.fields))
	return r, nil
}

// Fields returns the columns.
func (r *Reader) Fields() []cell.Field { return r.fields }

// Notes says which dates have been read as NULL.
func (r *Reader) Notes() (notes []note.Hint) {
	for i, c := range r.columns {
		if name := r.fields[i].Name; c.lost > 0 {
			text := fmt.Sprintf("column %s has dates that are infinite or outside the years 0 to 9999, as in row %d, stored as NULL (%d)",
				name, c.firstLost, c.lost)
			notes = append(notes, note.Hint{Kind: note.Suspect, Column: name, Topic: "infinite dates", Text: text})
		}
	}
	return notes
}

// Next returns the next row, or io.EOF. Its slice of cells is reused.
func (r *Reader) Next() (cell.Row, error) {
	for r.left <= 0 {
		if len(r.groups) == 0 || len(r.columns) == 0 {
			return cell.Row{}, io.EOF
		}
		group := r.groups[0]
		r.left, r.groups = group.NumRows(), r.groups[1:]
		for i, chunk := range group.ColumnChunks() {
			if chunk.NumValues() != r.left {
				return cell.Row{}, damaged(fmt.Errorf("column %s has %d values for %d rows", r.fields[i].Name, chunk.NumValues(), r.left))
			}
			r.columns[i].begin(chunk)
		}
	}
	r.left--
	r.count++
	for i := range r.columns {
		c := &r.columns[i]
		if c.at == len(c.ready) {
			if err := c.fill(); err != nil {
				return cell.Row{}, damaged(fmt.Errorf("column %s: %w", r.fields[i].Name, err))
			}
		}
		r.cells[i] = c.take(r.count)
	}
	return cell.Row{Line: r.count, Cells: r.cells}, nil
}

// column reads one column's pages.
type column struct {
	convert converter
	pages   parquet.Pages
	page    parquet.Page
	values  parquet.ValueReader
	// ready is the filled part of buffer, and at the next of its values. They borrow from page.
	buffer, ready []parquet.Value
	at            int
	// lost counts the values that no cell can hold, of which the first was in the row firstLost.
	lost, firstLost int
}

func (c *column) begin(chunk parquet.ColumnChunk) {
	if c.pages != nil {
		_ = c.pages.Close()
	}
	c.pages, c.values, c.ready, c.at = chunk.Pages(), nil, nil, 0
}

// fill readies at least one more value.
func (c *column) fill() error {
	for {
		if c.values != nil {
			n, err := c.values.ReadValues(c.buffer)
			if err != nil && !errors.Is(err, io.EOF) {
				return err
			}
			if n > 0 {
				c.ready, c.at = c.buffer[:n], 0
				return nil
			}
		}
		parquet.Release(c.page)
		var err error
		if c.page, err = c.pages.ReadPage(); err != nil {
			return err
		}
		c.values = c.page.Values()
	}
}

// take returns the next value, which is that of a row.
func (c *column) take(row int) cell.Cell {
	v := c.ready[c.at]
	c.at++
	if v.IsNull() {
		return cell.Cell{}
	}
	converted := c.convert(v)
	if converted.Kind == cell.Null {
		if c.lost == 0 {
			c.firstLost = row
		}
		c.lost++
	}
	return converted
}
