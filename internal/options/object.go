// Package options reads the objects that SQL functions take as text: their
// options, and the inputs of a prediction.
package options

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"
)

// The limits of one object.
const (
	MaxBytes = 1 << 20
	MaxDepth = 8
)

// Shape is what a Node holds.
type Shape uint8

// The shapes of a Node.
const (
	Null Shape = iota
	Scalar
	List
	Object
)

// Node is part of an object. A scalar keeps the text it was written as, to be
// typed by its option or column: YAML's own typing makes 010 eight.
type Node struct {
	Shape Shape
	Key   string // the node's name in the object that holds it
	Text  string
	Items []Node
}

var errTooDeep = fmt.Errorf("the object nests more than %d levels deep", MaxDepth)

// Parse reads one object, as JSON if it is valid JSON and otherwise as a YAML
// flow mapping. The result may share text's memory.
func Parse(text string) (Node, error) { return new(Parser).Parse(text) }

// Parser reads one object after another in the same memory.
type Parser struct {
	decoder jsontext.Decoder
	buffer  bytes.Buffer
	text    string
	items   []Node
}

// Parse is like the function Parse, but its result lasts only until the next call.
func (p *Parser) Parse(text string) (Node, error) {
	text = strings.TrimSpace(text)
	if len(text) > MaxBytes {
		return Node{}, fmt.Errorf("the object is %d bytes long, and the limit is %d", len(text), MaxBytes)
	}
	if !strings.HasPrefix(text, "{") || !strings.HasSuffix(text, "}") {
		return Node{}, fmt.Errorf("%.60q is not one object; write it in braces with nothing after them, as in '{name: value}'", text)
	}
	if node, err := p.parseJSON(text); err == nil || errors.Is(err, errTooDeep) {
		return node, err
	}
	var document, rest yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	if err := decoder.Decode(&document); err != nil {
		return Node{}, fmt.Errorf("cannot read %.60q (%w); write '{name: value, name: [a, b]}' with a space after each colon, "+
			"and double quotes around values that hold punctuation", text, err)
	}
	if err := decoder.Decode(&rest); !errors.Is(err, io.EOF) || document.Content[0].Style&yaml.FlowStyle == 0 {
		return Node{}, fmt.Errorf("%.60q has text after its closing brace; write one object", text)
	}
	return fromYAML(document.Content[0], 1)
}

// lenient leaves a repeated name for the caller to word, and lets any text through.
var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

func (p *Parser) parseJSON(text string) (Node, error) {
	p.text = text
	p.buffer.Reset()
	p.buffer.WriteString(text)
	p.decoder.Reset(&p.buffer, lenient)
	var err error
	p.items, err = p.members(Object, p.items[:0])
	if err == nil && int(p.decoder.InputOffset()) < len(text) {
		err = errors.New("text follows the object")
	}
	return Node{Shape: Object, Items: p.items}, err
}

// members reads the object or list that comes next, and appends what it holds to items.
func (p *Parser) members(shape Shape, items []Node) ([]Node, error) {
	if p.decoder.StackDepth() >= MaxDepth {
		return nil, errTooDeep
	}
	if _, err := p.decoder.ReadToken(); err != nil {
		return nil, err
	}
	for kind := p.decoder.PeekKind(); kind != '}' && kind != ']'; kind = p.decoder.PeekKind() {
		items = append(items, Node{})
		if err := p.member(shape, &items[len(items)-1]); err != nil {
			return nil, err
		}
	}
	_, err := p.decoder.ReadToken()
	return items, err
}

// member reads the next value of an object or list, with its key if it has one.
func (p *Parser) member(of Shape, item *Node) (err error) {
	if of == Object {
		if item.Key, err = p.scalar(); err != nil {
			return err
		}
	}
	switch p.decoder.PeekKind() {
	case '{':
		item.Shape = Object
		item.Items, err = p.members(Object, nil)
	case '[':
		item.Shape = List
		item.Items, err = p.members(List, nil)
	case 'n':
		err = p.decoder.SkipValue()
	default:
		item.Shape = Scalar
		item.Text, err = p.scalar()
	}
	return err
}

// scalar reads the next scalar, as a part of the text where it has no escapes.
func (p *Parser) scalar() (string, error) {
	value, err := p.decoder.ReadValue()
	if err != nil {
		return "", err
	}
	end := int(p.decoder.InputOffset())
	written := p.text[end-len(value) : end]
	switch {
	case written[0] != '"':
		return written, nil
	case !strings.Contains(written, `\`):
		return written[1 : len(written)-1], nil
	default:
		unquoted, _ := jsontext.AppendUnquote(nil, value) // it replaces what is not UTF-8
		return string(unquoted), nil
	}
}

func fromYAML(value *yaml.Node, depth int) (Node, error) {
	switch {
	case value.Kind == yaml.AliasNode || value.Anchor != "" || value.Style&yaml.TaggedStyle != 0:
		return Node{}, errors.New(`a value starts with *, & or !; put it in "double quotes"`)
	case value.Kind == yaml.ScalarNode && value.Tag == "!!null":
		return Node{}, nil
	case value.Kind == yaml.ScalarNode:
		return Node{Shape: Scalar, Text: value.Value}, nil
	case depth > MaxDepth:
		return Node{}, errTooDeep
	}
	node, stride := Node{Shape: List}, 1
	if value.Kind == yaml.MappingNode {
		node.Shape, stride = Object, 2
	}
	for i := 0; i < len(value.Content); i += stride {
		key, member := value.Content[i], value.Content[i+stride-1]
		item, err := fromYAML(member, depth+1)
		if err != nil {
			return Node{}, err
		}
		if node.Shape == Object {
			if key.Kind != yaml.ScalarNode || item.Shape == Null && member.Value == "" {
				return Node{}, fmt.Errorf("%q has no value; write name: value with a space after the colon, "+
					"numbers without thousands marks, and lists in [brackets]", key.Value)
			}
			item.Key = key.Value
		}
		node.Items = append(node.Items, item)
	}
	return node, nil
}

// JSON writes the node so that Parse reads it back the same.
func (n Node) JSON() string {
	switch n.Shape {
	case Null:
		return "null"
	case Scalar:
		value := jsontext.Value(n.Text)
		bare := value.Kind() == '0' || value.Kind() == 't' || value.Kind() == 'f'
		if bare && value.IsValid() && strings.TrimSpace(n.Text) == n.Text {
			return n.Text
		}
		return quote(n.Text)
	}
	parts := make([]string, len(n.Items))
	for i, item := range n.Items {
		if parts[i] = item.JSON(); n.Shape == Object {
			parts[i] = quote(item.Key) + ":" + parts[i]
		}
	}
	if n.Shape == Object {
		return "{" + strings.Join(parts, ",") + "}"
	}
	return "[" + strings.Join(parts, ",") + "]"
}

func quote(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text) // it replaces what is not UTF-8
	return string(quoted)
}
