package options

import (
	"testing"
)

func TestParserKeepsNothingOfEarlierObjects(t *testing.T) {
	var parser Parser
	for _, test := range []struct{ text, want string }{
		{`{"a": [1, {"b": 2}], "c": "x\ty", "d": 4}`, `{"a":[1,{"b":2}],"c":"x\ty","d":4}`},
		{`{"a": null, "c": 5}`, `{"a":null,"c":5}`},
		{`{"a": [1, b], c: 6}`, `{"a":[1,"b"],"c":6}`},
		{`{"e": 7}`, `{"e":7}`},
		{`{}`, `{}`},
	} {
		node, err := parser.Parse(test.text)
		if err != nil || node.JSON() != test.want {
			t.Errorf("%s: got %s, %v; want %s", test.text, node.JSON(), err, test.want)
		}
	}
}
