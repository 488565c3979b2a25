package arff_test

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/reckon/reckon/internal/files/format/arff"
)

// read spells the rows as "1|2 / 3|4", or gives the error.
func read(text string) string {
	r, err := arff.NewReader(strings.NewReader(text))
	var rows []string
	for err == nil {
		row, failure := r.Next()
		var texts []string
		for _, c := range row.Cells {
			texts = append(texts, c.Text)
		}
		rows, err = append(rows, strings.Join(texts, "|")), failure
	}
	if !errors.Is(err, io.EOF) {
		return "error: " + err.Error()
	}
	return strings.Join(rows[:len(rows)-1], " / ")
}

const head = "@relation r\n@attribute size real\n@attribute place string\n@attribute risk {low high}\n"

// The rows that Weka 3.6.14 prints for each text.
var asInWeka = map[string]string{
	head + "@data 5,x,low\n6,y,high":                  "5|x|low / 6|y|high",
	head + "@data {0 5}\n":                            "5||low",
	head + "@data,,\n5,x low\n6\ty,high\n7 'a b' low": "5|x|low / 6|y|high / 7|a b|low",
	head + "@data\n5,,x,,low,,\n,6,y,high":            "5|x|low / 6|y|high",
	head + "@data\n5,x,low {2}\n6 y high,{3}":         "5|x|low / 6|y|high",
	head + "@data\n{0 5 1 x 2 high}\n{1,y,2,high}":    "5|x|high / 0|y|high",
	"@relation,r\n@attribute,a,numeric\n@attribute b, {x y,z}\n@attribute c,date,yyyy\n@data\n1 y 2020": "1|y|2020-01-01",
}

// Weka refuses these, though their meaning is plain.
var beyondWeka = map[string]string{
	head + "@data\n5,New York,low\n,New York,":               "5|New York|low / |New York|",
	head + "@data\n{1 Phase 2, 2 high}":                      "0|Phase 2|high",
	"@attribute a,b {very high, low}\n@data\nvery high\nlow": "very high / low",
}

var refused = map[string]string{
	head + "@data\n5 200,x,low": `line 6: attribute size: "5 200" is not a number`,
	head + "@data\n5 x":         "line 6: 2 values",
	head + "@data 5 x low 6":    "line 5: more values",
	head + "@data\n{0 5 1}":     `line 6: attribute size: "5 1" is not a number`,
	"@attribute a {x {y\n@data": "line 1: attribute a: its list of labels has no closing }",
}

func TestSpacesAndCommas(t *testing.T) {
	for _, examples := range []map[string]string{asInWeka, beyondWeka} {
		for text, want := range examples {
			if got := read(text); got != want {
				t.Errorf("%q: got %s, want %s", text, got, want)
			}
		}
	}
	for text, want := range refused {
		if got := read(text); !strings.HasPrefix(got, "error: "+want) {
			t.Errorf("%q: got %s, want the error %s", text, got, want)
		}
	}
}

// FuzzRows checks that any text is read or refused, without a panic or an endless loop.
func FuzzRows(f *testing.F) {
	for _, examples := range []map[string]string{asInWeka, beyondWeka, refused} {
		for text := range examples {
			f.Add(text)
		}
	}
	f.Fuzz(func(_ *testing.T, text string) { read(text) })
}
