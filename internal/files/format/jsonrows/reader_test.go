package jsonrows_test

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/files/format/jsonrows"
)

// read spells a table as "a|b / 1|2", with - for NULL, or gives the error.
func read(text io.Reader) (table string, r *jsonrows.Reader) {
	r, _ = jsonrows.NewReader(text, false)
	var rows []string
	for {
		row, err := r.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return "error: " + err.Error(), r
		}
		var texts []string
		for _, c := range row.Cells {
			if c.Kind == cell.Null {
				c.Text = "-"
			}
			texts = append(texts, c.Text)
		}
		rows = append(rows, strings.Join(texts, "|"))
	}
	var names []string
	for _, field := range r.Fields() {
		names = append(names, field.Name)
	}
	return strings.Join(append([]string{strings.Join(names, "|")}, rows...), " / "), r
}

var examples = map[string]struct{ text, want string }{
	"nested":            {`[{"f": {"t": {"n": "\u0062"}, "l": [ 1 , {} ]}, "i": 7}]`, `f|i|f.t.n|f.l / {"t":{"n":"\u0062"},"l":[1,{}]}|7|b|[1,{}]`},
	"null, then object": {`[{"f":{"who":null}},{"f":{"who":{"n":1}}},{"f":null}]`, `f|f.who.n / {"who":null} / {"who":{"n":1}}|1 / -|-`},
	"nested key twice":  {`[{"f":{"a":1,"a":2}}]`, `f|f.a / {"a":1,"a":2}|1`},
	"dotted key":        {`[{"f":{"a":1},"f.a":2}]`, `f|f.a|f.a / {"a":1}|2|1`},
	"escaped key":       {`[{"a":1,"b":2},{"b":3,"\u0061":4}]`, "a|b / 1|2 / 4|3"},
	"object in a row":   {`[["a","b"],[{"c":1},[2]]]`, `a|b|a.c / {"c":1}|[2]|1`},
	"pages":             {"[{\"a\":1},{\"a\":2}]\n[]\n[{\"a\":3}][{\"a\":4}]", "a / 1 / 2 / 3 / 4"},
	"slurped pages":     {`[[{"a":1}],[{"a":2}]]`, "a / 1 / 2"},
	"wrapped pages":     {`{"startAt":0,"issues":[{"a":1}]} {"startAt":1,"issues":[{"a":2}]} {"issues":[]}`, "a / 1 / 2"},
	"slurped wrappers":  {`[{"total_count":2,"items":[{"a":1}]},{"total_count":2,"items":[{"a":2}]}]`, "a / 1 / 2"},
	"rows with lists":   {`{"id":1,"labels":[{"a":1}]} {"id":2,"labels":[]}`, `id|labels / 1|[{"a":1}] / 2|[]`},
	"columns of arrays": {`{"a":[1,2],"b":["x",null]}`, "a|b / 1|x / 2|-"},
	"failed page":       {`{"isLast":false,"issues":[{"a":1}]} {"errorMessages":["no"]}`, `error: record 2: a page has no array under the key "issues"`},
	"two headers":       {`[["a"],[1]] [["a"],[2]]`, "error: record 2: a second table"},
	"list of words":     {`["a","b"]`, "error: record 1: \"\\\"a\\\"\" is not an object"},
	"short row":         {`[["a","b"],[1]]`, "error: record 1: 1 value, but the header has 2"},
	"late fault":        {"[\n" + strings.Repeat("{\"a\":1},\n", 5000) + "{\"a\":\n\nNaN},\n" + strings.Repeat("{},\n", 5000), "error: line 5004: not valid"},
	"fault after all":   {"{\"issues\":[{\"a\":1}]}\n\n```\n", "error: line 3: not valid"},
	"cut":               {"[\n{\"a\":1},\n{\"a\":\n", "error: line 3: the JSON ends"},
	"cut page":          {"[{\"a\":1}]\n[{\"a\":1}", "error: line 2: the JSON ends"},
}

func TestLayouts(t *testing.T) {
	for name, e := range examples {
		for _, text := range []io.Reader{strings.NewReader(e.text), iotest.OneByteReader(strings.NewReader(e.text))} {
			got, _ := read(text)
			if failsAsWanted := strings.HasPrefix(e.want, "error") && strings.HasPrefix(got, e.want); got != e.want && !failsAsWanted {
				t.Errorf("%s: got %s, want %s", name, got, e.want)
			}
		}
	}
}

func TestKeysThatAreDataDoNotFloodTheTable(t *testing.T) {
	var lookups, wide strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&lookups, `{"hours":{"user%d":1}}`, i)
		fmt.Fprintf(&wide, `"k%d":1,`, i)
	}
	for text, most := range map[string]int{lookups.String(): 40, `[{"hours":{` + wide.String() + `"z":1}}]`: 1500} {
		_, r := read(strings.NewReader(text))
		if notes := fmt.Sprint(r.Notes()); len(r.Fields()) > most || !strings.Contains(notes, "column hours holds too many") {
			t.Errorf("got %d columns and the notes %s, want at most %d and a note", len(r.Fields()), notes, most)
		}
	}
}

// FuzzValue checks that a nested value is kept as the standard library compacts it.
func FuzzValue(f *testing.F) {
	for _, e := range examples {
		f.Add(e.text[:min(len(e.text), 200)])
	}
	f.Fuzz(func(t *testing.T, text string) {
		read(strings.NewReader(text))
		want := jsontext.Value("[" + text + "]")
		if want.Compact() != nil {
			return
		}
		r, _ := jsonrows.NewReader(bytes.NewBufferString(`{"a": {"b": [`+text+`]}}`), true)
		row, err := r.Next()
		if err != nil || row.Cells[0].Text != `{"b":`+string(want)+"}" || row.Cells[1].Text != string(want) {
			t.Fatalf("got %v and %v, want %s", row, err, want)
		}
	})
}
