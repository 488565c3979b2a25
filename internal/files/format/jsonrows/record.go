package jsonrows

import (
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"strings"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/note"
)

// record reads one record at a time into the columns met so far.
type record struct {
	columns
	count int // records that are complete
	// text holds the record's values as compact JSON, and spans says where each lies.
	text  []byte
	spans []span
	cells []cell.Cell
}

// span is the value of a key, as a range of record.text.
type span struct {
	key        *key
	start, end int
}

// refuse places a fault at the record being read.
func (r *record) refuse(fault, advice string) error {
	return note.At("record", r.count+1, note.Refuse(errors.New(fault), advice))
}

// readObject reads a record that is an object.
func (r *record) readObject(d *jsontext.Decoder) error {
	if _, err := d.ReadToken(); err != nil {
		return err
	}
	previous := &r.root
	for d.PeekKind() != '}' {
		quoted, err := d.ReadValue()
		if err != nil {
			return err
		}
		k := r.find(&r.root, previous, quoted)
		if k == nil {
			return r.refuse(fmt.Sprintf("more than %d different keys", maxKeys), "a table's rows share their keys")
		}
		if k.seenIn > r.count {
			return r.refuse("the key "+cell.Quote(k.name)+" stands twice", "rename one")
		}
		if err := r.readValue(d, k); err != nil {
			return err
		}
		previous = k
	}
	_, err := d.ReadToken()
	return err
}

// readArray reads a record that is an array, whose bracket has been read.
func (r *record) readArray(d *jsontext.Decoder) error {
	n := 0
	for ; d.PeekKind() != ']'; n++ {
		var k *key
		if n < len(r.header) {
			k = r.header[n]
		}
		if err := r.readValue(d, k); err != nil {
			return err
		}
	}
	if n != len(r.header) {
		fault := fmt.Sprintf("%s, but the header has %d", note.Count(n, "value"), len(r.header))
		return r.refuse(fault, "start with an array of names, and give each row a value for each")
	}
	_, err := d.ReadToken()
	return err
}

// readNames reads the header, an array whose bracket has been read.
func (r *record) readNames(d *jsontext.Decoder) error {
	for d.PeekKind() != ']' {
		quoted, err := d.ReadValue()
		if err != nil {
			return err
		}
		if quoted.Kind() != '"' || len(r.header) == maxKeys {
			return r.refuse(cell.Quote(string(quoted))+" names no column", fmt.Sprintf("start with an array of up to %d names", maxKeys))
		}
		r.addHeader(unquote(string(quoted)))
	}
	_, err := d.ReadToken()
	return err
}

// readValue adds the next value to the text, as that of k unless k is nil.
func (r *record) readValue(d *jsontext.Decoder, k *key) error {
	start, kind := len(r.text), d.PeekKind()
	var err error
	switch kind {
	case '{':
		err = r.readMembers(d, k)
	case '[':
		err = r.readElements(d)
	default:
		var value jsontext.Value
		value, err = d.ReadValue()
		r.text = append(r.text, value...)
	}
	if k == nil {
		return err
	}
	k.seenIn = r.count + 1
	if innerObject := kind == '{' && k.depth > 1; kind != 'n' && !innerObject {
		r.spans = append(r.spans, span{k, start, len(r.text)})
	}
	return err
}

// readMembers reads an object that is the value of parent. Of a key that it
// repeats, the first value counts, as in SQLite's json_extract.
func (r *record) readMembers(d *jsontext.Decoder, parent *key) error {
	if _, err := d.ReadToken(); err != nil {
		return err
	}
	r.text = append(r.text, '{')
	previous := parent
	for n := 1; d.PeekKind() != '}'; n++ {
		quoted, err := d.ReadValue()
		if err != nil {
			return err
		}
		if n > 1 {
			r.text = append(r.text, ',')
		}
		r.text = append(append(r.text, quoted...), ':')
		var k *key
		if parent != nil {
			parent.widest = max(parent.widest, n)
			k = r.find(parent, previous, quoted)
		}
		if k != nil {
			previous = k
		}
		if k != nil && k.seenIn > r.count {
			k = nil
		}
		if err := r.readValue(d, k); err != nil {
			return err
		}
	}
	r.text = append(r.text, '}')
	_, err := d.ReadToken()
	return err
}

// readElements reads an array that is a value.
func (r *record) readElements(d *jsontext.Decoder) error {
	if _, err := d.ReadToken(); err != nil {
		return err
	}
	r.text = append(r.text, '[')
	for n := 1; d.PeekKind() != ']'; n++ {
		if n > 1 {
			r.text = append(r.text, ',')
		}
		if err := r.readValue(d, nil); err != nil {
			return err
		}
	}
	r.text = append(r.text, ']')
	_, err := d.ReadToken()
	return err
}

// row completes the record that has been read. Its cells share one string.
func (r *record) row() cell.Row {
	for _, s := range r.spans {
		if s.key.column == noColumn {
			r.addNested(s.key)
		}
	}
	r.cells = append(r.cells[:0], make([]cell.Cell, len(r.fields))...)
	text := string(r.text)
	for _, s := range r.spans {
		if s.key.column != noColumn {
			r.cells[s.key.column] = toCell(text[s.start:s.end])
		}
	}
	r.text, r.spans = r.text[:0], r.spans[:0]
	r.count++
	return cell.Row{Line: r.count, Cells: r.cells}
}

// toCell reads a valid value other than null. Arrays and objects stay JSON text.
func toCell(value string) cell.Cell {
	switch value[0] {
	case '"':
		return cell.Cell{Kind: cell.String, Text: unquote(value)}
	case 't':
		return cell.Cell{Kind: cell.Number, Text: "1"}
	case 'f':
		return cell.Cell{Kind: cell.Number, Text: "0"}
	case '{', '[':
		return cell.Cell{Kind: cell.Exact, Text: value}
	}
	return cell.Cell{Kind: cell.Number, Text: value}
}

// unquote reads a valid string.
func unquote(quoted string) string {
	if !strings.Contains(quoted, `\`) {
		return quoted[1 : len(quoted)-1]
	}
	text, _ := jsontext.AppendUnquote(nil, quoted) // half a surrogate pair becomes U+FFFD
	return string(text)
}
