package tabular_test

import (
	"strings"
	"testing"
	"unicode/utf8"
)

// fuzzFormat checks that any input is refused or gives a whole table of valid text.
func fuzzFormat(f *testing.F, name string, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		rows, err := read(t, name, content, options{})
		if err != nil {
			// Read turns a panic into an error, and no guess may contradict itself.
			text := err.Error()
			misfit := name != "x.arff" && (strings.Contains(text, "; correct it, or pass") || strings.Contains(text, "if it is a mistake"))
			if misfit || strings.Contains(text, "runtime error") || strings.Contains(text, "every row") {
				t.Fatal(err)
			}
			return
		}
		for _, row := range rows.Values {
			if len(row) != len(rows.Columns) {
				t.Fatalf("%d values for %d columns", len(row), len(rows.Columns))
			}
			for _, v := range row {
				if !utf8.ValidString(v.Bytes()) {
					t.Fatalf("%q is not UTF-8", v.Bytes())
				}
			}
		}
	})
}

func FuzzCSV(f *testing.F) {
	fuzzFormat(f, "x.csv", "a,b\n1,\"x\"\"\ny\"\n", "Title\r\n\r\na;b;c\r\n;h;€\r\nx;1,5;25/1/24\r\nTotal;1,5;\r\n",
		"sep=|\na|b\rNA|inf\r$1|2\r", "a\tb\n01.02.03\t1.234\n",
		"u,p,spent\nKim,,1:30\n,A,1h\n,B,30m\n", "d,e\n31/lis/24,2/sij/24 9:00 PM\n")
}

func FuzzARFF(f *testing.F) {
	fuzzFormat(f, "x.arff", "@relation r\n@attribute a real\n@attribute b {x,'y z'}\n@data\n1,'y z'\n{0 2},{3}\n",
		"@attribute d date \"yy-MMM-dd'T'hh:mm a Z\"\n@data\n'24-Jan-31T01:05 PM +0100'\n")
}

func FuzzJSON(f *testing.F) {
	fuzzFormat(f, "x.json", `[{"a":1,"b":"2024-01-31"},{"a":"2","c":[1]}]`, `{"a":{"0":1},"b":{"0":null}}`, `{"k":{"a":1e999}}`, `[["a"],[1.5]]`)
}
