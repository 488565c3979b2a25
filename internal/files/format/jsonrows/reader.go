// Package jsonrows reads JSON as the rows of a table: an array of objects,
// JSON Lines, or one object that wraps rows or columns.
package jsonrows

import (
	"bufio"
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"

	"github.com/tidwall/gjson"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/files/textfile"
)

// maxKeys bounds the columns that the objects of a file may add up to.
const maxKeys = 16384

// feed hands the decoder one line at a time, so that the line of a failure is
// known, and stops a record that outgrows the limit.
type feed struct {
	text   *bufio.Reader
	line   int
	ended  bool // the last read ended its line
	record int  // bytes since the last record
}

func (f *feed) Read(p []byte) (int, error) {
	if f.record > textfile.MaxRecord {
		return 0, bufio.ErrTooLong
	}
	_, err := f.text.Peek(1)
	if f.ended && !errors.Is(err, io.EOF) {
		f.line, f.ended = f.line+1, false
	}
	if err != nil {
		return 0, err
	}
	ahead, _ := f.text.Peek(min(len(p), f.text.Buffered()))
	if end := bytes.IndexByte(ahead, '\n'); end >= 0 {
		ahead, f.ended = ahead[:end+1], true
	}
	f.record += len(ahead)
	return f.text.Read(p[:len(ahead)])
}

// Reader reads records. Each key becomes a column when it first appears.
type Reader struct {
	feed    feed
	decoder *jsontext.Decoder
	inArray bool
	// unwrap is set until the first value has shown whether it wraps the table.
	unwrap  bool
	pending []gjson.Result

	fields []cell.Field
	index  map[string]int
	setAt  []int // the last record that gave each column
	cells  []cell.Cell
	count  int
	notes  []string
}

// NewReader reads decoded text. With lines set, every value is one record.
func NewReader(text io.Reader, lines bool) (*Reader, error) {
	r := &Reader{feed: feed{text: bufio.NewReaderSize(text, 64<<10), line: 1}, index: map[string]int{}}
	start, err := r.feed.text.Peek(4096)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, textfile.Explain(1+bytes.Count(start, []byte("\n")), err)
	}
	r.decoder = jsontext.NewDecoder(&r.feed, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	r.inArray = !lines && bytes.HasPrefix(bytes.TrimSpace(start), []byte("["))
	if r.unwrap = !lines && !r.inArray; r.inArray {
		if _, err := r.decoder.ReadToken(); err != nil {
			return nil, r.explain(err)
		}
	}
	return r, nil
}

// Fields returns the columns met so far.
func (r *Reader) Fields() []cell.Field { return r.fields }

// Notes says what has been left out.
func (r *Reader) Notes() []string { return r.notes }

func (r *Reader) explain(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		err = errors.New("the JSON ends before its brackets close; the file may be cut short")
	} else if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		err = fmt.Errorf("not valid JSON (%w); JSON has no comments, code fences, NaN or trailing commas", syntax.Err)
	}
	return textfile.Explain(r.feed.line, err)
}

// value returns the next record, or io.EOF.
func (r *Reader) value() (gjson.Result, error) {
	if len(r.pending) > 0 {
		first := r.pending[0]
		r.pending = r.pending[1:]
		return first, nil
	}
	if r.inArray && r.decoder.PeekKind() == ']' {
		if _, err := r.decoder.ReadToken(); err != nil {
			return gjson.Result{}, r.explain(err)
		}
		if _, err := r.decoder.ReadToken(); !errors.Is(err, io.EOF) {
			return gjson.Result{}, r.explain(errors.New("more text follows the array; remove it, or pass --format jsonl if each line is a row"))
		}
		return gjson.Result{}, io.EOF
	}
	raw, err := r.decoder.ReadValue()
	if errors.Is(err, io.EOF) && !r.inArray {
		return gjson.Result{}, io.EOF
	} else if err != nil {
		return gjson.Result{}, r.explain(err)
	}
	r.feed.record = 0
	value := gjson.ParseBytes(raw)
	if first := r.unwrap; first {
		if r.unwrap = false; value.IsObject() && r.decoder.PeekKind() == 0 {
			if wrapped, err := r.open(value); err != nil {
				return value, err
			} else if wrapped {
				return r.value()
			}
		}
	}
	return value, nil
}

// Next returns the next record, or io.EOF. Its slice of cells is reused.
func (r *Reader) Next() (cell.Row, error) {
	record, err := r.value()
	if err == nil && record.IsArray() && r.fields == nil && r.name(record) {
		r.notes = append(r.notes, "the first array names the columns")
		record, err = r.value()
	}
	if err != nil {
		return cell.Row{}, err
	}
	r.count++
	clear(r.cells)
	switch {
	case record.IsObject():
		record.ForEach(func(key, value gjson.Result) bool {
			err = r.set(key.Str, value)
			return err == nil
		})
	case record.IsArray():
		values := record.Array()
		if len(values) != len(r.fields) {
			err = fmt.Errorf("%d values, but %d columns are named; start with an array of names, and give each row a value for each", len(values), len(r.fields))
			break
		}
		for i, value := range values {
			r.cells[i] = toCell(value)
		}
	default:
		err = fmt.Errorf("%s is not an object; a table is an array of objects, or one object a line", cell.Quote(record.Raw))
	}
	if err != nil {
		return cell.Row{}, fmt.Errorf("record %d: %w", r.count, err)
	}
	return cell.Row{Line: r.count, Cells: r.cells}, nil
}

func (r *Reader) add(name string) {
	r.index[name] = len(r.fields)
	r.fields, r.cells, r.setAt = append(r.fields, cell.Field{Name: name}), append(r.cells, cell.Cell{}), append(r.setAt, 0)
}

// name takes an array of strings as the header.
func (r *Reader) name(header gjson.Result) bool {
	names := header.Array()
	for _, name := range names {
		if name.Type != gjson.String || len(names) > maxKeys {
			return false
		}
	}
	for _, name := range names {
		r.add(name.Str)
	}
	return len(names) > 0
}

func (r *Reader) set(key string, value gjson.Result) error {
	at, known := r.index[key]
	if !known {
		if at = len(r.fields); at == maxKeys {
			return fmt.Errorf("more than %d different keys; a table's rows share their keys", maxKeys)
		}
		r.add(key)
	}
	if r.setAt[at] == r.count {
		return fmt.Errorf("the key %s stands twice; rename one", cell.Quote(key))
	}
	r.cells[at], r.setAt[at] = toCell(value), r.count
	return nil
}

// toCell keeps nested arrays and objects as JSON text.
func toCell(value gjson.Result) cell.Cell {
	switch value.Type {
	case gjson.Number:
		return cell.Cell{Kind: cell.Number, Text: value.Raw}
	case gjson.String:
		return cell.Cell{Kind: cell.String, Text: value.Str}
	case gjson.True:
		return cell.Cell{Kind: cell.Number, Text: "1"}
	case gjson.False:
		return cell.Cell{Kind: cell.Number, Text: "0"}
	case gjson.JSON:
		return cell.Cell{Kind: cell.Exact, Text: value.Get("@ugly").Raw}
	}
	return cell.Cell{}
}
