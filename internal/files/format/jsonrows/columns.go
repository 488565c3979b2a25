package jsonrows

import (
	"slices"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/note"
)

const (
	// maxKeys bounds the keys of a file's records, and apart from them the nested keys.
	maxKeys = 16384
	// A nested key gets a column while the table has fewer than maxWidth, which
	// leaves room for the records' own keys, and if its name is no longer than maxName.
	maxWidth = 1500
	maxName  = 255
	noColumn = -1
)

// key is a key of the records, or of an object nested in them.
type key struct {
	// name joins the keys that lead here with dots, and quoted is the last of them as the file spells it.
	name, quoted string
	// depth is 1 for a record's own key, and top is that key for those below it.
	depth  int
	top    *key
	column int
	seenIn int // the last record that had the key, from 1

	members map[string]*key
	widest  int // the most members in one object
	// Records mostly repeat their order of keys: first was the first member last time, and next came after this key.
	first, next *key
}

// isLookup reports whether the key's objects bring ever new keys, such as
// dates or people, which are data and would make a column each.
func (k *key) isLookup() bool { return len(k.members) >= 32+4*k.widest }

// columns maps keys to columns. A record's own key always has one. A nested key
// gets one, named as in fields.status.name, with its first value that is no object.
type columns struct {
	root   key
	header []*key // the keys of rows that are arrays
	fields []cell.Field
	nested int
	// partial names the columns whose objects hold more than their nested columns show.
	partial []string
}

// find returns a member of parent, or nil if there is no room for it. Previous
// is the member before it in its object, or parent at the start.
func (c *columns) find(parent, previous *key, quoted []byte) *key {
	expected := &previous.next
	if previous == parent {
		expected = &parent.first
	}
	if k := *expected; k != nil && k.quoted == string(quoted) {
		return k
	}
	name := unquote(string(quoted))
	k := parent.members[name]
	if k == nil {
		k = c.add(parent, name)
	}
	if k != nil {
		k.quoted, *expected = string(quoted), k
	}
	return k
}

// add makes a member of parent, or returns nil if there is no room for it.
func (c *columns) add(parent *key, name string) *key {
	k := &key{name: name, depth: parent.depth + 1, top: parent.top, column: noColumn}
	switch {
	case parent == &c.root && len(parent.members) == maxKeys:
		return nil
	case parent == &c.root:
		k.top, k.column = k, len(c.fields)
		c.fields = append(c.fields, cell.Field{Name: name})
	case c.nested == maxKeys || parent.isLookup() || len(parent.name)+len(name) >= maxName:
		c.leaveOut(k)
		return nil
	default:
		k.name = parent.name + "." + name
		c.nested++
	}
	if parent.members == nil {
		parent.members = map[string]*key{}
	}
	parent.members[name] = k
	return k
}

// addHeader names the next value of rows that are arrays.
func (c *columns) addHeader(name string) { c.header = append(c.header, c.add(&c.root, name)) }

// addNested gives a nested key its column, if there is room.
func (c *columns) addNested(k *key) {
	if len(c.fields) >= maxWidth {
		c.leaveOut(k)
		return
	}
	k.column = len(c.fields)
	c.fields = append(c.fields, cell.Field{Name: k.name, Nested: true})
}

func (c *columns) leaveOut(k *key) {
	if !slices.Contains(c.partial, k.top.name) {
		c.partial = append(c.partial, k.top.name)
	}
}

func (c *columns) notes() (notes []note.Hint) {
	for _, name := range c.partial {
		notes = append(notes, note.Hint{
			Kind: note.Remark, Column: name, Topic: "too many keys",
			Text:   "column " + name + " holds too many different keys for each to be a column",
			Remedy: note.Advise("json_each reads them all from its text"),
		})
	}
	return notes
}
