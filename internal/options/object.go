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
	"sync"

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
func Parse(text string) (Node, error) {
	text = strings.TrimSpace(text)
	if len(text) > MaxBytes {
		return Node{}, fmt.Errorf("the object is %d bytes long, and the limit is %d", len(text), MaxBytes)
	}
	if !strings.HasPrefix(text, "{") || !strings.HasSuffix(text, "}") {
		return Node{}, fmt.Errorf("%.60q is not one object; write it in braces with nothing after them, as in '{name: value}'", text)
	}
	if node, err := parseJSON(text); err == nil || errors.Is(err, errTooDeep) {
		return node, err
	}
	var document, rest yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	if err := decoder.Decode(&document); err != nil {
		return Node{}, fmt.Errorf("cannot read %.60q (%w); write '{name: value, name: [a, b]}' with a space after each colon, and double quotes around values that hold punctuation", text, err)
	}
	if err := decoder.Decode(&rest); !errors.Is(err, io.EOF) || document.Content[0].Style&yaml.FlowStyle == 0 {
		return Node{}, fmt.Errorf("%.60q has text after its closing brace; write one object", text)
	}
	return fromYAML(document.Content[0], 1)
}

// decoders spare a prediction with an object for each row a new buffer each time.
var decoders = sync.Pool{New: func() any { return new(jsontext.Decoder) }}

// lenient leaves a repeated name for the caller to word, and lets any text through.
var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

func parseJSON(text string) (Node, error) {
	decoder := decoders.Get().(*jsontext.Decoder)
	defer decoders.Put(decoder)
	decoder.Reset(bytes.NewBufferString(text), lenient)
	node, err := fromJSON(decoder, text)
	if err == nil && int(decoder.InputOffset()) < len(text) {
		err = errors.New("text follows the object")
	}
	return node, err
}

// fromJSON reads the next value from a decoder of text.
func fromJSON(decoder *jsontext.Decoder, text string) (Node, error) {
	kind := decoder.PeekKind()
	if kind != '{' && kind != '[' {
		scalar, err := scalarFromJSON(decoder, text)
		if kind == 'n' {
			return Node{}, err
		}
		return Node{Shape: Scalar, Text: scalar}, err
	}
	if decoder.StackDepth() >= MaxDepth {
		return Node{}, errTooDeep
	}
	node := Node{Shape: List, Items: make([]Node, 0, 12)}
	if kind == '{' {
		node.Shape = Object
	}
	_, err := decoder.ReadToken()
	for err == nil && decoder.PeekKind() != '}' && decoder.PeekKind() != ']' {
		var key string
		if node.Shape == Object {
			if key, err = scalarFromJSON(decoder, text); err != nil {
				break
			}
		}
		var item Node
		item, err = fromJSON(decoder, text)
		item.Key = key
		node.Items = append(node.Items, item)
	}
	if err == nil {
		_, err = decoder.ReadToken()
	}
	return node, err
}

// scalarFromJSON reads the next scalar, as a part of text where it has no escapes.
func scalarFromJSON(decoder *jsontext.Decoder, text string) (string, error) {
	value, err := decoder.ReadValue()
	if err != nil {
		return "", err
	}
	end := int(decoder.InputOffset())
	written := text[end-len(value) : end]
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
