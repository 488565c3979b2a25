// Package options reads the objects that SQL functions take as text: their
// options, and the inputs of a prediction.
package options

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tidwall/gjson"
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
	if gjson.Valid(text) {
		return fromJSON(gjson.Parse(text), 1)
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

func fromJSON(value gjson.Result, depth int) (Node, error) {
	switch value.Type {
	case gjson.Null:
		return Node{}, nil
	case gjson.String:
		return Node{Shape: Scalar, Text: value.Str}, nil
	case gjson.True, gjson.False, gjson.Number:
		return Node{Shape: Scalar, Text: value.Raw}, nil
	}
	if depth > MaxDepth {
		return Node{}, errTooDeep
	}
	node := Node{Shape: List, Items: make([]Node, 0, 12)}
	if value.IsObject() {
		node.Shape = Object
	}
	var err error
	value.ForEach(func(key, member gjson.Result) bool {
		var item Node
		item, err = fromJSON(member, depth+1)
		item.Key = key.Str
		node.Items = append(node.Items, item)
		return err == nil
	})
	return node, err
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
		if kind := gjson.Parse(n.Text); gjson.Valid(n.Text) && kind.Raw == n.Text && (kind.IsBool() || kind.Type == gjson.Number) {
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
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted)
}
