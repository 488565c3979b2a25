package jsonrows

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/reckon/reckon/internal/note"
)

// pagingKeys mark an object as one page of the answer of Jira, GitHub or Redmine.
var pagingKeys = []string{"startAt", "maxResults", "nextPageToken", "isLast", "total_count"}

// member is a key of an object with its value, or an element of an array.
type member struct {
	key   string
	value jsontext.Value
}

// membersOf splits a valid object or array. The values are slices of it.
func membersOf(whole jsontext.Value) []member {
	d := newDecoder(bytes.NewBuffer(whole))
	_, _ = d.ReadToken()
	var members []member
	for d.PeekKind() != '}' && d.PeekKind() != ']' {
		var m member
		if whole.Kind() == '{' {
			quoted, _ := d.ReadValue()
			m.key = unquote(string(quoted))
		}
		value, _ := d.ReadValue()
		end := int(d.InputOffset())
		m.value = whole[end-len(value) : end : end]
		members = append(members, m)
	}
	return members
}

func valueOf(members []member, key string) jsontext.Value {
	for _, m := range members {
		if m.key == key {
			return m.value
		}
	}
	return nil
}

// inside returns an object or array without its opening bracket.
func inside(value jsontext.Value) jsontext.Value { return bytes.TrimSpace(value[1:]) }

// tablesAmong returns the keys that hold an array of objects.
func tablesAmong(members []member) (keys []string) {
	for _, m := range members {
		if m.value.Kind() == '[' && inside(m.value).Kind() == '{' {
			keys = append(keys, m.key)
		}
	}
	return keys
}

func noTable(cause error) error { return note.Refuse(cause, "a table is an array of objects") }

// readFrom takes the next rows from JSON text, until it ends.
func (r *Reader) readFrom(rows []byte) { r.from = newDecoder(bytes.NewBuffer(rows)) }

// unwrap reads an object that may hold the rows rather than be one: the file's
// first, or a further page.
func (r *Reader) unwrap() error {
	object, err := r.file.ReadValue()
	if err != nil {
		return err
	}
	object = object.Clone()
	members := membersOf(object)
	if r.pageKey != "" {
		return r.openPage(members)
	}
	r.started = true
	r.readFrom(object)
	alone := r.file.StackDepth() == 0 && r.file.PeekKind() == jsontext.KindInvalid
	tables := tablesAmong(members)
	paged := slices.ContainsFunc(members, func(m member) bool { return slices.Contains(pagingKeys, m.key) })
	switch {
	case alone && r.openSplit(members):
		return nil
	case len(tables) == 1 && (alone || paged):
		r.pageKey = tables[0]
		remedy := note.Advise("{} reads the whole object as one row", note.OptFormat.To("jsonl"))
		r.guess(fmt.Sprintf("the rows are those under the key %q", r.pageKey), remedy)
		return r.openPage(members)
	case !alone:
		return nil
	case len(tables) > 1:
		cause := errors.New("it holds several tables, under the keys " + strings.Join(tables, ", "))
		return note.Refuse(cause, "take one out, as jq ."+tables[0]+" does, and import that")
	}
	return r.openByKey(members)
}

// openPage reads the rows under the key, as in an API's {"issues": [...]}.
func (r *Reader) openPage(members []member) error {
	rows := valueOf(members, r.pageKey)
	if rows.Kind() != '[' {
		return r.record.refuse(fmt.Sprintf("a page has no array under the key %q, unlike the first", r.pageKey), "fetch it again")
	}
	r.readFrom(rows)
	return nil
}

// valuesInRows is the depth of the values in [[1, 2], [3, 4]].
const valuesInRows = 2

// openSplit reads pandas' layout {"columns": [...], "data": [[...], ...]}, if the object has it.
func (r *Reader) openSplit(members []member) bool {
	header, data := valueOf(members, "columns"), valueOf(members, "data")
	if header.Kind() != '[' || data.Kind() != '[' {
		return false
	}
	names := membersOf(header)
	if len(names) == 0 || len(names) > maxKeys || slices.ContainsFunc(names, func(m member) bool { return m.value.Kind() != '"' }) {
		return false
	}
	for _, name := range names {
		r.record.addHeader(unquote(string(name.value)))
	}
	r.rowDepth = valuesInRows
	r.readFrom(data)
	return true
}

// openByKey reads pandas' layouts in which each key is a row or each is a
// column. An object with any plain value is left to be a row itself.
func (r *Reader) openByKey(members []member) error {
	isPlain := func(m member) bool { return m.value.Kind() != '{' && m.value.Kind() != '[' }
	if len(members) == 0 || slices.ContainsFunc(members, isPlain) {
		return nil
	}
	first := membersOf(members[0].value)
	if len(first) > 0 && strings.Trim(first[0].key, "0123456789") != "" {
		r.guess(`each key of the outer object is a row, named in the column "key"`, note.Remedy{})
		return r.openRows(members)
	}
	r.guess("each key of the outer object is a column", note.Remedy{})
	return r.openColumns(members, first)
}

// openRows reads objects as rows, each with its key as a first column.
func (r *Reader) openRows(members []member) error {
	var rows []byte
	for _, m := range members {
		if m.value.Kind() != '{' {
			return noTable(fmt.Errorf("the key %q holds no object, unlike the first", m.key))
		}
		rows, _ = jsontext.AppendQuote(append(rows, `{"key":`...), m.key)
		rest := inside(m.value)
		if rest.Kind() != '}' {
			rows = append(rows, ',')
		}
		rows = append(rows, rest...)
	}
	r.readFrom(rows)
	return nil
}

// openColumns turns columns, each an array or an object by row label, into rows.
// The first column's members give the labels.
func (r *Reader) openColumns(columns, labels []member) error {
	if len(columns) > maxKeys {
		return noTable(fmt.Errorf("more than %d different keys", maxKeys))
	}
	rows := make([][]byte, len(labels))
	separator := byte('[')
	for _, column := range columns {
		r.record.addHeader(column.key)
		values := membersOf(column.value)
		if !slices.EqualFunc(values, labels, func(a, b member) bool { return a.key == b.key }) {
			return noTable(fmt.Errorf("the columns %q and %q do not hold the same rows", columns[0].key, column.key))
		}
		for i, m := range values {
			rows[i] = append(append(rows[i], separator), m.value...)
		}
		separator = ','
	}
	var text []byte
	for _, row := range rows {
		text = append(append(text, row...), ']')
	}
	r.rowDepth = 1
	r.readFrom(text)
	return nil
}
