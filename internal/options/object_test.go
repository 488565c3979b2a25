package options

import (
	"reflect"
	"testing"
	"unicode/utf8"
)

// A model stores its options as JSON, and a report reads them back.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{`{a: 010, b: [1.10, "x, y"], c: {d: ~}}`, `{"a": -1e3, "b": [true, null, " 1"]}`, `{a: &x 1, b: *x}`, `{k:3}`, `{a: 1}: {}`, `{? [a]: 1}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		node, err := Parse(text)
		if err != nil || !utf8.ValidString(text) {
			return
		}
		again, err := Parse(node.JSON())
		if err != nil || !reflect.DeepEqual(flatten(again), flatten(node)) {
			t.Errorf("%q became %s, which reads as %s (%v)", text, node.JSON(), again.JSON(), err)
		}
	})
}

func flatten(n Node) []string {
	parts := []string{string('0' + rune(n.Shape)), n.Key, n.Text}
	for _, item := range n.Items {
		parts = append(parts, flatten(item)...)
	}
	return parts
}
