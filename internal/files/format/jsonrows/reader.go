// Package jsonrows reads JSON as the rows of a table: an array of objects,
// JSON Lines, an object that wraps rows or columns, or several pages of these.
package jsonrows

import (
	"encoding/json/jsontext"
	"errors"
	"io"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/note"
)

// Reader reads records. Each key becomes a column when it first appears.
type Reader struct {
	input input
	file  *jsontext.Decoder
	// from is file, or reads the rows that were taken out of a wrapping object.
	from  *jsontext.Decoder
	lines bool
	// started is set once the first object has shown whether it wraps rows.
	started bool
	// pageKey is the key under which each object of the file holds a page of rows.
	pageKey string
	// rowDepth is the depth of the values of rows that are arrays, or 0 if no array has named the columns.
	rowDepth int

	record record
	notes  []note.Hint
}

// NewReader reads decoded text. With lines set, no object is taken to wrap rows.
func NewReader(text io.Reader, lines bool) (*Reader, error) {
	r := &Reader{input: input{text: text}, lines: lines, started: lines}
	r.file = newDecoder(&r.input)
	r.from = r.file
	return r, nil
}

// Fields returns the columns met so far.
func (r *Reader) Fields() []cell.Field { return r.record.fields }

// Notes says how the rows were found, and which nested keys got no column.
func (r *Reader) Notes() []note.Hint { return append(r.record.notes(), r.notes...) }

// guess notes how the rows were found.
func (r *Reader) guess(text string, remedy note.Remedy) {
	r.notes = append(r.notes, note.Hint{Kind: note.Guess, Text: text, Remedy: remedy})
}

// Next returns the next record, or io.EOF. Its slice of cells is reused.
func (r *Reader) Next() (cell.Row, error) {
	for {
		r.input.record = 0
		found, err := r.step()
		switch {
		case err == nil && found:
			return r.record.row(), nil
		case err == nil:
		case errors.Is(err, io.EOF) && r.from != r.file:
			r.from = r.file
		case errors.Is(err, io.EOF):
			return cell.Row{}, io.EOF
		default:
			return cell.Row{}, r.input.explain(r.file, err)
		}
	}
}

// step reads a record, or else moves past something that surrounds records.
func (r *Reader) step() (found bool, err error) {
	switch r.from.PeekKind() {
	case '{':
		if r.from == r.file && (!r.started || r.pageKey != "") {
			return false, r.unwrap()
		}
		return true, r.record.readObject(r.from)
	case '[':
		return r.enterArray()
	case ']':
		_, err := r.from.ReadToken()
		return false, err
	}
	value, err := r.from.ReadValue()
	if err != nil {
		return false, err
	}
	return false, r.record.refuse(cell.Quote(string(value))+" is not an object", "a table is an array of objects, or one object a line")
}

// enterArray reads an array that is a row or the header, or steps into one that lists rows.
func (r *Reader) enterArray() (found bool, err error) {
	if _, err := r.from.ReadToken(); err != nil {
		return false, err
	}
	depth := r.from.StackDepth()
	switch {
	case depth == r.rowDepth:
		return true, r.record.readArray(r.from)
	case depth < r.rowDepth && r.from == r.file:
		return false, r.record.refuse("a second table follows the first", "keep each in a file of its own")
	case len(r.record.fields) == 0 && r.from.PeekKind() == '"' && (depth > 1 || r.lines):
		r.started, r.rowDepth = true, depth
		r.guess("the first array names the columns", note.Remedy{})
		return false, r.record.readNames(r.from)
	}
	return false, nil
}
